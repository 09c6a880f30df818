/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The steps of the hot paths. All run with interrupts off, on @cpu.
 *
 * Each register access is a trap in a KVM guest, so nothing is written that
 * the shadow says is there already. The first change stops all the counters,
 * and pmukit_resume() starts them again after the last.
 */
#ifndef PMUKIT_COUNTER_H
#define PMUKIT_COUNTER_H

#include "backend.h"

#define for_each_counter(n, set, rest) \
	for ((rest) = (set); (rest) && ((n) = __ffs(rest), true); (rest) &= (rest) - 1)

static __always_inline void pmukit_pause(struct pmukit_cpu *cpu)
{
	if (cpu->running) {
		pmukit_hw_stop(cpu, cpu->running);
		cpu->running = 0;
	}
}

static __always_inline void pmukit_run(struct pmukit_cpu *cpu, unsigned long counters)
{
	WRITE_ONCE(cpu->armed, true);
	cpu->running = counters;
	pmukit_hw_start(cpu, counters);
}

static __always_inline void pmukit_run_wanted(struct pmukit_cpu *cpu)
{
	if (cpu->wanted != cpu->running) {
		cpu->unread = cpu->wanted;
		pmukit_run(cpu, cpu->wanted);
	}
}

static __always_inline void pmukit_resume(struct pmukit_cpu *cpu)
{
	if (PMUKIT_USER_READS && unlikely(READ_ONCE(cpu->user_access)))
		pmukit_user_resume(cpu);
	else
		pmukit_run_wanted(cpu);
}

static __always_inline unsigned long pmukit_chained(const struct pmukit_cpu *cpu)
{
	return PMUKIT_CHAINS ? cpu->chained : 0;
}

static __always_inline bool pmukit_is_chained(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	return unlikely(pmukit_chained(cpu) & BIT(ev->counter));
}

static __always_inline void pmukit_set_type(struct pmukit_cpu *cpu, unsigned int n,
					    unsigned long type)
{
	if (unlikely(cpu->counter[n].type != type)) {
		cpu->counter[n].type = type;
		pmukit_hw_set_type(cpu, n, type);
	}
}

static __always_inline void pmukit_set_value(struct pmukit_cpu *cpu, unsigned int n,
					     unsigned long value)
{
	if (cpu->counter[n].value != value) {
		cpu->counter[n].value = value;
		pmukit_hw_write(cpu, n, value);
	}
}

/* Whether an event's counter needs reading, which the caller then does. */
static __always_inline bool pmukit_take_unread(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	if (!(cpu->unread & BIT(ev->counter)))
		return false;
	cpu->unread &= cpu->running | ~BIT(ev->counter);
	return true;
}

/* Credit an event that is not chained with a new reading. */
static __always_inline void pmukit_credit(struct pmukit_event *ev, unsigned long value)
{
	struct perf_event *event = ev->event;
	unsigned long delta = pmukit_value_delta(ev->slot->value, value, ev->slot->mask);

	ev->slot->value = value;
	if (ev->sampling) {
		u64 left = local64_read(&event->hw.period_left);

		left = pmukit_period_spend(&ev->period, left, delta, event->hw.sample_period);
		local64_set(&event->hw.period_left, left);
		if (pmukit_is_sifted(ev))
			return;
	}
	local64_add(delta, &event->count);
}

/* Counts until a sampling event should next interrupt. */
static __always_inline u64 pmukit_counts_to_go(struct pmukit_event *ev)
{
	struct hw_perf_event *hwc = &ev->event->hw;
	u64 left = local64_read(&hwc->period_left);

	/* perf asks for a fresh period by zeroing what is left of this one. */
	if (unlikely(!left || !ev->period.length)) {
		left = hwc->sample_period;
		ev->period.length = left;
		local64_set(&hwc->period_left, left);
	}

	/* A period that ended as the event was stopped still gets its sample. */
	return unlikely(ev->period.owed) ? 1 : left;
}

/* Make a paused counter, already collected, ready to run its event. */
static __always_inline void pmukit_load(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	unsigned int n = ev->counter;
	unsigned long mask = cpu->counter[n].mask;
	u64 counts = ev->sampling ? pmukit_counts_to_go(ev) : 0;

	pmukit_set_value(cpu, n, counts && likely(!cpu->polled) ?
			 pmukit_value_before_overflow(counts, mask) :
			 pmukit_value_for_counting(cpu->counter[n].value, mask));
	pmukit_set_type(cpu, n, ev->config.type);

	/* Only a count that cannot wrap can do without the timer. */
	if (unlikely(!cpu->watched) && (ev->sampling || mask == U32_MAX))
		pmukit_poll_for(cpu, ev);
}

static __always_inline void pmukit_mark_stopped(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	cpu->wanted &= ~BIT(ev->counter);
	ev->event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
}

static __always_inline void pmukit_begin(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	pmukit_pause(cpu);
	cpu->wanted |= BIT(ev->counter);
	ev->event->hw.state = 0;
	pmukit_load(cpu, ev);
}

/* counter.c */
unsigned long pmukit_peek(struct pmukit_cpu *cpu, unsigned int n);
void pmukit_collect(struct pmukit_event *ev);
void pmukit_launch(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_halt(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_collect_all(struct pmukit_cpu *cpu);
void pmukit_load_all(struct pmukit_cpu *cpu);

#endif
