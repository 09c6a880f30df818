// SPDX-License-Identifier: GPL-2.0-only
/* A CPU's life: its probe when it is first online, hotplug, and power-down. */

#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>

#include "pmukit.h"
#include "takeover.h"

static enum cpuhp_state hotplug_state;

static void cpu_start(struct pmukit_cpu *cpu)
{
	pmukit_cpu_reset(cpu, PMUKIT_MODE_TIMER);
	if (!cpu->irq.held)
		return;

	/* In this order, or to other CPUs on a shared line it would look stuck. */
	pmukit_irq_enable(cpu->irq.held);
	pmukit_cpu_reset(cpu, PMUKIT_MODE_INTERRUPT);
}

static void cpu_stop(struct pmukit_cpu *cpu)
{
	pmukit_cpu_reset(cpu, PMUKIT_MODE_OFF);
	if (cpu->irq.held)
		pmukit_irq_disable(cpu->irq.held);
}

static int identify(struct pmukit_cpu *cpu, unsigned int id)
{
	const char *why_not;

	memset(&cpu->hw.type, 0, sizeof(cpu->hw.type));
	why_not = pmukit_hw_identify(&cpu->hw.type);
	if (!why_not)
		return 0;
	pr_err_once("CPU%u has no PMU that this module can drive: %s\n", id, why_not);
	return -ENODEV;
}

static int probe_cpu(struct pmukit_cpu *cpu, unsigned int id)
{
	int err = pmukit_check_owner(id) ?: identify(cpu, id);

	if (err)
		return err;

	pmukit_timer_init(cpu);
	cpu_start(cpu);
	err = pmukit_selftest_counters(cpu);
	if (err) {
		pr_err_once("CPU%u: no counter advances; secure firmware or a hypervisor has to allow counting, and on some i.MX6 boards JTAG has to be clocked (ERR006259) [no-counting]\n",
			    id);
		goto stop;
	}

	cpu->timer.cycle_time = pmukit_selftest_cycle_time(cpu);
	pmukit_probe_irq(cpu);
	err = pmukit_pmu_add_cpu(cpu);
	if (err)
		goto stop;

	pmukit_user_cycles_add_cpu(cpu);
	return 0;

stop:
	cpu_stop(cpu);
	if (cpu->irq.held)
		pmukit_irq_put(cpu->irq.held);
	cpu->irq.held = NULL;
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
		err = probe_cpu(cpu, id);
	if (!err)
		cpumask_set_cpu(id, &cpu->pmu->online);
	mutex_unlock(&pmukit_lock);

	/* A CPU that we cannot use is left out. It is no reason to keep it offline. */
	if (!pmukit_loaded)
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

	/* A CPU that is coming up can have events before our hotplug callback has run. */
	if (!pmukit_cpu_is_up(cpu) && !cpu->started)
		return NOTIFY_DONE;

	switch (action) {
	case CPU_PM_ENTER:
		pmukit_cpu_save(cpu);
		/* A flag left up would hold a shared line high while this CPU sleeps. */
		pmukit_hw_ack(&cpu->hw, cpu->hw.counters);
		WRITE_ONCE(cpu->irq.may_raise, 0);
		return NOTIFY_OK;
	case CPU_PM_ENTER_FAILED:
	case CPU_PM_EXIT:
		pmukit_cpu_restore(cpu);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static struct notifier_block power_notifier = { .notifier_call = pmukit_cpu_power };

/*
 * Probe each online CPU, and each that comes later. With hotplug disabled.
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
