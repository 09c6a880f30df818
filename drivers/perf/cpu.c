// SPDX-License-Identifier: GPL-2.0-only
/* A CPU's life: first sight, hotplug and power-down. */

#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>

#include "counter.h"

struct pmukit_cpu __percpu *pmukit_cpus __read_mostly;

static enum cpuhp_state hotplug_state;

/* The registers hold anything, and the counts are already collected. */
static void restore(struct pmukit_cpu *cpu)
{
	unsigned long rest;
	unsigned int n;

	for_each_counter(n, cpu->core.counters, rest) {
		cpu->counter[n].type = PMUKIT_TYPE_UNKNOWN;
		cpu->counter[n].value = 0;
	}
	pmukit_hw_reset(cpu);
	cpu->exposed = false;
	pmukit_load_all(cpu);
}

/* Reset this CPU's PMU, with overflow interrupts on or off. Its events carry on. */
void pmukit_cpu_reset(struct pmukit_cpu *cpu, bool interrupts)
{
	unsigned long flags;

	local_irq_save(flags);
	pmukit_collect_all(cpu);
	pmukit_poll_cancel(cpu);
	cpu->interrupts = interrupts;
	cpu->polled = cpu->ready && !interrupts;
	cpu->resting = false;
	cpu->unanswered = 0;
	restore(cpu);
	local_irq_restore(flags);
}

static void cpu_start(struct pmukit_cpu *cpu)
{
	cpu->ready = true;
	pmukit_cpu_reset(cpu, cpu->line);
	if (cpu->line)
		pmukit_line_join(cpu->line);
}

static void cpu_stop(struct pmukit_cpu *cpu)
{
	cpu->ready = false;
	pmukit_cpu_reset(cpu, false);
	if (cpu->line)
		pmukit_line_leave(cpu->line);
}

static int identify(struct pmukit_cpu *cpu, unsigned int id)
{
	struct pmukit_core *core = &cpu->core;
	const char *why_not;
	unsigned long rest;
	unsigned int n;

	memset(core, 0, sizeof(*core));
	why_not = pmukit_hw_identify(core);
	if (why_not) {
		pr_err_once("CPU%u has no PMU that this module can drive: %s\n", id, why_not);
		return -ENODEV;
	}

	for_each_counter(n, core->counters, rest)
		cpu->counter[n].mask = core->wide & BIT(n) ? ULONG_MAX : U32_MAX;
	return 0;
}

static int adopt(struct pmukit_cpu *cpu, unsigned int id)
{
	int err = pmukit_check_owner(id) ?: identify(cpu, id);

	if (err)
		return err;

	pmukit_poll_init(cpu);
	cpu_start(cpu);
	err = pmukit_trial_counters(cpu);
	if (err) {
		pr_err_once("CPU%u: no counter advances; secure firmware or a hypervisor has to allow counting\n",
			    id);
		goto stop;
	}

	pmukit_route_find(cpu);
	err = pmukit_pmu_join(cpu);
	if (!err)
		return 0;
stop:
	cpu_stop(cpu);
	if (cpu->line)
		pmukit_line_put(cpu->line);
	cpu->line = NULL;
	return err;
}

static int pmukit_cpu_online(unsigned int id)
{
	struct pmukit_cpu *cpu = per_cpu_ptr(pmukit_cpus, id);
	int err = 0;

	mutex_lock(&pmukit_lock);
	if (cpu->pmu)
		cpu_start(cpu);
	else
		err = adopt(cpu, id);
	if (!err)
		cpumask_set_cpu(id, &cpu->pmu->online);
	mutex_unlock(&pmukit_lock);

	/* A CPU that we cannot use is left out. It is no reason to keep it offline. */
	if (!pmukit_live)
		return err == -ENODEV ? 0 : err;
	pmukit_pmus_register();
	return 0;
}

/* perf takes the CPU's events off only afterwards, and not at all if the CPU stays up. */
static int pmukit_cpu_offline(unsigned int id)
{
	struct pmukit_cpu *cpu = per_cpu_ptr(pmukit_cpus, id);

	mutex_lock(&pmukit_lock);
	if (cpu->pmu) {
		cpumask_clear_cpu(id, &cpu->pmu->online);
		cpu_stop(cpu);
	}
	mutex_unlock(&pmukit_lock);
	return 0;
}

static int pmukit_cpu_power(struct notifier_block *block, unsigned long action, void *unused)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);

	/* A CPU that is coming up can have events before it is ready. */
	if (!cpu->ready && !cpu->wanted)
		return NOTIFY_DONE;

	switch (action) {
	case CPU_PM_ENTER:
		pmukit_collect_all(cpu);
		/* A flag left up would hold a shared line high while this CPU sleeps. */
		pmukit_hw_ack(cpu, cpu->core.counters);
		WRITE_ONCE(cpu->armed, false);
		return NOTIFY_OK;
	case CPU_PM_ENTER_FAILED:
	case CPU_PM_EXIT:
		restore(cpu);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static struct notifier_block power_notifier = { .notifier_call = pmukit_cpu_power };

/*
 * Adopt each online CPU, and each that comes later. With hotplug disabled.
 * Even a failure is to be followed by pmukit_cpus_stop().
 */
int pmukit_cpus_start(void)
{
	int ret = cpu_pm_register_notifier(&power_notifier);

	if (ret)
		return ret;

	ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perf/pmukit:online",
				pmukit_cpu_online, pmukit_cpu_offline);
	if (ret < 0)
		return ret;
	hotplug_state = ret;
	return 0;
}

void pmukit_cpus_stop(void)
{
	if (hotplug_state)
		cpuhp_remove_state(hotplug_state);
	cpu_pm_unregister_notifier(&power_notifier);
	/* Not every kernel waits for a notifier that is still running. */
	kick_all_cpus_sync();
}
