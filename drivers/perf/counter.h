/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The steps that move an event on and off a counter. All run on @cpu, with
 * interrupts off, and are inline because they are most of a task switch. Where a
 * step takes @idx, that is the counter which @ev is on.
 *
 * Each register access is a trap in a KVM guest, so nothing is written that the
 * shadow says is there already. The first change pauses all of the CPU's
 * counters, and pmukit_resume() starts them again after the last.
 */
#ifndef PMUKIT_COUNTER_H
#define PMUKIT_COUNTER_H

#include "pmukit.h"

/* counter.c */
bool pmukit_counter_find(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_counter_unchain(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_counters_forget(struct pmukit_cpu *cpu, unsigned long counters);
void pmukit_period_update(struct pmukit_event *ev, unsigned long delta);
void pmukit_period_program(struct pmukit_cpu *cpu, struct pmukit_event *ev, unsigned int idx);
void pmukit_update_all(struct pmukit_cpu *cpu);
void pmukit_program_all(struct pmukit_cpu *cpu);

static __always_inline void pmukit_pause(struct pmukit_cpu *cpu)
{
	if (likely(cpu->hw.running)) {
		pmukit_hw_stop(&cpu->hw, cpu->hw.running);
		cpu->hw.running = 0;
	}
}

/* Set paused counters running. */
static __always_inline void pmukit_run(struct pmukit_cpu *cpu, unsigned long counters)
{
	if (PMUKIT_COMMON_ENABLE) {
		unsigned long rest;
		unsigned int idx;

		for_each_counter(idx, cpu->hw.counters & ~counters, rest)
			cpu->counter[idx].value = 0;
	}

	WRITE_ONCE(cpu->irq.may_raise, counters);
	cpu->hw.running = counters;
	pmukit_hw_start(&cpu->hw, counters);
}

static __always_inline void pmukit_run_started(struct pmukit_cpu *cpu)
{
	if (cpu->started != cpu->hw.running) {
		cpu->stale = cpu->started;
		pmukit_run(cpu, cpu->started);
	}
}

/* Undo pmukit_pause(), unless a caller further up will. */
static __always_inline void pmukit_resume(struct pmukit_cpu *cpu)
{
	if (cpu->depth)
		return;
	if (PMUKIT_USER_READS && unlikely(READ_ONCE(pmukit_user_access)))
		pmukit_user_resume(cpu);
	else
		pmukit_run_started(cpu);
}

/* Keep counters that are paused from here on paused until the matching pmukit_unnest(). */
static __always_inline void pmukit_nest(struct pmukit_cpu *cpu)
{
	cpu->depth++;
}

static __always_inline void pmukit_unnest(struct pmukit_cpu *cpu)
{
	cpu->depth--;
	pmukit_resume(cpu);
}

static __always_inline void pmukit_set_evtype(struct pmukit_cpu *cpu, unsigned int idx,
					      unsigned long evtype)
{
	if (unlikely(cpu->counter[idx].evtype != evtype)) {
		cpu->counter[idx].evtype = evtype;
		pmukit_hw_set_evtype(&cpu->hw, idx, evtype);
	}
}

static __always_inline void pmukit_set_value(struct pmukit_cpu *cpu, unsigned int idx,
					     unsigned long value)
{
	if (cpu->counter[idx].value != value) {
		cpu->counter[idx].value = value;
		pmukit_hw_write(&cpu->hw, idx, value);
	}
}

/* Add what an event's counter has gained to its count, and to its period. */
static __always_inline void pmukit_counter_update(struct pmukit_cpu *cpu, struct pmukit_event *ev,
						  unsigned int idx)
{
	struct pmukit_counter *counter = &cpu->counter[idx];
	unsigned long value, delta;

	if (unlikely(!(cpu->stale & BIT(idx))))
		return;
	if (!cpu->hw.running)
		cpu->stale &= ~BIT(idx);

	value = pmukit_hw_read(&cpu->hw, idx);
	delta = pmukit_value_delta(counter->value, value, pmukit_counter_mask(counter));
	counter->value = value;

	if (ev->sampling)
		pmukit_period_update(ev, delta);
	else
		local64_add(delta, &ev->event->count);
}

/* Set up the counter of an event that is paused and up to date. */
static __always_inline void pmukit_counter_program(struct pmukit_cpu *cpu, struct pmukit_event *ev,
						   unsigned int idx)
{
	unsigned long mask = pmukit_counter_mask(&cpu->counter[idx]);

	pmukit_set_evtype(cpu, idx, ev->config.evtype);
	if (ev->sampling)
		return pmukit_period_program(cpu, ev, idx);

	pmukit_set_value(cpu, idx, pmukit_value_for_counting(cpu->counter[idx].value, mask));
	/* Only a count that cannot wrap can do without the timer. */
	if (unlikely(!cpu->timer.watchdog_armed) && mask == U32_MAX)
		pmukit_timer_arm(cpu, ev);
}

/* The event counts from the next pmukit_resume(). */
static __always_inline void pmukit_counter_start(struct pmukit_cpu *cpu, struct pmukit_event *ev,
						 unsigned int idx)
{
	ev->event->hw.state = 0;
	pmukit_pause(cpu);
	cpu->started |= BIT(idx);
	pmukit_counter_program(cpu, ev, idx);
}

/* This does no harm to an event that is stopped already. */
static __always_inline void pmukit_counter_stop(struct pmukit_cpu *cpu, struct pmukit_event *ev,
						unsigned int idx)
{
	pmukit_pause(cpu);
	ev->event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	pmukit_counter_update(cpu, ev, idx);
	cpu->started &= ~BIT(idx);
}

static __always_inline bool pmukit_is_chained(struct pmukit_cpu *cpu, unsigned int idx)
{
	return PMUKIT_CHAINS && unlikely(cpu->hw.chained & BIT(idx));
}

/* Give an event a counter, whose number goes to @idx. Return: false if there is no room. */
static __always_inline bool pmukit_counter_assign(struct pmukit_cpu *cpu, struct pmukit_event *ev,
						  unsigned int *idx)
{
	const struct pmukit_config *config = &ev->config;

	/* The counter that it had last is the likeliest to need no writes. */
	*idx = ev->idx;
	if ((PMUKIT_CHAINS && unlikely(config->chain)) ||
	    !pmukit_alloc_try(&cpu->alloc, *idx, config->counters, config->filter)) {
		if (!pmukit_counter_find(cpu, ev))
			return false;
		*idx = ev->idx;
	}
	cpu->counter[*idx].event = ev;
	ev->cpu = cpu;
	return true;
}

/* Take a stopped event off its counter. */
static __always_inline void pmukit_counter_release(struct pmukit_cpu *cpu, struct pmukit_event *ev,
						   unsigned int idx)
{
	if (pmukit_is_chained(cpu, idx))
		pmukit_counter_unchain(cpu, ev);
	pmukit_alloc_put(&cpu->alloc, idx);
}

#endif
