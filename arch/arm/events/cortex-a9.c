// SPDX-License-Identifier: GPL-2.0-only
/*
 * The Cortex-A9's own events. It is older than the numbers that Arm recommends from
 * 0x40, so those of later cores mean other things here.
 */

#include "../cores.h"

static const struct pmukit_name a9_names[] = {
	{ 0x40, "java_hw_bytecode" },
	{ 0x41, "java_sw_bytecode" },
	{ 0x42, "jazelle_branch" },
	{ 0x50, "coherent_line_miss" },
	{ 0x51, "coherent_line_hit" },
	{ 0x60, "stall_icache" },
	{ 0x61, "stall_dcache" },
	{ 0x62, "stall_main_tlb" },
	{ 0x63, "strex_pass" },
	{ 0x64, "strex_fail" },
	{ 0x65, "data_eviction" },
	{ 0x66, "stall_dispatch" },
	{ 0x67, "issue_stage_empty" },
	{ 0x68, "inst_renamed" },
	{ 0x69, "data_linefill" },
	{ 0x6a, "prefetch_linefill" },
	{ 0x6b, "prefetch_line_hit" },
	{ 0x6e, "br_return_pred" },
	{ 0x70, "inst_main_unit" },
	{ 0x71, "inst_second_unit" },
	{ 0x72, "inst_ldst_unit" },
	{ 0x73, "inst_fp_renamed" },
	{ 0x74, "inst_neon_renamed" },
	{ 0x80, "stall_pld" },
	{ 0x81, "stall_write" },
	{ 0x82, "stall_main_tlb_inst" },
	{ 0x83, "stall_main_tlb_data" },
	{ 0x84, "stall_micro_tlb_inst" },
	{ 0x85, "stall_micro_tlb_data" },
	{ 0x86, "stall_dmb" },
	{ 0x8a, "integer_clock_enabled" },
	{ 0x8b, "data_engine_clock_enabled" },
	{ 0x8c, "neon_clock_enabled" },
	{ 0x8d, "tlb_allocate_inst" },
	{ 0x8e, "tlb_allocate_data" },
	{ 0x90, "isb_retired" },
	{ 0x91, "dsb_retired" },
	{ 0x92, "dmb_spec" },
	{ 0x93, "ext_interrupts" },
	{ 0xa0, "ple_line_completed" },
	{ 0xa1, "ple_line_skipped" },
	{ 0xa2, "ple_fifo_flush" },
	{ 0xa3, "ple_request_completed" },
	{ 0xa4, "ple_fifo_overflow" },
	{ 0xa5, "ple_request_programmed" },
	{}
};

/* The A9 cannot count retired instructions. Renamed ones include a few that are not. */
static const struct pmukit_alias a9_aliases[] = {
	PMUKIT_GENERIC(INSTRUCTIONS, 0x68),
	PMUKIT_GENERIC(STALLED_CYCLES_FRONTEND, 0x60),
	PMUKIT_GENERIC(STALLED_CYCLES_BACKEND, 0x66),
	{}
};

const struct pmukit_events arm_a9_events = {
	.names = { a9_names, arm_common_names },
	.aliases = { a9_aliases, arm_common_aliases },
};
