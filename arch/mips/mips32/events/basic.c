// SPDX-License-Identifier: GPL-2.0-only
/* What every recent core from MIPS Technologies counts, on any counter. */

#include "../cores.h"

static const struct pmukit_name names[] = {
	{ 0, "cpu_cycles" },
	{ 1, "inst_completed" },
	{}
};

static const struct pmukit_alias aliases[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0),
	PMUKIT_GENERIC(INSTRUCTIONS, 1),
	{}
};

const struct pmukit_events mips_basic_events = {
	.names = { names },
	.aliases = { aliases },
};
