// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Cortex-A8's own events. It is older than the numbers that Arm recommends from
 * 0x40, so those of later cores mean other things here.
 */

#include "../cores.h"

static const struct pmukit_name a8_names[] = {
	{ 0x40, "write_buffer_full" },
	{ 0x41, "l2_store_merged" },
	{ 0x42, "l2_store_bufferable" },
	{ 0x43, "l2_cache" },
	{ 0x44, "l2_cache_refill" },
	{ 0x45, "axi_read" },
	{ 0x46, "axi_write" },
	{ 0x47, "memory_replay" },
	{ 0x48, "unaligned_access_replay" },
	{ 0x49, "l1d_hash_miss" },
	{ 0x4a, "l1i_hash_miss" },
	{ 0x4b, "l1d_page_color_alias" },
	{ 0x4c, "l1d_neon_hit" },
	{ 0x4d, "l1d_neon_cacheable" },
	{ 0x4e, "l2_neon" },
	{ 0x4f, "l2_neon_hit" },
	{ 0x50, "l1i_cache_access" },
	{ 0x51, "br_return_mis_pred" },
	{ 0x52, "br_direction_mis_pred" },
	{ 0x53, "br_pred_taken" },
	{ 0x54, "br_taken" },
	{ 0x55, "op_issued" },
	{ 0x56, "stall_iside" },
	{ 0x57, "inst_issued" },
	{ 0x58, "stall_neon_mrc" },
	{ 0x59, "stall_neon_queue" },
	{ 0x5a, "neon_and_integer_busy" },
	{ 0x70, "pmuextin0" },
	{ 0x71, "pmuextin1" },
	{ 0x72, "pmuextin_both" },
	{}
};

static const struct pmukit_alias a8_aliases[] = {
	PMUKIT_GENERIC(STALLED_CYCLES_FRONTEND, 0x56),
	PMUKIT_CACHE(L1I, READ, ACCESS, 0x50),
	PMUKIT_CACHE(LL, READ, ACCESS, 0x43),
	PMUKIT_CACHE(LL, READ, MISS, 0x44),
	{}
};

const struct pmukit_events arm_a8_events = {
	.names = { a8_names, arm_common_names },
	.aliases = { a8_aliases, arm_common_aliases },
};
