// SPDX-License-Identifier: GPL-2.0-only
/* Carrying a CPU's events across a reset of its PMU, or a loss of power. */

#include "counter.h"

/* Read all that must survive from the registers. Interrupts off, on the CPU. */
void pmukit_cpu_save(struct pmukit_cpu *cpu)
{
	pmukit_update_all(cpu);
	if (PMUKIT_USER_CYCLES && cpu->hw.user_cycles && pmukit_cpu_is_up(cpu))
		pmukit_hw_save_user_cycles(&cpu->hw);
}

/* Carry on after pmukit_cpu_save(), whatever the registers hold by now. */
void pmukit_cpu_restore(struct pmukit_cpu *cpu)
{
	struct pmukit_hw_cpu *hw = &cpu->hw;

	hw->counters = hw->type.counters & ~(hw->user_cycles ? hw->type.user_cycles_takes : 0);
	hw->interrupts = cpu->timer.mode == PMUKIT_MODE_INTERRUPT ||
			 cpu->timer.mode == PMUKIT_MODE_BACKOFF;
	pmukit_hw_reset(hw, pmukit_cpu_is_up(cpu));

	cpu->user.allowed = false;
	pmukit_counters_forget(cpu, hw->counters);
	pmukit_program_all(cpu);
	pmukit_resume(cpu);
}

/* Reset this CPU's PMU, and notice overflows by @mode from now on. Its events carry on. */
void pmukit_cpu_reset(struct pmukit_cpu *cpu, enum pmukit_mode mode)
{
	unsigned long flags;

	local_irq_save(flags);
	pmukit_cpu_save(cpu);
	pmukit_timer_reset(cpu, mode);
	cpu->irq.late = 0;
	pmukit_cpu_restore(cpu);
	local_irq_restore(flags);
}
