// SPDX-License-Identifier: GPL-2.0-only
/* Properties of drivers/perf/predict.h, period.h and rate-limit.h. */

#include "predict.h"
#include "period.h"
#include "property.h"
#include "rate-limit.h"

#define MS	1000000ULL

static unsigned long random_mask(void)
{
	return random() % 2 ? UINT32_MAX : ~0UL;
}

static struct pmukit_period fresh_period(u64 length)
{
	return (struct pmukit_period){ .length = length, .left = length, .next = length };
}

static void samples_do_not_depend_on_when_counts_are_read(void)
{
	u64 length = random_up_to(1ULL << 40), total = 0;
	struct pmukit_period period = fresh_period(length);

	for (int i = 0; i < 20; i++) {
		/* Often land on the very end of a period, or one either side. */
		u64 delta = random() % 2 ? random_up_to(1ULL << 42) : period.left - 1 + random() % 3;

		pmukit_period_advance(&period, delta);
		total += delta;
		CHECK(period.pending == total / length);
		CHECK(period.weight == period.pending * length);
		CHECK(period.left == length - total % length);
	}
}

static void weights_add_up_while_the_period_changes(void)
{
	struct pmukit_period period = fresh_period(random_up_to(1ULL << 40));
	u64 total = 0, delivered = 0;

	for (int i = 0; i < 20; i++) {
		u64 delta = random_up_to(1ULL << 42) - 1;

		period.next = random_up_to(1ULL << 40);
		if (random() % 2)
			pmukit_period_restart(&period, true);
		pmukit_period_advance(&period, delta);
		total += delta;
		delivered += period.weight;
		CHECK(!period.weight == !period.pending);
		period.weight = 0;
		period.pending = 0;
		CHECK(period.left >= 1 && period.left <= period.length);
		CHECK(delivered + period.length - period.left == total);
	}
}

/* KVM asks for periods of up to 2^64 - 1. */
static void the_longest_period_does_not_end_early(void)
{
	u64 length = -random_up_to(1ULL << 62), delta = random_up_to(1ULL << 62);
	struct pmukit_period period = fresh_period(length);

	pmukit_period_advance(&period, delta);
	CHECK(period.left == length - delta);
	CHECK(!period.pending);
}

/* From 50 MHz to 5 GHz. */
static u32 random_cycle_time(void)
{
	return pmukit_cycle_time(1000, 50 + random() % 4950);
}

static void the_timer_never_waits_for_two_periods_of_cycles(void)
{
	struct pmukit_rate rate = { random_up_to(100 * MS) - 1, random_up_to(1 << 28) - 1,
				    random_cycle_time() };
	u32 period = random_up_to(UINT32_MAX), left = random_up_to(period);

	CHECK(pmukit_predict(&rate, left, period, true) <=
	      pmukit_cycles_to_ns(&rate, left) + pmukit_cycles_to_ns(&rate, period / 2));
}

/* The counter runs for some share of the time, as in user mode alone. */
static void a_steady_rate_takes_one_look_per_period(void)
{
	u32 period = 100000 + random_up_to(1 << 24), percent = 70 + random() % 31;
	struct pmukit_rate rate = { .counts = period, .cycle_time = random_cycle_time() };
	u64 wait;

	rate.ns = pmukit_cycles_to_ns(&rate, period) * 100 / percent;
	wait = pmukit_predict(&rate, period, period, true);
	CHECK(wait >= rate.ns && wait <= rate.ns * 1.01);
}

static void a_counter_overflows_on_time_or_halfway_round(void)
{
	unsigned long mask = random_mask();
	u64 counts = random_up_to(UINT64_MAX);
	unsigned long value = pmukit_value_before_overflow(counts, mask);

	CHECK(value <= mask && value > mask / 2);
	CHECK(mask - value + 1 == (counts < mask / 2 ? counts : mask / 2));
}

/* However late the interrupt, up to half the counter's range. */
static void no_wrap_is_lost(void)
{
	unsigned long mask = random_mask(), held = random() % 4 ? random_bits() & mask : 0;

	for (int i = 0; i < 10; i++) {
		unsigned long from = pmukit_value_for_counting(held, mask);
		unsigned long latest = (mask - from + 1) + mask / 2;
		unsigned long ran = random() % 2 ? latest : random_up_to(latest);

		CHECK(from && latest > mask / 2 && latest <= mask);
		held = (from + ran) & mask;
		CHECK(pmukit_value_delta(from, held, mask) == ran);
	}
}

static void a_safe_value_is_left_in_place(void)
{
	unsigned long mask = random_mask();
	unsigned long value = pmukit_value_before_overflow(random_up_to(UINT64_MAX), mask);

	CHECK(pmukit_value_for_counting(value, mask) == value);
}

static void a_storm_gets_a_quarter_of_the_time(void)
{
	u64 cost = 50000 + random_up_to(MS), now = random_bits() >> 8, start = now, spent = 0;
	struct pmukit_limit limit = {};

	while (now - start < 200 * MS) {
		spent += cost;
		now += cost;
		if (pmukit_limit_charge(&limit, now - cost, now))
			now = limit.busy_until;
	}
	CHECK(spent * 100 >= (now - start) * 24 && spent * 100 <= (now - start) * 26);
}

/* One run in every few is costly, and only those that the limit asks for are timed. */
static void untimed_runs_hide_no_storm(void)
{
	u64 costly = 100000 + random_up_to(MS), gap = random_up_to(200000);
	u64 now = random_bits() >> 8, start = now, spent = 0;
	struct pmukit_limit limit = { .runs = random_bits() };
	unsigned int every = random_up_to(4);

	for (unsigned int run = 0; now - start < 500 * MS; run++) {
		u64 began = now + gap, cost = run % every ? 1000 : costly;

		spent += cost;
		now = began + cost;
		if (pmukit_limit_should_time(&limit) && pmukit_limit_charge(&limit, began, now))
			now = limit.busy_until;
	}
	CHECK(spent * 100 <= (now - start) * 30);
}

static void ordinary_sampling_never_backs_off(void)
{
	struct pmukit_limit limit = {};
	u64 now = random_bits() >> 8;

	for (int i = 0; i < 100; i++) {
		u64 cost = random_up_to(MS);

		CHECK(!pmukit_limit_charge(&limit, now, now + cost));
		now += 4 * cost + random_up_to(MS) - 1;
	}
}

static void a_long_absence_earns_a_short_backoff(void)
{
	u64 end = 2 * MS + random_up_to(1ULL << 40);
	struct pmukit_limit limit = {};

	CHECK(pmukit_limit_charge(&limit, 0, end));
	CHECK(limit.busy_until > end && limit.busy_until <= end + 16 * MS);
}

int main(int argc, char **argv)
{
	static const struct property properties[] = {
		PROPERTY(samples_do_not_depend_on_when_counts_are_read),
		PROPERTY(weights_add_up_while_the_period_changes),
		PROPERTY(the_longest_period_does_not_end_early),
		PROPERTY(the_timer_never_waits_for_two_periods_of_cycles),
		PROPERTY(a_steady_rate_takes_one_look_per_period),
		PROPERTY(a_counter_overflows_on_time_or_halfway_round),
		PROPERTY(no_wrap_is_lost),
		PROPERTY(a_safe_value_is_left_in_place),
		PROPERTY(a_storm_gets_a_quarter_of_the_time),
		PROPERTY(untimed_runs_hide_no_storm),
		PROPERTY(ordinary_sampling_never_backs_off),
		PROPERTY(a_long_absence_earns_a_short_backoff),
		{}
	};

	return check(properties, argc, argv);
}
