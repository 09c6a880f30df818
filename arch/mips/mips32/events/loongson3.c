// SPDX-License-Identifier: GPL-2.0-only
/* The Loongson 3's events, which its generations number differently. */

#include "../cores.h"

static const struct pmukit_name names_3a1000[] = {
	{ 0, "cpu_cycles" },
	{ ODD(0), "inst_completed" },
	{ 1, "branch" },
	{ ODD(1), "branch_mispredict" },
	{ 4, "icache_miss" },
	{ ODD(4), "dcache_miss" },
	{ ODD(9), "dtlb_miss" },
	{ ODD(12), "itlb_miss" },
	{}
};

static const struct pmukit_alias aliases_3a1000[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0),
	PMUKIT_GENERIC(INSTRUCTIONS, ODD(0)),
	PMUKIT_GENERIC(CACHE_MISSES, ODD(4)),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 1),
	PMUKIT_GENERIC(BRANCH_MISSES, ODD(1)),
	PMUKIT_CACHE(L1D, READ, MISS, ODD(4)),
	PMUKIT_CACHE(L1I, READ, MISS, 4),
	PMUKIT_CACHE(DTLB, READ, MISS, ODD(9)),
	PMUKIT_CACHE(ITLB, READ, MISS, ODD(12)),
	PMUKIT_CACHE(BPU, READ, ACCESS, 1),
	PMUKIT_CACHE(BPU, READ, MISS, ODD(1)),
	{}
};

static const struct pmukit_name names_3a4000[] = {
	{ 0x00, "cpu_cycles" },
	{ 0x01, "inst_completed" },
	{ 0x02, "branch" },
	{ 0x08, "branch_mispredict" },
	{ 0x14, "dtlb_access" },
	{ 0x1a, "itlb_miss" },
	{ 0x1b, "dtlb_miss" },
	{ 0x1c, "icache_access" },
	{ 0x1d, "icache_miss" },
	{ 0x1e, "dcache_access" },
	{ 0x1f, "dcache_miss" },
	{ 0x2e, "llc_access" },
	{ 0x2f, "llc_miss" },
	{ 0xa9, "dcache_prefetch_miss" },
	{ 0xaa, "dcache_prefetch" },
	{}
};

/* As in the in-tree driver, the plain cache events are the instruction cache's. */
static const struct pmukit_alias aliases_3a4000[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0x00),
	PMUKIT_GENERIC(INSTRUCTIONS, 0x01),
	PMUKIT_GENERIC(CACHE_REFERENCES, 0x1c),
	PMUKIT_GENERIC(CACHE_MISSES, 0x1d),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 0x02),
	PMUKIT_GENERIC(BRANCH_MISSES, 0x08),
	PMUKIT_CACHE(L1D, READ, ACCESS, 0x1e),
	PMUKIT_CACHE(L1D, READ, MISS, 0x1f),
	PMUKIT_CACHE(L1D, PREFETCH, ACCESS, 0xaa),
	PMUKIT_CACHE(L1D, PREFETCH, MISS, 0xa9),
	PMUKIT_CACHE(L1I, READ, ACCESS, 0x1c),
	PMUKIT_CACHE(L1I, READ, MISS, 0x1d),
	PMUKIT_CACHE(LL, READ, ACCESS, 0x2e),
	PMUKIT_CACHE(LL, READ, MISS, 0x2f),
	PMUKIT_CACHE(DTLB, READ, ACCESS, 0x14),
	PMUKIT_CACHE(DTLB, READ, MISS, 0x1b),
	PMUKIT_CACHE(ITLB, READ, MISS, 0x1a),
	PMUKIT_CACHE(BPU, READ, ACCESS, 0x02),
	PMUKIT_CACHE(BPU, READ, MISS, 0x08),
	{}
};

const struct pmukit_events mips_3a1000_events = {
	.names = { names_3a1000 },
	.aliases = { aliases_3a1000 },
};

const struct pmukit_events mips_3a4000_events = {
	.names = { names_3a4000 },
	.aliases = { aliases_3a4000 },
};
