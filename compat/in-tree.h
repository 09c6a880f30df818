/* SPDX-License-Identifier: GPL-2.0-only */
/* Where perf keeps its references to another driver's PMU, and how to register one again. */
#ifndef PMUKIT_COMPAT_IN_TREE_H
#define PMUKIT_COMPAT_IN_TREE_H

#include <linux/device.h>
#include <linux/interrupt.h>

/*
 * All three are called under RCU. Between them they find every reference that
 * perf_pmu_unregister() would leave dangling, or an event that it would revoke.
 */
#if defined(HAVE_PMU_EVENTS)

/* From 6.16 a PMU lists its events, so there is no need to look further. */
static inline struct perf_event *compat_pmu_first_event(struct pmu *pmu)
{
	guard(spinlock)(&pmu->events_lock);
	return list_first_entry_or_null(&pmu->events, struct perf_event, pmu_list);
}

static inline struct perf_event_context *compat_cpu_context_using(struct pmu *pmu, int cpu)
{
	return NULL;
}

static inline struct perf_event_context *compat_task_context_using(struct pmu *pmu,
								   struct task_struct *task)
{
	return NULL;
}

#elif defined(HAVE_PMU_FILTER)

static inline struct perf_event *compat_pmu_first_event(struct pmu *pmu)
{
	return NULL;
}

static inline struct perf_event_context *compat_cpu_context_using(struct pmu *pmu, int cpu)
{
#ifdef HAVE_CPU_PMU_CONTEXT
	return READ_ONCE(per_cpu_ptr(pmu->cpu_pmu_context, cpu)->epc.ctx);
#else
	/* In 6.15 the PMU has a reference of its own. */
	struct perf_event_pmu_context *epc = &(*per_cpu_ptr(pmu->cpu_pmu_context, cpu))->epc;

	return atomic_read(&epc->refcount) > 1 ? READ_ONCE(epc->ctx) : NULL;
#endif
}

static inline struct perf_event_context *compat_task_context_using(struct pmu *pmu,
								   struct task_struct *task)
{
	struct perf_event_context *ctx = rcu_dereference_raw(task->perf_event_ctxp);
	struct perf_event_pmu_context *epc;
	bool uses = false;

	if (!ctx)
		return NULL;
	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry)
		uses |= epc->pmu == pmu;
	raw_spin_unlock_irq(&ctx->lock);
	return uses ? ctx : NULL;
}

#else

/* Before 6.2 the hardware PMUs share one context on each CPU, and one in each task. */
static inline struct perf_event *compat_pmu_first_event(struct pmu *pmu)
{
	return NULL;
}

static inline struct perf_event_context *compat_cpu_context_using(struct pmu *pmu, int cpu)
{
	struct perf_event_context *ctx = &per_cpu_ptr(pmu->pmu_cpu_context, cpu)->ctx;

	/* A refcount_t is an atomic_t inside, and before 5.1 this is one outright. */
	return atomic_read((atomic_t *)&ctx->refcount) > 1 ? ctx : NULL;
}

static inline struct perf_event_context *compat_task_context_using(struct pmu *pmu,
								   struct task_struct *task)
{
	return rcu_dereference_raw(task->perf_event_ctxp[perf_hw_context]);
}

#endif

/* perf leaves pointers to what it has freed, and would take them for live ones. */
static inline int compat_perf_pmu_reregister(struct pmu *pmu, int type)
{
	pmu->dev = NULL;
#ifdef HAVE_PMU_FILTER
	pmu->cpu_pmu_context = NULL;
#else
	pmu->capabilities |= PERF_PMU_CAP_HETEROGENEOUS_CPUS;
#endif
	return perf_pmu_register(pmu, pmu->name, type);
}

/* bus_for_each_dev() takes a const bus only from 6.3. */
#define compat_bus_for_each_dev(bus, data, fn)	bus_for_each_dev((void *)(bus), NULL, data, fn)

static inline int compat_request_percpu_irq_again(unsigned int irq, const struct irqaction *was)
{
#ifdef HAVE_PERCPU_IRQ_AFFINITY
	return request_percpu_irq_affinity(irq, was->handler, was->name, was->affinity,
					   was->percpu_dev_id);
#else
	return request_percpu_irq(irq, was->handler, was->name, was->percpu_dev_id);
#endif
}

/* The flag for a line that the driver enables as its CPU comes up. Before 4.16 it does not. */
static inline unsigned long compat_intree_irq_no_autoen(void)
{
	return __is_defined(HAVE_LAYOUT_ARM_PMU_HOTPLUGS_SPIS) ? IRQF_NO_AUTOEN : 0;
}

#ifdef CONFIG_ARM_PMU
#include <linux/perf/arm_pmu.h>

#ifdef HAVE_LAYOUT_ARM_PMU_IRQ

static inline int compat_arm_pmu_irq(struct arm_pmu *arm, unsigned int cpu)
{
	return per_cpu_ptr(arm->hw_events, cpu)->irq;
}

static inline void compat_arm_pmu_forget_irq(struct arm_pmu *arm, unsigned int cpu)
{
	per_cpu_ptr(arm->hw_events, cpu)->irq = 0;
}

#else

/* Before 4.12 the driver has its lines only while it has events. */
static inline int compat_arm_pmu_irq(struct arm_pmu *arm, unsigned int cpu)
{
	return 0;
}

static inline void compat_arm_pmu_forget_irq(struct arm_pmu *arm, unsigned int cpu)
{
}

#endif
#endif

/* Such a driver keeps them for an event whose task has exited, which no context lists. */
static inline bool compat_intree_has_unlisted_event(struct pmu *pmu)
{
#if defined(CONFIG_ARM_PMU) && !defined(HAVE_LAYOUT_ARM_PMU_IRQ)
	return atomic_read(&to_arm_pmu(pmu)->active_events);
#else
	return false;
#endif
}

#endif
