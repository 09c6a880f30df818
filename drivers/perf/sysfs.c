// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's directory under /sys/bus/event_source/devices. */

#include <linux/device.h>
#include <linux/slab.h>

#include "pmukit.h"

#define MAX_CAPS	8

struct pmukit_sysfs {
	struct attribute_group events;
	struct attribute_group format;
	struct attribute_group caps;
	const struct attribute_group *groups[5];
	struct attribute *caps_files[MAX_CAPS + 1];
	struct perf_pmu_events_attr event[];
};

/* perf opens an event on each CPU listed, and gives up if one is offline. */
static ssize_t cpus_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct pmukit_pmu *pmu = to_pmukit_pmu(dev_get_drvdata(dev));

	return sysfs_emit(buf, "%*pbl\n", cpumask_pr_args(&pmu->online));
}
static DEVICE_ATTR_RO(cpus);

static struct attribute *top_files[] = { &dev_attr_cpus.attr, NULL };
static const struct attribute_group top_group = { .attrs = top_files };

static int print_sampling(const struct pmukit_pmu *pmu, char *buf)
{
	return sysfs_emit(buf, "%s\n", pmukit_route_name(pmu));
}

static int print_interrupt(const struct pmukit_pmu *pmu, char *buf)
{
	int len = pmukit_route_print(pmu, buf, PAGE_SIZE - 1, false);

	buf[len] = '\n';
	return len + 1;
}

/* The last source that any of the CPUs had to go to. */
static int print_interrupt_source(const struct pmukit_pmu *pmu, char *buf)
{
	static const char * const names[] = {
		[PMUKIT_FROM_PARAMETER] = "parameter",
		[PMUKIT_FROM_FIRMWARE] = "firmware",
		[PMUKIT_FROM_SOC_TABLE] = "soc-table",
		[PMUKIT_FROM_DISCOVERY] = "discovery",
		[PMUKIT_FROM_NOWHERE] = "none",
	};
	enum pmukit_source last = PMUKIT_FROM_PARAMETER;
	unsigned int id;

	for_each_cpu(id, &pmu->cpus)
		last = max(last, per_cpu_ptr(pmukit_cpus, id)->irq.source);
	return sysfs_emit(buf, "%s\n", names[last]);
}

struct route_attribute {
	struct device_attribute attr;
	int (*print)(const struct pmukit_pmu *pmu, char *buf);
};

static ssize_t route_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct route_attribute *file = container_of(attr, struct route_attribute, attr);
	int len;

	mutex_lock(&pmukit_lock);
	len = file->print(to_pmukit_pmu(dev_get_drvdata(dev)), buf);
	mutex_unlock(&pmukit_lock);
	return len;
}

static struct route_attribute route_files[] = {
	{ __ATTR(sampling, 0444, route_show, NULL), print_sampling },
	{ __ATTR(interrupt, 0444, route_show, NULL), print_interrupt },
	{ __ATTR(interrupt_source, 0444, route_show, NULL), print_interrupt_source },
};

static ssize_t event_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "event=0x%04llx\n",
			  container_of(attr, struct perf_pmu_events_attr, attr)->id);
}

static unsigned int count_names(const struct pmukit_events *events)
{
	const struct pmukit_name *row;
	unsigned int i, count = 0;

	for (i = 0; i < PMUKIT_MAX_TABLES; i++) {
		for (row = events->names[i]; row && row->name; row++)
			count++;
	}
	return count;
}

static void add_event_file(struct pmukit_sysfs *sysfs, unsigned int n,
			   const struct pmukit_name *row)
{
	struct perf_pmu_events_attr *file = &sysfs->event[n];

	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = row->name;
	file->attr.attr.mode = 0444;
	file->attr.show = event_show;
	file->id = row->code;
	sysfs->events.attrs[n] = &file->attr.attr;
}

/* Make a file for each named event that these CPUs have. */
static void list_events(const struct pmukit_cpu_type *type, struct pmukit_sysfs *sysfs)
{
	const struct pmukit_name *row;
	unsigned int i, count = 0;

	for (i = 0; i < PMUKIT_MAX_TABLES; i++) {
		for (row = type->events->names[i]; row && row->name; row++) {
			if (pmukit_has_event(type, row->code))
				add_event_file(sysfs, count++, row);
		}
	}
}

static void list_caps(const struct pmukit_cpu_type *type, struct pmukit_sysfs *sysfs)
{
	struct attribute **extra = type->caps;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(route_files); i++)
		sysfs->caps_files[i] = &route_files[i].attr.attr;
	while (extra && *extra && !WARN_ON(i == MAX_CAPS))
		sysfs->caps_files[i++] = *extra++;
	sysfs->caps.attrs = sysfs->caps_files;
}

int pmukit_sysfs_create(struct pmukit_pmu *pmu)
{
	unsigned int count = count_names(pmu->type.events);
	struct pmukit_sysfs *sysfs;

	sysfs = kzalloc(struct_size(sysfs, event, count), GFP_KERNEL);
	if (!sysfs)
		return -ENOMEM;
	sysfs->events.attrs = kcalloc(count + 1, sizeof(*sysfs->events.attrs), GFP_KERNEL);
	if (!sysfs->events.attrs) {
		kfree(sysfs);
		return -ENOMEM;
	}

	list_events(&pmu->type, sysfs);
	list_caps(&pmu->type, sysfs);
	sysfs->format.attrs = pmu->type.format;
	sysfs->events.name = "events";
	sysfs->format.name = "format";
	sysfs->caps.name = "caps";
	sysfs->groups[0] = &top_group;
	sysfs->groups[1] = &sysfs->events;
	sysfs->groups[2] = &sysfs->format;
	sysfs->groups[3] = &sysfs->caps;

	pmu->sysfs = sysfs;
	pmu->pmu.attr_groups = sysfs->groups;
	return 0;
}

void pmukit_sysfs_free(struct pmukit_pmu *pmu)
{
	kfree(pmu->sysfs->events.attrs);
	kfree(pmu->sysfs);
	pmu->sysfs = NULL;
}
