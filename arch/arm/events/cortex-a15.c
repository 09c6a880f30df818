// SPDX-License-Identifier: GPL-2.0-only
/*
 * The own events of the Cortex-A15, A17, A57 and A72. Below 0xc0, each has a part of
 * the list that Arm recommends.
 */

#include "../cores.h"

/* All four have these. */
static const struct pmukit_name shared_names[] = {
	{ 0x40, "l1d_cache_rd" },
	{ 0x41, "l1d_cache_wr" },
	{ 0x50, "l2d_cache_rd" },
	{ 0x51, "l2d_cache_wr" },
	{ 0x56, "l2d_cache_wb_victim" },
	{ 0x57, "l2d_cache_wb_clean" },
	{ 0x58, "l2d_cache_inval" },
	{ 0x60, "bus_access_rd" },
	{ 0x62, "bus_access_shared" },
	{ 0x63, "bus_access_not_shared" },
	{ 0x64, "bus_access_normal" },
	{ 0x65, "bus_access_periph" },
	{ 0x66, "mem_access_rd" },
	{ 0x67, "mem_access_wr" },
	{ 0x68, "unaligned_ld_spec" },
	{ 0x69, "unaligned_st_spec" },
	{ 0x6a, "unaligned_ldst_spec" },
	{ 0x6c, "ldrex_spec" },
	{ 0x6e, "strex_fail_spec" },
	{ 0x70, "ld_spec" },
	{ 0x71, "st_spec" },
	{ 0x72, "ldst_spec" },
	{ 0x73, "dp_spec" },
	{ 0x74, "ase_spec" },
	{ 0x75, "vfp_spec" },
	{ 0x76, "pc_write_spec" },
	{ 0x78, "br_immed_spec" },
	{ 0x79, "br_return_spec" },
	{ 0x7a, "br_indirect_spec" },
	{ 0x7c, "isb_spec" },
	{ 0x7d, "dsb_spec" },
	{ 0x7e, "dmb_spec" },
	{}
};

/* The A57 and A72 have these too. */
static const struct pmukit_name a15_names[] = {
	{ 0x42, "l1d_cache_refill_rd" },
	{ 0x43, "l1d_cache_refill_wr" },
	{ 0x46, "l1d_cache_wb_victim" },
	{ 0x47, "l1d_cache_wb_clean" },
	{ 0x48, "l1d_cache_inval" },
	{ 0x4c, "l1d_tlb_refill_rd" },
	{ 0x4d, "l1d_tlb_refill_wr" },
	{ 0x52, "l2d_cache_refill_rd" },
	{ 0x53, "l2d_cache_refill_wr" },
	{ 0x61, "bus_access_wr" },
	{ 0x6d, "strex_pass_spec" },
	{}
};

static const struct pmukit_name a17_names[] = {
	{ 0x6f, "strex_spec" },
	{ 0x81, "exc_undef" },
	{ 0x8a, "exc_hvc" },
	{ 0xc0, "lf_stall" },
	{ 0xc1, "ptw_stall" },
	{ 0xc2, "i_tag_ram_rd" },
	{ 0xc3, "i_data_ram_rd" },
	{ 0xc4, "i_btac_ram_rd" },
	{ 0xca, "data_snoop" },
	{ 0xd3, "d_lsu_slot_full" },
	{ 0xd8, "ls_iq_full" },
	{ 0xd9, "dp_iq_full" },
	{ 0xda, "de_iq_full" },
	{ 0xdb, "flush_de_neon" },
	{ 0xdc, "exc_trap_hyp" },
	{ 0xde, "etm_ext_out0" },
	{ 0xdf, "etm_ext_out1" },
	{ 0xe0, "mmu_ptw" },
	{ 0xe1, "mmu_ptw_st1" },
	{ 0xe2, "mmu_ptw_st2" },
	{ 0xe3, "mmu_ptw_lsu" },
	{ 0xe4, "mmu_ptw_iside" },
	{ 0xe5, "mmu_ptw_pld" },
	{ 0xe6, "mmu_ptw_cp15" },
	{ 0xe7, "prefetch_tlb_refill" },
	{ 0xe8, "cp15_utlb_refill" },
	{ 0xe9, "utlb_flush" },
	{ 0xea, "tlb_access" },
	{ 0xeb, "tlb_miss" },
	{}
};

/* The A72 has the same. */
static const struct pmukit_name a57_names[] = {
	{ 0x77, "crypto_spec" },
	{ 0x81, "exc_undef" },
	{ 0x82, "exc_svc" },
	{ 0x83, "exc_pabort" },
	{ 0x84, "exc_dabort" },
	{ 0x86, "exc_irq" },
	{ 0x87, "exc_fiq" },
	{ 0x88, "exc_smc" },
	{ 0x8a, "exc_hvc" },
	{ 0x8b, "exc_trap_pabort" },
	{ 0x8c, "exc_trap_dabort" },
	{ 0x8d, "exc_trap_other" },
	{ 0x8e, "exc_trap_irq" },
	{ 0x8f, "exc_trap_fiq" },
	{ 0x90, "rc_ld_spec" },
	{ 0x91, "rc_st_spec" },
	{}
};

static const struct pmukit_alias l1d_aliases[] = {
	PMUKIT_CACHE(L1D, READ, ACCESS, 0x40),
	PMUKIT_CACHE(L1D, WRITE, ACCESS, 0x41),
	{}
};

static const struct pmukit_alias refill_aliases[] = {
	PMUKIT_CACHE(L1D, READ, MISS, 0x42),
	PMUKIT_CACHE(L1D, WRITE, MISS, 0x43),
	PMUKIT_CACHE(DTLB, READ, MISS, 0x4c),
	PMUKIT_CACHE(DTLB, WRITE, MISS, 0x4d),
	{}
};

static const struct pmukit_alias a15_aliases[] = {
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 0x76),
	PMUKIT_CACHE(LL, READ, ACCESS, 0x50),
	PMUKIT_CACHE(LL, WRITE, ACCESS, 0x51),
	PMUKIT_CACHE(LL, READ, MISS, 0x52),
	PMUKIT_CACHE(LL, WRITE, MISS, 0x53),
	{}
};

static const struct pmukit_alias a17_aliases[] = {
	PMUKIT_GENERIC(BRANCH_INSTRUCTIONS, 0x76),
	PMUKIT_CACHE(LL, READ, ACCESS, 0x50),
	PMUKIT_CACHE(LL, WRITE, ACCESS, 0x51),
	PMUKIT_CACHE(LL, READ, MISS, 0x17),
	PMUKIT_CACHE(DTLB, PREFETCH, MISS, 0xe7),
	{}
};

static const struct pmukit_alias a57_aliases[] = {
	PMUKIT_CACHE(NODE, READ, ACCESS, 0x60),
	PMUKIT_CACHE(NODE, WRITE, ACCESS, 0x61),
	{}
};

const struct pmukit_events arm_a15_events = {
	.names = { a15_names, shared_names, arm_common_names },
	.aliases = { a15_aliases, refill_aliases, l1d_aliases, arm_common_aliases },
};

const struct pmukit_events arm_a17_events = {
	.names = { a17_names, shared_names, arm_common_names },
	.aliases = { a17_aliases, l1d_aliases, arm_common_aliases },
};

const struct pmukit_events arm_a57_events = {
	.names = { a57_names, a15_names, shared_names, arm_common_names },
	.aliases = { a57_aliases, refill_aliases, l1d_aliases, arm_common_aliases },
};
