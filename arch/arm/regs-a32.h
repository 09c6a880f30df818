/* SPDX-License-Identifier: GPL-2.0-only */
/* Access to the PMU from AArch32. regs-a64.h has the same names. */
#ifndef PMUKIT_ARM_REGS_A32_H
#define PMUKIT_ARM_REGS_A32_H

#include <asm/barrier.h>

/* CRn, CRm and op2 in coprocessor 15. */
#define PMU_PMCR	"c9, c12, 0"
#define PMU_CNTENSET	"c9, c12, 1"
#define PMU_CNTENCLR	"c9, c12, 2"
#define PMU_OVSCLR	"c9, c12, 3"
#define PMU_SELR	"c9, c12, 5"
#define PMU_CEID0	"c9, c12, 6"
#define PMU_CEID1	"c9, c12, 7"
#define PMU_CCNTR	"c9, c13, 0"
#define PMU_XEVTYPER	"c9, c13, 1"
#define PMU_XEVCNTR	"c9, c13, 2"
#define PMU_USERENR	"c9, c14, 0"
#define PMU_INTENSET	"c9, c14, 1"
#define PMU_INTENCLR	"c9, c14, 2"
#define PMU_CEID2	"c9, c14, 4"
#define PMU_CEID3	"c9, c14, 5"
#define PMU_MMIR	"c9, c14, 6"
#define PMU_KRAIT_XEVCTL "c9, c15, 0"
#define PMU_ID_DFR0	"c0, c1, 2"
#define PMU_SDER	"c1, c1, 1"

#define SDER_USER_NON_INVASIVE	BIT(1)

#define pmu_read(reg) ({						\
	unsigned long __value;						\
	asm volatile("mrc p15, 0, %0, " PMU_##reg : "=r" (__value));	\
	__value;							\
})

#define pmu_write(reg, value) ({					\
	asm volatile("mcr p15, 0, %0, " PMU_##reg : : "r" (value));	\
})

/* KVM does not keep PMSELR for a host, so it is written every time. */
static __always_inline void pmu_select(unsigned int idx)
{
	pmu_write(SELR, idx);
	isb();
}

/* These two are not for the cycle counter. */
static __always_inline unsigned long pmu_read_count(unsigned int idx)
{
	pmu_select(idx);
	return pmu_read(XEVCNTR);
}

static __always_inline void pmu_write_count(unsigned int idx, unsigned long value)
{
	pmu_select(idx);
	pmu_write(XEVCNTR, value);
}

/* All that the cycle counter holds. If @wide, an instruction reaches all 64 bits. */
static inline u64 pmu_read_long_cycles(bool wide)
{
	u64 value;

	if (!wide)
		return pmu_read(CCNTR);
	asm volatile("mrrc p15, 0, %Q0, %R0, c9" : "=r" (value));
	return value;
}

static inline void pmu_write_long_cycles(u64 value, bool wide)
{
	if (!wide)
		pmu_write(CCNTR, (u32)value);
	else
		asm volatile("mcrr p15, 0, %Q0, %R0, c9" : : "r" (value));
}

static __always_inline void pmu_write_type(unsigned int idx, unsigned long value, u8 version)
{
	/* Selecting the cycle counter is unpredictable where it has no filter. */
	if (idx == CYCLE_COUNTER && version < PMU_V2)
		return;
	pmu_select(idx);
	pmu_write(XEVTYPER, value);
}

static inline u8 pmu_read_version(void)
{
	return pmu_read(ID_DFR0) >> 24 & 0xf;
}

static inline u64 pmu_read_extended_events(void)
{
	return pmu_read(CEID2) | (u64)pmu_read(CEID3) << 32;
}

static inline unsigned long pmu_instruction_counter(void)
{
	return 0;
}

/* Undefined outside the secure state, so only on the device tree's word. */
static inline void pmu_allow_secure_user_counting(void)
{
	pmu_write(SDER, pmu_read(SDER) | SDER_USER_NON_INVASIVE);
}

#endif
