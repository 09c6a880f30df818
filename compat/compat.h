/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Included ahead of every source file, so that those can be written for one
 * kernel. The HAVE_ and EXPORTS_ macros come from probe.sh.
 */
#ifndef PMUKIT_COMPAT_H
#define PMUKIT_COMPAT_H

#define pr_fmt(fmt) "pmukit: " fmt

#include <linux/hrtimer.h>
#include <linux/perf_event.h>

#include "probed.h"
#include "interrupts.h"

#ifdef CONFIG_CPU_LOONGSON2EF
#include "loongson2.h"
#endif

#if !defined(MODULE) || defined(EXPORTS_PERF_EVENT_OVERFLOW)
#define HAVE_PERF_EVENT_OVERFLOW 1
#endif

#if defined(HAVE_ARM_PMU_CNTR_MASK) && defined(CONFIG_KVM) && defined(CONFIG_HW_PERF_EVENTS) && \
	(!defined(MODULE) || defined(EXPORTS_KVM_HOST_PMU_INIT))
#define HAVE_KVM_PMU_HOOKS 1
#endif

#ifdef CONFIG_ARM64
#include "user-reads.h"
#endif

/* On MIPS this does nothing, and perf's unwinder would follow the null stack pointer. */
#if defined(CONFIG_MIPS) && !defined(perf_arch_fetch_caller_regs)
static __always_inline void compat_fetch_caller_regs(struct pt_regs *regs, unsigned long ip)
{
	instruction_pointer_set(regs, ip);
	user_stack_pointer_set(regs, (unsigned long)__builtin_frame_address(0));
}

#define perf_arch_fetch_caller_regs compat_fetch_caller_regs
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

static inline void compat_perf_add_lost_samples(struct perf_event *event, u64 count)
{
#ifdef HAVE_LOST_SAMPLES
	atomic64_add(count, &event->lost_samples);
#endif
}

#ifdef HAVE_PMU_FILTER

#define COMPAT_TASK_KEEPS_PMU		false
#define COMPAT_ACPI_PMU_INITCALL	""
#define COMPAT_PMU_CAP_MIXED_CORES	PERF_PMU_CAP_EXTENDED_HW_TYPE
#define COMPAT_DEFINE_PMU_FILTER(fn)	static_assert(!__same_type(fn, void))
#define compat_set_pmu_filter(pmu, fn)	((pmu)->filter = (fn))

#else

/* A task's context points at its PMU after the last event has closed. */
#define COMPAT_TASK_KEEPS_PMU		true

/* In the same kernels this initcall claims the PMU's line. Later it serves only SPE and TRBE. */
#define COMPAT_ACPI_PMU_INITCALL	",arm_pmu_acpi_init"

/* Only the first hardware PMU since boot gets task events without HETEROGENEOUS_CPUS. */
#ifdef PERF_PMU_CAP_EXTENDED_HW_TYPE
#define COMPAT_PMU_CAP_MIXED_CORES \
	(PERF_PMU_CAP_HETEROGENEOUS_CPUS | PERF_PMU_CAP_EXTENDED_HW_TYPE)
#else
#define COMPAT_PMU_CAP_MIXED_CORES	PERF_PMU_CAP_HETEROGENEOUS_CPUS
#endif

/* filter_match is asked about an event, on the CPU, and says the opposite. */
#define COMPAT_DEFINE_PMU_FILTER(fn)				\
	static int fn##_match(struct perf_event *event)		\
	{							\
		return !fn(event->pmu, smp_processor_id());	\
	}							\
	static_assert(true)
#define compat_set_pmu_filter(pmu, fn)	((pmu)->filter_match = fn##_match)

#endif

/* perf frees a PMU's multiplexing timers without seeing that they have run out. */
static inline void compat_perf_pmu_unregister(struct pmu *pmu)
{
	unsigned int cpu __maybe_unused;

#if defined(HAVE_CPU_PMU_CONTEXT)
	for_each_possible_cpu(cpu)
		hrtimer_cancel(&per_cpu_ptr(pmu->cpu_pmu_context, cpu)->hrtimer);
#elif defined(HAVE_CPU_PMU_CONTEXT_POINTERS)
	for_each_possible_cpu(cpu)
		hrtimer_cancel(&(*per_cpu_ptr(pmu->cpu_pmu_context, cpu))->hrtimer);
#endif
	perf_pmu_unregister(pmu);
}

#endif
