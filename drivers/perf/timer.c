// SPDX-License-Identifier: GPL-2.0-only
/*
 * Deciding when each CPU's timer fires.
 *
 * Where there is no overflow interrupt the timer stands in for one: it is set for
 * when a period should end, and a sample is taken if it has. Where there is one, the
 * timer is a watchdog that checks the line, and it ends a back-off. Either way it
 * reads 32-bit counters before they can wrap twice.
 *
 * Each event that is started arms the timer, and none cancels it. With no event
 * running it fires once more, and is not armed again.
 */

#include <linux/tick.h>

#include "pmukit.h"

/* The least wait where the timer only backs up an interrupt. */
#define SHORTEST_BACKUP_NS	(50 * NSEC_PER_USEC)
/* The first wait on a CPU that has gone idle, and the wait if it still does some work. */
#define IDLE_NS			(4 * NSEC_PER_MSEC)
#define MOSTLY_IDLE_NS		(997 * NSEC_PER_USEC)
/* A shorter measurement is not trusted, since a clock source can be as coarse as 32 kHz. */
#define TRUSTED_RATE_NS		(200 * NSEC_PER_USEC)
/* Fewer in a row can be a busy hypervisor, or a frequency's first few periods. */
#define BACKOFFS_TO_REPORT	32

/* See that the timer fires no later than @expires, on pmukit_timer_clock(). */
void pmukit_timer_fire_by(struct pmukit_timer *timer, u64 expires)
{
	if (expires >= timer->expires)
		return;
	timer->expires = expires;
	if (!timer->firing)
		hrtimer_start(&timer->hrtimer, expires, HRTIMER_MODE_ABS_PINNED_HARD);
}

/* What an event has counted since the measurement of its rate began. */
struct pmukit_rate pmukit_timer_rate(struct pmukit_cpu *cpu, struct pmukit_event *ev, u64 now)
{
	struct pmukit_rate rate = { .cycle_time = cpu->timer.cycle_time };

	if (ev->timer.since && now - ev->timer.since < 4 * PMUKIT_TIMER_MAX_NS) {
		rate.ns = now - ev->timer.since;
		rate.counts = min_t(unsigned long, ev->period.counted - ev->timer.counted, U32_MAX);
	}
	return rate;
}

/*
 * Whether the CPU is in its idle loop, where this event's counter stands still.
 * Only an event that will hear when the CPU wakes can afford to notice that.
 */
static bool is_idle(struct pmukit_event *ev, const struct pmukit_rate *rate)
{
	if (!READ_ONCE(ev->timer.switches) || !is_idle_task(current) || in_serving_softirq())
		return false;
	if (rate->ns && rate->ns < PMUKIT_IDLE_SETTLES_NS && ev->timer.stops_in_idle)
		return true;
	return pmukit_rate_is_low(rate);
}

/**
 * pmukit_timer_found_idle() - ask whether pending samples belong somewhere else
 * @cpu: this CPU, in the timer's callback
 * @ev: an event that has just been updated
 *
 * What an idle CPU has counted, it counted in interrupts and softirqs. The
 * samples wait for the timer to find it at such work, but not for ever.
 *
 * Return: whether they should wait.
 */
bool pmukit_timer_found_idle(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	struct pmukit_rate rate;

	if (likely(!is_idle_task(current)))
		return false;
	rate = pmukit_timer_rate(cpu, ev, cpu->timer.fired_at);
	return is_idle(ev, &rate) && rate.ns < PMUKIT_TIMER_MAX_NS;
}

/* Go on polling an idle CPU only if it does clearly more work than the polling would be. */
static u64 delay_while_idle(struct pmukit_timer *timer, const struct pmukit_rate *rate)
{
	if (rate->ns >= IDLE_NS && pmukit_cycles_to_ns(rate, rate->counts) >
	    (u64)(rate->ns / (u32)MOSTLY_IDLE_NS) * 16 * timer->latency)
		return MOSTLY_IDLE_NS;
	return max_t(u64, 2ULL * rate->ns, IDLE_NS);
}

/* Software events cannot be opened from perf's callbacks, which hold its locks. */
static void ask_for_switches(struct pmukit_event *ev)
{
	if (ev->timer.queued || ev->event->attach_state & PERF_ATTACH_TASK)
		return;
	ev->timer.queued = true;
	queue_work(system_highpri_wq, &ev->timer.open_switches);
}

/* Set the timer for the end of an event's period. */
static void arm_for_period(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	const struct perf_event_attr *attr = &ev->event->attr;
	u32 left = ev->period.pending ? 0 : min_t(u64, ev->period.left, U32_MAX);
	u32 length = min_t(u64, ev->period.length, U32_MAX);
	struct pmukit_timer *timer = &cpu->timer;
	u64 now = pmukit_timer_clock(), delay;
	/* The counter has stood still since the callback began. */
	struct pmukit_rate rate = pmukit_timer_rate(cpu, ev, timer->firing ? timer->fired_at : now);
	bool remeasure = !rate.ns || rate.ns >= PMUKIT_TIMER_MAX_NS;

	timer->now = now;
	if (is_idle(ev, &rate)) {
		delay = delay_while_idle(timer, &rate);
	} else {
		/* The last step of a REFRESH stops the event, so lateness would show. */
		bool last = atomic_read(&ev->event->event_limit) == 1 && rate.counts;

		delay = pmukit_predict(&rate, left, last ? 0 : length, ev->timer.cycles);
		/* Leaving the kernel takes about as long as entering it, and is not counted. */
		if (attr->exclude_kernel && ev->timer.cycles)
			delay = max(delay, pmukit_cycles_to_ns(&rate, left) + 2 * timer->latency);
		remeasure |= rate.counts >= length || (rate.counts && !left);
	}

	/* Give the interrupt time to come first. */
	if (timer->mode == PMUKIT_MODE_INTERRUPT)
		delay = max_t(u64, delay + pmukit_cycles_to_ns(&rate, length / 4),
			      SHORTEST_BACKUP_NS);

	if (timer->firing) {
		/* With a frequency, perf keeps shortening the period of an idle counter. */
		if (attr->freq && attr->sample_freq && pmukit_rate_is_low(&rate))
			delay = max_t(u64, delay, (u32)NSEC_PER_SEC / 4 / (u32)attr->sample_freq);
		ask_for_switches(ev);
	}

	if (remeasure) {
		/* cpufreq may have raised the clock since the load. */
		if (ev->timer.cycles && rate.ns >= TRUSTED_RATE_NS &&
		    pmukit_cycles_to_ns(&rate, rate.counts) > rate.ns)
			timer->cycle_time = pmukit_cycle_time(rate.ns, rate.counts);
		ev->timer.since = now;
		ev->timer.counted = ev->period.counted;
	}
	delay = min_t(u64, delay, PMUKIT_TIMER_MAX_NS);
	pmukit_timer_fire_by(timer, max(now + delay, timer->not_before));
}

/*
 * Whether the timer must be set for the end of each of a sampling event's periods. A
 * counter that misses an overflow is found by the watchdog in the end, and no weight
 * is lost. But signals cannot wait for that.
 */
static bool needs_timer_each_period(const struct pmukit_timer *timer, const struct pmukit_event *ev)
{
	if (timer->mode != PMUKIT_MODE_INTERRUPT)
		return timer->mode == PMUKIT_MODE_TIMER;
	return timer->misses_overflows ||
	       (pmukit_sends_signals(ev) && !tick_nohz_full_cpu(smp_processor_id()));
}

/**
 * pmukit_timer_arm() - see that the timer fires soon enough for an event
 * @cpu: this CPU, with interrupts off
 * @ev: an event that is being started, and that samples or has a 32-bit counter
 */
void pmukit_timer_arm(struct pmukit_cpu *cpu, struct pmukit_event *ev)
{
	struct pmukit_timer *timer = &cpu->timer;

	if (ev->sampling && needs_timer_each_period(timer, ev))
		return arm_for_period(cpu, ev);
	if (timer->mode == PMUKIT_MODE_OFF)
		return;

	timer->watchdog_armed = timer->mode != PMUKIT_MODE_TIMER && !timer->misses_overflows;
	/* A CPU that is kept free of the tick is kept free of the watchdog too. */
	if (timer->mode == PMUKIT_MODE_INTERRUPT && tick_nohz_full_cpu(smp_processor_id()))
		return;
	if (timer->expires == U64_MAX)
		pmukit_timer_fire_by(timer, pmukit_timer_clock() + PMUKIT_TIMER_MAX_NS);
}

/**
 * pmukit_timer_back_off() - take no more overflows until the rate limit allows
 * @cpu: this CPU, with interrupts off
 * @now: on pmukit_clock()
 *
 * On the timer route there is nothing to switch off: each firing is put back.
 */
void pmukit_timer_back_off(struct pmukit_cpu *cpu, u64 now)
{
	struct pmukit_timer *timer = &cpu->timer;

	if (timer->mode == PMUKIT_MODE_BACKOFF)
		return;

	if (now - timer->backed_off_at >= 2 * PMUKIT_LIMIT_MAX_BACKOFF_NS)
		timer->backoffs = 0;
	timer->backed_off_at = now;
	/* Deferred printing is not exported, and a flush can hold the scheduler's lock. */
	if (++timer->backoffs > BACKOFFS_TO_REPORT && in_hardirq())
		pr_notice_once("samples are taking over a quarter of CPU%d's time, so some will be merged or dropped; use a longer period\n",
			       smp_processor_id());

	if (timer->mode == PMUKIT_MODE_INTERRUPT) {
		u64 ns = timer->limit.busy_until - now;

		timer->mode = PMUKIT_MODE_BACKOFF;
		timer->backoff_counts = div_u64(ns << PMUKIT_CYCLE_TIME_SHIFT, timer->cycle_time);
		pmukit_timer_fire_by(timer, pmukit_timer_clock() + ns);
	}
}

/*
 * End a back-off if its time is up, and say whether it was. The overflow handler
 * asks too, so that a CPU whose timer interrupt has gone missing still samples.
 */
bool pmukit_timer_end_backoff(struct pmukit_cpu *cpu)
{
	if (pmukit_clock() < cpu->timer.limit.busy_until)
		return false;
	cpu->timer.mode = PMUKIT_MODE_INTERRUPT;
	return true;
}

/* Interrupts off, on the CPU, so the callback is not running. */
void pmukit_timer_reset(struct pmukit_cpu *cpu, enum pmukit_mode mode)
{
	struct pmukit_timer *timer = &cpu->timer;

	hrtimer_cancel(&timer->hrtimer);
	timer->expires = U64_MAX;
	timer->watchdog_armed = false;
	timer->mode = mode;
}
