// SPDX-License-Identifier: GPL-2.0-only
/* Loading and unloading. */

#include <linux/cpu.h>
#include <linux/module.h>

#include "pmukit.h"
#include "takeover.h"

static void release_all(void)
{
	if (PMUKIT_USER_READS)
		pmukit_user_exit();
	pmukit_user_cycles_exit();
	pmukit_cpus_stop();
	pmukit_pmus_free();
	pmukit_irqs_exit();
	pmukit_hw_exit();
	pmukit_takeover_end();
	free_percpu(pmukit_cpus);
}

static int __init load(void)
{
	int err;

	pmukit_cpus = alloc_percpu(struct pmukit_cpu);
	if (!pmukit_cpus)
		return -ENOMEM;

	err = pmukit_hw_init(&pmukit_cpus->hw);
	if (err) {
		free_percpu(pmukit_cpus);
		return err;
	}

	cpu_hotplug_disable();
	err = pmukit_sample_init() ?: pmukit_takeover_begin(pmukit_user_cycles_wanted()) ?:
	      pmukit_cpus_start() ?: pmukit_takeover_commit() ?: pmukit_user_cycles_init();
	if (!err && PMUKIT_USER_READS)
		err = pmukit_user_init();
	if (!err)
		err = pmukit_pmus_register();
	cpu_hotplug_enable();

	if (err)
		release_all();
	else
		pmukit_takeover_announce();
	return err;
}

static int __init pmukit_init(void)
{
	int err = load();

	/* No PMU, another owner and a bad parameter have each been explained. */
	if (err && err != -ENODEV && err != -EBUSY && err != -EINVAL)
		pr_err("the kernel refused memory or a registration (error %d); try again\n",
		       err);
	return err;
}

static void __exit pmukit_exit(void)
{
	release_all();
}

/* Built in, wait for interrupt controllers that are drivers, and for KVM. */
late_initcall(pmukit_init);
module_exit(pmukit_exit);

MODULE_DESCRIPTION("CPU performance counters for perf, however firmware describes them");
MODULE_LICENSE("GPL");
MODULE_VERSION(PMUKIT_VERSION);
MODULE_ALIAS("pmukit");
