/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of backend.h: the form of a back end's event tables. */
#ifndef PMUKIT_BACKEND_EVENTS_H
#define PMUKIT_BACKEND_EVENTS_H

#include <linux/perf_event.h>

/* An event that has a file in sysfs. A table ends with an empty row. */
struct pmukit_name {
	u32 code;
	const char *name;
};

/*
 * The code for one of perf's generic events. The first row whose event the CPU
 * has is used, so a table can give a second best. It ends with an empty row.
 */
struct pmukit_alias {
	u32 key;
	u32 code;
};

#define PMUKIT_ALIAS_KEY(type, config)	(((type) + 1) << 24 | (config))

#define PMUKIT_GENERIC(event, code) \
	{ PMUKIT_ALIAS_KEY(PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event), code }

#define PMUKIT_CACHE(cache, op, result, code)					\
	{ PMUKIT_ALIAS_KEY(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache |	\
			   PERF_COUNT_HW_CACHE_OP_##op << 8 |			\
			   PERF_COUNT_HW_CACHE_RESULT_##result << 16), code }

#define PMUKIT_MAX_TABLES	4

/**
 * struct pmukit_events - the events of one model of CPU
 * @names: tables of named events; no name and no code may be in them twice
 * @aliases: tables of generic events, searched in order
 *
 * There are several of each so that related models can share them. Unused ones are NULL.
 */
struct pmukit_events {
	const struct pmukit_name *names[PMUKIT_MAX_TABLES];
	const struct pmukit_alias *aliases[PMUKIT_MAX_TABLES];
};

ssize_t pmukit_format_show(struct device *dev, struct device_attribute *attr, char *buf);

/* An entry of pmukit_cpu_type.format. */
#define PMUKIT_FORMAT(name, bits)						\
	(&((struct perf_pmu_events_attr){					\
		.attr = __ATTR(name, 0444, pmukit_format_show, NULL),		\
		.event_str = bits,						\
	}).attr.attr)

#endif
