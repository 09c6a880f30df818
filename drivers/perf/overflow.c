// SPDX-License-Identifier: GPL-2.0-only
/* Noticing that a period has ended: by interrupt, or by the polling timer. */

#include <linux/irq_work.h>

#include "counter.h"
#include "storm.h"

/* At 32 events a nanosecond, more than any core manages, 32 bits last 134 ms. */
#define POLL_COUNTING_NS	(25 * NSEC_PER_MSEC)
/* So even this loses no wrap if the line should die. */
#define WATCH_LINE_NS		(100 * NSEC_PER_MSEC)
#define POLL_SAMPLING_NS	NSEC_PER_MSEC
#define POLL_FASTEST_NS		(100 * NSEC_PER_USEC)
/* Fewer can be a busy hypervisor, or a frequency's first few periods. */
#define RESTS_IN_A_STORM	32

static noinline void poll_within(struct pmukit_cpu *cpu, u32 interval)
{
	u32 past;
	u64 now;

	if (interval >= cpu->poll_ns)
		return;
	cpu->poll_ns = interval;

	/*
	 * Fire on a fixed grid, not an interval from now, or a task that runs
	 * in short bursts would never be caught running. An odd step keeps the
	 * grid out of phase with the tick, and with whatever the tick wakes.
	 */
	interval = (interval - interval / 256) | 1;
	now = ktime_get_ns();
	div_u64_rem(now, interval, &past);
	hrtimer_start(&cpu->timer, ns_to_ktime(now - past + interval),
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

static noinline void start_resting(struct pmukit_cpu *cpu, u64 now)
{
	if (cpu->resting)
		return;

	cpu->rests = now - cpu->rested < 2 * PMUKIT_STORM_REST_NS ? cpu->rests + 1 : 0;
	cpu->rested = now;
	if (cpu->rests == RESTS_IN_A_STORM)
		pr_notice_once("samples are taking over a quarter of CPU%d's time, so some will be merged or dropped; use a longer period\n",
			       smp_processor_id());
	cpu->resting = true;
	cpu->polled = true;
	cpu->watched = false;
	poll_within(cpu, POLL_SAMPLING_NS);
}

/*
 * Clear the overflow flags in @flags, then collect from @counters, deliver what
 * they owe and load them again. The CPU's counters are paused for it, so a
 * group's members agree and none counts this.
 */
static noinline irqreturn_t service(struct pmukit_cpu *cpu, unsigned long counters,
				    unsigned long flags)
{
	u64 start = pmukit_clock();
	unsigned long rest;
	unsigned int n;

	pmukit_pause(cpu);
	if (likely(flags))
		pmukit_hw_ack(cpu, flags);
	cpu->unanswered = 0;

	cpu->depth++;
	for_each_counter(n, counters & ~pmukit_chained(cpu), rest) {
		struct pmukit_event *ev = cpu->counter[n].owner;

		/* Its event has gone, or was stopped by an earlier one's sample. */
		if (unlikely(!(cpu->wanted & BIT(n))))
			continue;

		if (pmukit_take_unread(cpu, ev))
			pmukit_credit(ev, pmukit_peek(cpu, n));
		if (pmukit_value_has_wrapped(ev->slot->value, ev->slot->mask))
			cpu->misses = 0;

		if (ev->period.owed && likely(!cpu->resting) &&
		    unlikely(pmukit_sample_deliver(ev, !cpu->interrupts)))
			pmukit_halt(cpu, ev);
		else
			pmukit_load(cpu, ev);
	}

	if (!--cpu->depth)
		pmukit_resume(cpu);

	if (unlikely(pmukit_storm_charge(&cpu->paid, start, pmukit_clock())))
		start_resting(cpu, start);

	/* Otherwise perf's wake-ups and signals would wait for the tick, and merge. */
	if (!PMUKIT_SELF_IPI)
		irq_work_run();
	return IRQ_HANDLED;
}

/**
 * pmukit_overflow() - handle an interrupt that may be an overflow
 *
 * Context: hard interrupt, on a CPU that has joined the line.
 * Return: whether any of this CPU's counters had raised it.
 */
irqreturn_t pmukit_overflow(void)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	unsigned long counters = pmukit_hw_overflowed(cpu);

	if (unlikely(!counters))
		return IRQ_NONE;
	cpu->misses = 0;
	return service(cpu, counters, counters);
}

/**
 * pmukit_own_overflow() - the same, for a line that only this CPU's counters raise
 * @cpu: this CPU, whose misses are zeroed if the overflow is real
 *
 * With one counter running there is no need to ask which it was.
 *
 * Return: IRQ_NONE if it is known that none had.
 */
irqreturn_t pmukit_own_overflow(struct pmukit_cpu *cpu)
{
	if (!cpu->wanted || cpu->wanted & (cpu->wanted - 1))
		return pmukit_overflow();
	return service(cpu, cpu->wanted, cpu->core.counters);
}

/* Each event that is loaded asks for the next poll, so with none the timer lapses. */
static enum hrtimer_restart pmukit_poll(struct hrtimer *timer)
{
	struct pmukit_cpu *cpu = container_of(timer, struct pmukit_cpu, timer);

	cpu->poll_ns = U32_MAX;
	cpu->watched = false;
	if (cpu->resting && pmukit_clock() >= cpu->paid) {
		cpu->resting = false;
		cpu->polled = !cpu->interrupts;
	}

	if (!cpu->interrupts) {
		service(cpu, cpu->wanted, 0);
		return HRTIMER_NORESTART;
	}

	/* A rest's polls come too fast to judge a line by. */
	if (!cpu->resting && pmukit_hw_overflowed(cpu) & ~pmukit_chained(cpu))
		pmukit_line_is_late(cpu);
	/* What a rest left owing is delivered by the next real event. */
	pmukit_collect_all(cpu);
	pmukit_load_all(cpu);
	return HRTIMER_NORESTART;
}

static u32 poll_interval(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	const struct perf_event_attr *attr = &ev->event->attr;

	if (!cpu->polled)
		return WATCH_LINE_NS;
	if (!ev->sampling)
		return POLL_COUNTING_NS;
	if (!attr->freq || cpu->resting || !attr->sample_freq)
		return POLL_SAMPLING_NS;

	/* perf keeps the frequency below a limit that is an int. */
	return clamp_t(u32, (u32)NSEC_PER_SEC / (u32)attr->sample_freq,
		       POLL_FASTEST_NS, POLL_SAMPLING_NS);
}

/* See that the timer fires soon enough for an event that is being loaded. */
noinline void pmukit_poll_for(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	if (!cpu->ready || pmukit_is_chained(cpu, ev))
		return;
	cpu->watched = !cpu->polled;
	poll_within(cpu, poll_interval(cpu, ev));
}

/* Interrupts off, on the CPU, so the timer is not running. */
void pmukit_poll_cancel(struct pmukit_cpu *cpu)
{
	hrtimer_cancel(&cpu->timer);
	cpu->poll_ns = U32_MAX;
	cpu->watched = false;
}

void pmukit_poll_init(struct pmukit_cpu *cpu)
{
	hrtimer_setup(&cpu->timer, pmukit_poll, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	cpu->poll_ns = U32_MAX;
}
