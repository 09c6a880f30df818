// SPDX-License-Identifier: GPL-2.0-only
/* The counters that the MIPS32 and MIPS64 architectures define, in CP0 register 25. */

#include <linux/smp.h>

#include "../mips.h"
#include "cores.h"

#define EVEN_COUNTERS	0x5
#define ODD_COUNTERS	0xa

static struct attribute *format[] = {
	PMUKIT_FORMAT(event, "config:0-7"),
	NULL
};

static struct attribute *nine_bit_format[] = {
	PMUKIT_FORMAT(event, "config:0-8"),
	NULL
};

static const struct mips32_core *find_core(const struct cpuinfo_mips *info)
{
	const struct mips32_core *row;

	for (row = mips32_cores; ; row++) {
		if ((row->cputype == info->cputype || row->cputype == CPU_UNKNOWN) &&
		    (info->processor_id & row->prid_mask) == row->prid)
			return row;
	}
}

/* Each control register says whether another follows. */
static unsigned int count_counters(void)
{
	unsigned int n;
	u32 control;

	for (n = 1; n < PMUKIT_MAX_COUNTERS; n++) {
		BY_NUMBER(n - 1, control = read_c0_perfctrl);
		if (!(control & MIPS_PERFCTRL_M))
			break;
	}
	return n;
}

/* The number of CPUs, online or not, that see the same registers as this one. */
static unsigned int count_sharers(void)
{
#ifdef CONFIG_MIPS_MT_SMP
	/* Not cpu_has_mipsmt_pertccounters: the kernel's CPU probe clears that after setting it. */
	if (cpu_has_mipsmt && !(read_c0_config7() & MTI_CONF7_PTC))
		return smp_num_siblings;
#endif
	return 1;
}

const char *pmukit_hw_identify(struct pmukit_cpu_type *type)
{
	const struct mips32_core *row = find_core(&raw_current_cpu_data);
	unsigned int count, sharers = count_sharers();

	if (!cpu_has_perf)
		return "the core was built without counters, so perf has only its software events";
	if (!row->max_code)
		return "this core numbers its events in a way of its own; try the in-tree driver";

	/* VPEs share by whole pairs, so that each has an even and an odd counter. */
	count = row->counters ?: count_counters();
	if (sharers > 1)
		count = round_down(count / sharers, 2);
	if (!count)
		return "its VPEs cannot have two counters each; turn off MIPS_MT_SMP";

	type->name = "cpu";
	type->counters = BIT(count) - 1;
	type->max_code = row->max_code;
	type->events = row->model.events;
	type->format = row->max_code > U8_MAX ? nine_bit_format : format;
	type->caps = mips_caps;
	type->arch.model = &row->model;
	return NULL;
}

void pmukit_hw_reset(struct pmukit_hw_cpu *hw, bool enable)
{
	unsigned int vpe = cpu_has_mipsmt ? cpu_vpe_id(&raw_current_cpu_data) : 0;

	hw->arch.first = count_sharers() > 1 ? vpe * fls(hw->type.counters) : 0;
	hw->arch.common_bits = vpe << MIPS_PERFCTRL_VPEID_S |
			       (hw->interrupts ? MIPS_PERFCTRL_IE : 0);
	pmukit_hw_stop(hw, hw->type.counters);
}

/* The hardware does not list its events, and a raw code need not have a name. */
bool pmukit_hw_has_event(const struct pmukit_cpu_type *type, u32 code)
{
	return true;
}

/* Cycles are, on every core, and so are numbers 64 to 67. */
static bool is_core_wide(const struct mips32_core *row, u32 code)
{
	u32 number = code & ~row->odd_bit;

	if (number >= 64)
		return number <= 67;
	return !number || row->core_wide[code != number] & BIT_ULL(number);
}

static bool suits_any_counter(const struct mips32_core *row, u32 number)
{
	return !row->odd_bit || (number < 64 && row->in_both_columns & BIT_ULL(number));
}

int pmukit_hw_encode(const struct pmukit_cpu_type *type, u32 code,
		     const struct perf_event_attr *attr, struct pmukit_config *config)
{
	const struct mips32_core *row = container_of(type->arch.model, struct mips32_core, model);
	u32 number = code & ~row->odd_bit;
	int err = mips_encode_modes(attr, &config->evtype);

	if (err)
		return err;
	config->evtype |= number << MIPS_PERFCTRL_EVENT_S;

	/*
	 * A Linux CPU is a VPE with one TC, so filtering by VPE leaves out every
	 * other CPU's work. Which VPE is added as the counter starts.
	 */
	if (cpu_has_mipsmt && !is_core_wide(row, code))
		config->evtype |= MIPS_PERFCTRL_MT_EN_VPE;

	config->counters = type->counters;
	if (!suits_any_counter(row, number))
		config->counters &= code & row->odd_bit ? ODD_COUNTERS : EVEN_COUNTERS;
	if (!config->counters)
		return pmukit_refuse(ENOENT, "event %#x needs an odd counter, and there is none",
				     code);
	return 0;
}
