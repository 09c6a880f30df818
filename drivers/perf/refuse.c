// SPDX-License-Identifier: GPL-2.0-only
/* Saying no: to an event, to an interrupt line, or to a count that has gone wrong. */

#include "pmukit.h"

/**
 * pmukit_refuse() - refuse to open an event
 * @errno: for the tool, as a positive number
 * @fmt: the reason, for dynamic debug
 * @...: its arguments
 *
 * Return: -@errno.
 */
int pmukit_refuse(int errno, const char *fmt, ...)
{
	va_list args;
	struct va_format reason = { fmt, &args };

	va_start(args, fmt);
	pr_debug("event refused: %pV\n", &reason);
	va_end(args);
	return -errno;
}

/* Say why a source gave no line. Only the first fault of a search is logged. */
void pmukit_search_fault(struct pmukit_search *search, const char *fmt, ...)
{
	va_list args;

	if (search->fault[0])
		return;
	va_start(args, fmt);
	vsnprintf(search->fault, sizeof(search->fault), fmt, args);
	va_end(args);
}

/*
 * PERF_EVENT_STATE_ERROR will not do: perf forgets it when the task exits, which
 * is just before most counts are read, and adds a child's count to its parent's
 * whatever the child's state. But read() fails if its buffer is smaller than the
 * event's read_size, which outlasts both.
 */
static void withhold(struct perf_event *event)
{
	struct perf_event *opened = event->parent ?: event;

	WRITE_ONCE(opened->read_size, U16_MAX);
	WRITE_ONCE(READ_ONCE(opened->group_leader)->read_size, U16_MAX);
}

/**
 * pmukit_withhold_counts() - make read() fail from now on, for events whose count is wrong
 * @hw: this CPU
 * @counters: the counters that those events are running on
 *
 * Context: interrupts off.
 */
void pmukit_withhold_counts(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	struct pmukit_cpu *cpu = container_of(hw, struct pmukit_cpu, hw);
	unsigned long rest;
	unsigned int idx;

	/* The self-test runs counters that have no event. */
	for_each_counter(idx, counters & cpu->started, rest)
		withhold(cpu->counter[idx].event->event);
}
