// SPDX-License-Identifier: GPL-2.0-only
/*
 * The proAptiv, P5600 and P6600: those of the 74K's events that they are known to keep.
 * The last two have numbers of eight bits, so their codes for the odd column differ.
 */

#include "../cores.h"

static const struct pmukit_name proaptiv_names[] = {
	{ 0, "cpu_cycles" },
	{ 1, "inst_completed" },
	{ 4, "itlb_access" },
	{ ODD(4), "itlb_miss" },
	{ 6, "icache_access" },
	{ ODD(6), "icache_miss" },
	{ ODD(23), "dcache_access" },
	{ ODD(24), "dcache_miss" },
	{ ODD(28), "l2_access" },
	{ 29, "l2_miss" },
	{ 39, "branch" },
	{ ODD(39), "branch_mispredict" },
	{}
};

static const struct pmukit_alias proaptiv_aliases[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0),
	PMUKIT_GENERIC(INSTRUCTIONS, 1),
	PMUKIT_GENERIC(CACHE_REFERENCES, ODD(23)),
	PMUKIT_GENERIC(CACHE_MISSES, ODD(24)),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 39),
	PMUKIT_GENERIC(BRANCH_MISSES, ODD(39)),
	PMUKIT_CACHE(L1D, READ, ACCESS, ODD(23)),
	PMUKIT_CACHE(L1D, READ, MISS, ODD(24)),
	PMUKIT_CACHE(L1I, READ, ACCESS, 6),
	PMUKIT_CACHE(L1I, READ, MISS, ODD(6)),
	PMUKIT_CACHE(LL, READ, ACCESS, ODD(28)),
	PMUKIT_CACHE(LL, READ, MISS, 29),
	PMUKIT_CACHE(ITLB, READ, ACCESS, 4),
	PMUKIT_CACHE(ITLB, READ, MISS, ODD(4)),
	PMUKIT_CACHE(BPU, READ, ACCESS, 39),
	PMUKIT_CACHE(BPU, READ, MISS, ODD(39)),
	{}
};

static const struct pmukit_name p5600_names[] = {
	{ 0, "cpu_cycles" },
	{ 1, "inst_completed" },
	{ 4, "itlb_access" },
	{ ODD8(4), "itlb_miss" },
	{ 6, "icache_access" },
	{ ODD8(6), "icache_miss" },
	{ ODD8(23), "dcache_access" },
	{ ODD8(24), "dcache_miss" },
	{ ODD8(28), "l2_access" },
	{ 29, "l2_miss" },
	{ 39, "branch" },
	{ ODD8(39), "branch_mispredict" },
	{}
};

static const struct pmukit_alias p5600_aliases[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0),
	PMUKIT_GENERIC(INSTRUCTIONS, 1),
	PMUKIT_GENERIC(CACHE_REFERENCES, ODD8(23)),
	PMUKIT_GENERIC(CACHE_MISSES, ODD8(24)),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 39),
	PMUKIT_GENERIC(BRANCH_MISSES, ODD8(39)),
	PMUKIT_CACHE(L1D, READ, ACCESS, ODD8(23)),
	PMUKIT_CACHE(L1D, READ, MISS, ODD8(24)),
	PMUKIT_CACHE(L1I, READ, ACCESS, 6),
	PMUKIT_CACHE(L1I, READ, MISS, ODD8(6)),
	PMUKIT_CACHE(LL, READ, ACCESS, ODD8(28)),
	PMUKIT_CACHE(LL, READ, MISS, 29),
	PMUKIT_CACHE(ITLB, READ, ACCESS, 4),
	PMUKIT_CACHE(ITLB, READ, MISS, ODD8(4)),
	PMUKIT_CACHE(BPU, READ, ACCESS, 39),
	PMUKIT_CACHE(BPU, READ, MISS, ODD8(39)),
	{}
};

const struct pmukit_events mips_proaptiv_events = {
	.names = { proaptiv_names },
	.aliases = { proaptiv_aliases },
};

const struct pmukit_events mips_p5600_events = {
	.names = { p5600_names },
	.aliases = { p5600_aliases },
};
