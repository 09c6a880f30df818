/* SPDX-License-Identifier: GPL-2.0-only */
/* The MIPS32 back end's side of backend.h: the inline operations. */
#ifndef PMUKIT_HW_OPS_H
#define PMUKIT_HW_OPS_H

#include <asm/hazards.h>
#include <asm/mipsregs.h>

/* The register is named in the instruction, so a number has to become a branch. */
#define BY_NUMBER(n, access, ...)					\
	do {								\
		unsigned int number = (n);				\
									\
		if (number == 1)					\
			access##1(__VA_ARGS__);				\
		else if (number == 0)					\
			access##0(__VA_ARGS__);				\
		else if (number == 3)					\
			access##3(__VA_ARGS__);				\
		else							\
			access##2(__VA_ARGS__);				\
	} while (0)

static __always_inline unsigned int mips32_number(struct pmukit_hw_cpu *hw, unsigned int idx)
{
	return IS_ENABLED(CONFIG_MIPS_MT_SMP) ? hw->arch.first + idx : idx;
}

static __always_inline void mips32_control(struct pmukit_hw_cpu *hw, unsigned int idx,
					   u32 control)
{
	BY_NUMBER(mips32_number(hw, idx), write_c0_perfctrl, control);
}

/* There is no enable register: a counter runs while its control names a mode. */
static __always_inline void pmukit_hw_start(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	unsigned int n = 0;

	do {
		if (counters & 1)
			mips32_control(hw, n, hw->arch.control[n]);
		n++;
	} while (counters >>= 1);
}

/* In the order of starting, so that the members of a group run for as long as each other. */
static __always_inline void pmukit_hw_stop(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	unsigned int n = 0;

	do {
		if (counters & 1)
			mips32_control(hw, n, 0);
		n++;
	} while (counters >>= 1);
	back_to_back_c0_hazard();
}

static __always_inline unsigned long pmukit_hw_read(struct pmukit_hw_cpu *hw, unsigned int idx)
{
	u32 count;

	BY_NUMBER(mips32_number(hw, idx), count = read_c0_perfcntr);
	return count ^ MIPS_OVERFLOW;
}

static __always_inline void pmukit_hw_write(struct pmukit_hw_cpu *hw, unsigned int idx,
					    unsigned long value)
{
	BY_NUMBER(mips32_number(hw, idx), write_c0_perfcntr, value ^ MIPS_OVERFLOW);
}

/* The type reaches the hardware when the counter starts. */
static __always_inline void pmukit_hw_set_evtype(struct pmukit_hw_cpu *hw, unsigned int idx,
						 unsigned long evtype)
{
	hw->arch.control[idx] = evtype | hw->arch.common_bits;
}

static __always_inline unsigned long pmukit_hw_overflowed(struct pmukit_hw_cpu *hw)
{
	unsigned long rest = hw->interrupts ? hw->running : 0, overflowed = 0;
	unsigned int n;

	for (n = 0; rest; n++, rest >>= 1) {
		if (rest & 1 && !(pmukit_hw_read(hw, n) & MIPS_OVERFLOW))
			overflowed |= BIT(n);
	}
	return overflowed;
}

/* A stopped counter has its interrupt off. */
static __always_inline void pmukit_hw_ack(struct pmukit_hw_cpu *hw, unsigned long counters)
{
}

static __always_inline bool pmukit_hw_has_self_ipi(void)
{
	return false;
}

/* lines.c */
unsigned int mips32_platform_irq(void);
bool mips32_may_arrive_on(struct pmukit_hw_cpu *hw, unsigned int irq);

#endif
