// SPDX-License-Identifier: GPL-2.0-only
/* The 24K's events and its relatives', numbered in decimal as in their manuals. */

#include "../cores.h"

/* The 34K, 1004K and interAptiv have these too. */
static const struct pmukit_name names_24k[] = {
	{ 0, "cpu_cycles" },
	{ 1, "inst_completed" },
	{ 2, "branch" },
	{ ODD(2), "branch_mispredict" },
	{ 3, "return" },
	{ ODD(3), "return_mispredict" },
	{ 4, "jump_register" },
	{ 5, "itlb_access" },
	{ ODD(5), "itlb_miss" },
	{ 6, "dtlb_access" },
	{ ODD(6), "dtlb_miss" },
	{ 7, "jtlb_inst_access" },
	{ ODD(7), "jtlb_inst_miss" },
	{ 8, "jtlb_data_access" },
	{ ODD(8), "jtlb_data_miss" },
	{ 9, "icache_access" },
	{ ODD(9), "icache_miss" },
	{ 10, "dcache_access" },
	{ ODD(10), "dcache_writeback" },
	{ 11, "dcache_miss" },
	{ 14, "integer_inst" },
	{ ODD(14), "fpu_inst" },
	{ 15, "load" },
	{ ODD(15), "store" },
	{ 16, "jump_direct" },
	{ ODD(16), "mips16_inst" },
	{ 17, "nop" },
	{ ODD(17), "multiply_divide" },
	{ 18, "stall_cycles" },
	{ 19, "store_conditional" },
	{ ODD(19), "store_conditional_fail" },
	{ 20, "prefetch" },
	{ ODD(20), "prefetch_hit" },
	{ 21, "l2_writeback" },
	{ ODD(21), "l2_access" },
	{ 22, "l2_miss" },
	{ 23, "exception" },
	{ 24, "cache_fixup" },
	{}
};

static const struct pmukit_alias aliases_24k[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0),
	PMUKIT_GENERIC(INSTRUCTIONS, 1),
	PMUKIT_GENERIC(CACHE_REFERENCES, 10),
	PMUKIT_GENERIC(CACHE_MISSES, 11),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 2),
	PMUKIT_GENERIC(BRANCH_MISSES, ODD(2)),
	PMUKIT_CACHE(L1D, READ, ACCESS, 10),
	PMUKIT_CACHE(L1D, READ, MISS, 11),
	PMUKIT_CACHE(L1I, READ, ACCESS, 9),
	PMUKIT_CACHE(L1I, READ, MISS, ODD(9)),
	PMUKIT_CACHE(LL, READ, ACCESS, ODD(21)),
	PMUKIT_CACHE(LL, READ, MISS, 22),
	PMUKIT_CACHE(DTLB, READ, ACCESS, 6),
	PMUKIT_CACHE(DTLB, READ, MISS, ODD(6)),
	PMUKIT_CACHE(ITLB, READ, ACCESS, 5),
	PMUKIT_CACHE(ITLB, READ, MISS, ODD(5)),
	PMUKIT_CACHE(BPU, READ, ACCESS, 2),
	PMUKIT_CACHE(BPU, READ, MISS, ODD(2)),
	{}
};

/* Named only for the 34K and 1004K. A 24K counts some of them too, as raw events. */
static const struct pmukit_name names_34k[] = {
	{ ODD(4), "return_unpredicted" },
	{ ODD(18), "replay_cycles" },
	{ ODD(24), "refetch_cycles" },
	{ 25, "fetch_stall_cycles" },
	{ ODD(25), "alu_stall_cycles" },
	{ 32, "itc_load" },
	{ ODD(32), "itc_store" },
	{ 33, "uncached_load" },
	{ ODD(33), "uncached_store" },
	{ 34, "fork" },
	{ ODD(34), "yield" },
	{ 37, "icache_miss_stall_cycles" },
	{ ODD(37), "dcache_miss_stall_cycles" },
	{ 39, "dcache_miss_cycles" },
	{ ODD(39), "l2_miss_cycles" },
	{ 41, "mdu_stall_cycles" },
	{ ODD(41), "fpu_stall_cycles" },
	{ 45, "load_use_stall_cycles" },
	{ ODD(45), "alu_agen_stall_cycles" },
	{ 47, "relax_cycles" },
	{}
};

const struct pmukit_events mips_24k_events = {
	.names = { names_24k },
	.aliases = { aliases_24k },
};

const struct pmukit_events mips_34k_events = {
	.names = { names_34k, names_24k },
	.aliases = { aliases_24k },
};
