// SPDX-License-Identifier: GPL-2.0-only
/* perf's callbacks for an open event: add, del, start, stop and read. */

#include "counter.h"

static void update_userpage(struct perf_event *event)
{
	if (unlikely(READ_ONCE(event->rb)))
		perf_event_update_userpage(event);
}

/* perf calls add and del inside perf_pmu_disable(), so pmukit_enable() resumes for them. */
static int pmukit_add(struct perf_event *event, int flags)
{
	struct pmukit_event *ev = event->pmu_private;
	struct pmukit_cpu *cpu = this_cpu_ptr(ev->pmu->percpu);
	unsigned int idx;

	lockdep_assert_irqs_disabled();

	/* The task has moved to another type of CPU, or to one that has no PMU. */
	if (unlikely(cpu->pmu != ev->pmu)) {
		if (!cpu->pmu)
			return -ENOENT;
		if (ev->scope == PMUKIT_SCOPE_NAMED)
			return pmukit_mixed_add_away(ev);
		if (!pmukit_mixed_follow(ev, cpu->pmu))
			return -ENOENT;
	}

	/* perf adds events to a CPU that is coming up before our hotplug callback has run. */
	if (unlikely(!pmukit_cpu_is_up(cpu)))
		pmukit_cpu_reset(cpu, PMUKIT_MODE_OFF);

	if (!pmukit_counter_assign(cpu, ev, &idx))
		return -EAGAIN;
	if (flags & PERF_EF_START)
		pmukit_counter_start(cpu, ev, idx);
	update_userpage(event);
	return 0;
}

static void pmukit_del(struct perf_event *event, int flags)
{
	struct pmukit_event *ev = event->pmu_private;
	struct pmukit_cpu *cpu = ev->cpu;
	unsigned int idx = ev->idx;

	lockdep_assert_irqs_disabled();
	if (unlikely(!cpu))
		return pmukit_mixed_del_away(ev);

	if (ev->sampling) {
		if (event->hw.state & PERF_HES_STOPPED)
			pmukit_sample_lose(ev);
		else
			pmukit_overflow_flush(cpu, ev);
		pmukit_timer_forget_rate(&ev->timer);
	}

	pmukit_counter_stop(cpu, ev, idx);
	pmukit_counter_release(cpu, ev, idx);
	update_userpage(event);
}

static void pmukit_start(struct perf_event *event, int flags)
{
	struct pmukit_event *ev = event->pmu_private;
	struct pmukit_cpu *cpu = ev->cpu;

	lockdep_assert_irqs_disabled();

	/* On another type of CPU the event has no counter, and stays stopped. */
	if (!(event->hw.state & PERF_HES_STOPPED) || !cpu)
		return;
	if (WARN_ON_ONCE(cpu != this_cpu_ptr(pmukit_cpus)))
		return;

	pmukit_counter_start(cpu, ev, ev->idx);
	pmukit_resume(cpu);
}

static void pmukit_stop(struct perf_event *event, int flags)
{
	struct pmukit_event *ev = event->pmu_private;
	struct pmukit_cpu *cpu = ev->cpu;

	lockdep_assert_irqs_disabled();
	if (event->hw.state & PERF_HES_STOPPED)
		return;
	if (WARN_ON_ONCE(cpu != this_cpu_ptr(pmukit_cpus)))
		return;

	pmukit_nest(cpu);
	/* The period may be about to change, and a sample need not say which it was for. */
	if (ev->sampling && flags & PERF_EF_UPDATE && !event->attr.freq)
		pmukit_overflow_flush(cpu, ev);
	pmukit_counter_stop(cpu, ev, ev->idx);
	pmukit_unnest(cpu);
}

static void pmukit_read(struct perf_event *event)
{
	struct pmukit_event *ev = event->pmu_private;
	unsigned long flags;

	/* A software event's sample can read its group with interrupts on. */
	local_irq_save(flags);
	if (!(event->hw.state & PERF_HES_STOPPED))
		pmukit_counter_update(ev->cpu, ev, ev->idx);
	local_irq_restore(flags);
}

/* The counters are paused only at the first change, so they run on if there is none. */
static void pmukit_disable(struct pmu *pmu)
{
	pmukit_nest(this_cpu_ptr(to_pmukit_pmu(pmu)->percpu));
}

static void pmukit_enable(struct pmu *pmu)
{
	pmukit_unnest(this_cpu_ptr(to_pmukit_pmu(pmu)->percpu));
}

/*
 * add says at once whether an event fits, and a group starts together in
 * pmukit_enable(), so a transaction has nothing to do. If these were left unset,
 * perf would disable and enable the PMU once more for every group.
 */
static void pmukit_start_txn(struct pmu *pmu, unsigned int flags)
{
}

static int pmukit_commit_txn(struct pmu *pmu)
{
	return 0;
}

static void pmukit_cancel_txn(struct pmu *pmu)
{
}

void pmukit_set_event_ops(struct pmu *pmu)
{
	pmu->event_init = pmukit_event_init;
	pmu->add = pmukit_add;
	pmu->del = pmukit_del;
	pmu->start = pmukit_start;
	pmu->stop = pmukit_stop;
	pmu->read = pmukit_read;
	pmu->event_idx = PMUKIT_USER_READS ? pmukit_user_event_idx : NULL;
	pmu->pmu_disable = pmukit_disable;
	pmu->pmu_enable = pmukit_enable;
	pmu->start_txn = pmukit_start_txn;
	pmu->commit_txn = pmukit_commit_txn;
	pmu->cancel_txn = pmukit_cancel_txn;
}
