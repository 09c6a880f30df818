// SPDX-License-Identifier: GPL-2.0-only
/* Who is using the in-tree driver, or is just about to. */

#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "in-tree.h"
#include "takeover.h"

#define OPEN_TIMEOUT	(5 * HZ)

static int print_task(char *buf, size_t size, struct task_struct *task)
{
	return scnprintf(buf, size, "%.*s (PID %d)", TASK_COMM_LEN, task->comm, task_pid_nr(task));
}

/* Under RCU. */
static void print_holder(char *buf, size_t size, struct perf_event *event)
{
	struct task_struct *owner = READ_ONCE((event->parent ?: event)->owner);
	struct task_struct *target = event->hw.target;
	int len;

	/* A kernel counter's owner is -1, and an owner that has exited is NULL. */
	if (IS_ERR(owner))
		len = scnprintf(buf, size, "the kernel, for %s,",
				!target ? "the watchdog or a module" :
				event->attr.exclude_host ? "a KVM guest" : "a module");
	else if (owner)
		len = print_task(buf, size, owner);
	else
		len = scnprintf(buf, size, "a process");

	len += scnprintf(buf + len, size - len, " has an event open on ");
	if (target)
		print_task(buf + len, size - len, target);
	else
		scnprintf(buf + len, size - len, "CPU%d", event->cpu);
}

static bool print_event_in(char *buf, size_t size, struct perf_event_context *ctx, struct pmu *pmu)
{
	struct perf_event *event;

	list_for_each_entry_rcu(event, &ctx->event_list, event_entry) {
		if (event->pmu == pmu) {
			print_holder(buf, size, event);
			return true;
		}
	}
	return false;
}

/* Under RCU. Leaves @buf alone if nothing refers to @pmu. */
static void find_holder(char *buf, size_t size, struct pmu *pmu)
{
	struct perf_event *event = compat_pmu_first_event(pmu);
	struct task_struct *process, *task;
	struct perf_event_context *ctx;
	unsigned int cpu;
	int len;

	if (event)
		return print_holder(buf, size, event);
	if (compat_intree_has_unlisted_event(pmu))
		scnprintf(buf, size, "a process has an event open");

	for_each_possible_cpu(cpu) {
		ctx = compat_cpu_context_using(pmu, cpu);
		if (ctx && print_event_in(buf, size, ctx, pmu))
			return;
		/* Going offline takes a CPU's events off its list, but leaves them open. */
		if (ctx)
			scnprintf(buf, size, "a process has an event open on CPU%u", cpu);
	}

	for_each_process_thread(process, task) {
		ctx = compat_task_context_using(pmu, task);
		if (!ctx)
			continue;
		if (print_event_in(buf, size, ctx, pmu))
			return;
		len = print_task(buf, size, task);
		scnprintf(buf + len, size - len, compat_task_keeps_pmu() ?
			  " has been counted, and here that holds the driver until it exits" :
			  " is opening or closing an event");
	}
}

/* Return: 0 if perf has nothing that refers to @pmu, or -EBUSY after logging what does. */
int pmukit_intree_check_unused(struct pmu *pmu)
{
	char holder[PMUKIT_REASON_SIZE] = "";

	rcu_read_lock();
	find_holder(holder, sizeof(holder), pmu);
	rcu_read_unlock();
	if (!holder[0])
		return 0;

	pr_err("%s is in use: %s; end that and try again [in-use]\n", pmu->name, holder);
	return -EBUSY;
}

/* KVM opens a guest's counters from the vCPU's task, between two spells in the guest. */
static bool is_between_guest_entries(struct task_struct *task)
{
#ifdef CONFIG_PREEMPT_NOTIFIERS
	return !hlist_empty(&task->preempt_notifiers) && !(task->flags & PF_VCPU) &&
	       task_state_to_char(task) != 'S';
#else
	return false;
#endif
}

static bool may_be_opening(struct task_struct *task)
{
	bool opening;

	/* A task that still has its mm still has its stack. */
	task_lock(task);
	opening = task->mm && !(task->flags & PF_KTHREAD) &&
		  (pmukit_hw_task_is_opening(task) || is_between_guest_entries(task));
	task_unlock(task);
	return opening;
}

/* Under RCU. */
static struct task_struct *lowest_opener(pid_t from)
{
	struct task_struct *process, *task, *lowest = NULL;

	for_each_process_thread(process, task) {
		if (task->pid >= from && (!lowest || task->pid < lowest->pid) &&
		    may_be_opening(task))
			lowest = task;
	}
	return lowest;
}

/* The task being waited for. It zeroes this if the gate refuses it. */
static pid_t awaited;

void pmukit_intree_open_refused(void)
{
	cmpxchg(&awaited, current->pid, 0);
}

/**
 * pmukit_intree_await_opens() - wait for the events that got past the gate before it closed
 *
 * From its event_init until it is installed, an event is on no list and holds no
 * lock, and its task can sleep or be preempted for any length of time. So go
 * through the tasks in the order of their PIDs, until each has been seen to be
 * elsewhere, to meet the gate, or to run its guest.
 *
 * Return: 0, or -EBUSY after logging which task took too long.
 */
int pmukit_intree_await_opens(void)
{
	unsigned long deadline = jiffies + OPEN_TIMEOUT;
	char name[TASK_COMM_LEN + 20];
	pid_t passed = 0, pid = 0;
	struct task_struct *task;
	u64 guest_time = 0;

	do {
		rcu_read_lock();
		task = lowest_opener(passed + 1);
		if (task && task->pid != pid) {
			pid = task->pid;
			passed = pid - 1;
			guest_time = READ_ONCE(task->gtime);
			WRITE_ONCE(awaited, pid);
			print_task(name, sizeof(name), task);
		} else if (task && (!READ_ONCE(awaited) || READ_ONCE(task->gtime) != guest_time)) {
			passed = pid;
		}
		rcu_read_unlock();
		if (!task)
			return 0;
		usleep_range(1000, 2000);
	} while (time_before(jiffies, deadline));

	pr_err("%s is still opening an event; try again [in-use]\n", name);
	return -EBUSY;
}
