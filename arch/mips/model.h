/* SPDX-License-Identifier: GPL-2.0-only */
/* The types that both MIPS back ends give to the core. */
#ifndef PMUKIT_MIPS_MODEL_H
#define PMUKIT_MIPS_MODEL_H

#include <linux/bits.h>
#include <linux/types.h>

#define PMUKIT_CHAINS		false
#define PMUKIT_SIFTS		false
#define PMUKIT_SELF_IPI		false
/* With cpufreq, or with several 32-bit CPUs, it may move only at the tick. */
#define PMUKIT_SCHED_CLOCK	false

/* A counter asks for its interrupt for as long as this bit of the count is set. */
#define MIPS_OVERFLOW	BIT(31)

/**
 * struct mips_model - a family of cores
 * @name: for caps/pmu_name
 * @events: its events
 * @core_wide: the events that belong to no thread, for even counters and odd
 * @in_both_columns: an event beside the first two that any counter can count, or 0
 */
struct mips_model {
	const char *name;
	const struct pmukit_events *events;
	u64 core_wide[2];
	u8 in_both_columns;
};

struct pmukit_hw {
	const struct mips_model *model;
};

#endif
