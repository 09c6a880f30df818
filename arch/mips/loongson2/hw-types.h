/* SPDX-License-Identifier: GPL-2.0-only */
/* The Loongson 2 back end's side of backend.h: types and constants. */
#ifndef PMUKIT_HW_TYPES_H
#define PMUKIT_HW_TYPES_H

#include "../model.h"

#define PMUKIT_MAX_COUNTERS	2
#define PMUKIT_COMMON_FILTER	true
#define PMUKIT_COMMON_ENABLE	true

/* On a Lemote 2F the line is the Bonito bridge's too, whose handler is not per-CPU. */
#define MIPS_LINE_FLAGS		0

/* An event code is the number of its counter times this, plus its own number. */
#define LOONGSON2_EVENTS	16

/**
 * struct pmukit_arch_cpu - what is kept for the CPU
 * @evtype: each counter's part of the control register
 * @last_started: the counters that had an event when the two last ran
 */
struct pmukit_arch_cpu {
	u32 evtype[PMUKIT_MAX_COUNTERS];
	unsigned long last_started;
};

extern const struct mips_model loongson2_model;

#endif
