/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Predicting when a sampling period will end. No kernel calls: the host tests
 * compile this file.
 *
 * A timer that fires early only has to be set again. One that fires late merges
 * periods and attributes them to whatever runs later. So the prediction trusts the
 * counter's recent rate only as far as a wrong guess would do no harm.
 */
#ifndef PMUKIT_PREDICT_H
#define PMUKIT_PREDICT_H

#include <linux/math64.h>
#include <linux/types.h>

/* The time that a cycle takes is in nanoseconds, with this many bits of fraction. */
#define PMUKIT_CYCLE_TIME_SHIFT		12
/* Nothing bounds the rate of an event other than cycles, so look this often. */
#define PMUKIT_PREDICT_POLL_NS		1000000

/**
 * struct pmukit_rate - a measurement of a counter's rate
 * @ns: how long it took, or 0 if there is none
 * @counts: what the counter gained meanwhile
 * @cycle_time: how long a cycle takes at the CPU's top speed
 */
struct pmukit_rate {
	u32 ns;
	u32 counts;
	u32 cycle_time;
};

/* The cycle time that a measurement of cycles shows. */
static inline u32 pmukit_cycle_time(u32 ns, u32 cycles)
{
	u64 time = div_u64((u64)ns << PMUKIT_CYCLE_TIME_SHIFT, cycles ?: 1);

	return time < U32_MAX ? time ?: 1 : U32_MAX;
}

/* The least time that so many cycles can take. */
static inline u64 pmukit_cycles_to_ns(const struct pmukit_rate *rate, u32 cycles)
{
	return (u64)cycles * rate->cycle_time >> PMUKIT_CYCLE_TIME_SHIFT;
}

/* Whether the counter stood still for most of the measurement. */
static inline bool pmukit_rate_is_low(const struct pmukit_rate *rate)
{
	return pmukit_cycles_to_ns(rate, rate->counts) < rate->ns / 2;
}

/**
 * pmukit_predict() - how long to wait before looking at a counter again
 * @rate: its recent rate
 * @left: counts to the end of the period
 * @period: the period's length
 * @cycles: whether it counts cycles
 *
 * Return: nanoseconds. For cycles, less than another half period can have passed
 * by then, however the rate changes.
 */
static inline u64 pmukit_predict(const struct pmukit_rate *rate, u32 left, u32 period, bool cycles)
{
	u64 soonest = pmukit_cycles_to_ns(rate, left);
	u64 latest = cycles ? soonest + pmukit_cycles_to_ns(rate, period / 2) :
			      PMUKIT_PREDICT_POLL_NS;
	u64 expected = U64_MAX;

	/* A short measurement says little about a long wait. */
	if (latest > 2ULL * rate->ns)
		latest = 2ULL * rate->ns;
	if (latest < soonest)
		latest = soonest;

	if (rate->counts) {
		expected = div_u64((u64)left * rate->ns, rate->counts);
		/* A little late, or every other period would need a second look. */
		expected += expected / 128;
	}
	return expected < latest ? expected : latest;
}

#endif
