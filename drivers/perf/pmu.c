// SPDX-License-Identifier: GPL-2.0-only
/* One PMU for each type of CPU, and its registration with perf. */

#include <linux/module.h>
#include <linux/slab.h>

#include "pmukit.h"
#include "takeover.h"

static void announce(const struct pmukit_pmu *pmu)
{
	const struct pmukit_cpu_type *type = &pmu->type;
	unsigned int frozen = hweight_long(type->counters & ~type->alive);
	char route[64];

	pmukit_route_print(pmu, route, sizeof(route), true);
	pr_info("%s: %u counters on CPUs %*pbl, %s by %s%s\n", pmu->name,
		(unsigned int)hweight_long(type->counters), cpumask_pr_args(&pmu->cpus),
		pmukit_can_sample ? "sampling" : "no sampling, wraps caught", route,
		strcmp(pmukit_route_name(pmu), "shared-irq") ? "" : ", shared");

	if (frozen && type->user_only)
		pr_warn("%s: secure firmware lets %u counters run only in user mode, so their events need :u [user-mode-only]\n",
			pmu->name, frozen);
	else if (frozen)
		pr_warn("%s: %u counters are frozen, so events that need them are refused; secure firmware (non-invasive debug) or the hypervisor has to allow counting [frozen]\n",
			pmu->name, frozen);
}

static int register_pmu(struct pmukit_pmu *pmu)
{
	int err = pmukit_mixed_prepare(pmu) ?: pmukit_sysfs_create(pmu);

	if (err)
		return err;

	pmu->pmu.module = THIS_MODULE;
	pmu->pmu.task_ctx_nr = perf_hw_context;
	pmu->pmu.capabilities = PERF_PMU_CAP_EXTENDED_REGS | PERF_PMU_CAP_EXTENDED_HW_TYPE;
	pmukit_set_event_ops(&pmu->pmu);
	/* perf may ask for a match at every switch, so do without where it cannot matter. */
	compat_pmu_share_tasks(&pmu->pmu, cpumask_subset(cpu_possible_mask, &pmu->cpus) ?
			       NULL : pmukit_mixed_match);

	err = pmukit_takeover_register(&pmu->pmu, pmu->name);
	if (err) {
		pr_err("%s: perf refused the PMU (error %d)\n", pmu->name, err);
		pmukit_sysfs_free(pmu);
		return err;
	}

	WRITE_ONCE(pmu->registered, true);
	mutex_lock(&pmukit_lock);
	announce(pmu);
	mutex_unlock(&pmukit_lock);
	return 0;
}

/*
 * One node may describe several types of CPU, which the in-tree driver then takes
 * for one PMU. An event that used that name would count on only one of ours, and
 * silently come out low, so none of them has it.
 */
static const char *base_name(const struct pmukit_pmu *pmu)
{
	const char *name = pmu->type.in_tree_name;
	const struct pmukit_pmu *other;

	for_each_pmukit_pmu(other) {
		if (other != pmu && !strcmp(other->type.in_tree_name, name))
			return pmu->type.name;
	}
	return *name ? name : pmu->type.name;
}

static bool is_name_taken(const struct pmukit_pmu *pmu)
{
	const struct pmukit_pmu *other;

	for_each_pmukit_pmu(other) {
		if (other->index < pmu->index && !strcmp(other->name, pmu->name))
			return true;
	}
	return false;
}

static void name_unregistered_pmus(void)
{
	struct pmukit_pmu *pmu;
	unsigned int n;

	for_each_pmukit_pmu(pmu) {
		if (pmu->registered)
			continue;
		strscpy(pmu->name, base_name(pmu), sizeof(pmu->name));
		for (n = 1; is_name_taken(pmu); n++)
			scnprintf(pmu->name, sizeof(pmu->name), "%s_%u", base_name(pmu), n);
	}
}

static struct pmukit_pmu *pmu_for(const struct pmukit_cpu_type *type)
{
	struct pmukit_pmu *pmu, *last = NULL;

	for_each_pmukit_pmu(pmu) {
		if (!memcmp(&pmu->type, type, sizeof(*type)))
			return pmu;
		last = pmu;
	}

	pmu = kzalloc(sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return NULL;
	memcpy(&pmu->type, type, sizeof(*type));
	pmu->percpu = pmukit_cpus;
	pmu->index = last ? last->index + 1 : 0;
	hlist_add_tail_rcu(&pmu->node, &pmukit_pmus);
	name_unregistered_pmus();
	return pmu;
}

/* Put this CPU, which has passed its self-tests, in the PMU for its type. */
int pmukit_pmu_add_cpu(struct pmukit_cpu *cpu)
{
	struct pmukit_pmu *pmu;

	lockdep_assert_held(&pmukit_lock);
	pmu = pmu_for(&cpu->hw.type);
	if (!pmu)
		return -ENOMEM;
	if (!cpu->irq.held)
		WRITE_ONCE(pmu->polled, true);
	cpu->pmu = pmu;
	cpumask_set_cpu(raw_smp_processor_id(), &pmu->cpus);
	return 0;
}

/*
 * Register each PMU that is not yet, and let events open. No other CPU can be
 * coming online, so the list is stable without pmukit_lock, which sysfs takes.
 */
int pmukit_pmus_register(void)
{
	struct pmukit_pmu *pmu;
	int err;

	if (hlist_empty(&pmukit_pmus))
		return -ENODEV;

	for_each_pmukit_pmu(pmu) {
		err = pmu->registered ? 0 : register_pmu(pmu);
		if (err)
			return err;
	}

	for_each_pmukit_pmu(pmu) {
		struct pmukit_pmu_info info;

		pmukit_pmu_info(pmu, &info);
		pmukit_hw_publish(&info, pmukit_loaded);
	}
	WRITE_ONCE(pmukit_loaded, true);
	return 0;
}

/* With no event open, and no CPU able to join. */
void pmukit_pmus_free(void)
{
	struct hlist_node *next;
	struct pmukit_pmu *pmu;

	pmukit_mixed_exit();
	hlist_for_each_entry_safe(pmu, next, &pmukit_pmus, node) {
		if (pmu->registered) {
			perf_pmu_unregister(&pmu->pmu);
			pmukit_sysfs_free(pmu);
		}
		free_percpu(pmu->away);
		kfree(pmu);
	}
}
