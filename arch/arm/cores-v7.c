// SPDX-License-Identifier: GPL-2.0-only
/*
 * ARMv7 cores. PMUv1 has no register that lists events, so each core says here
 * which of the common ones it counts.
 */

#include "cores.h"
#include "regs.h"

#define V1_EVENTS	GENMASK(0x12, 0)
#define V2_EVENTS	GENMASK(0x1d, 0)
/* The out-of-order cores count loads, stores and branches only speculatively. */
#define RETIRED_KINDS	(GENMASK(0x07, 0x06) | GENMASK(0x0f, 0x0c))

#define A5_EVENTS	GENMASK(0x15, 0)
#define A7_EVENTS	(V2_EVENTS & ~GENMASK(0x1c, 0x1a))
#define A9_EVENTS	(V1_EVENTS & ~(BIT(0x08) | BIT(0x0e)))
#define A15_EVENTS	(V2_EVENTS & ~RETIRED_KINDS)
#define A17_EVENTS	(A15_EVENTS & ~BIT(0x1a))
/* The in-tree driver offers no common event for refills of the L1I or of a TLB. */
#define KRAIT_EVENTS	(V1_EVENTS & ~(BIT(0x01) | BIT(0x02) | BIT(0x05)))

const struct arm_model arm_v7_models[] = {
	{ "armv7_cortex_a5", ARM_PART(0xc05), PMU_V1, A5_EVENTS, &arm_a5_events },
	{ "armv7_cortex_a7", ARM_PART(0xc07), PMU_V2, A7_EVENTS, &arm_a7_events },
	{ "armv7_cortex_a8", ARM_PART(0xc08), PMU_V1, V1_EVENTS, &arm_a8_events },
	{ "armv7_cortex_a9", ARM_PART(0xc09), PMU_V1, A9_EVENTS, &arm_a9_events },
	{ "armv7_cortex_a12", ARM_PART(0xc0d), PMU_V2, A17_EVENTS, &arm_a17_events },
	{ "armv7_cortex_a17", ARM_PART(0xc0e), PMU_V2, A17_EVENTS, &arm_a17_events },
	{ "armv7_cortex_a15", ARM_PART(0xc0f), PMU_V2, A15_EVENTS, &arm_a15_events },
	/* Broadcom's Brahma-B15 */
	{ "armv7_cortex_a15", PART(0x42, 0x00f), PMU_V2, A15_EVENTS, &arm_a15_events },
	/* Krait's own events go through extra registers, which are not driven. */
	{ "armv7_krait", KRAIT_200, PMU_V2, KRAIT_EVENTS },
	{ "armv7_krait", KRAIT_300, PMU_V2, KRAIT_EVENTS },
	{ "armv7_pmu", 0, 0, V1_EVENTS }
};
