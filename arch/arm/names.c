// SPDX-License-Identifier: GPL-2.0-only
/*
 * A PMU's name. perf's metrics and people's scripts spell it out, so it is the one
 * that the in-tree driver has, or would have, on this machine.
 */

#include <linux/acpi.h>
#include <linux/string.h>
#include <asm/cputype.h>

#include "arm.h"

/* In full, since under ACPI even a revision gets a name of its own. */
static DEFINE_PER_CPU(u32, midr);

/* The type of another CPU, already in a PMU, whose MIDR equals this one's under @mask. */
static const struct pmukit_cpu_type *named_twin(u32 mask)
{
	struct pmukit_pmu_info ours;
	unsigned int id;

	for_each_possible_cpu(id) {
		if (pmukit_cpu_pmu_info(id, &ours) &&
		    !((per_cpu(midr, id) ^ read_cpuid_id()) & mask))
			return ours.type;
	}
	return NULL;
}

static bool is_in_use(const char *name)
{
	unsigned int id;
	struct pmu *pmu;

	for_each_parked_pmu(pmu) {
		if (!strcmp(pmu->name, name))
			return true;
	}
	for_each_possible_cpu(id) {
		struct pmukit_pmu_info ours;

		if (pmukit_cpu_pmu_info(id, &ours) && !strcmp(ours.name, name))
			return true;
	}
	return false;
}

/* ACPI names no core, so each MIDR gets a number, in the order of the CPUs. */
static void number_it(struct pmukit_cpu_type *type)
{
	unsigned int n = 0;

	do
		scnprintf(type->in_tree_name, sizeof(type->in_tree_name), "armv8_pmuv3_%u", n++);
	while (is_in_use(type->in_tree_name));
}

/* For this CPU. With no firmware to go by, it is the core's own. */
void arm_find_in_tree_name(struct pmukit_cpu_type *type)
{
	bool acpi = IS_ENABLED(CONFIG_ACPI) && !acpi_disabled;
	const struct pmukit_cpu_type *twin = named_twin(acpi ? U32_MAX : MIDR_PART_MASK);
	const char *name = NULL;

	if (IS_ENABLED(CONFIG_HW_PERF_EVENTS))
		name = arm_intree_name(raw_smp_processor_id());
	raw_cpu_write(midr, read_cpuid_id());

	/* A CPU that firmware leaves out goes with the others of its type. */
	if (!name && twin)
		name = twin->in_tree_name;
	if (!name && acpi)
		return number_it(type);
	strscpy(type->in_tree_name, name ?: arm_dt_pmu_name(type->name) ?: type->name,
		sizeof(type->in_tree_name));
}
