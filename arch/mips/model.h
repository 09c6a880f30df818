/* SPDX-License-Identifier: GPL-2.0-only */
/* The types that both MIPS back ends give to the core. */
#ifndef PMUKIT_MIPS_MODEL_H
#define PMUKIT_MIPS_MODEL_H

#include <linux/bits.h>
#include <linux/types.h>

#define PMUKIT_CHAINS		false
#define PMUKIT_SW_FILTER	false
#define PMUKIT_USER_READS	false
#define PMUKIT_USER_CYCLES	0
/* With cpufreq, or with several 32-bit CPUs, it may move only at the tick. */
#define PMUKIT_SCHED_CLOCK	false

/* A counter asks for its interrupt for as long as this bit of the count is set. */
#define MIPS_OVERFLOW	BIT(31)

/**
 * struct mips_model - a family of cores
 * @name: for caps/pmu_name
 * @events: its events
 */
struct mips_model {
	const char *name;
	const struct pmukit_events *events;
};

struct pmukit_arch_type {
	const struct mips_model *model;
};

struct pmukit_arch_pmu {
};

#endif
