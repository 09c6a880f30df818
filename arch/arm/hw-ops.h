/* SPDX-License-Identifier: GPL-2.0-only */
/* The Arm back end's side of backend.h: the inline operations. */
#ifndef PMUKIT_HW_OPS_H
#define PMUKIT_HW_OPS_H

#include "kvm.h"
#include "regs.h"

/* control.c */
unsigned long arm_read_pair(unsigned int idx);
void arm_write_pair(unsigned int idx, unsigned long value);
void arm_set_evtype(struct pmukit_hw_cpu *hw, unsigned int idx, unsigned long evtype);

static __always_inline unsigned long arm_chained(const struct pmukit_hw_cpu *hw)
{
	return PMUKIT_CHAINS ? hw->chained : 0;
}

/* PMCR.E and the interrupt enables stay set from pmukit_hw_reset() on. */
static __always_inline void pmukit_hw_start(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	arm_kvm_check_for_guest(hw, 0);

	/* New types and values must be in effect first. */
	isb();
	pmu_write(CNTENSET, counters & ~hw->arch.not_in_host);
}

static __always_inline void pmukit_hw_stop(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	pmu_write(CNTENCLR, counters);
	isb();
	arm_kvm_check_for_guest(hw, counters);
}

static __always_inline unsigned long pmukit_hw_read(struct pmukit_hw_cpu *hw, unsigned int idx)
{
	arm_kvm_check_for_guest(hw, hw->running);
	if (idx == CYCLE_COUNTER)
		return pmu_read(CCNTR);
	return unlikely(arm_chained(hw) & BIT(idx)) ? arm_read_pair(idx) : pmu_read_count(idx);
}

static __always_inline void pmukit_hw_write(struct pmukit_hw_cpu *hw, unsigned int idx,
					    unsigned long value)
{
	if (idx == CYCLE_COUNTER)
		pmu_write(CCNTR, value);
	else if (unlikely(arm_chained(hw) & BIT(idx)))
		arm_write_pair(idx, value);
	else
		pmu_write_count(idx, value);
}

static __always_inline void pmukit_hw_set_evtype(struct pmukit_hw_cpu *hw, unsigned int idx,
						 unsigned long evtype)
{
	arm_set_evtype(hw, idx, evtype);
}

/* The low half of a pair raises its flag at each carry, but has its interrupt off. */
static __always_inline unsigned long pmukit_hw_overflowed(struct pmukit_hw_cpu *hw)
{
	return pmu_read(OVSCLR) & hw->counters & ~arm_chained(hw);
}

static __always_inline void pmukit_hw_ack(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	pmu_write(OVSCLR, counters);
}

/* A 32-bit kernel that finds itself on a uniprocessor core patches in the second instruction. */
static __always_inline bool pmukit_hw_has_self_ipi(void)
{
	unsigned long smp = 1;

#ifdef CONFIG_ARM
	asm(__ALT_SMP_ASM("movw %0, #1", "movw %0, #0") : "=r" (smp));
#endif
	return smp;
}

#endif
