/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables of Arm cores and of their events. */
#ifndef PMUKIT_ARM_CORES_H
#define PMUKIT_ARM_CORES_H

#include "backend.h"

#define MIDR_PART_MASK		0xff00fff0
#define PART(maker, number)	((maker) << 24 | (number) << 4)
#define ARM_PART(number)	PART(0x41, number)

#define KRAIT_200		PART(0x51, 0x04d)
#define KRAIT_300		PART(0x51, 0x06f)

/**
 * struct arm_model - a core that is known by name
 * @name: the in-tree driver's name for its PMU
 * @part: its MIDR, under MIDR_PART_MASK
 * @version: before PMUv3, its PMU's version
 * @common: before PMUv3, the common events that it counts
 * @events: its events, or NULL if they are just the architecture's
 */
struct arm_model {
	const char *name;
	u32 part;
	u8 version;
	u32 common;
	const struct pmukit_events *events;
};

/* cores-v7.c and cores-v8.c: each ends with the entry for any other core. */
extern const struct arm_model arm_v7_models[];
extern const struct arm_model arm_v8_models[];

/* events/ */
extern const struct pmukit_name arm_common_names[];
extern const struct pmukit_alias arm_common_aliases[];
extern const struct pmukit_events arm_common_events;
extern const struct pmukit_events arm_a5_events;
extern const struct pmukit_events arm_a7_events;
extern const struct pmukit_events arm_a8_events;
extern const struct pmukit_events arm_a9_events;
extern const struct pmukit_events arm_a15_events;
extern const struct pmukit_events arm_a17_events;
extern const struct pmukit_events arm_a35_events;
extern const struct pmukit_events arm_a53_events;
extern const struct pmukit_events arm_a57_events;
extern const struct pmukit_events arm_a73_events;
extern const struct pmukit_events arm_thunder_events;
extern const struct pmukit_events arm_vulcan_events;

#endif
