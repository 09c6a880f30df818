// SPDX-License-Identifier: GPL-2.0-only
/*
 * The steps of counter.h that a counting event does not take at every task switch.
 *
 * An event may ask for a chained pair of 32-bit counters. Every count is extended
 * to 64 bits anyway, so all that it gains is to need no interrupt and no timer.
 * That is not worth keeping another event off the PMU: a pair is used while one
 * is free, and split up when room is needed.
 */

#include "counter.h"

#define EVEN_COUNTERS	(~0UL / 3)

/* The registers of these counters may hold anything. Their counts are up to date. */
void pmukit_counters_forget(struct pmukit_cpu *cpu, unsigned long counters)
{
	unsigned long wide = cpu->hw.type.wide | cpu->hw.chained, rest;
	unsigned int idx;

	for_each_counter(idx, counters, rest) {
		cpu->counter[idx].evtype = PMUKIT_EVTYPE_UNKNOWN;
		cpu->counter[idx].value = 0;
		cpu->counter[idx].mask = wide & BIT(idx) ? ULONG_MAX : U32_MAX;
	}
}

static void set_chained(struct pmukit_cpu *cpu, unsigned int idx, bool chained)
{
	pmukit_pause(cpu);
	__assign_bit(idx, &cpu->hw.chained, chained);
	if (PMUKIT_CHAINS)
		pmukit_hw_chain(&cpu->hw, idx);
	pmukit_counters_forget(cpu, BIT(idx) | BIT(idx + 1));
}

/* Return: a wide counter, or else the even one of a pair, or -1 if neither is free. */
static int get_64_bits(struct pmukit_cpu *cpu, unsigned long allowed)
{
	unsigned long unused = allowed & ~cpu->alloc.used;
	unsigned long pairs = unused & (unused >> 1) & EVEN_COUNTERS;
	unsigned int idx;

	if (unused & cpu->hw.type.wide) {
		idx = __fls(unused & cpu->hw.type.wide);
		pmukit_alloc_take(&cpu->alloc, idx, allowed);
		return idx;
	}
	if (!pairs)
		return -1;

	/* Other events take the highest counters first. Neither half can be moved. */
	idx = __ffs(pairs);
	pmukit_alloc_take(&cpu->alloc, idx, BIT(idx));
	pmukit_alloc_take(&cpu->alloc, idx + 1, BIT(idx + 1));
	set_chained(cpu, idx, true);
	return idx;
}

/* Leave a stopped event with only the even counter of its pair. */
void pmukit_counter_unchain(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	set_chained(cpu, ev->idx, false);
	pmukit_alloc_take(&cpu->alloc, ev->idx, ev->config.counters);
	pmukit_alloc_put(&cpu->alloc, ev->idx + 1);
}

/* Move an event to a single counter, which for a chained one is its own even half. */
static void move_event(void *data, unsigned int from, unsigned int to)
{
	struct pmukit_cpu *cpu = data;
	struct pmukit_event *ev = cpu->counter[from].event;
	bool started = cpu->started & BIT(from);

	pmukit_counter_stop(cpu, ev, from);
	if (pmukit_is_chained(cpu, from))
		pmukit_counter_unchain(cpu, ev);
	ev->idx = to;
	cpu->counter[to].event = ev;
	if (started)
		pmukit_counter_start(cpu, ev, to);
}

/**
 * pmukit_counter_find() - allocate a counter, moving other events if that makes room
 * @cpu: this CPU, with interrupts off
 * @ev: an event that is on no counter
 *
 * Return: whether there was room. If so, the counter is in @ev->idx.
 */
bool pmukit_counter_find(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	const struct pmukit_config *config = &ev->config;
	int idx = -1;

	/* An event that the CPU lacks is not worth splitting pairs for. */
	if (!config->counters)
		return false;
	if (PMUKIT_CHAINS && config->chain && !ev->sampling)
		idx = get_64_bits(cpu, config->counters);

	while (idx < 0) {
		idx = pmukit_alloc_get(&cpu->alloc, config->counters, config->filter, ev->idx,
				       move_event, cpu);
		if (idx >= 0 || !PMUKIT_CHAINS || !cpu->hw.chained)
			break;
		move_event(cpu, __fls(cpu->hw.chained), __fls(cpu->hw.chained));
	}
	if (idx >= 0)
		ev->idx = idx;
	return idx >= 0;
}

/* The part of pmukit_counter_update() for an event that samples. */
void pmukit_period_update(struct pmukit_event *ev, unsigned long delta)
{
	struct perf_event *event = ev->event;

	ev->period.counted += delta;
	pmukit_period_advance(&ev->period, delta);
	local64_set(&event->hw.period_left, ev->period.left);
	if (!pmukit_is_sw_filtered(ev))
		local64_add(delta, &event->count);
}

/* Counts until a sampling event should next overflow, or 0 if it should just count. */
static u64 counts_to_overflow(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	struct hw_perf_event *hwc = &ev->event->hw;
	u64 counts;

	/* perf sets a new period before it stops the event, so it applies only from here. */
	ev->period.next = hwc->sample_period;

	/*
	 * perf asks for a fresh period by zeroing what is left of this one. With a
	 * frequency that is perf's own doing, and must not cost the user any weight.
	 */
	if (unlikely(!local64_read(&hwc->period_left) || !ev->period.length)) {
		pmukit_period_restart(&ev->period, ev->event->attr.freq);
		local64_set(&hwc->period_left, ev->period.left);
	}

	/* Samples that are pending go out with an overflow at the next count. */
	counts = unlikely(ev->period.pending) ? 1 : ev->period.left;

	if (likely(cpu->timer.mode == PMUKIT_MODE_INTERRUPT))
		return counts;
	return cpu->timer.mode == PMUKIT_MODE_BACKOFF ? max(counts, cpu->timer.backoff_counts) : 0;
}

/* The part of pmukit_counter_program() for an event that samples. */
void pmukit_period_program(struct pmukit_cpu *cpu, struct pmukit_event *ev, unsigned int idx)
{
	unsigned long mask = pmukit_counter_mask(&cpu->counter[idx]);
	u64 counts = counts_to_overflow(cpu, ev);

	pmukit_set_value(cpu, idx, counts ? pmukit_value_before_overflow(counts, mask) :
			 pmukit_value_for_counting(cpu->counter[idx].value, mask));
	if (unlikely(!cpu->timer.watchdog_armed || pmukit_sends_signals(ev)))
		pmukit_timer_arm(cpu, ev);
}

/* Pause, and bring every started event up to date. */
void pmukit_update_all(struct pmukit_cpu *cpu)
{
	unsigned long rest;
	unsigned int idx;

	pmukit_pause(cpu);
	for_each_counter(idx, cpu->started, rest)
		pmukit_counter_update(cpu, cpu->counter[idx].event, idx);
}

/* After pmukit_update_all(), set up the counter of every started event again. */
void pmukit_program_all(struct pmukit_cpu *cpu)
{
	unsigned long rest;
	unsigned int idx;

	for_each_counter(idx, cpu->started, rest)
		pmukit_counter_program(cpu, cpu->counter[idx].event, idx);
}
