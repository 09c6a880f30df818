/* SPDX-License-Identifier: GPL-2.0-only */
/* The Arm back end's side of backend.h: types and constants. */
#ifndef PMUKIT_HW_TYPES_H
#define PMUKIT_HW_TYPES_H

#include <linux/kconfig.h>
#include <linux/types.h>

/* AArch32 can reach neither the instruction counter nor a count of 64 bits. */
#define PMUKIT_MAX_COUNTERS	(32 + IS_ENABLED(CONFIG_ARM64))
#define PMUKIT_CHAINS		IS_ENABLED(CONFIG_ARM64)
/* Only PMUv1 has no mode filter. */
#define PMUKIT_SIFTS		IS_ENABLED(CONFIG_ARM)
#define PMUKIT_COMMON_FILTER	false
/* A 32-bit SMP kernel may be on a core, or a GIC, that has no IPIs. */
#define PMUKIT_SELF_IPI		IS_ENABLED(CONFIG_ARM64)
#define PMUKIT_SCHED_CLOCK	true

#ifdef CONFIG_ARM64
#define PMUKIT_HANDOVER		"initcall_blacklist=armv8_pmu_driver_init" COMPAT_ACPI_PMU_INITCALL
#else
#define PMUKIT_HANDOVER		"initcall_blacklist=armv7_pmu_driver_init,armv8_pmu_driver_init"
#endif

/**
 * struct pmukit_hw - what sets one Arm PMU apart from another
 * @common: a bit for each common event from 0x0000 that it counts
 * @extended: and from 0x4000
 * @part: its MIDR, without variant and revision
 * @pmmir: PMMIR, or 0 before PMUv3p4
 * @version: PMU_V1 and so on
 * @secure: SDER may be written, to let the event counters run in user mode
 */
struct pmukit_hw {
	u64 common;
	u64 extended;
	u32 part;
	u32 pmmir;
	u8 version;
	bool secure;
};

struct pmukit_hw_cpu {
};

#endif
