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
#define PMUKIT_SW_FILTER	IS_ENABLED(CONFIG_ARM)
#define PMUKIT_COMMON_FILTER	false
#define PMUKIT_COMMON_ENABLE	false
#define PMUKIT_USER_READS \
	(IS_ENABLED(CONFIG_ARM64) && IS_ENABLED(CONFIG_TRACEPOINTS) && IS_ENABLED(CONFIG_SYSCTL))
#define PMUKIT_USER_CYCLES	1
#define PMUKIT_SCHED_CLOCK	true

#define ARM_HAS_KVM		(IS_ENABLED(CONFIG_ARM64) && IS_ENABLED(CONFIG_KVM))

/**
 * struct pmukit_arch_type - what sets one Arm PMU apart from another
 * @common: a bit for each common event from 0x0000 that it counts
 * @extended: and from 0x4000
 * @part: its MIDR, without variant and revision
 * @pmmir: PMMIR, or 0 before PMUv3p4
 * @version: PMU_V1 and so on
 * @secure: SDER may be written, to let the event counters run in user mode
 */
struct pmukit_arch_type {
	u64 common;
	u64 extended;
	u32 part;
	u32 pmmir;
	u8 version;
	bool secure;
};

/**
 * struct arm_user_cycles - user mode's cycle counter, while the registers may be lost
 * @count: PMCCNTR
 * @pmcr_changes: the bits of PMCR that programs have inverted, as ARMv7 lets them
 * @stopped: a program has cleared the counter's enable bit
 */
struct arm_user_cycles {
	u64 count;
	u32 pmcr_changes;
	bool stopped;
};

/**
 * struct pmukit_arch_cpu - what is kept for each CPU
 * @not_in_host: the counters that only KVM's world switch may start; with no KVM, nothing does
 * @not_in_guest: those whose count is wrong unless the world switch stops them
 * @userenr: what PMUSERENR should hold while the host runs
 * @user_cycles: saved by pmukit_hw_save_user_cycles()
 * @to_flip: the counters whose filter is different while a guest runs
 * @flipped: those that have the guest's filter now
 * @evtype: what each counter counts for the host
 */
struct pmukit_arch_cpu {
	unsigned long not_in_host;
	unsigned long not_in_guest;
	u32 userenr;
	struct arm_user_cycles user_cycles;
#if ARM_HAS_KVM
	unsigned long to_flip;
	unsigned long flipped;
	unsigned long evtype[PMUKIT_MAX_COUNTERS];
#endif
};

/* KVM may take a struct pmu for the start of a struct arm_pmu, and read on. */
struct pmukit_arch_pmu {
	struct compat_kvm_peek kvm_peek;
};

#endif
