// SPDX-License-Identifier: GPL-2.0-only
/* The events of Cavium's Octeons. Any counter can count any of them. */

#include "../cores.h"

static const struct pmukit_name names[] = {
	{ 0x01, "cpu_cycles" },
	{ 0x03, "inst_completed" },
	{ 0x08, "branch" },
	{ 0x09, "branch_mispredict" },
	{ 0x18, "icache_access" },
	{ 0x19, "icache_prefetch" },
	{ 0x25, "bus_address_cycles" },
	{ 0x2b, "dcache_load_access" },
	{ 0x2e, "dcache_load_miss" },
	{ 0x30, "dcache_store_access" },
	{ 0x35, "dtlb_miss" },
	{ 0x37, "itlb_miss" },
	{}
};

static const struct pmukit_alias aliases[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0x01),
	PMUKIT_GENERIC(INSTRUCTIONS, 0x03),
	PMUKIT_GENERIC(CACHE_REFERENCES, 0x2b),
	PMUKIT_GENERIC(CACHE_MISSES, 0x2e),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 0x08),
	PMUKIT_GENERIC(BRANCH_MISSES, 0x09),
	PMUKIT_GENERIC(BUS_CYCLES, 0x25),
	PMUKIT_CACHE(L1D, READ, ACCESS, 0x2b),
	PMUKIT_CACHE(L1D, READ, MISS, 0x2e),
	PMUKIT_CACHE(L1D, WRITE, ACCESS, 0x30),
	PMUKIT_CACHE(L1I, READ, ACCESS, 0x18),
	PMUKIT_CACHE(L1I, PREFETCH, ACCESS, 0x19),
	PMUKIT_CACHE(DTLB, READ, MISS, 0x35),
	PMUKIT_CACHE(ITLB, READ, MISS, 0x37),
	{}
};

const struct pmukit_events mips_octeon_events = {
	.names = { names },
	.aliases = { aliases },
};
