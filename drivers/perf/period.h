/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Period arithmetic. No kernel calls: the host tests compile this file.
 *
 * A counter is @mask wide, counts up, and overflows as it wraps to zero. It is
 * only ever loaded with its top bit set. That leaves half its range for the
 * overflow to be noticed in, so the difference of two readings is never
 * ambiguous, and it frees the value zero to mean "not known".
 */
#ifndef PMUKIT_PERIOD_H
#define PMUKIT_PERIOD_H

#include <linux/math64.h>
#include <linux/types.h>

/**
 * struct pmukit_period - what a sampling event has counted and not yet reported
 * @length: length of the period under way, or 0 before the first
 * @left: counts to the end of it, at least 1
 * @next: length of each period that begins after it, at least 1
 * @pending: periods that have ended and have no sample yet
 * @weight: their lengths, added up
 * @counted: all that the event has counted, wrapping round
 */
struct pmukit_period {
	u64 length;
	u64 left;
	u64 next;
	u64 pending;
	u64 weight;
	unsigned long counted;
};

/* Take @delta counts off the period under way, and off those after it. */
static inline void pmukit_period_advance(struct pmukit_period *period, u64 delta)
{
	u64 next = period->next;

	if (delta < period->left) {
		period->left -= delta;
		return;
	}

	delta -= period->left;
	period->pending++;
	period->weight += period->length;
	period->length = next;

	if (unlikely(delta >= next)) {
		u64 whole = div64_u64(delta, next);

		period->pending += whole;
		period->weight += whole * next;
		delta -= whole * next;
	}
	period->left = next - delta;
}

/* What the period under way has counted. */
static inline u64 pmukit_period_progress(const struct pmukit_period *period)
{
	return period->left < period->length ? period->length - period->left : 0;
}

/* Replace the period under way with a new one, and @keep what it had counted or drop it. */
static inline void pmukit_period_restart(struct pmukit_period *period, bool keep)
{
	u64 counted = pmukit_period_progress(period);

	period->length = period->next;
	period->left = period->next;
	if (keep)
		pmukit_period_advance(period, counted);
}

static inline unsigned long pmukit_value_delta(unsigned long from, unsigned long to,
					       unsigned long mask)
{
	return (to - from) & mask;
}

/* The value that overflows after @counts, or as much of that as is safe. */
static inline unsigned long pmukit_value_before_overflow(u64 counts, unsigned long mask)
{
	unsigned long most = mask >> 1;

	return -(counts < most ? (unsigned long)counts : most) & mask;
}

static inline bool pmukit_value_has_wrapped(unsigned long value, unsigned long mask)
{
	return value <= mask >> 1;
}

/* Counting can go on from any safe value, which saves writing the register. */
static inline unsigned long pmukit_value_for_counting(unsigned long held, unsigned long mask)
{
	if (pmukit_value_has_wrapped(held, mask))
		return pmukit_value_before_overflow(mask, mask);
	return held;
}

#endif
