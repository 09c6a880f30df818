/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of MIPS32 and MIPS64 cores and of their events. */
#ifndef PMUKIT_MIPS32_CORES_H
#define PMUKIT_MIPS32_CORES_H

#include "backend.h"

/*
 * On most cores a number means one event on even counters and another on odd ones.
 * An event's code is its number, with the next higher bit set for the odd column.
 */
#define ODD_BIT		0x80
#define ODD(number)	(ODD_BIT + (number))
/* For cores whose numbers have eight bits. */
#define ODD8_BIT	0x100
#define ODD8(number)	(ODD8_BIT + (number))

/**
 * struct mips32_core - the counters of one type of core
 * @model: its name and events
 * @cputype: the kernel's CPU_ value for it, or CPU_UNKNOWN for any
 * @prid_mask: the bits of PRId that must equal @prid too
 * @prid: see @prid_mask
 * @max_code: the highest event code; 0 if the core must be refused
 * @odd_bit: the bit of a code that chooses the odd column; 0 if all counters are alike
 * @counters: how many it has, if its control registers do not say
 * @in_both_columns: a bit for each number that means the same on every counter
 * @core_wide: a bit for each number that belongs to no thread, for even counters and odd
 */
struct mips32_core {
	struct mips_model model;
	unsigned int cputype;
	u32 prid_mask;
	u32 prid;
	u32 max_code;
	u32 odd_bit;
	unsigned int counters;
	u64 in_both_columns;
	u64 core_wide[2];
};

/* The first row that matches is used. The last matches any core. */
extern const struct mips32_core mips32_cores[];

/* events/ */
extern const struct pmukit_events mips_basic_events;
extern const struct pmukit_events mips_24k_events;
extern const struct pmukit_events mips_34k_events;
extern const struct pmukit_events mips_74k_events;
extern const struct pmukit_events mips_proaptiv_events;
extern const struct pmukit_events mips_p5600_events;
extern const struct pmukit_events mips_i6400_events;
extern const struct pmukit_events mips_octeon_events;
extern const struct pmukit_events mips_3a1000_events;
extern const struct pmukit_events mips_3a4000_events;

#endif
