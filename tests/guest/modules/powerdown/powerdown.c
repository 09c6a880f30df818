// SPDX-License-Identifier: GPL-2.0-only
/*
 * For tests: writing to the parameter "now" does to this CPU what a deep idle
 * state does. Drivers are told, and the PMU's registers come back as rubbish.
 * The same happens to a CPU that comes online, before any module that was
 * loaded later hears of it.
 */

#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>

#if defined(CONFIG_ARM64) || defined(CONFIG_ARM)
#define POKE(a64, a32, value) ({						\
	asm volatile(".if %c1\n msr " a64 ", %0\n"				\
		     ".else\n mcr p15, 0, %0, " a32 "\n.endif\n isb"		\
		     : : "r" (value), "i" (IS_ENABLED(CONFIG_ARM64)));		\
})

static void scramble(void)
{
	unsigned long counter;

	POKE("pmcr_el0", "c9, c12, 0", 0UL);
	POKE("pmcntenset_el0", "c9, c12, 1", 0x55555555UL);
	POKE("pmintenclr_el1", "c9, c14, 2", 0xffffffffUL);
	POKE("pmuserenr_el0", "c9, c14, 0", 0UL);
	POKE("pmccntr_el0", "c9, c13, 0", 0x12345678UL);
	/* No core that the lab has is short of six. */
	for (counter = 0; counter < 6; counter++) {
		POKE("pmselr_el0", "c9, c12, 5", counter);
		POKE("pmxevtyper_el0", "c9, c13, 1", 0UL);
		POKE("pmxevcntr_el0", "c9, c13, 2", 0x12345678UL);
	}
}
#elif defined(CONFIG_CPU_MIPS32) && defined(CONFIG_CPU_PM)
/* Leave a counter counting cycles in every mode. */
#define POKE(n) ({								\
	write_c0_perfctrl##n(0xf);						\
	write_c0_perfcntr##n(0x12345678);					\
})

/* Where two VPEs share four counters, the other one's pair is still in use. */
static void scramble(void)
{
	if (smp_processor_id() && read_c0_perfctrl1() & MIPS_PERFCTRL_M) {
		POKE(2);
		POKE(3);
	} else {
		POKE(0);
		POKE(1);
	}
}
#else
static void scramble(void)
{
}
#endif

static void wake_up_cpu(void)
{
#ifdef CONFIG_MIPS
	/*
	 * Setting up the TLB can leave any ASID in EntryHi. A real wake-up is in the
	 * idle task, where that is harmless; here a process would go on under it.
	 */
	unsigned long entryhi = read_c0_entryhi();

	cpu_pm_exit();
	write_c0_entryhi(entryhi);
	back_to_back_c0_hazard();
#else
	cpu_pm_exit();
#endif
}

static int power_down(unsigned int cpu)
{
	unsigned long flags;
	int err;

	local_irq_save(flags);
	err = cpu_pm_enter();
	if (!err) {
		scramble();
		wake_up_cpu();
	}
	local_irq_restore(flags);
	return err;
}

static int set_now(const char *value, const struct kernel_param *param)
{
	return power_down(raw_smp_processor_id());
}

static const struct kernel_param_ops now_ops = { .set = set_now };
module_param_cb(now, &now_ops, NULL, 0200);

static int hotplug_state;

static int __init powerdown_init(void)
{
	hotplug_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "powerdown:online",
						  power_down, NULL);
	return min(hotplug_state, 0);
}
module_init(powerdown_init);

static void __exit powerdown_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}
module_exit(powerdown_exit);

MODULE_DESCRIPTION("Stage a CPU power-down");
MODULE_LICENSE("GPL");
