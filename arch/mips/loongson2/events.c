// SPDX-License-Identifier: GPL-2.0-only
/* The Loongson 2's events. Each counter has sixteen of its own. */

#include "backend.h"

#define SECOND(number)	(LOONGSON2_EVENTS + (number))

static const struct pmukit_name names[] = {
	{ 0, "cpu_cycles" },
	{ 1, "branch" },
	{ 2, "jump_register" },
	{ 3, "return" },
	{ 4, "icache_miss" },
	{ 5, "alu1_issued" },
	{ 6, "memory_issued" },
	{ 7, "falu1_issued" },
	{ 8, "bht_branch" },
	{ 9, "memory_read" },
	{ 10, "fixed_queue_full" },
	{ 11, "reorder_queue_full" },
	{ 12, "cp0_queue_full" },
	{ 13, "tlb_refill" },
	{ 14, "exception" },
	{ 15, "internal_exception" },
	{ SECOND(0), "inst_completed" },
	{ SECOND(1), "branch_mispredict" },
	{ SECOND(2), "jump_register_mispredict" },
	{ SECOND(3), "return_mispredict" },
	{ SECOND(4), "dcache_miss" },
	{ SECOND(5), "alu2_issued" },
	{ SECOND(6), "falu2_issued" },
	{ SECOND(7), "uncached_access" },
	{ SECOND(8), "bht_mispredict" },
	{ SECOND(9), "memory_write" },
	{ SECOND(10), "float_queue_full" },
	{ SECOND(11), "branch_queue_full" },
	{ SECOND(12), "itlb_miss" },
	{ SECOND(13), "any_exception" },
	{ SECOND(14), "load_speculation_miss" },
	{ SECOND(15), "cp0_queue_forward" },
	{}
};

static const struct pmukit_alias aliases[] = {
	PMUKIT_GENERIC(CPU_CYCLES, 0),
	PMUKIT_GENERIC(INSTRUCTIONS, SECOND(0)),
	PMUKIT_GENERIC(CACHE_MISSES, SECOND(4)),
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 1),
	PMUKIT_GENERIC(BRANCH_MISSES, SECOND(1)),
	PMUKIT_CACHE(L1D, READ, MISS, SECOND(4)),
	PMUKIT_CACHE(L1I, READ, MISS, 4),
	PMUKIT_CACHE(ITLB, READ, MISS, SECOND(12)),
	PMUKIT_CACHE(BPU, READ, ACCESS, 1),
	PMUKIT_CACHE(BPU, READ, MISS, SECOND(1)),
	{}
};

static const struct pmukit_events events = { .names = { names }, .aliases = { aliases } };

const struct mips_model loongson2_model = { .name = "Loongson2", .events = &events };
