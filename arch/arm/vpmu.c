// SPDX-License-Identifier: GPL-2.0-only
/*
 * Backing the virtual PMU that KVM gives its guests.
 *
 * KVM makes a guest's counters out of ordinary perf events. Of a struct arm_pmu
 * it wants only the type to open them with, the CPUs, the counters and the events,
 * so on a patched kernel it is given one that describes ours. It does take an
 * event's PMU for an arm_pmu, but only to get back to the struct pmu that both
 * begin with.
 */

#include <linux/kvm_host.h>
#include <linux/module.h>
#include <linux/perf/arm_pmu.h>
#include <linux/slab.h>

#include "arm.h"
#include "kvm-host.h"

#define NOT_PATCHED	"that takes an in-tree driver to take over from, or pmukit's KVM patch"

/* KVM has no virtual PMU without the in-tree driver's code. */
#ifdef CONFIG_HW_PERF_EVENTS

static_assert(offsetof(struct arm_pmu, pmu) == 0);

struct description {
	struct arm_pmu arm;
	struct list_head node;
};

/* KVM keeps each for good, and so the module is never unloaded. */
static LIST_HEAD(descriptions);

static struct arm_pmu *describe(const struct pmukit_pmu_info *pmu)
{
	struct description *it;

	list_for_each_entry(it, &descriptions, node) {
		if (it->arm.pmu.type == pmu->perf_type)
			return &it->arm;
	}

	it = kzalloc(sizeof(*it), GFP_KERNEL);
	if (!it)
		return NULL;
	it->arm.pmu.type = pmu->perf_type;
	/* Newer kernels make a guest's PMCEID from these. */
	bitmap_from_u64(it->arm.pmceid_bitmap, pmu->type->arch.common);
	bitmap_from_u64(it->arm.pmceid_ext_bitmap, pmu->type->arch.extended);
	list_add(&it->node, &descriptions);
	__module_get(THIS_MODULE);
	compat_kvm_host_pmu_init(&it->arm, pmu->type->alive);
	return &it->arm;
}

/* Return: NULL, or why guests on this PMU's CPUs get no PMU of their own. */
static const char *offer(const struct pmukit_pmu_info *pmu, bool in_hotplug)
{
	struct arm_pmu *arm;

	if (!compat_kvm_takes_module_pmus())
		return NOT_PATCHED;
	/* A guest's overflows cannot wait for a poll. Protected KVM's code is sealed by now. */
	if (!pmu->interrupts || !arm_kvm_counts_guests() || is_protected_kvm_enabled())
		return "that takes an overflow interrupt, tracepoints, and unprotected KVM";
	/* KVM's first PMU flips a static key, which a hotplug callback cannot. */
	if (in_hotplug && list_empty(&descriptions))
		return "reload the module with every CPU online";

	arm = describe(pmu);
	if (!arm)
		return "there was no memory";
	cpumask_or(&arm->supported_cpus, &arm->supported_cpus, pmu->cpus);
	return NULL;
}

#else

static const char *offer(const struct pmukit_pmu_info *pmu, bool in_hotplug)
{
	return NOT_PATCHED;
}

#endif

/* Give guests a PMU if that can be done, and say whether it could. */
void arm_vpmu_publish(const struct pmukit_pmu_info *pmu, bool in_hotplug)
{
	const char *why_not;
	static bool told;

	/* KVM goes on using a parked PMU, whose type number now leads to us. */
	if (!arm_kvm_hosts_guests() || pmukit_has_parked_pmus())
		return;
	why_not = offer(pmu, in_hotplug);
	if (told)
		return;
	told = true;

	if (why_not)
		pr_warn("KVM guests will get no virtual PMU: %s\n", why_not);
	else
		pr_info("KVM guests get their virtual PMU from this module, so it stays loaded until reboot\n");
}
