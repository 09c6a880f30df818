// SPDX-License-Identifier: GPL-2.0-only
/* What a CPU's timer does when it fires: take samples, or check on the interrupt line. */

#include <linux/hash.h>

#include "counter.h"

/* The least time between two firings, to which up to 2^DITHER_BITS ns are added. */
#define SHORTEST_NS		(6 * NSEC_PER_USEC)
#define DITHER_BITS		13
/* A timer that is later than this was held up by something else. */
#define MAX_LATENCY_NS		(20 * NSEC_PER_USEC)

static void take_samples(struct pmukit_cpu *cpu)
{
	struct pmukit_timer *timer = &cpu->timer;
	u64 late, gap, wait, end;

	timer->not_before = 0;
	late = timer->fired_at - ktime_to_ns(hrtimer_get_expires(&timer->hrtimer));
	timer->latency = (7 * timer->latency + min_t(u64, late, MAX_LATENCY_NS)) / 8;

	end = pmukit_overflow_by_timer(cpu);
	wait = pmukit_limit_wait(&timer->limit, end);

	/*
	 * The gap allows for the way in and out of the interrupt, which the rate limit
	 * cannot time. Its dither keeps the timer from falling into step with a loop.
	 */
	gap = SHORTEST_NS + 6 * timer->latency + hash_32(end, DITHER_BITS);
	timer->not_before = timer->now + wait + gap;

	/* A period that has all but ended may be looked at again at once, but not twice running. */
	if (timer->expires >= timer->not_before)
		timer->fired_early = false;
	else if (timer->fired_early || wait)
		timer->expires = timer->not_before;
	else
		timer->fired_early = true;
}

/* Some cores' event counters can wrap without a flag, as in i.MX6 erratum ERR003719. */
static void check_flags(struct pmukit_cpu *cpu)
{
	unsigned long flags = pmukit_hw_overflowed(&cpu->hw), rest;
	u64 now = cpu->timer.fired_at;
	unsigned int idx;

	/* A line is judged over a second, however often the timer fires. */
	if (flags && now - cpu->timer.late_at >= PMUKIT_TIMER_MAX_NS / 2) {
		cpu->timer.late_at = now;
		pmukit_irq_note_late(cpu);
	}

	for_each_counter(idx, cpu->started & ~flags, rest) {
		struct pmukit_event *ev = cpu->counter[idx].event;
		u64 pending = ev->period.pending;

		/* One period may have ended since the flags were read. */
		pmukit_counter_update(cpu, ev, idx);
		if (ev->period.pending > pending + 1 && !pmukit_hw_overflowed(&cpu->hw))
			cpu->timer.misses_overflows = true;
	}
}

static void check_line(struct pmukit_cpu *cpu)
{
	struct pmukit_timer *timer = &cpu->timer;
	u64 now = pmukit_clock();

	if (timer->mode == PMUKIT_MODE_INTERRUPT)
		check_flags(cpu);
	else if (!pmukit_timer_end_backoff(cpu))
		pmukit_timer_fire_by(timer, timer->fired_at + timer->limit.busy_until - now);

	/* Samples held back by the rate limit go out with the next overflow interrupt. */
	pmukit_update_all(cpu);
	pmukit_program_all(cpu);
	pmukit_resume(cpu);
	pmukit_run_irq_work();
}

static enum hrtimer_restart pmukit_poll(struct hrtimer *hrtimer)
{
	struct pmukit_cpu *cpu = container_of(hrtimer, struct pmukit_cpu, timer.hrtimer);
	struct pmukit_timer *timer = &cpu->timer;

	timer->expires = U64_MAX;
	timer->watchdog_armed = false;
	timer->firing = true;
	timer->fired_at = pmukit_timer_clock();
	timer->now = timer->fired_at;
	if (timer->mode == PMUKIT_MODE_TIMER)
		take_samples(cpu);
	else
		check_line(cpu);
	timer->firing = false;

	if (timer->expires == U64_MAX)
		return HRTIMER_NORESTART;
	hrtimer_set_expires(hrtimer, timer->expires);
	return HRTIMER_RESTART;
}

void pmukit_timer_init(struct pmukit_cpu *cpu)
{
	hrtimer_setup(&cpu->timer.hrtimer, pmukit_poll, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_PINNED_HARD);
}
