/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Loongson 2 back end's side of backend.h: the inline operations.
 *
 * CP0 register 24 controls both counters, which run or stand together.
 * Register 25 holds both counts, the second in its high half.
 */
#ifndef PMUKIT_HW_OPS_H
#define PMUKIT_HW_OPS_H

#include <asm/mipsregs.h>

#define loongson2_write_control(value)	__write_64bit_c0_register($24, 0, value)
#define loongson2_read_counts()		__read_64bit_c0_register($25, 0)
#define loongson2_write_counts(value)	__write_64bit_c0_register($25, 0, value)

static __always_inline void pmukit_hw_start(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	u64 control = hw->interrupts ? MIPS_PERFCTRL_IE : 0;
	unsigned int n;

	for (n = 0; n < PMUKIT_MAX_COUNTERS; n++) {
		if (counters & BIT(n))
			control |= hw->arch.evtype[n];
	}
	hw->arch.last_started = counters;
	loongson2_write_control(control);
}

static __always_inline void pmukit_hw_stop(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	loongson2_write_control(0ULL);
}

static __always_inline unsigned long pmukit_hw_read(struct pmukit_hw_cpu *hw, unsigned int idx)
{
	return (u32)(loongson2_read_counts() >> 32 * idx) ^ MIPS_OVERFLOW;
}

/* Both counters are stopped, so the other half goes back as it was. */
static __always_inline void pmukit_hw_write(struct pmukit_hw_cpu *hw, unsigned int idx,
					    unsigned long value)
{
	u64 other = loongson2_read_counts() & ~((u64)U32_MAX << 32 * idx);

	loongson2_write_counts(other | (u64)(value ^ MIPS_OVERFLOW) << 32 * idx);
}

/* The type reaches the hardware when the counters start. */
static __always_inline void pmukit_hw_set_evtype(struct pmukit_hw_cpu *hw, unsigned int idx,
						 unsigned long evtype)
{
	hw->arch.evtype[idx] = evtype;
}

static __always_inline unsigned long pmukit_hw_overflowed(struct pmukit_hw_cpu *hw)
{
	u64 counts;

	if (!hw->running || !hw->interrupts)
		return 0;
	counts = loongson2_read_counts();
	return (counts >> 31 & 1) | (counts >> 63) << 1;
}

/* A counter with no event runs along with the other, and nothing else would reload it. */
static __always_inline void pmukit_hw_ack(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	unsigned int n;

	for (n = 0; n < PMUKIT_MAX_COUNTERS; n++) {
		if (unlikely(counters & ~hw->arch.last_started & BIT(n)))
			pmukit_hw_write(hw, n, MIPS_OVERFLOW);
	}
}

static __always_inline bool pmukit_hw_has_self_ipi(void)
{
	return false;
}

#endif
