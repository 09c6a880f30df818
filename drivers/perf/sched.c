// SPDX-License-Identifier: GPL-2.0-only
/* The perf callbacks that put events on counters and take them off. */

#include "counter.h"

/* Unlike this_cpu_ptr(), this costs nothing where the back end does not use it. */
static __always_inline struct pmukit_cpu *cpu_of(struct pmukit_event *ev)
{
	return container_of(ev->slot - ev->counter, struct pmukit_cpu, counter[0]);
}

static void pmukit_read(struct perf_event *event)
{
	struct pmukit_event *ev = event->pmu_private;
	unsigned long flags;

	if (!ev->plain) {
		if (READ_ONCE(raw_cpu_ptr(pmukit_cpus)->unread) & BIT(ev->counter))
			pmukit_collect(ev);
		return;
	}

	/* A software event's sample can read its group with interrupts on. */
	local_irq_save(flags);
	if (likely(!(event->hw.state & PERF_HES_STOPPED))) {
		struct pmukit_counter *slot = ev->slot;
		unsigned long value = pmukit_hw_read(cpu_of(ev), ev->counter);

		local64_add(pmukit_value_delta(slot->value, value, slot->mask), &event->count);
		slot->value = value;
	}
	local_irq_restore(flags);
}

static __always_inline void seat(struct pmukit_cpu *cpu, struct pmukit_event *ev, unsigned int n)
{
	ev->counter = n;
	ev->slot = &cpu->counter[n];
	ev->slot->owner = ev;
}

/* Move an event to a counter of its own, which for a chained one is its even half. */
static void move_event(void *data, unsigned int from, unsigned int to)
{
	struct pmukit_cpu *cpu = data;
	struct pmukit_event *ev = cpu->counter[from].owner;
	bool started = cpu->wanted & BIT(from);

	pmukit_halt(cpu, ev);
	if (pmukit_is_chained(cpu, ev))
		pmukit_chain_put(cpu, ev);
	seat(cpu, ev, to);
	if (started)
		pmukit_launch(cpu, ev);
}

static __always_inline void update_userpage(struct perf_event *event)
{
	if (READ_ONCE(event->rb))
		perf_event_update_userpage(event);
}

/* The counter that an event had last is taken, or it would like two. */
static noinline int find_counter(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	int n = -1;

	if (PMUKIT_CHAINS && ev->config.carry_type && !ev->sampling)
		n = pmukit_chain_get(cpu, ev);

	while (n < 0) {
		n = pmukit_alloc_get(&cpu->alloc, ev->config.counters, ev->config.filter,
				     ev->counter, move_event, cpu);
		if (n >= 0 || !pmukit_chained(cpu))
			break;
		move_event(cpu, __fls(cpu->chained), __fls(cpu->chained));
	}
	return n;
}

static noinline int add_elsewhere(struct pmukit_cpu *cpu, struct pmukit_event *ev, int flags)
{
	int n;

	/* perf adds events to a CPU that is coming up before we hear that it was off. */
	if (!cpu->ready)
		pmukit_cpu_reset(cpu, false);

	n = find_counter(cpu, ev);
	if (n < 0)
		return -EAGAIN;
	seat(cpu, ev, n);
	if (flags & PERF_EF_START)
		pmukit_launch(cpu, ev);
	update_userpage(ev->event);
	return 0;
}

/* perf calls add and del only inside its disable bracket, which resumes for them. */
static int pmukit_add(struct perf_event *event, int flags)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	struct pmukit_event *ev = event->pmu_private;

	if (unlikely(cpu->pmu != to_pmukit_pmu(event->pmu)))
		return -ENOENT;

	/* The counter that it had last is the likeliest to need no writes. */
	if (unlikely(cpu->alloc.used & BIT(ev->counter) || !(flags & PERF_EF_START) ||
		     !cpu->ready || PMUKIT_COMMON_FILTER ||
		     (PMUKIT_CHAINS && ev->config.carry_type)))
		return add_elsewhere(cpu, ev, flags);

	pmukit_alloc_take(&cpu->alloc, ev->counter, ev->config.counters);
	seat(cpu, ev, ev->counter);
	pmukit_begin(cpu, ev);
	update_userpage(event);
	return 0;
}

static __always_inline void release(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	pmukit_alloc_put(&cpu->alloc, ev->counter);
	update_userpage(ev->event);
}

static noinline void del_chained(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	pmukit_halt(cpu, ev);
	pmukit_chain_put(cpu, ev);
	release(cpu, ev);
}

static void pmukit_del(struct perf_event *event, int flags)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	struct pmukit_event *ev = event->pmu_private;

	if (pmukit_is_chained(cpu, ev))
		return del_chained(cpu, ev);

	pmukit_pause(cpu);
	if (pmukit_take_unread(cpu, ev))
		pmukit_credit(ev, pmukit_hw_read(cpu, ev->counter));
	pmukit_mark_stopped(cpu, ev);
	release(cpu, ev);
}

static void pmukit_start(struct perf_event *event, int flags)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);

	if (!(event->hw.state & PERF_HES_STOPPED))
		return;

	pmukit_launch(cpu, event->pmu_private);
	if (!cpu->depth)
		pmukit_resume(cpu);
}

static void pmukit_stop(struct perf_event *event, int flags)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);

	if (event->hw.state & PERF_HES_STOPPED)
		return;

	pmukit_halt(cpu, event->pmu_private);
	if (!cpu->depth)
		pmukit_resume(cpu);
}

/* Counters run on through a bracket in which nothing changes. */
static void pmukit_disable(struct pmu *pmu)
{
	this_cpu_ptr(pmukit_cpus)->depth++;
}

static void pmukit_enable(struct pmu *pmu)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);

	if (!--cpu->depth)
		pmukit_resume(cpu);
}

/*
 * add says at once whether an event fits, and a group starts together at the
 * end of the bracket around it, so a transaction has nothing to do. Left
 * unset, these would be replaced with one more bracket for every group.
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

void pmukit_sched_init(struct pmu *pmu)
{
	pmu->add = pmukit_add;
	pmu->del = pmukit_del;
	pmu->start = pmukit_start;
	pmu->stop = pmukit_stop;
	pmu->read = pmukit_read;
	pmu->event_idx = PMUKIT_USER_READS ? pmukit_user_index : NULL;
	pmu->pmu_disable = pmukit_disable;
	pmu->pmu_enable = pmukit_enable;
	pmu->start_txn = pmukit_start_txn;
	pmu->commit_txn = pmukit_commit_txn;
	pmu->cancel_txn = pmukit_cancel_txn;
}
