/* SPDX-License-Identifier: GPL-2.0-only */
/* What the Arm back end's files call in one another. */
#ifndef PMUKIT_ARM_H
#define PMUKIT_ARM_H

#include "backend.h"
#include "cores.h"

/* The GIC's own numbers for PPI 0 and SPI 0, and the end of the SPIs. */
#define GIC_FIRST_PPI		16
#define GIC_FIRST_SPI		32
#define GIC_END_OF_SPIS		1020

/* The fields of config1, placed as the in-tree driver places them. */
#define CONFIG1_LONG			BIT(0)
#define CONFIG1_RDPMC			BIT(1)
#define CONFIG1_THRESHOLD_COUNT		BIT(2)
#define CONFIG1_THRESHOLD_COMPARE	GENMASK(4, 3)
#define CONFIG1_THRESHOLD		GENMASK(16, 5)

/* attrs.c */
extern struct attribute *arm_v7_format[];
extern struct attribute *arm_v8_format[];
extern struct attribute *arm_v8_caps[];
u32 arm_threshold_max(const struct pmukit_cpu_type *type);

/* dt.c */
bool arm_dt_offer_lines(struct pmukit_search *search);
bool arm_dt_offer_cells(struct pmukit_search *search, const char *compatible, const u32 *cells,
			int count, const char *origin);
bool arm_dt_pmu_has(const char *property);
const char *arm_dt_pmu_name(const char *likeliest);

/* gic.c */
void arm_gic_init(void);
unsigned int arm_gic_end(void);
bool arm_gic_offer(struct pmukit_search *search, unsigned int id, unsigned int trigger,
		   const char *origin);

/* init.c */
extern struct pmukit_hw_cpu __percpu *arm_cpus;

/* krait.c */
bool arm_is_krait(const struct pmukit_cpu_type *type);
void arm_krait_reset(const struct pmukit_cpu_type *type);

/* lines.c */
int arm_lines_init(void);

/* madt.c */
bool arm_madt_offer_lines(struct pmukit_search *search);

/* names.c */
void arm_find_in_tree_name(struct pmukit_cpu_type *type);

/* takeover.c */
const char *arm_intree_name(unsigned int cpu);

#endif
