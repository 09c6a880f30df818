// SPDX-License-Identifier: GPL-2.0-only
/*
 * Letting a task read its own counters from user mode.
 *
 * The hardware shows a task every counter or none. So access lasts for one turn
 * on the CPU at most, and begins with all the counters wiped: whatever they then
 * hold has happened in that turn. It is not withdrawn when an event leaves its
 * counter, since the task may be between looking at its page and reading.
 */

#include <linux/sysctl.h>
#include <linux/tracepoint.h>

#include "counter.h"
#include "takeover.h"

/* The value of kernel.perf_user_access. */
bool pmukit_user_access __read_mostly;
/* The value that the in-tree driver's sysctl had. */
static int inherited;
static DEFINE_MUTEX(user_access_lock);
static struct tracepoint *switch_point;
static struct ctl_table_header *registered;

static void deny_access(struct pmukit_cpu *cpu, struct task_struct *next)
{
	if (cpu->user.allowed)
		pmukit_hw_allow_user(&cpu->hw, false);
	cpu->user.allowed = false;
	cpu->user.task = next;
}

/* perf tells a driver of a switch only while the task has an event open. */
static void on_switch(void *data, compat_sched_switch_proto)
{
	deny_access(this_cpu_ptr(pmukit_cpus), next);
}

/* The odd half of a chained pair is no counter in its own right. */
static unsigned long without_high_halves(struct pmukit_cpu *cpu, unsigned long counters)
{
	return counters & ~(cpu->hw.chained << 1);
}

static void update_pages(struct pmukit_cpu *cpu)
{
	unsigned long rest;
	unsigned int idx;

	for_each_counter(idx, without_high_halves(cpu, cpu->alloc.used), rest) {
		struct pmukit_event *ev = cpu->counter[idx].event;

		if (ev->config.user_read)
			perf_event_update_userpage(ev->event);
	}
}

static void allow_access(struct pmukit_cpu *cpu)
{
	unsigned long rest;
	unsigned int idx;

	pmukit_update_all(cpu);
	for_each_counter(idx, without_high_halves(cpu, cpu->hw.counters), rest)
		pmukit_set_value(cpu, idx, pmukit_value_for_counting(0, cpu->counter[idx].mask));
	pmukit_program_all(cpu);
	pmukit_hw_allow_user(&cpu->hw, true);
	cpu->user.allowed = true;
}

/* What pmukit_resume() does while the sysctl is set. */
void pmukit_user_resume(struct pmukit_cpu *cpu)
{
	if (!cpu->user.allowed && cpu->user.task == current && pmukit_cpu_is_up(cpu) &&
	    compat_current_reads_counters() && pmukit_hw_can_allow_user())
		allow_access(cpu);
	/* While the counters were paused, any may have been rewritten or reassigned. */
	if (cpu->user.allowed && !cpu->hw.running)
		update_pages(cpu);
	pmukit_run_started(cpu);
}

/*
 * perf asks this as it fills in a started event's page, and goes on to take
 * prev_count for the counter's value. The reader extends the sign of that.
 */
int pmukit_user_event_idx(struct perf_event *event)
{
	struct pmukit_event *ev = event->pmu_private;
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	unsigned long value = cpu->counter[ev->idx].value;
	bool wide = cpu->hw.type.wide & BIT(ev->idx);

	if (!ev->config.user_read || event->oncpu != smp_processor_id() || !cpu->user.allowed ||
	    (ev->config.chain && !wide))
		return 0;

	event->hw.flags = compat_user_read_flags(wide);
	local64_set(&event->hw.prev_count, wide ? value : (s32)value);
	return ev->idx + 1;
}

/* Turning down a request is no error: the page says to use read() instead. */
void pmukit_user_event_init(struct pmukit_event *ev)
{
	struct perf_event *event = ev->event;

	/* The page of an inherited event would leave out the children's counts. */
	if (!registered || !(event->attach_state & PERF_ATTACH_TASK) || event->attr.inherit)
		ev->config.user_read = false;
	if (ev->config.user_read)
		event->hw.flags = compat_user_read_flags(false);
}

#ifndef MODULE
/* A module has the in-tree driver's, which is linked in even when it is kept off. */
void arch_perf_update_userpage(struct perf_event *event, struct perf_event_mmap_page *page,
			       u64 now)
{
	page->cap_user_rdpmc = event->pmu->event_idx == pmukit_user_event_idx &&
			       event->hw.flags & PERF_EVENT_FLAG_USER_READ_CNT;
	page->pmc_width = event->hw.flags == compat_user_read_flags(true) ? 64 : 32;
}
#endif

static void apply_here(void *unused)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);

	deny_access(cpu, current);
	update_pages(cpu);
	pmukit_resume(cpu);
}

static int apply(bool allowed)
{
	int err;

	if (allowed == pmukit_user_access)
		return 0;
	err = allowed ? tracepoint_probe_register(switch_point, on_switch, NULL) : 0;
	if (err)
		return err;

	WRITE_ONCE(pmukit_user_access, allowed);
	on_each_cpu(apply_here, NULL, true);

	if (!allowed)
		pmukit_tracepoint_unregister(switch_point, on_switch);
	return 0;
}

static int user_access_handler(compat_ctl_table *table, int write, void *buffer, size_t *len,
			       loff_t *pos)
{
	struct ctl_table copy = *table;
	int allowed, err;

	mutex_lock(&user_access_lock);
	allowed = pmukit_user_access;
	copy.data = &allowed;
	err = proc_dointvec_minmax(&copy, write, buffer, len, pos) ?: apply(allowed);
	mutex_unlock(&user_access_lock);
	return err;
}

static struct ctl_table sysctls[] = {
	{
		.procname = "perf_user_access",
		.maxlen = sizeof(int),
		.mode = 0644,
		.proc_handler = user_access_handler,
		.extra1 = SYSCTL_ZERO,
		.extra2 = SYSCTL_ONE,
	},
	{}
};

/* Once the in-tree driver, whose sysctl this is too, is known to be parked or unbound. */
int pmukit_user_init(void)
{
	int err;

	switch_point = pmukit_tracepoint_find("sched_switch");
	if (!switch_point || !compat_perf_has_user_reads())
		return 0;

	err = pmukit_intree_take_sysctl(&inherited) ?: apply(inherited);
	if (err)
		return err;
	registered = register_sysctl_sz("kernel", sysctls, 1);
	return registered ? 0 : -ENOMEM;
}

void pmukit_user_exit(void)
{
	unregister_sysctl_table(registered);
	pmukit_intree_return_sysctl(registered ? pmukit_user_access : inherited);
	apply(false);
}
