// SPDX-License-Identifier: GPL-2.0-only
/* Handling the end of a period, whether the interrupt, the timer or a stop finds it. */

#include "counter.h"

/* Charge the time since @start to the rate limit. Return: the time now. */
static u64 charge(struct pmukit_cpu *cpu, u64 start)
{
	u64 end = pmukit_clock();

	if (unlikely(pmukit_limit_charge(&cpu->timer.limit, start, end)))
		pmukit_timer_back_off(cpu, end);
	return end;
}

/* Whether an event's pending samples should stay pending for now. */
static __always_inline bool must_defer(struct pmukit_cpu *cpu, struct pmukit_event *ev,
				       enum pmukit_trigger trigger)
{
	if (trigger == PMUKIT_BY_TIMER)
		return pmukit_timer_found_idle(cpu, ev);
	return unlikely(cpu->timer.mode == PMUKIT_MODE_BACKOFF) && !pmukit_timer_end_backoff(cpu);
}

/*
 * Clear the overflow flags in @flags, then deliver what is pending on @counters.
 *
 * Counters are paused meanwhile, so that a group's members agree and none counts
 * the handler. perf may stop and start events from inside.
 */
static __always_inline void handle(struct pmukit_cpu *cpu, unsigned long counters,
				   unsigned long flags, enum pmukit_trigger trigger)
{
	unsigned long rest;
	unsigned int idx;

	lockdep_assert_irqs_disabled();
	pmukit_pause(cpu);
	pmukit_nest(cpu);
	if (likely(flags))
		pmukit_hw_ack(&cpu->hw, flags);

	for_each_counter(idx, counters, rest) {
		struct pmukit_counter *counter = &cpu->counter[idx];
		struct pmukit_event *ev = counter->event;

		/* Its event has gone, or was stopped by an earlier one's sample. */
		if (unlikely(!(cpu->started & BIT(idx))))
			continue;

		pmukit_counter_update(cpu, ev, idx);
		if (pmukit_value_has_wrapped(counter->value, pmukit_counter_mask(counter)))
			cpu->irq.spurious = 0;

		if (ev->period.pending && !must_defer(cpu, ev, trigger) &&
		    unlikely(pmukit_sample_deliver(ev, trigger)))
			pmukit_counter_stop(cpu, ev, idx);
		else
			pmukit_counter_program(cpu, ev, idx);
	}
	pmukit_unnest(cpu);
}

static irqreturn_t handle_interrupt(struct pmukit_cpu *cpu, unsigned long counters,
				    unsigned long flags)
{
	bool timed = pmukit_limit_should_time(&cpu->timer.limit);
	u64 start = timed ? pmukit_clock() : 0;

	cpu->irq.late = 0;
	handle(cpu, counters, flags, PMUKIT_BY_INTERRUPT);
	if (timed)
		charge(cpu, start);
	pmukit_run_irq_work();
	return IRQ_HANDLED;
}

/**
 * pmukit_overflow() - handle an interrupt that may be an overflow
 *
 * Context: hard interrupt, on a CPU that has enabled the line.
 * Return: whether any of this CPU's counters had raised it.
 */
irqreturn_t pmukit_overflow(void)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	unsigned long counters = pmukit_hw_overflowed(&cpu->hw);

	if (unlikely(!counters))
		return IRQ_NONE;
	cpu->irq.spurious = 0;

	/* A flag that rose before the pause would hold the line up, and no edge would follow. */
	if (unlikely(cpu->irq.edge_triggered) && cpu->hw.running & ~counters) {
		pmukit_pause(cpu);
		counters |= pmukit_hw_overflowed(&cpu->hw);
	}
	return handle_interrupt(cpu, counters, counters);
}

/**
 * pmukit_overflow_percpu() - the same, for a line that only this CPU's counters raise
 * @cpu: this CPU, whose count of spurious interrupts is zeroed if the overflow is real
 *
 * With one counter running there is no need to ask which it was, and in a guest
 * that saves a trap.
 *
 * Return: IRQ_NONE if it is known that no counter had overflowed.
 */
irqreturn_t pmukit_overflow_percpu(struct pmukit_cpu *cpu)
{
	if (!is_power_of_2(cpu->started))
		return pmukit_overflow();
	return handle_interrupt(cpu, cpu->started, cpu->hw.counters);
}

/**
 * pmukit_overflow_by_timer() - look at every started event, in place of an interrupt
 * @cpu: this CPU, in the timer's callback
 *
 * Return: the time at which that was done, on pmukit_clock().
 */
u64 pmukit_overflow_by_timer(struct pmukit_cpu *cpu)
{
	u64 start = pmukit_clock(), end;

	handle(cpu, cpu->started, 0, PMUKIT_BY_TIMER);
	end = charge(cpu, start);
	pmukit_run_irq_work();
	return end;
}

/* Whether this CPU has used up the time that the rate limit gives it. */
bool pmukit_overflow_is_limited(struct pmukit_cpu *cpu)
{
	return cpu->timer.mode == PMUKIT_MODE_BACKOFF ||
	       pmukit_limit_wait(&cpu->timer.limit, pmukit_clock());
}

/**
 * pmukit_overflow_flush() - leave a sampling event with no samples pending
 * @cpu: this CPU, with interrupts off
 * @ev: a started event
 *
 * perf does not call a driver for an event that is off its counter, so this is
 * the last chance before the event is disabled or its task is gone.
 *
 * Return: whether perf wants the event stopped.
 */
bool pmukit_overflow_flush(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	u64 start;
	bool stop;

	pmukit_pause(cpu);
	pmukit_counter_update(cpu, ev, ev->idx);
	if (likely(!ev->period.pending))
		return false;

	start = pmukit_clock();
	pmukit_nest(cpu);
	stop = pmukit_sample_flush(ev, pmukit_overflow_is_limited(cpu));
	pmukit_unnest(cpu);
	charge(cpu, start);

	/* irq_work cannot run under the scheduler's lock, so the timer sends the signal. */
	if (!pmukit_hw_has_self_ipi() && pmukit_sends_signals(ev) &&
	    cpu->timer.mode != PMUKIT_MODE_OFF)
		pmukit_timer_fire_by(&cpu->timer, max(pmukit_timer_clock(), cpu->timer.not_before));
	return stop;
}
