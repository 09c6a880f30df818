/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The boot argument that keeps the in-tree driver off, for the module and for
 * pmu-doctor alike. Include it after <string.h> and <stdbool.h>, or the kernel's.
 *
 * The argument is PMUKIT_BOOT_ARGUMENT and a list of initcalls, with commas
 * between. A kernel without CONFIG_KALLSYMS ignores it.
 */
#ifndef PMUKIT_BOOT_ARGUMENT_H
#define PMUKIT_BOOT_ARGUMENT_H

#define PMUKIT_BOOT_ARGUMENT		"initcall_blacklist="

#define PMUKIT_INITCALLS_ARM64		"armv8_pmu_driver_init"
/* A 32-bit kernel may have both drivers, and a node may suit either. */
#define PMUKIT_INITCALLS_ARM		"armv7_pmu_driver_init," PMUKIT_INITCALLS_ARM64
/* The name of the first in Linux 4.9, and until 4.14 at the latest. */
#define PMUKIT_INITCALL_OLD_ARM		"register_armv7_pmu_driver"
#define PMUKIT_INITCALLS_MIPS		"init_hw_perf_events"

/*
 * Under ACPI, before Linux 6.2, this initcall claims the PMU's interrupt and has
 * to be listed too. Later it only makes the SPE and TRBE devices, and must not be.
 */
#define PMUKIT_INITCALL_OLD_ACPI	"arm_pmu_acpi_init"

/**
 * pmukit_is_initcall_stub() - recognise the name that an initcall has under Clang LTO
 * @symbol: the name of a function in the running kernel, as kallsyms has it
 * @initcall: one name from a list above
 *
 * On arm64, Clang LTO calls each initcall through a generated function, such as
 * __initstub__kmod_arm_pmuv3__712_1468_armv8_pmu_driver_init6, and only that name
 * can be blacklisted. Its numbers differ from build to build. So if a symbol of
 * the kernel matches, list it in place of @initcall.
 *
 * Return: whether @symbol is that function.
 */
static inline bool pmukit_is_initcall_stub(const char *symbol, const char *initcall)
{
	static const char prefix[] = "__initstub__";
	const char *name = strstr(symbol, initcall);

	if (!name || strncmp(symbol, prefix, sizeof(prefix) - 1))
		return false;

	/* A line number comes before the name, and the initcall's level after it. */
	if (name[-1] != '_' || name[-2] < '0' || name[-2] > '9')
		return false;
	name += strlen(initcall);
	return name[0] >= '0' && name[0] <= '7' && !name[1];
}

#endif
