// SPDX-License-Identifier: GPL-2.0-only
/* While loaded, keep a CPU busy in a softirq for a fifth of the time, as a router's is. */

#include <linux/module.h>
#include <linux/timekeeping.h>
#include <linux/timer.h>

static void busy_in_softirq(struct timer_list *timer)
{
	u64 end = ktime_get_ns() + 2 * TICK_NSEC / 5;
	unsigned int i;

	/* The clock is seldom read, so that the time goes to this function. */
	while (ktime_get_ns() < end) {
		for (i = 0; i < 2000; i++)
			barrier();
	}
	mod_timer(timer, jiffies + 1);
}

static DEFINE_TIMER(timer, busy_in_softirq);

static int __init softirq_load(void)
{
	mod_timer(&timer, jiffies + 1);
	return 0;
}

static void __exit softirq_unload(void)
{
	timer_delete_sync(&timer);
}

module_init(softirq_load);
module_exit(softirq_unload);
MODULE_DESCRIPTION("Work in a softirq on a CPU that is otherwise idle");
MODULE_LICENSE("GPL");
