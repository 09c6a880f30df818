/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The compatibles of CPU PMU nodes, for the module and for pmu-doctor. The file
 * that includes this one provides bool, size_t and the string functions.
 */
#ifndef PMUKIT_ARM_COMPATIBLES_H
#define PMUKIT_ARM_COMPATIBLES_H

#define GENERIC_PMUV3	"arm,armv8-pmuv3"

/* The in-tree driver that binds to a name. */
enum pmu_family {
	FAMILY_NONE,
	FAMILY_ARMV7,
	FAMILY_PMUV3,
	FAMILY_APPLE,
};

/**
 * struct pmu_compatible - a name for a CPU's PMU
 * @name: the compatible
 * @family: its driver, or FAMILY_NONE if only trees and vendors' kernels have it
 * @since: 100 * major + minor of the first Linux that binds it; 0 if 4.9 does
 */
static const struct pmu_compatible {
	char name[24];
	unsigned short family;
	unsigned short since;
} pmu_compatibles[] = {
	{ "arm,cortex-a5-pmu", FAMILY_ARMV7 },
	{ "arm,cortex-a7-pmu", FAMILY_ARMV7 },
	{ "arm,cortex-a8-pmu", FAMILY_ARMV7 },
	{ "arm,cortex-a9-pmu", FAMILY_ARMV7 },
	{ "arm,cortex-a12-pmu", FAMILY_ARMV7 },
	{ "arm,cortex-a15-pmu", FAMILY_ARMV7 },
	{ "arm,cortex-a17-pmu", FAMILY_ARMV7 },
	{ "qcom,krait-pmu", FAMILY_ARMV7 },
	{ "qcom,scorpion-pmu", FAMILY_ARMV7 },
	{ "qcom,scorpion-mp-pmu", FAMILY_ARMV7 },

	{ GENERIC_PMUV3, FAMILY_PMUV3 },
	{ "arm,c1-nano-pmu", FAMILY_PMUV3, 619 },
	{ "arm,c1-premium-pmu", FAMILY_PMUV3, 619 },
	{ "arm,c1-pro-pmu", FAMILY_PMUV3, 619 },
	{ "arm,c1-ultra-pmu", FAMILY_PMUV3, 619 },
	{ "arm,cortex-a34-pmu", FAMILY_PMUV3, 506 },
	{ "arm,cortex-a35-pmu", FAMILY_PMUV3, 414 },
	{ "arm,cortex-a53-pmu", FAMILY_PMUV3 },
	{ "arm,cortex-a55-pmu", FAMILY_PMUV3, 506 },
	{ "arm,cortex-a57-pmu", FAMILY_PMUV3 },
	{ "arm,cortex-a65-pmu", FAMILY_PMUV3, 506 },
	{ "arm,cortex-a72-pmu", FAMILY_PMUV3 },
	{ "arm,cortex-a73-pmu", FAMILY_PMUV3, 414 },
	{ "arm,cortex-a75-pmu", FAMILY_PMUV3, 506 },
	{ "arm,cortex-a76-pmu", FAMILY_PMUV3, 506 },
	{ "arm,cortex-a77-pmu", FAMILY_PMUV3, 506 },
	{ "arm,cortex-a78-pmu", FAMILY_PMUV3, 512 },
	{ "arm,cortex-a320-pmu", FAMILY_PMUV3, 619 },
	{ "arm,cortex-a510-pmu", FAMILY_PMUV3, 517 },
	{ "arm,cortex-a520-pmu", FAMILY_PMUV3, 606 },
	{ "arm,cortex-a520ae-pmu", FAMILY_PMUV3, 619 },
	{ "arm,cortex-a710-pmu", FAMILY_PMUV3, 517 },
	{ "arm,cortex-a715-pmu", FAMILY_PMUV3, 606 },
	{ "arm,cortex-a720-pmu", FAMILY_PMUV3, 606 },
	{ "arm,cortex-a720ae-pmu", FAMILY_PMUV3, 619 },
	{ "arm,cortex-a725-pmu", FAMILY_PMUV3, 611 },
	{ "arm,cortex-x1-pmu", FAMILY_PMUV3, 517 },
	{ "arm,cortex-x2-pmu", FAMILY_PMUV3, 517 },
	{ "arm,cortex-x3-pmu", FAMILY_PMUV3, 606 },
	{ "arm,cortex-x4-pmu", FAMILY_PMUV3, 606 },
	{ "arm,cortex-x925-pmu", FAMILY_PMUV3, 611 },
	{ "arm,neoverse-e1-pmu", FAMILY_PMUV3, 506 },
	{ "arm,neoverse-n1-pmu", FAMILY_PMUV3, 506 },
	{ "arm,neoverse-n2-pmu", FAMILY_PMUV3, 517 },
	{ "arm,neoverse-n3-pmu", FAMILY_PMUV3, 611 },
	{ "arm,neoverse-v1-pmu", FAMILY_PMUV3, 517 },
	{ "arm,neoverse-v2-pmu", FAMILY_PMUV3, 611 },
	{ "arm,neoverse-v3-pmu", FAMILY_PMUV3, 611 },
	{ "arm,neoverse-v3ae-pmu", FAMILY_PMUV3, 611 },
	{ "arm,rainier-pmu", FAMILY_PMUV3, 615 },
	{ "brcm,vulcan-pmu", FAMILY_PMUV3 },
	{ "cavium,thunder-pmu", FAMILY_PMUV3 },
	{ "nvidia,carmel-pmu", FAMILY_PMUV3, 517 },
	{ "nvidia,denver-pmu", FAMILY_PMUV3, 517 },
	{ "samsung,mongoose-pmu", FAMILY_PMUV3, 613 },

	{ "apple,avalanche-pmu", FAMILY_APPLE, 604 },
	{ "apple,blizzard-pmu", FAMILY_APPLE, 604 },
	{ "apple,firestorm-pmu", FAMILY_APPLE, 518 },
	{ "apple,icestorm-pmu", FAMILY_APPLE, 518 },

	{ "apm,potenza-pmu" },
	{ "qcom,kryo-pmu" },
	{ "qcom,oryon-pmu" },
};

/* Like the kernel, this ignores case. Return: the entry, or NULL. */
static inline const struct pmu_compatible *find_pmu_compatible(const char *name)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(pmu_compatibles); i++) {
		if (!strcasecmp(name, pmu_compatibles[i].name))
			return &pmu_compatibles[i];
	}
	return NULL;
}

/*
 * Plenty of nodes with "pmu" in their compatible are uncore or power management.
 * A core of one of Arm's series counts, even if it is too new to be listed.
 */
static inline bool is_cpu_pmu(const char *name)
{
	static const char * const series[] = {
		"arm,arm", "arm,c1-", "arm,cortex-", "arm,neoverse-",
	};
	size_t i;

	if (!strstr(name, "-pmu"))
		return false;
	for (i = 0; i < ARRAY_SIZE(series); i++) {
		if (!strncmp(name, series[i], strlen(series[i])))
			return true;
	}
	return find_pmu_compatible(name);
}

#endif
