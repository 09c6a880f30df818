// SPDX-License-Identifier: GPL-2.0-only
/* Programming an Arm PMU: all that is not inline in hw-ops.h. */

#include "arm.h"

/* What a program may set in PMCR on ARMv7, and would expect to stay. */
#define PMCR_USER_BITS	(PMCR_ENABLE | PMCR_DIVIDE_CYCLES | PMCR_EXPORT | PMCR_DISABLE_PROHIBITED)

void arm_set_evtype(struct pmukit_hw_cpu *hw, unsigned int idx, unsigned long evtype)
{
	if (idx >= CYCLE_COUNTER)
		evtype &= ~TYPE_EVENT;

	__assign_bit(idx, &hw->arch.not_in_host, evtype & TYPE_NOT_IN_HOST);
	__assign_bit(idx, &hw->arch.not_in_guest, evtype & TYPE_NOT_IN_GUEST);
	arm_kvm_note_evtype(hw, idx, evtype);
	pmu_write_type(idx, evtype & ~TYPE_SOFTWARE, hw->type.arch.version);
}

#if PMUKIT_CHAINS

/* The odd counter counts the even one's carries, so it can stay enabled when that stops. */
void pmukit_hw_chain(struct pmukit_hw_cpu *hw, unsigned int idx)
{
	if (hw->chained & BIT(idx)) {
		arm_set_evtype(hw, idx + 1, EVENT_CHAIN | TYPE_WITH_EL2);
		pmu_write(INTENCLR, BIT(idx));
		pmu_write(CNTENSET, BIT(idx + 1));
		return;
	}

	pmu_write(CNTENCLR, BIT(idx + 1));
	pmu_write(OVSCLR, BIT(idx));
	isb();
	if (hw->interrupts)
		pmu_write(INTENSET, BIT(idx));
}

unsigned long arm_read_pair(unsigned int idx)
{
	unsigned long high = pmu_read_count(idx + 1), before, low;

	/* The halves belong together only if no carry came between them. */
	do {
		before = high;
		low = pmu_read_count(idx);
		high = pmu_read_count(idx + 1);
	} while (high != before);

	return high << 32 | low;
}

void arm_write_pair(unsigned int idx, unsigned long value)
{
	pmu_write_count(idx, lower_32_bits(value));
	pmu_write_count(idx + 1, upper_32_bits(value));
}

#endif

bool pmukit_hw_can_allow_user(void)
{
	return !arm_kvm_holds_userenr();
}

void pmukit_hw_allow_user(struct pmukit_hw_cpu *hw, bool allowed)
{
	u32 userenr = allowed ? USERENR_READ_CYCLES | USERENR_READ_EVENTS : 0;

	if (hw->user_cycles)
		userenr |= hw->type.arch.version >= PMU_V3 ? USERENR_READ_CYCLES :
							     USERENR_EVERYTHING;

	/* Written even if it is unchanged, because KVM writes the register too. */
	hw->arch.userenr = userenr;
	if (arm_kvm_holds_userenr())
		arm_kvm_write_userenr_later();
	else
		pmu_write(USERENR, userenr);
}

/*
 * Whether AArch32 can reach all 64 bits of the cycle counter, with MRRC and MCRR.
 * PMUv3 has those, but QEMU up to 10.0.2 leaves them undefined. QEMU is recognised
 * by its lack of the L1D_CACHE event, which every real core has.
 */
static bool has_wide_cycles(const struct pmukit_hw_cpu *hw)
{
	return hw->type.arch.version >= PMU_V3 && hw->type.arch.common & BIT(EVENT_L1D_CACHE);
}

u64 pmukit_hw_save_user_cycles(struct pmukit_hw_cpu *hw)
{
	struct arm_user_cycles *saved = &hw->arch.user_cycles;

	saved->pmcr_changes = (pmu_read(PMCR) & PMCR_USER_BITS) ^ PMCR_ENABLE;
	saved->stopped = !(pmu_read(CNTENSET) & BIT(CYCLE_COUNTER));
	saved->count = pmu_read_long_cycles(has_wide_cycles(hw));
	return saved->count;
}

/* With every counter stopped, and PMCR as the driver itself would have it. */
static void restore_user_cycles(struct pmukit_hw_cpu *hw, unsigned long pmcr)
{
	const struct arm_user_cycles *saved = &hw->arch.user_cycles;

	arm_set_evtype(hw, CYCLE_COUNTER, TYPE_WITH_EL2);
	pmu_write_long_cycles(saved->count, has_wide_cycles(hw));

	if (pmcr & PMCR_ENABLE)
		pmcr ^= saved->pmcr_changes;
	/* ARMv7 shows the event counters too, and they hold other tasks' counts. */
	pmu_write(PMCR, pmcr | PMCR_RESET_EVENTS);
	isb();
	if (!saved->stopped)
		pmu_write(CNTENSET, BIT(CYCLE_COUNTER));
}

void pmukit_hw_reset(struct pmukit_hw_cpu *hw, bool enable)
{
	const struct pmukit_cpu_type *type = &hw->type;
	unsigned long pmcr = enable ? PMCR_ENABLE : 0, rest;
	unsigned int idx;

	if (type->arch.secure)
		pmu_allow_secure_user_counting();
	if (type->wide & BIT(CYCLE_COUNTER))
		pmcr |= PMCR_LONG_CYCLES;
	if (type->wide & BIT(0))
		pmcr |= PMCR_LONG_EVENTS;

	pmu_write(CNTENCLR, EVERY_COUNTER);
	pmu_write(INTENCLR, EVERY_COUNTER);
	/* Stopped counters keep other tasks' counts, so user mode must not see them. */
	pmukit_hw_allow_user(hw, false);
	isb();
	if (IS_ENABLED(CONFIG_ARM) && arm_is_krait(type))
		arm_krait_reset(type);
	pmu_write(OVSCLR, EVERY_COUNTER);
	pmu_write(PMCR, pmcr);
	isb();
	if (hw->interrupts)
		pmu_write(INTENSET, hw->counters);

	if (hw->user_cycles) {
		restore_user_cycles(hw, pmcr);
	} else {
		hw->arch.user_cycles.pmcr_changes = 0;
		hw->arch.user_cycles.stopped = false;
	}
	/* A 32-bit kernel does not clear this when the CPU comes back, perhaps without us. */
	if (IS_ENABLED(CONFIG_ARM) && !enable)
		pmu_write(USERENR, 0);

	for_each_counter(idx, arm_chained(hw), rest)
		pmukit_hw_chain(hw, idx);
}
