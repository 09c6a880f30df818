// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's tracepoints, whose symbols it does not export. */

#include <linux/tracepoint.h>

#include "backend.h"

struct wanted {
	const char *name;
	struct tracepoint *found;
};

static void match(struct tracepoint *point, void *data)
{
	struct wanted *wanted = data;

	if (!strcmp(point->name, wanted->name))
		wanted->found = point;
}

struct tracepoint *pmukit_tracepoint_find(const char *name)
{
	struct wanted wanted = { name };

	for_each_kernel_tracepoint(match, &wanted);
	return wanted.found;
}

/* Unregister a probe, and wait until it is running nowhere. */
void pmukit_tracepoint_unregister(struct tracepoint *point, void *probe)
{
	tracepoint_probe_unregister(point, probe, NULL);
	tracepoint_synchronize_unregister();
}
