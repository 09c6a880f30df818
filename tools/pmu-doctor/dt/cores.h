/* SPDX-License-Identifier: GPL-2.0-only */
/* Which PMU compatible suits which core. */
#ifndef DOCTOR_CORES_H
#define DOCTOR_CORES_H

#include <string.h>

#include "lib/util.h"

#include "../../../arch/arm/compatibles.h"

/* An ARMv7 name that gives an ARMv8 core's common events their right numbers. */
#define ARMV7_FALLBACK	"arm,cortex-a7-pmu"

struct core {
	enum pmu_family family;
	const char *pmu;	/* the compatible that suits it best, if any does */
};

/* False if @compatible says nothing; FAMILY_NONE if it is older, or not Arm. */
bool core_identify(const char *compatible, struct core *core);
/* The driver that binds to a PMU compatible in the newest kernel. */
enum pmu_family pmu_driver(const char *compatible);
/* The first kernel in which it does. */
int pmu_since(const char *compatible);
/* Whether @compatible gives this core's events their right numbers. */
bool pmu_suits(const char *compatible, const struct core *core);

#endif
