// SPDX-License-Identifier: GPL-2.0-only
/* Handing samples to perf, each with the registers of the code that it belongs to. */

#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <asm/irq_regs.h>

#include "perf-overflow.h"
#include "pmukit.h"

/* The most samples that one late overflow or one poll is made up with. */
#define MAX_BURST	256
/* Samples dropped closer together than this count against the rate limit. */
#define DROP_BURST_NS	(50 * NSEC_PER_USEC)

int pmukit_sample_init(void)
{
	int err = compat_perf_overflow_init();

	pmukit_can_sample = !err;
	if (err != -EOPNOTSUPP)
		return err;
	pr_warn("this kernel gives a module no way to deliver samples, so events can only count; build the driver into the kernel\n");
	return 0;
}

void pmukit_sample_prepare(struct perf_event *event)
{
	compat_perf_overflow_prepare(event);
}

/* The event that has the ring buffer and the count of lost samples. */
static struct perf_event *output_event(struct pmukit_event *ev)
{
	return ev->event->parent ?: ev->event;
}

/* Whether a sample tells its reader how many counts it stands for. */
static bool records_weight(const struct perf_event *event)
{
	return event->attr.freq || event->attr.sample_type & PERF_SAMPLE_PERIOD;
}

static __always_inline u64 take_pending(struct pmukit_event *ev)
{
	u64 pending = ev->period.pending;

	if (pmukit_is_sw_filtered(ev))
		local64_add(ev->period.weight, &ev->event->count);
	ev->period.pending = 0;
	ev->period.weight = 0;
	return pending;
}

/*
 * Report an event's pending samples as lost. One with no ring buffer has none to
 * lose, and its signal or its handler waits for the event to run again.
 */
void pmukit_sample_lose(struct pmukit_event *ev)
{
	if (ev->period.pending && READ_ONCE(output_event(ev)->rb))
		compat_perf_add_lost_samples(output_event(ev), take_pending(ev));
}

/* One sample for each period, for a reader that cannot be told their weight. */
static noinline bool emit_burst(struct pmukit_event *ev, u64 pending)
{
	struct perf_event *event = ev->event;
	u64 period = event->hw.sample_period;
	unsigned int emitted;
	bool stop = false;

	/* KVM's handler sets a new period, to which the rest does not belong. */
	for (emitted = 0; emitted < min_t(u64, pending, MAX_BURST) && !stop &&
	     event->hw.sample_period == period; emitted++) {
		event->hw.last_period = ev->period.next;
		stop = compat_perf_event_overflow(event);
	}

	if (emitted == MAX_BURST && in_hardirq())
		pr_notice_once("a period is too short to sample every one, so some samples are dropped; use a longer period, or record periods\n");
	compat_perf_add_lost_samples(output_event(ev), pending - emitted);
	return stop;
}

static __always_inline bool emit_pending(struct pmukit_event *ev)
{
	struct perf_event *event = ev->event;
	u64 pending;

	event->hw.last_period = ev->period.weight;
	pending = take_pending(ev);
	if (unlikely(pending > 1) && !records_weight(event))
		return emit_burst(ev, pending);
	return compat_perf_event_overflow(event);
}

static noinline bool emit_pending_at(struct pmukit_event *ev, struct pt_regs *regs)
{
	struct pt_regs *interrupted = set_irq_regs(regs);
	bool stop = emit_pending(ev);

	set_irq_regs(interrupted);
	return stop;
}

/*
 * The period ended in the kernel, and no interrupt could be taken before the task
 * left it or the CPU. Nothing says where, so the profile shows this function's name.
 */
static noinline bool pmukit_kernel_with_irqs_off(struct pmukit_event *ev)
{
	struct pt_regs here = {}, *regs = &here;

	perf_arch_fetch_caller_regs(regs, 0);
	instruction_pointer_set(regs, (unsigned long)pmukit_kernel_with_irqs_off);
	return emit_pending_at(ev, regs);
}

/* Where the current task last was in user mode, if a sample can be taken there. */
static struct pt_regs *last_user_regs(const struct perf_event *event)
{
	if (current->flags & PF_KTHREAD || is_idle_task(current) ||
	    !user_mode(task_pt_regs(current)))
		return NULL;
	/* With its memory gone, perf would read the stack in someone else's. */
	if (!current->mm &&
	    event->attr.sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER))
		return NULL;
	return task_pt_regs(current);
}

/*
 * perf never hears of these, so on a CPU that stays in the excluded mode it would
 * leave a frequency's period at its first value of 1. Lengthen it here instead.
 *
 * Nor can perf throttle them. And dropping is so quick that the way in and out of
 * the interrupt, which the rate limit cannot time, may be all that the CPU does.
 */
static void drop(struct pmukit_event *ev, bool late)
{
	struct perf_event *event = ev->event;
	u64 now = pmukit_clock();
	u64 gap = min_t(u64, now - ev->filter.dropped_at, NSEC_PER_SEC);

	if (event->attr.freq && 2 * gap * event->attr.sample_freq < NSEC_PER_SEC)
		event->hw.sample_period = min_t(u64, 2 * event->hw.sample_period, U32_MAX);
	if (late && gap < DROP_BURST_NS)
		pmukit_limit_charge(this_cpu_ptr(&pmukit_cpus->timer.limit), now - gap, now);

	ev->filter.dropped_at = now;
	ev->period.pending = 0;
	ev->period.weight = 0;
}

/*
 * No period can end in the interrupt that the last one raised. Its counts would
 * be added to both modes, so lengthen the period by the way in, and as much for the way out.
 */
static void discount_interrupt(struct pmukit_event *ev)
{
	u64 latency = pmukit_period_progress(&ev->period);

	if (!ev->filter.latency || latency < ev->filter.latency)
		ev->filter.latency = latency;
	ev->period.left += 2 * ev->filter.latency;
}

/*
 * The counter ran in both modes, so the mode of each sample decides whether it
 * is kept. The kernel returns from a system call with interrupts off, and an
 * overflow in that stretch is taken at the first instruction in user mode.
 */
static noinline bool filter_in_software(struct pmukit_event *ev, struct pt_regs *regs,
					enum pmukit_trigger trigger)
{
	const struct perf_event_attr *attr = &ev->event->attr;
	bool in_user_mode = user_mode(regs) && !pmukit_hw_follows_syscall(regs);
	bool late = ev->period.pending > 1 ||
		    pmukit_period_progress(&ev->period) > ev->period.length / 8;

	if (trigger == PMUKIT_BY_INTERRUPT && !late)
		discount_interrupt(ev);

	ev->filter.kept = !(in_user_mode ? attr->exclude_user : attr->exclude_kernel);
	if (!ev->filter.kept) {
		drop(ev, late && trigger == PMUKIT_BY_INTERRUPT);
		return false;
	}
	return in_user_mode == user_mode(regs) ? emit_pending(ev) : pmukit_kernel_with_irqs_off(ev);
}

/* The hardware filtered the count, so the samples are due, but not in this mode. */
static noinline bool deliver_from_excluded_mode(struct pmukit_event *ev,
						enum pmukit_trigger trigger)
{
	struct pt_regs *regs;

	/* An overflow has only just crossed the boundary. The timer can try again. */
	if (trigger == PMUKIT_BY_TIMER && !(current->flags & PF_VCPU))
		return false;
	if (user_mode(get_irq_regs()))
		return pmukit_kernel_with_irqs_off(ev);

	regs = current->mm ? last_user_regs(ev->event) : NULL;
	return regs && emit_pending_at(ev, regs);
}

/**
 * pmukit_sample_deliver() - take an event's pending samples where the CPU was interrupted
 * @ev: a started event on this CPU, just updated
 * @trigger: what interrupted it
 *
 * They stay pending if they cannot belong there.
 *
 * Context: hard interrupt. perf may stop and start events from inside.
 * Return: whether perf wants the event stopped.
 */
bool pmukit_sample_deliver(struct pmukit_event *ev, enum pmukit_trigger trigger)
{
	const struct perf_event_attr *attr = &ev->event->attr;
	struct pt_regs *regs = get_irq_regs();

	if (unlikely(trigger == PMUKIT_BY_TIMER)) {
		bool guest = current->flags & PF_VCPU;

		if (!regs || (guest ? attr->exclude_guest : attr->exclude_host))
			return false;
	}

	if (pmukit_is_sw_filtered(ev))
		return filter_in_software(ev, regs, trigger);
	if (unlikely(user_mode(regs) ? attr->exclude_user : attr->exclude_kernel))
		return deliver_from_excluded_mode(ev, trigger);
	return emit_pending(ev);
}

/**
 * pmukit_sample_flush() - give the current task an event's pending samples, or lose them
 * @ev: a started event on this CPU, just updated
 * @limited: the rate limit leaves no time for more than one sample
 *
 * Context: interrupts off, perhaps under the scheduler's lock. A handler of the
 * kernel's own, such as KVM's, may wake a task, so only events with a ring buffer
 * are flushed.
 * Return: whether perf wants the event stopped.
 */
bool pmukit_sample_flush(struct pmukit_event *ev, bool limited)
{
	struct perf_event *event = ev->event;
	struct pt_regs *regs = get_irq_regs();
	bool wanted_here = regs && user_mode(regs) ? !event->attr.exclude_user :
						     !event->attr.exclude_kernel;

	if (!READ_ONCE(output_event(ev)->rb))
		return false;

	/* One period ended about here. For more, the last sample is the only guide to the mode. */
	if (pmukit_is_sw_filtered(ev) &&
	    !(ev->period.pending > 1 ? ev->filter.kept : wanted_here)) {
		drop(ev, false);
		return false;
	}

	/* perf warns if it cannot send a SIGTRAP. */
	if ((limited && ev->period.pending > 1 && !records_weight(event)) ||
	    (compat_perf_has_sigtrap(event) && current->flags & PF_EXITING))
		goto lose;

	if (regs && wanted_here)
		return emit_pending(ev);
	if (!event->attr.exclude_kernel)
		return pmukit_kernel_with_irqs_off(ev);
	regs = event->attr.exclude_user ? NULL : last_user_regs(event);
	if (regs)
		return emit_pending_at(ev, regs);
lose:
	pmukit_sample_lose(ev);
	return false;
}
