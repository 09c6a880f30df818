// SPDX-License-Identifier: GPL-2.0-only
/* What a back end may ask of the core about its PMUs. */

#include <linux/device.h>

#include "pmukit.h"

void pmukit_pmu_info(const struct pmukit_pmu *pmu, struct pmukit_pmu_info *info)
{
	info->name = pmu->name;
	info->perf_type = pmu->pmu.type;
	info->type = &pmu->type;
	info->cpus = &pmu->cpus;
	info->interrupts = pmukit_can_sample && !READ_ONCE(pmu->polled);
}

/**
 * pmukit_cpu_pmu_info() - describe the PMU that a CPU belongs to
 * @cpu: a possible CPU
 * @info: to be filled in
 *
 * Return: false if it belongs to none yet.
 */
bool pmukit_cpu_pmu_info(unsigned int cpu, struct pmukit_pmu_info *info)
{
	const struct pmukit_pmu *pmu = per_cpu_ptr(pmukit_cpus, cpu)->pmu;

	if (pmu)
		pmukit_pmu_info(pmu, info);
	return pmu;
}

/* The type of CPU whose PMU is @dev, for a file under caps/. */
const struct pmukit_cpu_type *pmukit_dev_cpu_type(struct device *dev)
{
	return &to_pmukit_pmu(dev_get_drvdata(dev))->type;
}

ssize_t pmukit_format_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n",
			  container_of(attr, struct perf_pmu_events_attr, attr)->event_str);
}
