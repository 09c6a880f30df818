// SPDX-License-Identifier: GPL-2.0-only
/* The registers that Qualcomm's Krait adds to the architecture's. */

#include "arm.h"

bool arm_is_krait(const struct pmukit_cpu_type *type)
{
	return type->arch.part == KRAIT_200 || type->arch.part == KRAIT_300;
}

/* Krait has a control register for each counter, and three that choose events. None is reset. */
void arm_krait_reset(const struct pmukit_cpu_type *type)
{
	unsigned int n;

	asm volatile("mcr p15, 1, %0, c9, c15, 0\n"
		     "mcr p15, 1, %0, c9, c15, 1\n"
		     "mcr p15, 1, %0, c9, c15, 2" : : "r" (0));
	for_each_set_bit(n, &type->counters, CYCLE_COUNTER) {
		pmu_select(n);
		pmu_write(KRAIT_XEVCTL, 0);
	}
}
