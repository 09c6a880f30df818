// SPDX-License-Identifier: GPL-2.0-only
/*
 * Task switches, for a CPU-wide event on the timer route.
 *
 * perf tells such an event nothing of them. But the timer is always a little late,
 * and much later on a CPU that was idle, so one task's periods would go to the
 * next. A software event of our own reports each switch.
 */

#include <linux/sched/stat.h>

#include "counter.h"

/* In a task switch. perf does not say which task is next, nor the scheduler how many wait. */
static bool may_go_idle(void)
{
	return !task_is_running(current) && !single_task_running();
}

/* Called with the outgoing task still current. */
static void on_task_switch(struct perf_event *switches, struct perf_sample_data *data,
			   struct pt_regs *regs)
{
	struct pmukit_event *ev = switches->overflow_handler_context;
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	struct pmukit_rate rate;
	u64 now;

	lockdep_assert_irqs_disabled();
	if (ev->event->hw.state & PERF_HES_STOPPED)
		return;

	pmukit_pause(cpu);
	pmukit_counter_update(cpu, ev, ev->idx);
	now = pmukit_timer_clock();
	rate = pmukit_timer_rate(cpu, ev, now);
	if (is_idle_task(current) && rate.ns >= PMUKIT_IDLE_SETTLES_NS)
		ev->timer.stops_in_idle = pmukit_rate_is_low(&rate);

	pmukit_nest(cpu);
	if (pmukit_overflow_flush(cpu, ev)) {
		pmukit_counter_stop(cpu, ev, ev->idx);
	} else {
		/* Finding that the CPU is idle costs far less before it sleeps than after. */
		if (ev->timer.stops_in_idle && may_go_idle() && !pmukit_overflow_is_limited(cpu))
			pmukit_timer_fire_by(&cpu->timer, now);
		pmukit_timer_forget_rate(&ev->timer);
		pmukit_counter_program(cpu, ev, ev->idx);
	}
	pmukit_unnest(cpu);
}

static void open_switches(struct work_struct *work)
{
	struct pmukit_event *ev = container_of(work, struct pmukit_event, timer.open_switches);
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CONTEXT_SWITCHES,
		.sample_period = 1,
	};
	struct perf_event *switches;

	switches = perf_event_create_kernel_counter(&attr, ev->event->cpu, NULL, on_task_switch,
						    ev);
	if (!IS_ERR(switches))
		WRITE_ONCE(ev->timer.switches, switches);
	else if (switches == ERR_PTR(-ENOMEM))
		WRITE_ONCE(ev->timer.queued, false);
}

void pmukit_timer_event_init(struct pmukit_event *ev)
{
	INIT_WORK(&ev->timer.open_switches, open_switches);
}

/* Process context, once the event is off its CPU for good. */
void pmukit_timer_event_destroy(struct pmukit_event *ev)
{
	if (ev->event->attach_state & PERF_ATTACH_TASK)
		return;
	cancel_work_sync(&ev->timer.open_switches);
	if (ev->timer.switches)
		perf_event_release_kernel(ev->timer.switches);
}
