/* SPDX-License-Identifier: GPL-2.0-only */
/* The timer that stands in for the overflow interrupt, or keeps watch on it. */
#ifndef PMUKIT_TIMER_H
#define PMUKIT_TIMER_H

#include <linux/hrtimer.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "predict.h"
#include "rate-limit.h"

/* At 32 events a nanosecond, more than any CPU manages, 32 bits last 134 ms. */
#define PMUKIT_TIMER_MAX_NS	(100 * NSEC_PER_MSEC)
/* A shorter stay in the idle task is mostly the way in and out. */
#define PMUKIT_IDLE_SETTLES_NS	(50 * NSEC_PER_USEC)

struct perf_event;
struct pmukit_cpu;
struct pmukit_event;

/**
 * enum pmukit_mode - how a CPU notices that a period has ended
 * @PMUKIT_MODE_OFF: not at all; the CPU is on its way up or down
 * @PMUKIT_MODE_INTERRUPT: the counter overflows; the timer is the line's watchdog
 * @PMUKIT_MODE_BACKOFF: overflows have hit the rate limit, so counters run on
 *	without them until the timer, or one distant overflow, ends the back-off
 * @PMUKIT_MODE_TIMER: there is no line; the timer is set for the period's end
 */
enum pmukit_mode {
	PMUKIT_MODE_OFF,
	PMUKIT_MODE_INTERRUPT,
	PMUKIT_MODE_BACKOFF,
	PMUKIT_MODE_TIMER,
};

/**
 * struct pmukit_timer - one CPU's timer, and its rate limit
 * @mode: what the timer is for
 * @watchdog_armed: @hrtimer is already armed as the watchdog, which is all that events need
 * @firing: the callback is running, and will arm @hrtimer as it returns
 * @fired_early: it was last armed for a time before @not_before
 * @misses_overflows: a counter has been seen to wrap without raising its flag
 * @late_at: when the watchdog last found an overflow that had not interrupted
 * @limit: the rate limit, on pmukit_clock()
 * @backoff_counts: as many cycles as the present back-off lasts
 * @backoffs: back-offs in a row with hardly a break between
 * @backed_off_at: when the last one began
 * @cycle_time: the shortest that a cycle has been seen to take, for predict.h
 * @latency: the usual time from the timer's expiry to its callback
 * @fired_at: when the callback last began
 * @now: the last reading of the clock, which is too costly to repeat
 * @not_before: the earliest that it may run again to take a sample
 * @expires: when it is due, or U64_MAX
 * @hrtimer: the timer
 */
struct pmukit_timer {
	enum pmukit_mode mode;
	bool watchdog_armed;
	bool firing;
	bool fired_early;
	bool misses_overflows;
	u64 late_at;
	struct pmukit_limit limit;
	u64 backoff_counts;
	unsigned int backoffs;
	u64 backed_off_at;
	u32 cycle_time;
	u32 latency;
	u64 fired_at;
	u64 now;
	u64 not_before;
	u64 expires;
	struct hrtimer hrtimer;
};

/**
 * struct pmukit_event_timer - what the timer route keeps for a sampling event
 * @cycles: the event counts cycles
 * @stops_in_idle: its counter stood still when the CPU was last idle
 * @since: when the measurement of its rate began, or 0 if none has
 * @counted: pmukit_period.counted at that time
 * @switches: for a CPU-wide event, a software event that reports each task switch
 * @open_switches: creates @switches
 * @queued: @open_switches has been queued
 */
struct pmukit_event_timer {
	bool cycles;
	bool stops_in_idle;
	u64 since;
	unsigned long counted;
	struct perf_event *switches;
	struct work_struct open_switches;
	bool queued;
};

/* A CPU that wakes from a suspend starts events before ktime_get() is safe. */
static inline u64 pmukit_timer_clock(void)
{
	return ktime_get_mono_fast_ns();
}

/* The event is leaving its counter or its task, so its rate must be measured afresh. */
static inline void pmukit_timer_forget_rate(struct pmukit_event_timer *timer)
{
	timer->since = 0;
}

/* timer.c */
void pmukit_timer_fire_by(struct pmukit_timer *timer, u64 expires);
struct pmukit_rate pmukit_timer_rate(struct pmukit_cpu *cpu, struct pmukit_event *ev, u64 now);
void pmukit_timer_arm(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_timer_back_off(struct pmukit_cpu *cpu, u64 now);
bool pmukit_timer_end_backoff(struct pmukit_cpu *cpu);
bool pmukit_timer_found_idle(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_timer_reset(struct pmukit_cpu *cpu, enum pmukit_mode mode);

/* timer-expiry.c */
void pmukit_timer_init(struct pmukit_cpu *cpu);

/* timer-switch.c */
void pmukit_timer_event_init(struct pmukit_event *ev);
void pmukit_timer_event_destroy(struct pmukit_event *ev);

#endif
