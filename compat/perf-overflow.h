/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Reaching perf_event_overflow(), which takes a sample with all that goes with it:
 * throttling, REFRESH, signals and BPF.
 *
 * A stock kernel does not export it. There we borrow the one public pointer that
 * leads to it: the timer callback of a cpu-clock event, which takes a sample for
 * whichever event its timer is embedded in.
 *
 * This header has state, so only one file may include it.
 */
#ifndef PMUKIT_COMPAT_PERF_OVERFLOW_H
#define PMUKIT_COMPAT_PERF_OVERFLOW_H

#include <asm/irq_regs.h>

#ifdef HAVE_PERF_EVENT_OVERFLOW

static inline int compat_perf_overflow_init(void)
{
	return 0;
}

static inline void compat_perf_overflow_prepare(struct perf_event *event)
{
}

static __always_inline bool call_perf_event_overflow(struct perf_event *event)
{
	struct perf_sample_data data;

	perf_sample_data_init(&data, 0, event->hw.last_period);
	return perf_event_overflow(event, &data, get_irq_regs());
}

#else

static enum hrtimer_restart (*clock_callback)(struct hrtimer *timer) __read_mostly;
static struct hrtimer_clock_base *clock_base;

/* Return: 0, -ENOMEM, or -EOPNOTSUPP if there is no way. */
static inline int compat_perf_overflow_init(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = NSEC_PER_SEC,
		.disabled = 1,
	};
	struct perf_event *lender;

	lender = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL,
						  NULL, NULL);
	if (lender == ERR_PTR(-ENOMEM))
		return -ENOMEM;
	if (!IS_ERR(lender)) {
		clock_callback = ACCESS_PRIVATE(&lender->hw.hrtimer, function);
		clock_base = lender->hw.hrtimer.base;
		perf_event_release_kernel(lender);
	}

	return clock_callback && clock_base ? 0 : -EOPNOTSUPP;
}

/*
 * The callback ends by moving its timer on, which reads the clock and leaves
 * alone a timer that is not due. This one is never due, and never started.
 * The rest of it stays zero, because perf looks at hw.flags, which is in there.
 */
static inline void compat_perf_overflow_prepare(struct perf_event *event)
{
	BUILD_BUG_ON(compat_perf_has_user_reads() && offsetof(struct hw_perf_event, flags) <
		     offsetofend(struct hw_perf_event, hrtimer.node.expires));
	BUILD_BUG_ON(compat_perf_has_user_reads() &&
		     offsetof(struct hw_perf_event, flags) / sizeof(long) ==
		     offsetof(struct hw_perf_event, hrtimer.base) / sizeof(long));

	event->hw.hrtimer.base = clock_base;
	event->hw.hrtimer.node.expires = ns_to_ktime(KTIME_MAX);
}

static __always_inline bool call_perf_event_overflow(struct perf_event *event)
{
	return clock_callback(&event->hw.hrtimer) == HRTIMER_NORESTART;
}

#endif

/* In hw.interrupts, while perf has an event throttled. */
#define PERF_THROTTLED	U64_MAX

/*
 * Take a sample of hw.last_period at get_irq_regs(). Return: whether to stop the event.
 *
 * Before 6.1 perf asks for a stop at every SIGTRAP, and starts the event again only at
 * its next task switch, so the count would fall short with nothing to show it.
 */
static __always_inline bool compat_perf_event_overflow(struct perf_event *event)
{
	return call_perf_event_overflow(event) &&
	       (!compat_perf_has_sigtrap(event) || event->hw.interrupts == PERF_THROTTLED);
}

#endif
