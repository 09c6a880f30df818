/* SPDX-License-Identifier: GPL-2.0-only */
/* The MIPS32 back end's side of backend.h: types and constants. */
#ifndef PMUKIT_HW_TYPES_H
#define PMUKIT_HW_TYPES_H

#include "../model.h"

#define PMUKIT_MAX_COUNTERS	4
#define PMUKIT_COMMON_FILTER	false
#define PMUKIT_COMMON_ENABLE	false

/* The timer's handler has these, and all that share its line must. */
#define MIPS_LINE_FLAGS		(IRQF_PERCPU | IRQF_NOBALANCING | IRQF_NO_SUSPEND)

/**
 * struct pmukit_arch_cpu - one VPE's view of its core's counters
 * @first: the hardware's number for its counter 0
 * @common_bits: what it adds to each event's type: its own number, and the interrupt enable
 * @control: what to write to each counter's control register to start it
 */
struct pmukit_arch_cpu {
	unsigned int first;
	u32 common_bits;
	u32 control[PMUKIT_MAX_COUNTERS];
};

#endif
