// SPDX-License-Identifier: GPL-2.0-only
/* Identifying an Arm PMU, from PMUv1 to PMUv3. */

#include <linux/arm-smccc.h>
#include <linux/bitfield.h>
#include <linux/topology.h>
#include <asm/cputype.h>

#include "arm.h"

#define NO_PMU \
	"its ID registers show none; in a virtual machine, have the hypervisor offer one (QEMU: -cpu ...,pmu=on) [no-pmu]"

#define DEAD_PMU \
	"its registers read as zero, as they do under Xen and other hypervisors that offer no PMU [no-counting]"

static const struct arm_model *find_model(const struct arm_model *model, u32 part)
{
	while (model->part && model->part != part)
		model++;
	return model;
}

/* SMCCC's query for the hypervisor's UID, and the first word of KVM's answer. */
#define HYPERVISOR_UID_CALL	0x8600ff01
#define KVM_UID_WORD_0		0xb66fb428

static bool is_guest(void)
{
	return IS_ENABLED(CONFIG_HAVE_ARM_SMCCC_DISCOVERY) &&
	       arm_smccc_1_1_get_conduit() == SMCCC_CONDUIT_HVC;
}

static bool is_kvm_guest(void)
{
	struct arm_smccc_res uid = {};

	if (is_guest())
		arm_smccc_1_1_hvc(HYPERVISOR_UID_CALL, &uid);
	return (u32)uid.a0 == KVM_UID_WORD_0;
}

/*
 * KVM gives a guest no PMMIR, so it hides the STALL_SLOT events from PMCEID too,
 * yet it counts them. They came with STALL, in PMUv3p4, and that it does not hide.
 */
static u64 events_hidden_by_kvm(const struct pmukit_arch_type *arch)
{
	if (arch->version < PMU_V3P4 || !(arch->common & BIT_ULL(EVENT_STALL)) || !is_kvm_guest())
		return 0;
	return GENMASK_ULL(EVENT_STALL_SLOT, EVENT_STALL_SLOT_BACKEND);
}

/*
 * Xen passes the ID registers through, but has the PMU's oldest registers read as
 * zero and leaves the others undefined. So ask before touching any of those.
 */
static bool registers_are_backed(void)
{
	bool backed;

	if (FIELD_GET(PMCR_COUNTERS, pmu_read(PMCR)) || pmu_read(CNTENSET))
		return true;

	pmu_write(CNTENSET, BIT(CYCLE_COUNTER));
	isb();
	backed = pmu_read(CNTENSET);
	pmu_write(CNTENCLR, BIT(CYCLE_COUNTER));
	return backed;
}

/* Until 5.12, KVM offered a 32-bit guest PMUv3p1 with its PMCEID2 and PMCEID3 undefined. */
static bool lists_extended_events(const struct pmukit_arch_type *arch)
{
	if (arch->version == PMU_V3P1)
		return IS_ENABLED(CONFIG_ARM64) || !is_guest();
	return arch->version > PMU_V3P1;
}

/* A 32-bit kernel gives a thread number to any core with MPIDR.MT, threaded or not. */
static bool is_one_of_several_threads(void)
{
#ifdef CONFIG_ARM64
	return cpu_topology[raw_smp_processor_id()].thread_id != -1;
#else
	return false;
#endif
}

static const struct arm_model *identify_v3(struct pmukit_cpu_type *type)
{
	struct pmukit_arch_type *arch = &type->arch;

	arch->common = (u32)pmu_read(CEID0) | (u64)pmu_read(CEID1) << 32;
	arch->common |= events_hidden_by_kvm(arch);
	if (lists_extended_events(arch))
		arch->extended = pmu_read_extended_events();
	if (arch->version >= PMU_V3P4)
		arch->pmmir = pmu_read(MMIR);

	type->max_code = arch->version >= PMU_V3P1 ? 0xffff : 0x3ff;
	type->user_cycles_takes = BIT(CYCLE_COUNTER);
	type->format = arm_v8_format;
	type->caps = arm_v8_caps;
	/* AArch32 sees only the low half of a long counter. */
	if (IS_ENABLED(CONFIG_ARM64))
		type->wide = arch->version >= PMU_V3P5 ? ~0UL : ~EVENT_COUNTERS;
	type->counters = pmu_instruction_counter();
	return find_model(arm_v8_models, arch->part);
}

static const struct arm_model *identify_v7(struct pmukit_cpu_type *type)
{
	const struct arm_model *model = find_model(arm_v7_models, type->arch.part);
	struct pmukit_arch_type *arch = &type->arch;

	/* The field is newer than PMUv1, whose cores leave it zero. */
	if (!arch->version && (!model->part || model->version != PMU_V1))
		return NULL;

	if (model->part)
		arch->version = model->version;
	arch->common = model->common;
	if (arm_dt_pmu_has("qcom,no-pc-write"))
		arch->common &= ~(BIT(0x0c) | BIT(0x0d));

	arch->secure = arm_dt_pmu_has("secure-reg-access");
	if (arch->secure)
		type->user_only = ~BIT(CYCLE_COUNTER);
	/* User mode can have the cycle counter only with the right to write every register. */
	type->user_cycles_takes = ~0UL;
	type->max_code = 0xff;
	type->format = arm_v7_format;
	return model;
}

const char *pmukit_hw_identify(struct pmukit_cpu_type *type)
{
	const struct arm_model *model = NULL;
	struct pmukit_arch_type *arch = &type->arch;

	arch->part = read_cpuid_id() & MIDR_PART_MASK;
	arch->version = pmu_read_version();
	if (arch->version == PMU_NOT_ARCHITECTED)
		return "its counters are its maker's own design, and need that maker's driver";

	if (arch->version && !registers_are_backed())
		return DEAD_PMU;

	if (arch->version >= PMU_V3)
		model = identify_v3(type);
	else if (IS_ENABLED(CONFIG_ARM))
		model = identify_v7(type);
	if (!model && IS_ENABLED(CONFIG_ARM) && !find_model(arm_v7_models, arch->part)->part &&
	    !find_model(arm_v8_models, arch->part)->part)
		return "its core is unknown, and too old to tell; use the in-tree driver";
	if (!model)
		return NO_PMU;

	type->name = model->name;
	arm_find_in_tree_name(type);
	type->events = model->events ?: &arm_common_events;
	type->counters |= BIT(FIELD_GET(PMCR_COUNTERS, pmu_read(PMCR))) - 1;
	/* The cycle counter runs while any thread of the core does. The event is one thread's. */
	if (!is_one_of_several_threads() || !(type->counters & EVENT_COUNTERS))
		type->counters |= BIT(CYCLE_COUNTER);
	return NULL;
}
