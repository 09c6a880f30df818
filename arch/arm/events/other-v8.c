// SPDX-License-Identifier: GPL-2.0-only
/* The Cortex-A73, ThunderX and ThunderX2: just the events that stand for generic ones. */

#include "../cores.h"

static const struct pmukit_name l1d_names[] = {
	{ 0x40, "l1d_cache_rd" },
	{ 0x41, "l1d_cache_wr" },
	{}
};

static const struct pmukit_name cavium_names[] = {
	{ 0x42, "l1d_cache_refill_rd" },
	{ 0x4c, "l1d_tlb_refill_rd" },
	{ 0x4d, "l1d_tlb_refill_wr" },
	{ 0x4e, "l1d_tlb_rd" },
	{ 0x4f, "l1d_tlb_wr" },
	{}
};

static const struct pmukit_name thunder_names[] = {
	{ 0xe9, "l1d_cache_miss_st" },
	{ 0xea, "l1d_cache_prefetch" },
	{ 0xeb, "l1d_cache_prefetch_miss" },
	{ 0xec, "l1i_cache_prefetch" },
	{ 0xed, "l1i_cache_prefetch_miss" },
	{}
};

static const struct pmukit_name vulcan_names[] = {
	{ 0x43, "l1d_cache_refill_wr" },
	{ 0x60, "bus_access_rd" },
	{ 0x61, "bus_access_wr" },
	{}
};

static const struct pmukit_alias l1d_aliases[] = {
	PMUKIT_CACHE(L1D, READ, ACCESS, 0x40),
	PMUKIT_CACHE(L1D, WRITE, ACCESS, 0x41),
	{}
};

static const struct pmukit_alias cavium_aliases[] = {
	PMUKIT_CACHE(L1D, READ, MISS, 0x42),
	PMUKIT_CACHE(DTLB, READ, MISS, 0x4c),
	PMUKIT_CACHE(DTLB, WRITE, MISS, 0x4d),
	PMUKIT_CACHE(DTLB, READ, ACCESS, 0x4e),
	PMUKIT_CACHE(DTLB, WRITE, ACCESS, 0x4f),
	{}
};

static const struct pmukit_alias thunder_aliases[] = {
	PMUKIT_CACHE(L1D, WRITE, MISS, 0xe9),
	PMUKIT_CACHE(L1D, PREFETCH, ACCESS, 0xea),
	PMUKIT_CACHE(L1D, PREFETCH, MISS, 0xeb),
	PMUKIT_CACHE(L1I, PREFETCH, ACCESS, 0xec),
	PMUKIT_CACHE(L1I, PREFETCH, MISS, 0xed),
	{}
};

static const struct pmukit_alias vulcan_aliases[] = {
	PMUKIT_CACHE(L1D, WRITE, MISS, 0x43),
	PMUKIT_CACHE(NODE, READ, ACCESS, 0x60),
	PMUKIT_CACHE(NODE, WRITE, ACCESS, 0x61),
	{}
};

const struct pmukit_events arm_a73_events = {
	.names = { l1d_names, arm_common_names },
	.aliases = { l1d_aliases, arm_common_aliases },
};

const struct pmukit_events arm_thunder_events = {
	.names = { thunder_names, cavium_names, l1d_names, arm_common_names },
	.aliases = { thunder_aliases, cavium_aliases, l1d_aliases, arm_common_aliases },
};

const struct pmukit_events arm_vulcan_events = {
	.names = { vulcan_names, cavium_names, l1d_names, arm_common_names },
	.aliases = { vulcan_aliases, cavium_aliases, l1d_aliases, arm_common_aliases },
};
