// SPDX-License-Identifier: GPL-2.0-only
/* Describing a PMU's route, the way that its overflows are noticed, for sysfs and the log. */

#include <linux/ctype.h>

#include "pmukit.h"

static const struct pmukit_irq *irq_of(unsigned int cpu)
{
	lockdep_assert_held(&pmukit_lock);
	return per_cpu_ptr(pmukit_cpus, cpu)->irq.held;
}

/* The weakest route that any of a PMU's CPUs is on. */
const char *pmukit_route_name(const struct pmukit_pmu *pmu)
{
	unsigned int id;

	if (!pmukit_can_sample)
		return "none";
	if (pmu->polled)
		return "timer";

	for_each_cpu(id, &pmu->cpus) {
		if (irq_of(id)->line.ops == &pmukit_steered_line && irq_of(id)->users > 1)
			return "shared-irq";
	}
	return "irq";
}

/* A PMU's lines in CPU order, as "SPI 60,61" for prose and otherwise as "spi:60,61". */
int pmukit_route_print(const struct pmukit_pmu *pmu, char *buf, size_t size, bool prose)
{
	const struct pmukit_line *first;
	const char *comma = "";
	bool several = false;
	unsigned int id;
	int len, i;

	if (pmu->polled)
		return scnprintf(buf, size, prose ? "timer" : "none");

	first = &irq_of(cpumask_first(&pmu->cpus))->line;
	len = scnprintf(buf, size, "%s%c", first->kind, prose ? ' ' : ':');
	for (i = 0; !prose && i < len; i++)
		buf[i] = _tolower(buf[i]);

	for_each_cpu(id, &pmu->cpus)
		several |= irq_of(id)->line.number != first->number;

	for_each_cpu(id, &pmu->cpus) {
		len += scnprintf(buf + len, size - len, "%s%u", comma, irq_of(id)->line.number);
		comma = ",";
		if (!several)
			break;
	}
	return len;
}
