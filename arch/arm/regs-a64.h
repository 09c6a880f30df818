/* SPDX-License-Identifier: GPL-2.0-only */
/* Access to the PMU from AArch64. regs-a32.h has the same names. */
#ifndef PMUKIT_ARM_REGS_A64_H
#define PMUKIT_ARM_REGS_A64_H

#include <asm/barrier.h>
#include <asm/sysreg.h>

#define PMU_PMCR	pmcr_el0
#define PMU_CNTENSET	pmcntenset_el0
#define PMU_CNTENCLR	pmcntenclr_el0
#define PMU_INTENSET	pmintenset_el1
#define PMU_INTENCLR	pmintenclr_el1
#define PMU_OVSCLR	pmovsclr_el0
#define PMU_CCNTR	pmccntr_el0
#define PMU_CCFILTR	pmccfiltr_el0
#define PMU_USERENR	pmuserenr_el0
#define PMU_CEID0	pmceid0_el0
#define PMU_CEID1	pmceid1_el0
#define PMU_MMIR	s3_0_c9_c14_6
#define PMU_ICNTR	s3_3_c9_c4_0
#define PMU_ICFILTR	s3_3_c9_c6_0

#define pmu_read(reg)		read_sysreg(PMU_##reg)
#define pmu_write(reg, value)	write_sysreg(value, PMU_##reg)

/* regs-a64.c. The first two are not for the cycle counter. */
unsigned long pmu_read_count(unsigned int idx);
void pmu_write_count(unsigned int idx, unsigned long value);
void pmu_write_type(unsigned int idx, unsigned long value, u8 version);

/* All that the cycle counter holds. */
static inline u64 pmu_read_long_cycles(bool wide)
{
	return pmu_read(CCNTR);
}

static inline void pmu_write_long_cycles(u64 value, bool wide)
{
	pmu_write(CCNTR, value);
}

/* ID_AA64DFR0.PMUVer says 1 for PMUv3, and agrees with PerfMon from there up. */
static inline u8 pmu_read_version(void)
{
	u8 version = read_sysreg(id_aa64dfr0_el1) >> 8 & 0xf;

	return version == 1 ? PMU_V3 : version;
}

static inline u64 pmu_read_extended_events(void)
{
	return pmu_read(CEID0) >> 32 | (pmu_read(CEID1) & GENMASK(63, 32));
}

/* Its bit, if ID_AA64DFR1.PMICNTR says that there is one. */
static inline unsigned long pmu_instruction_counter(void)
{
	/* With FEAT_FGT2 it traps to EL2, unless the kernel knew to allow it at boot. */
	if (!compat_el2_allows_pmicntr() && (read_sysreg(id_aa64mmfr0_el1) >> 56 & 0xf) >= 2)
		return 0;
	return read_sysreg(id_aa64dfr1_el1) >> 36 & 0xf ? BIT(INSTRUCTION_COUNTER) : 0;
}

/* A 64-bit kernel is never in the secure state. */
static inline void pmu_allow_secure_user_counting(void)
{
}

#endif
