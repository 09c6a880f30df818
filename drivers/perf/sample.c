// SPDX-License-Identifier: GPL-2.0-only
/*
 * Handing samples to perf.
 *
 * perf_event_overflow() does that, with throttling, REFRESH, signals and BPF,
 * but a stock kernel does not export it. There we borrow the one public
 * pointer that leads to it: the timer callback of a cpu-clock event, which
 * takes a sample for whichever event its timer is embedded in.
 */

#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <asm/irq_regs.h>

#include "pmukit.h"
#include "storm.h"

/* The most samples that one late overflow or one poll is made up with. */
#define MAX_BURST	256
/* Samples dropped closer together than this are a storm, however little the handler takes. */
#define DROP_STORM_NS	(50 * NSEC_PER_USEC)

bool pmukit_can_sample;

#ifdef HAVE_PERF_EVENT_OVERFLOW

int pmukit_sample_init(void)
{
	pmukit_can_sample = true;
	return 0;
}

void pmukit_sample_prepare(struct perf_event *event)
{
}

static __always_inline bool emit(struct perf_event *event)
{
	struct perf_sample_data data;

	perf_sample_data_init(&data, 0, event->hw.last_period);
	return perf_event_overflow(event, &data, get_irq_regs());
}

#else

static enum hrtimer_restart (*clock_callback)(struct hrtimer *timer) __read_mostly;
static struct hrtimer_clock_base *clock_base;

int pmukit_sample_init(void)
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

	pmukit_can_sample = clock_callback && clock_base;
	if (!pmukit_can_sample)
		pr_warn("this kernel gives a module no way to deliver samples, so events can only count; build the driver into the kernel\n");
	return 0;
}

/*
 * The callback ends by moving its timer on, which reads the clock and leaves
 * alone a timer that is not due. This one is never due, and never started.
 * The rest of it stays zero, because perf looks at hw.flags, which is in there.
 */
void pmukit_sample_prepare(struct perf_event *event)
{
	BUILD_BUG_ON(PMUKIT_USER_READS && offsetof(struct hw_perf_event, flags) <
		     offsetofend(struct hw_perf_event, hrtimer.node.expires));
	BUILD_BUG_ON(PMUKIT_USER_READS && offsetof(struct hw_perf_event, flags) / sizeof(long) ==
		     offsetof(struct hw_perf_event, hrtimer.base) / sizeof(long));

	event->hw.hrtimer.base = clock_base;
	event->hw.hrtimer.node.expires = KTIME_MAX;
}

static __always_inline bool emit(struct perf_event *event)
{
	return clock_callback(&event->hw.hrtimer) == HRTIMER_NORESTART;
}

#endif

/* One sample for each period, for a reader that cannot be told their weight. */
static noinline bool emit_burst(struct perf_event *event, u64 owed)
{
	u64 period = event->hw.sample_period;

	if (owed > MAX_BURST) {
		pr_notice_once("a period is too short to sample every one, so some samples are dropped; use a longer period, or record periods\n");
		compat_perf_add_lost_samples(event, owed - MAX_BURST);
		owed = MAX_BURST;
	}

	/* KVM's handler sets a new period, to which the rest does not belong. */
	while (owed-- && event->hw.sample_period == period) {
		event->hw.last_period = period;
		if (emit(event))
			return true;
	}
	return false;
}

static __always_inline bool pay(struct pmukit_event *ev)
{
	struct perf_event *event = ev->event;
	u64 owed = ev->period.owed;

	if (pmukit_is_sifted(ev))
		local64_add(ev->period.weight, &event->count);

	event->hw.last_period = ev->period.weight;
	ev->period.owed = 0;
	ev->period.weight = 0;

	if (unlikely(owed > 1) && !event->attr.freq &&
	    !(event->attr.sample_type & PERF_SAMPLE_PERIOD))
		return emit_burst(event, owed);
	return emit(event);
}

static noinline bool pay_at(struct pmukit_event *ev, struct pt_regs *regs)
{
	struct pt_regs *interrupted = set_irq_regs(regs);
	bool stop = pay(ev);

	set_irq_regs(interrupted);
	return stop;
}

/*
 * A kernel-only event overflowed with interrupts masked all the way back to
 * user mode. Nothing says where, so the profile shows this function's name.
 */
static noinline bool pmukit_kernel_with_irqs_off(struct pmukit_event *ev)
{
	struct pt_regs here = {}, *regs = &here;

	perf_arch_fetch_caller_regs(regs, 0);
	instruction_pointer_set(regs, (unsigned long)pmukit_kernel_with_irqs_off);
	return pay_at(ev, regs);
}

/*
 * perf never hears of these, so on a CPU that stays in the excluded mode it would
 * leave a frequency's period at its first value of 1. Lengthen it here instead.
 *
 * Nor can perf throttle them. And dropping is so quick that the way in and out of
 * the interrupt, which the storm guard cannot time, may be all that the CPU does.
 */
static void drop(struct pmukit_event *ev)
{
	struct perf_event *event = ev->event;
	u64 now = pmukit_clock();
	u64 gap = min_t(u64, now - ev->dropped_at, NSEC_PER_SEC);

	if (event->attr.freq && 2 * gap * event->attr.sample_freq < NSEC_PER_SEC)
		event->hw.sample_period = min_t(u64, 2 * event->hw.sample_period, U32_MAX);
	if (gap < DROP_STORM_NS)
		pmukit_storm_charge(this_cpu_ptr(&pmukit_cpus->paid), now - gap, now);

	ev->dropped_at = now;
	ev->period.owed = 0;
	ev->period.weight = 0;
}

/* The interrupt found the CPU in a mode that the event leaves out. */
static noinline bool pay_from_excluded_mode(struct pmukit_event *ev, bool by_timer)
{
	if (pmukit_is_sifted(ev)) {
		drop(ev);
		return false;
	}

	/* The hardware filtered the count, so the samples are due: here, or later. */
	if (by_timer && !(current->flags & PF_VCPU))
		return false;
	if (user_mode(get_irq_regs()))
		return pmukit_kernel_with_irqs_off(ev);
	if (!current->mm || current->flags & PF_KTHREAD || !user_mode(task_pt_regs(current)))
		return false;
	return pay_at(ev, task_pt_regs(current));
}

/**
 * pmukit_sample_deliver() - give an event the samples that it is owed
 * @ev: a started event on this CPU, just collected
 * @by_timer: a poll found them, so the interrupted code need not have caused them
 *
 * Context: hard interrupt. perf may stop and start events from inside.
 * Return: whether perf wants the event stopped.
 */
bool pmukit_sample_deliver(struct pmukit_event *ev, bool by_timer)
{
	const struct perf_event_attr *attr = &ev->event->attr;
	struct pt_regs *regs = get_irq_regs();

	if (unlikely(by_timer)) {
		bool guest = current->flags & PF_VCPU;

		if (!regs || (guest ? attr->exclude_guest : attr->exclude_host))
			return false;
	}

	if (unlikely(user_mode(regs) ? attr->exclude_user : attr->exclude_kernel))
		return pay_from_excluded_mode(ev, by_timer);
	return pay(ev);
}
