/* SPDX-License-Identifier: GPL-2.0-only */
/* The layout of the Arm PMU's registers, which is the same in both instruction sets. */
#ifndef PMUKIT_ARM_REGS_H
#define PMUKIT_ARM_REGS_H

#include <linux/bits.h>

/* As ID_DFR0.PerfMon numbers them. PMUv1 has no mode filters. */
#define PMU_V1			1
#define PMU_V2			2
#define PMU_V3			3
#define PMU_V3P1		4
#define PMU_V3P4		5
#define PMU_V3P5		6
#define PMU_NOT_ARCHITECTED	15

/* Bits in the enable and overflow registers. Those of absent counters are ignored. */
#define EVENT_COUNTERS		GENMASK(30, 0)
#define CYCLE_COUNTER		31
#define INSTRUCTION_COUNTER	32
#define EVERY_COUNTER		GENMASK(PMUKIT_MAX_COUNTERS - 1, 0)

#define PMCR_ENABLE		BIT(0)
#define PMCR_RESET_EVENTS	BIT(1)
#define PMCR_DIVIDE_CYCLES	BIT(3)
#define PMCR_EXPORT		BIT(4)
#define PMCR_DISABLE_PROHIBITED	BIT(5)
#define PMCR_LONG_CYCLES	BIT(6)
#define PMCR_LONG_EVENTS	BIT(7)
#define PMCR_COUNTERS		GENMASK(15, 11)

#define TYPE_EVENT		GENMASK(15, 0)
#define TYPE_WITH_EL2		BIT(27)
#define TYPE_NO_EL0		BIT(30)
#define TYPE_NO_EL1		BIT(31)
#define TYPE_THRESHOLD		GENMASK_ULL(43, 32)
#define TYPE_THRESHOLD_COUNT	BIT_ULL(61)
#define TYPE_THRESHOLD_COMPARE	GENMASK_ULL(63, 62)

/* Not hardware: reserved bits of a type, for the sets in struct pmukit_arch_cpu. */
#define TYPE_NOT_IN_HOST	BIT(16)
#define TYPE_NOT_IN_GUEST	BIT(17)
#define TYPE_FLIP_EL0		BIT(18)
#define TYPE_FLIP_EL1		BIT(19)
#define TYPE_SOFTWARE		GENMASK(19, 16)

#define PMMIR_SLOTS		GENMASK(7, 0)
#define PMMIR_BUS_SLOTS		GENMASK(15, 8)
#define PMMIR_BUS_WIDTH		GENMASK(19, 16)
#define PMMIR_THRESHOLD_BITS	GENMASK(23, 20)

/* Before PMUv3 there is only the first. */
#define USERENR_EVERYTHING	BIT(0)
#define USERENR_READ_CYCLES	BIT(2)
#define USERENR_READ_EVENTS	BIT(3)

#define EVENT_L1D_CACHE		0x04
#define EVENT_INSTRUCTIONS	0x08
#define EVENT_CYCLES		0x11
#define EVENT_CHAIN		0x1e
#define EVENT_STALL		0x3c
#define EVENT_STALL_SLOT_BACKEND 0x3d
#define EVENT_STALL_SLOT	0x3f
#define EVENT_EXTENDED		0x4000
/* Not hardware: the code by which ARMv7 tools ask for the cycle counter. */
#define EVENT_V7_CYCLE_COUNTER	0xff

#ifdef CONFIG_ARM64
#include "regs-a64.h"
#else
#include "regs-a32.h"
#endif

#endif
