// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <strings.h>

#include "dt/cores.h"

/* Cores that no PMU is named after, by the start of their compatible. */
static const struct {
	const char *prefix;
	struct core core;
} others[] = {
	{ "brcm,brahma-b15", { FAMILY_ARMV7, "arm,cortex-a15-pmu" } },
	{ "marvell,pj4", { FAMILY_ARMV7, "arm,cortex-a9-pmu" } },
	{ "marvell,sheeva-v7", { FAMILY_ARMV7, "arm,cortex-a9-pmu" } },
	{ "brcm,brahma-b53", { FAMILY_PMUV3, "arm,cortex-a53-pmu" } },
	{ "cavium,thunder2", { FAMILY_PMUV3, "brcm,vulcan-pmu" } },
	{ "apm,", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "arm,armv8", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "arm,arm-v8", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "arm,c1-", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "arm,cortex-a", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "arm,cortex-x", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "arm,neoverse-", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "nvidia,tegra1", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "qcom,kryo", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "qcom,oryon", { FAMILY_PMUV3, GENERIC_PMUV3 } },
	{ "samsung,mongoose", { FAMILY_PMUV3, "samsung,mongoose-pmu" } },
	{ "apple,", { FAMILY_APPLE } },
	{ "arm,arm1" },
	{ "arm,arm7" },
	{ "arm,arm9" },
	{ "arm,cortex-m" },
	{ "arm,cortex-r" },
};

enum pmu_family pmu_driver(const char *compatible)
{
	const struct pmu_compatible *known = find_pmu_compatible(compatible);

	return known ? known->family : FAMILY_NONE;
}

int pmu_since(const char *compatible)
{
	const struct pmu_compatible *known = find_pmu_compatible(compatible);

	return known ? known->since : 0;
}

bool core_identify(const char *compatible, struct core *core)
{
	core->pmu = format("%.40s-pmu", compatible);
	core->family = pmu_driver(core->pmu);
	if (core->family)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (starts_with(compatible, others[i].prefix)) {
			*core = others[i].core;
			return true;
		}
	}
	return false;
}

bool pmu_suits(const char *compatible, const struct core *core)
{
	static const char a12_a17[] = "arm,cortex-a12-pmu arm,cortex-a17-pmu";
	static const char scorpions[] = "qcom,scorpion-pmu qcom,scorpion-mp-pmu";

	if (pmu_driver(compatible) != core->family)
		return false;
	if (!core->pmu || !strcmp(core->pmu, GENERIC_PMUV3) ||
	    !strcasecmp(compatible, GENERIC_PMUV3))
		return true;
	return !strcasecmp(compatible, core->pmu) ||
	       (has_word(a12_a17, " ", compatible) && has_word(a12_a17, " ", core->pmu)) ||
	       (has_word(scorpions, " ", compatible) && has_word(scorpions, " ", core->pmu));
}
