// SPDX-License-Identifier: GPL-2.0-only
/* The MIPS32 and MIPS64 cores whose events are known. */

#include <asm/cpu.h>

#include "cores.h"

/* Cycles and instructions. */
#define BOTH_BASIC	(BIT_ULL(0) | BIT_ULL(1))

#define CODES_24K	.max_code = ODD(127), .odd_bit = ODD_BIT, \
			.in_both_columns = BOTH_BASIC | BIT_ULL(11)
#define CODES_74K	.max_code = ODD(127), .odd_bit = ODD_BIT, .in_both_columns = BOTH_BASIC
#define CODES_P5600	.max_code = ODD8(255), .odd_bit = ODD8_BIT, .in_both_columns = BOTH_BASIC

/* Events that belong to no thread: cycles, the second-level cache, and queues. */
#define WIDE_34K	(BIT_ULL(0) | GENMASK_ULL(22, 21) | BIT_ULL(25) | BIT_ULL(39) | \
			 GENMASK_ULL(55, 50))
#define WIDE_1004K	(WIDE_34K | BIT_ULL(36) | GENMASK_ULL(59, 56) | GENMASK_ULL(62, 61))
#define WIDE_INTERAPTIV	(WIDE_1004K | BIT_ULL(38))
#define WIDE_EVEN	(BIT_ULL(18) | BIT_ULL(44))
#define WIDE_ODD	(BIT_ULL(46) | BIT_ULL(48))

const struct mips32_core mips32_cores[] = {
	{ { "24K", &mips_24k_events }, CPU_24K, CODES_24K },
	{ { "34K", &mips_34k_events }, CPU_34K, CODES_24K,
	  .core_wide = { WIDE_34K | WIDE_EVEN, WIDE_34K | WIDE_ODD } },
	{ { "1004K", &mips_34k_events }, CPU_1004K, CODES_24K,
	  .core_wide = { WIDE_1004K | WIDE_EVEN, WIDE_1004K | WIDE_ODD | BIT_ULL(60) } },
	{ { "interAptiv", &mips_24k_events }, CPU_INTERAPTIV, CODES_24K,
	  .core_wide = { WIDE_INTERAPTIV | WIDE_EVEN, WIDE_INTERAPTIV | WIDE_ODD | BIT_ULL(60) } },

	{ { "74K", &mips_74k_events }, CPU_74K, CODES_74K },
	{ { "74K", &mips_74k_events }, CPU_1074K, CODES_74K },
	{ { "proAptiv", &mips_proaptiv_events }, CPU_PROAPTIV, CODES_74K },
	{ { "P5600", &mips_p5600_events }, CPU_P5600, CODES_P5600 },
	{ { "P6600", &mips_p5600_events }, CPU_P6600, CODES_P5600 },
	{ { "I6400", &mips_i6400_events }, CPU_I6400, .max_code = 0xff },
	{ { "I6500", &mips_i6400_events }, CPU_I6500, .max_code = 0xff },

	{ { "Octeon", &mips_octeon_events }, CPU_CAVIUM_OCTEON, .max_code = 0x3a },
	{ { "Octeon", &mips_octeon_events }, CPU_CAVIUM_OCTEON_PLUS, .max_code = 0x3a },
	{ { "Octeon2", &mips_octeon_events }, CPU_CAVIUM_OCTEON2, .max_code = 0x42 },
	{ { "Octeon3", &mips_octeon_events }, CPU_CAVIUM_OCTEON3, .max_code = 0x5f },

	/*
	 * The 3A2000 and 3A3000 are left out. There the event in a control register also
	 * chooses which of several counts is read, and this driver clears it to stop one.
	 */
	{ { "Loongson3A1000", &mips_3a1000_events }, CPU_LOONGSON64, PRID_COMP_MASK,
	  PRID_COMP_LEGACY, .max_code = ODD(127), .odd_bit = ODD_BIT, .counters = 2 },
	{ { "Loongson3A4000", &mips_3a4000_events }, CPU_LOONGSON64, PRID_IMP_MASK,
	  PRID_IMP_LOONGSON_64G, .max_code = 0xff, .counters = 4 },

	/* These are older than the custom that event 1 is completed instructions. */
	{ .cputype = CPU_5KC },
	{ .cputype = CPU_5KE },
	{ .cputype = CPU_20KC },
	{ .cputype = CPU_25KF },

	/* Where only cycles and instructions are known, so is no way to choose a counter. */
	{ { "generic", &mips_basic_events }, CPU_LOONGSON32, .max_code = 1 },
	{ { "generic", &mips_basic_events }, CPU_UNKNOWN, PRID_COMP_MASK, PRID_COMP_MIPS,
	  .max_code = 1 },
	{ .cputype = CPU_UNKNOWN }
};
