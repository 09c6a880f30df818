// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parking the in-tree arm_pmu driver. Apart from perf, three things make it touch
 * the hardware: its hotplug callbacks, its power notifier and its interrupts.
 */

#include <linux/compat.h>
#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>
#include <linux/irq.h>
#include <linux/perf/arm_pmu.h>
#include <linux/sched/task_stack.h>
#include <asm/unistd.h>

#include "arm.h"
#include "in-tree.h"

#define ACTION_NAME		"arm-pmu"
#define AARCH32_PERF_EVENT_OPEN	364

static int line_of(struct arm_pmu *arm, unsigned int cpu)
{
	return compat_arm_pmu_irq(arm, cpu);
}

bool pmukit_hw_intree_is_known(struct pmu *pmu)
{
	struct arm_pmu *arm = to_arm_pmu(pmu);
	unsigned int cpu;

	/* Only an arm_pmu of our layout points into itself like this, so read no more till then. */
	if (pmu->attr_groups != arm->attr_groups || pmu->name != arm->name || pmu->module)
		return false;
	/* The same code drives Apple's, XScale's and ARMv6's counters. */
	if (!str_has_prefix(pmu->name, "armv7_") && !str_has_prefix(pmu->name, "armv8_") &&
	    !str_has_prefix(pmu->name, "armv9_"))
		return false;

	for_each_cpu_and(cpu, &arm->supported_cpus, cpu_possible_mask) {
		if (per_cpu_ptr(arm->hw_events, cpu)->percpu_pmu != arm)
			return false;
		if (line_of(arm, cpu) && !pmukit_intree_find_action(line_of(arm, cpu), ACTION_NAME))
			return false;
	}
	return !hlist_unhashed(&arm->node);
}

/* The driver asks for an NMI first, and a GIC offers them only if they are turned on. */
bool pmukit_hw_intree_uses_nmi(struct pmu *pmu)
{
	struct arm_pmu *arm = to_arm_pmu(pmu);
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (line_of(arm, cpu) &&
		    irq_get_chip(line_of(arm, cpu))->flags & IRQCHIP_SUPPORTS_NMI)
			return true;
	}
	return false;
}

/* A line that nobody has requested is masked, so an overflow is always safe to try. */
bool pmukit_hw_intree_is_miswired(void)
{
	return false;
}

int pmukit_hw_intree_park(void)
{
	struct arm_pmu *arm;
	unsigned int cpu;
	struct pmu *pmu;
	int err = 0;

	/* Removing the instance disables its lines on each CPU. PMUs may share a PPI. */
	for_each_parked_pmu(pmu) {
		arm = to_arm_pmu(pmu);
		cpu_pm_unregister_notifier(&arm->cpu_pm_nb);
		cpuhp_state_remove_instance(CPUHP_AP_PERF_ARM_STARTING, &arm->node);
	}
	/* Not every kernel waits for a notifier that is still running. */
	kick_all_cpus_sync();

	for_each_parked_pmu(pmu) {
		arm = to_arm_pmu(pmu);
		for_each_possible_cpu(cpu) {
			if (!err && line_of(arm, cpu))
				err = pmukit_intree_free_line(line_of(arm, cpu), ACTION_NAME, cpu);
		}
	}
	return err;
}

/* The driver must not enable a line that could not be requested again. */
static void forget_lost_lines(struct arm_pmu *arm)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (!line_of(arm, cpu) || pmukit_intree_find_action(line_of(arm, cpu), ACTION_NAME))
			continue;
		compat_arm_pmu_forget_irq(arm, cpu);
		arm->pmu.capabilities |= PERF_PMU_CAP_NO_INTERRUPT;
	}
}

void pmukit_hw_intree_unpark(void)
{
	struct pmu *pmu;

	pmukit_intree_restore_lines();

	/* Adding the instance resets each CPU's PMU. */
	for_each_parked_pmu(pmu) {
		struct arm_pmu *arm = to_arm_pmu(pmu);

		forget_lost_lines(arm);
		pmukit_retry(cpuhp_state_add_instance(CPUHP_AP_PERF_ARM_STARTING, &arm->node));
		pmukit_retry(cpu_pm_register_notifier(&arm->cpu_pm_nb));
	}
}

/* KVM opens a guest's events on one PMU, and expects them to count on all of its CPUs. */
static const char *guests_would_lose(struct arm_pmu *arm)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, &arm->supported_cpus, cpu_online_mask) {
		struct pmukit_pmu_info ours;

		if (!pmukit_cpu_pmu_info(cpu, &ours) || strcmp(ours.name, arm->name))
			return "firmware describes several types of core as one PMU";
		if (!ours.interrupts)
			return "their counters need an overflow interrupt, and none was found";
	}
	return NULL;
}

const char *pmukit_hw_guests_would_lose(void)
{
	const char *loss = NULL;
	struct pmu *pmu;

	if (!arm_kvm_hosts_guests())
		return NULL;
	if (!arm_kvm_counts_guests())
		return "this kernel lets no module count a guest apart from its host";

	for_each_parked_pmu(pmu)
		loss = loss ?: guests_would_lose(to_arm_pmu(pmu));
	return loss;
}

void pmukit_hw_intree_replaced(struct pmu *parked, struct pmu *successor)
{
	compat_kvm_copy_pmu_version(successor, parked);
}

const char *arm_intree_name(unsigned int cpu)
{
	struct pmu *pmu;

	for_each_parked_pmu(pmu) {
		if (cpumask_test_cpu(cpu, &to_arm_pmu(pmu)->supported_cpus))
			return pmu->name;
	}
	return NULL;
}

bool pmukit_hw_task_is_opening(struct task_struct *task)
{
	const struct pt_regs *regs = task_pt_regs(task);

#ifdef CONFIG_ARM64
	return regs->syscallno == (is_compat_thread(task_thread_info(task)) ?
				   AARCH32_PERF_EVENT_OPEN : __NR_perf_event_open);
#else
	/* Older kernels note the number only for a traced task, but the EABI has it in r7. */
	return regs->ARM_r7 == AARCH32_PERF_EVENT_OPEN;
#endif
}
