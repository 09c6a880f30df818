// SPDX-License-Identifier: GPL-2.0-only
/* Whether another driver has the counters, and whether we may replace it. */

#include <linux/moduleparam.h>

#include "takeover.h"

static const char * const takeover_names[] = {
	[PMUKIT_TAKEOVER_FAULTY] = "faulty",
	[PMUKIT_TAKEOVER_ALWAYS] = "always",
	[PMUKIT_TAKEOVER_NEVER] = "never",
	NULL
};

static struct pmukit_choice takeover = { takeover_names, PMUKIT_TAKEOVER_FAULTY };
module_param_cb(takeover, &pmukit_choice_ops, &takeover, 0444);
MODULE_PARM_DESC(takeover, "When to replace the in-tree driver: faulty (the default), always or never");

enum pmukit_takeover_mode pmukit_takeover_mode(void)
{
	return takeover.chosen;
}

/**
 * pmukit_check_owner() - see that no other driver has a CPU's counters
 * @cpu: a CPU that is in none of our PMUs
 *
 * Two drivers on one PMU would corrupt each other's counts without a sign.
 *
 * Return: 0, or an errno after logging the cause.
 */
int pmukit_check_owner(unsigned int cpu)
{
	/* A driver may lack generic cycles, as under a hypervisor's event filter. */
	static const u32 types[] = { PERF_TYPE_HARDWARE, PERF_TYPE_RAW };
	char advice[PMUKIT_REASON_SIZE];
	struct perf_event *event;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(types); i++) {
		struct perf_event_attr attr = {
			.type = types[i],
			.size = sizeof(attr),
			.disabled = 1,
		};

		event = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);
		if (event == ERR_PTR(-ENOENT))
			continue;
		if (IS_ERR(event)) {
			pr_err("CPU%u: cannot tell whether another driver has the counters (error %d), so leaving them alone\n",
			       cpu, (int)PTR_ERR(event));
			return PTR_ERR(event);
		}

		pmukit_boot_advice(advice, sizeof(advice));
		if (pmukit_takeover_mode() == PMUKIT_TAKEOVER_NEVER)
			pr_err("CPU%u: the driver of %s has the counters, and takeover=never; %s [busy]\n",
			       cpu, event->pmu->name, advice);
		else
			pr_err("CPU%u: the driver of %s has the counters, and is not one that can be parked; %s [unknown-driver]\n",
			       cpu, event->pmu->name, advice);
		perf_event_release_kernel(event);
		return -EBUSY;
	}
	return 0;
}
