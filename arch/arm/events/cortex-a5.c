// SPDX-License-Identifier: GPL-2.0-only
/* The own events of the Cortex-A5 and A7. */

#include "../cores.h"

static const struct pmukit_name a5_a7_names[] = {
	{ 0x86, "exc_irq" },
	{ 0x87, "exc_fiq" },
	{ 0xc0, "ext_mem_req" },
	{ 0xc1, "ext_mem_req_nc" },
	{ 0xc2, "prefetch_linefill" },
	{ 0xc3, "prefetch_linefill_drop" },
	{ 0xc4, "read_alloc_enter" },
	{ 0xc5, "read_alloc" },
	{ 0xc7, "etm_ext_out0" },
	{ 0xc8, "etm_ext_out1" },
	{ 0xc9, "stall_sb_full" },
	{}
};

static const struct pmukit_name a7_names[] = {
	{ 0x60, "bus_access_rd" },
	{ 0x61, "bus_access_wr" },
	{ 0xca, "data_snoop" },
	{}
};

static const struct pmukit_alias a5_aliases[] = {
	PMUKIT_CACHE(L1D, PREFETCH, ACCESS, 0xc2),
	PMUKIT_CACHE(L1D, PREFETCH, MISS, 0xc3),
	{}
};

static const struct pmukit_alias a7_aliases[] = {
	PMUKIT_CACHE(LL, READ, ACCESS, 0x16),
	PMUKIT_CACHE(LL, READ, MISS, 0x17),
	{}
};

const struct pmukit_events arm_a5_events = {
	.names = { a5_a7_names, arm_common_names },
	.aliases = { a5_aliases, arm_common_aliases },
};

const struct pmukit_events arm_a7_events = {
	.names = { a7_names, a5_a7_names, arm_common_names },
	.aliases = { a7_aliases, arm_common_aliases },
};
