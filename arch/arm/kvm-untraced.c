// SPDX-License-Identifier: GPL-2.0-only
/*
 * A KVM host with no tracepoints. Nothing calls us as a guest is entered, so host
 * events count the guest too. All that can be done is to notice afterwards.
 *
 * A host never uses EL1's virtual timer. KVM loads its compare value with each
 * vCPU and leaves it there, so a value that we put in it lasts until a guest runs.
 */

#include <linux/sched.h>
#include <clocksource/arm_arch_timer.h>
#include <asm/virt.h>

#include "arm.h"

/* Any value that no guest is likely to choose: this one is centuries ahead. */
#define NO_GUEST_YET	0x7fedcba987654321UL

/* With VHE, the plain names lead to the host's own timer. */
#define timer_read(reg) \
	(is_kernel_in_hyp_mode() ? read_sysreg_s(SYS_##reg##_EL02) : read_sysreg(reg##_EL0))

static void set_mark(void)
{
	if (timer_read(CNTV_CTL) & ARCH_TIMER_CTRL_ENABLE)
		return;
	if (is_kernel_in_hyp_mode())
		write_sysreg_s(NO_GUEST_YET, SYS_CNTV_CVAL_EL02);
	else
		write_sysreg(NO_GUEST_YET, CNTV_CVAL_EL0);
}

/**
 * arm_kvm_check_for_guest() - withhold host-only counts if a guest has run
 * @hw: this CPU
 * @counters: those that have been running since the last call
 *
 * Context: interrupts off.
 */
void arm_kvm_check_for_guest(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	bool vcpu_loaded = !hlist_empty(&current->preempt_notifiers);

	if (!arm_kvm_hosts_guests() || (!vcpu_loaded && timer_read(CNTV_CVAL) == NO_GUEST_YET))
		return;

	pmukit_withhold_counts(hw, counters & hw->arch.not_in_guest);
	if (!vcpu_loaded)
		set_mark();
}
