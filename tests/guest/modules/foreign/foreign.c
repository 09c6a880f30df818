// SPDX-License-Identifier: GPL-2.0-only
/* For tests: a vendor's own CPU PMU driver. It accepts hardware events, and never runs one. */

#include <linux/module.h>
#include <linux/perf_event.h>

static int foreign_event_init(struct perf_event *event)
{
	return event->attr.type == PERF_TYPE_HARDWARE ? 0 : -ENOENT;
}

static int foreign_add(struct perf_event *event, int flags)
{
	return -EAGAIN;
}

static struct pmu foreign = {
	.module = THIS_MODULE,
	.event_init = foreign_event_init,
	.add = foreign_add,
};

static int __init foreign_init(void)
{
	return perf_pmu_register(&foreign, "foreign", -1);
}
module_init(foreign_init);

MODULE_DESCRIPTION("A CPU PMU driver that pmukit does not know");
MODULE_LICENSE("GPL");
