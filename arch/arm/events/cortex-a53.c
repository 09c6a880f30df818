// SPDX-License-Identifier: GPL-2.0-only
/* The Cortex-A53's own events, and those of the A35 that stand for generic ones. */

#include "../cores.h"

static const struct pmukit_name a35_a53_names[] = {
	{ 0x60, "bus_access_rd" },
	{ 0x61, "bus_access_wr" },
	{ 0xc2, "prefetch_linefill" },
	{}
};

static const struct pmukit_name a53_names[] = {
	{ 0x7a, "br_indirect_spec" },
	{ 0x86, "exc_irq" },
	{ 0x87, "exc_fiq" },
	{ 0xc0, "ext_mem_req" },
	{ 0xc1, "ext_mem_req_nc" },
	/* As in Arm's data. perf's table for arm64 has the A7's prefetch_linefill_drop here. */
	{ 0xc3, "l1i_cache_throttle" },
	{ 0xc4, "read_alloc_enter" },
	{ 0xc5, "read_alloc" },
	{ 0xc6, "pre_decode_err" },
	{ 0xc7, "stall_sb_full" },
	{ 0xc8, "ext_snoop" },
	{ 0xc9, "br_cond" },
	{ 0xca, "br_indirect_mispred" },
	{ 0xcb, "br_indirect_mispred_addr" },
	{ 0xcc, "br_cond_mispred" },
	{ 0xd0, "l1i_cache_err" },
	{ 0xd1, "l1d_cache_err" },
	{ 0xd2, "tlb_err" },
	{ 0xe0, "other_iq_dep_stall" },
	{ 0xe1, "ic_dep_stall" },
	{ 0xe2, "iutlb_dep_stall" },
	{ 0xe3, "decode_dep_stall" },
	{ 0xe4, "other_interlock_stall" },
	{ 0xe5, "agu_dep_stall" },
	{ 0xe6, "simd_dep_stall" },
	{ 0xe7, "ld_dep_stall" },
	{ 0xe8, "st_dep_stall" },
	{}
};

static const struct pmukit_alias aliases[] = {
	PMUKIT_CACHE(NODE, READ, ACCESS, 0x60),
	PMUKIT_CACHE(NODE, WRITE, ACCESS, 0x61),
	PMUKIT_CACHE(L1D, PREFETCH, MISS, 0xc2),
	{}
};

const struct pmukit_events arm_a35_events = {
	.names = { a35_a53_names, arm_common_names },
	.aliases = { aliases, arm_common_aliases },
};

const struct pmukit_events arm_a53_events = {
	.names = { a53_names, a35_a53_names, arm_common_names },
	.aliases = { aliases, arm_common_aliases },
};
