// SPDX-License-Identifier: GPL-2.0-only
/* The events of the I6400 and I6500. Any counter can count any of them. */

#include "../cores.h"

static const struct pmukit_name names[] = {
	{ 0x00, "cpu_cycles" },
	{ 0x01, "inst_completed" },
	{ 0x15, "branch" },
	{ 0x16, "branch_mispredict" },
	{ 0x40, "dtlb_access" },
	{ 0x41, "dtlb_miss" },
	{ 0x45, "dcache_access" },
	{ 0x46, "dcache_load_access" },
	{ 0x47, "dcache_store_access" },
	{ 0x48, "dcache_miss" },
	{ 0x49, "dcache_load_miss" },
	{ 0x4a, "dcache_store_miss" },
	{ 0x84, "icache_access" },
	{ 0x85, "icache_miss" },
	{}
};

static const struct pmukit_alias aliases[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0x00),
	PMUKIT_GENERIC(INSTRUCTIONS, 0x01),
	PMUKIT_GENERIC(CACHE_REFERENCES, 0x45),
	PMUKIT_GENERIC(CACHE_MISSES, 0x48),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 0x15),
	PMUKIT_GENERIC(BRANCH_MISSES, 0x16),
	PMUKIT_CACHE(L1D, READ, ACCESS, 0x46),
	PMUKIT_CACHE(L1D, READ, MISS, 0x49),
	PMUKIT_CACHE(L1D, WRITE, ACCESS, 0x47),
	PMUKIT_CACHE(L1D, WRITE, MISS, 0x4a),
	PMUKIT_CACHE(L1I, READ, ACCESS, 0x84),
	PMUKIT_CACHE(L1I, READ, MISS, 0x85),
	PMUKIT_CACHE(DTLB, READ, ACCESS, 0x40),
	PMUKIT_CACHE(DTLB, READ, MISS, 0x41),
	PMUKIT_CACHE(BPU, READ, ACCESS, 0x15),
	PMUKIT_CACHE(BPU, READ, MISS, 0x16),
	{}
};

const struct pmukit_events mips_i6400_events = {
	.names = { names },
	.aliases = { aliases },
};
