/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Included ahead of every source file, so that those can be written for one
 * kernel. The HAVE_ and EXPORTS_ macros come from probe.sh.
 */
#ifndef PMUKIT_COMPAT_H
#define PMUKIT_COMPAT_H

#define pr_fmt(fmt) "pmukit: " fmt

#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/perf_event.h>

#include "probed.h"
#include "old/library.h"
#include "old/perf.h"
#ifdef CONFIG_MIPS
#include "old/mips.h"
#else
#include "old/arm.h"
#endif
#include "interrupts.h"
#include "kvm-peek.h"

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

#include "user-reads.h"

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

/* The name came with the code that sets the bit, in 6.15 and late in 6.12. */
#ifdef HDFGRTR2_EL2_nPMICNTR_EL0
#define compat_el2_allows_pmicntr()	true
#else
#define compat_el2_allows_pmicntr()	false
#endif

#ifndef in_hardirq
#define in_hardirq()	in_irq()
#endif

#ifndef task_is_running
#define task_is_running(task)	(READ_ONCE((task)->state) == TASK_RUNNING)
#endif

/* Before 6.0 perf has no count of lost samples that a module can reach. */
static inline void compat_perf_add_lost_samples(struct perf_event *event, u64 count)
{
#ifdef HAVE_LOST_SAMPLES
	atomic64_add(count, &event->lost_samples);
#endif
}

/* sigtrap came in 5.13, with this size of perf_event_attr. */
static inline bool compat_perf_has_sigtrap(const struct perf_event *event)
{
#ifdef PERF_ATTR_SIZE_VER7
	return event->attr.sigtrap;
#else
	return false;
#endif
}

/* From 5.13 a generic event can carry a PMU's type in its config. */
#ifndef PERF_PMU_CAP_EXTENDED_HW_TYPE
#define PERF_PMU_CAP_EXTENDED_HW_TYPE	0
#endif

/* Before 6.2, a task's context points at its PMU after the last event has closed. */
#define compat_task_keeps_pmu()			(!__is_defined(HAVE_PMU_FILTER))

/* In the same kernels an ACPI initcall claims the PMU's line. Later it serves only SPE and TRBE. */
#define compat_acpi_initcall_claims_pmu()	(!__is_defined(HAVE_PMU_FILTER))

/* Whether the 32-bit driver's initcall may have its earlier name. */
#define compat_arm_initcall_is_old()		(!__is_defined(HAVE_LASTING_CPU_CONTEXTS))

/* Keep the module loaded for good, if that is what opening @event takes. */
static inline void compat_pin_module_for_task(const struct perf_event *event)
{
	static atomic_t pinned;

	if (!(compat_task_keeps_pmu() || compat_kvm_is_peeking(event)) ||
	    !(event->attach_state & PERF_ATTACH_TASK) || atomic_xchg(&pinned, 1))
		return;
	__module_get(THIS_MODULE);
	pr_info("this kernel keeps pointing at a PMU once a task has used it, so the module now stays loaded until reboot\n");
}

/*
 * Let @pmu share tasks with other hardware PMUs. @match, unless NULL, says on a CPU
 * whether to try adding an event there. From 6.2 neither needs asking for, since one
 * PMU's failure to add an event holds up no other.
 */
static inline void compat_pmu_share_tasks(struct pmu *pmu, int (*match)(struct perf_event *event))
{
#ifndef HAVE_PMU_FILTER
	pmu->capabilities |= PERF_PMU_CAP_HETEROGENEOUS_CPUS;
	pmu->filter_match = match;
#endif
}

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
#elif !defined(HAVE_LASTING_CPU_CONTEXTS)
	/* These are shared between PMUs, and freed with the last. */
	for_each_possible_cpu(cpu) {
		struct perf_cpu_context *context = per_cpu_ptr(pmu->pmu_cpu_context, cpu);

		if (pmu->task_ctx_nr == perf_hw_context && hrtimer_cancel(&context->hrtimer))
			context->hrtimer_active = 0;
	}
#endif
	perf_pmu_unregister(pmu);
}

#define perf_pmu_unregister compat_perf_pmu_unregister

#endif
