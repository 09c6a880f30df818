/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The arithmetic of the rate limit. No kernel calls: the host tests compile this file.
 *
 * perf limits the number of samples in a tick, but a module cannot tell it how
 * long they take, and on a slow CPU that many fill the tick. So the handler is
 * limited to a share of the CPU's time. Each run moves a mark, busy_until, on by
 * the time that the run would be a fair share of. If the mark gets too far ahead
 * of the clock, sampling backs off until the clock has caught up.
 */
#ifndef PMUKIT_RATE_LIMIT_H
#define PMUKIT_RATE_LIMIT_H

#include <linux/hash.h>
#include <linux/types.h>

/* The handler may have one part in this many. */
#define PMUKIT_LIMIT_SHARE		4
/* How far ahead the mark may be, so that a short burst loses nothing. */
#define PMUKIT_LIMIT_GRACE_NS		4000000
/* A vCPU that was descheduled inside the handler only looks expensive. */
#define PMUKIT_LIMIT_MAX_BACKOFF_NS	16000000
/*
 * The limit counts as near if a timed run begins less than this many times its own
 * length after the mark. Up to 12 runs since the mark may not have been timed.
 */
#define PMUKIT_LIMIT_NEAR		(16 * PMUKIT_LIMIT_SHARE)
/* And for this long after a back-off. */
#define PMUKIT_LIMIT_NEAR_NS		1000000000

/**
 * struct pmukit_limit - one CPU's rate limit
 * @busy_until: the mark
 * @near_until: the limit counts as near until then, because of a back-off
 * @runs: a count of the handler's runs while the limit is far off
 * @near: the limit may be near, so every run has to be timed
 */
struct pmukit_limit {
	u64 busy_until;
	u64 near_until;
	u32 runs;
	bool near;
};

/*
 * Whether the run that is beginning has to be charged. Reading the clock twice is
 * a tenth of a sample's cost, so far from the limit it is done for one run in eight.
 * They are not evenly spaced, or a cheap event could always hide a costly one.
 */
static inline bool pmukit_limit_should_time(struct pmukit_limit *limit)
{
	return limit->near || !hash_32(limit->runs++, 3);
}

/**
 * pmukit_limit_charge() - account for one run of the overflow handler
 * @limit: the CPU's
 * @start: when this run began
 * @end: when it ended
 *
 * Return: whether sampling must now back off until @limit->busy_until.
 */
static inline bool pmukit_limit_charge(struct pmukit_limit *limit, u64 start, u64 end)
{
	u64 from = limit->busy_until > start ? limit->busy_until : start;

	limit->near = start < limit->busy_until + (end - start) * PMUKIT_LIMIT_NEAR ||
		      start < limit->near_until;
	limit->busy_until = from + (end - start) * PMUKIT_LIMIT_SHARE;
	if (likely(limit->busy_until <= end + PMUKIT_LIMIT_GRACE_NS))
		return false;

	if (limit->busy_until > end + PMUKIT_LIMIT_MAX_BACKOFF_NS)
		limit->busy_until = end + PMUKIT_LIMIT_MAX_BACKOFF_NS;
	limit->near = true;
	limit->near_until = end + PMUKIT_LIMIT_NEAR_NS;
	return true;
}

/* How long from @now until one more run of the handler is within the limit. */
static inline u64 pmukit_limit_wait(const struct pmukit_limit *limit, u64 now)
{
	u64 allowed = now + PMUKIT_LIMIT_GRACE_NS;

	return limit->busy_until > allowed ? limit->busy_until - allowed : 0;
}

#endif
