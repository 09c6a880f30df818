/* SPDX-License-Identifier: GPL-2.0-only */
/* What Arm kernels before 5.10 lack for reading firmware's tables and calling it. */
#ifndef PMUKIT_COMPAT_OLD_ARM_H
#define PMUKIT_COMPAT_OLD_ARM_H

#ifndef HAVE_OF_CPU_NODE_TO_ID
#include <linux/of.h>

static inline int compat_of_cpu_node_to_id(struct device_node *wanted)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct device_node *node = of_get_cpu_node(cpu, NULL);

		of_node_put(node);
		if (node == wanted)
			return cpu;
	}
	return -ENODEV;
}
#define of_cpu_node_to_id compat_of_cpu_node_to_id
#endif

/* Before 4.10 a table stays mapped for good. */
#ifndef HAVE_ACPI_PUT_TABLE
#include <linux/acpi.h>
#define acpi_put_table(table)	((void)(table))
#endif

#ifndef HAVE_SMCCC_CONDUIT
#include <linux/acpi.h>
#include <linux/arm-smccc.h>
#include <linux/of.h>

/* The kernel keeps PSCI's conduit to itself, so look where it did. */
static inline bool compat_psci_uses_hvc(void)
{
	static const char * const names[] = { "arm,psci-1.0", "arm,psci-0.2", "arm,psci" };
	struct device_node *node = NULL;
	unsigned int i;
	bool hvc;

#ifdef CONFIG_ACPI
	if (!acpi_disabled)
		return acpi_gbl_FADT.arm_boot_flags & ACPI_FADT_PSCI_USE_HVC;
#endif
	for (i = 0; i < ARRAY_SIZE(names) && !node; i++)
		node = of_find_compatible_node(NULL, NULL, names[i]);
	hvc = node && of_property_match_string(node, "method", "hvc") == 0;
	of_node_put(node);
	return hvc;
}

#undef CONFIG_HAVE_ARM_SMCCC_DISCOVERY
#define CONFIG_HAVE_ARM_SMCCC_DISCOVERY	1
#define SMCCC_CONDUIT_HVC		true
#define arm_smccc_1_1_get_conduit	compat_psci_uses_hvc
#undef arm_smccc_1_1_hvc
#define arm_smccc_1_1_hvc(id, result)	arm_smccc_hvc(id, 0, 0, 0, 0, 0, 0, 0, result)
#endif

/* For is_compat_thread(), which <linux/compat.h> used to leave out of such a kernel. */
#if defined(CONFIG_ARM64) && !defined(CONFIG_COMPAT)
#include <asm/compat.h>
#endif

#if defined(CONFIG_ARM64) && !defined(SYS_CNTV_CTL_EL02)
#define SYS_CNTV_CTL_EL02	sys_reg(3, 5, 14, 3, 1)
#define SYS_CNTV_CVAL_EL02	sys_reg(3, 5, 14, 3, 2)
#endif

#endif
