// SPDX-License-Identifier: GPL-2.0-only
/*
 * For tests: write a PID to the parameter "stall", and for two seconds an open of
 * an event on that task waits, after its driver has accepted it and before perf
 * has installed it.
 */

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

static int stall(const char *value, const struct kernel_param *param)
{
	struct task_struct *task;
	int pid, err = kstrtoint(value, 10, &pid);

	if (err)
		return err;
	rcu_read_lock();
	task = get_pid_task(find_vpid(pid), PIDTYPE_PID);
	rcu_read_unlock();
	if (!task)
		return -ESRCH;

	down_write(&task->signal->exec_update_lock);
	msleep(2000);
	up_write(&task->signal->exec_update_lock);
	put_task_struct(task);
	return 0;
}

static const struct kernel_param_ops stall_ops = { .set = stall };
module_param_cb(stall, &stall_ops, NULL, 0200);

MODULE_DESCRIPTION("Hold up perf_event_open() half-way");
MODULE_LICENSE("GPL");
