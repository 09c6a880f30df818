// SPDX-License-Identifier: GPL-2.0-only
/* Choose the compatibles of a new PMU node, so that no kernel loses its driver. */
#include "fix.h"

#define MAX_NAMES	16

struct names {
	const char **name;
	int count;
};

const char *dt_best_compatible(const struct dt *dt, const struct cpuset *cpus)
{
	const struct core *first = &dt->cpus[cpuset_next(cpus, 0)].core;

	if (!first->pmu) {
		fail("no in-tree driver is known for this core; give its CPU nodes their compatible");
		return NULL;
	}
	for_each_cpu(cpu, cpus) {
		const struct core *core = &dt->cpus[cpu].core;

		if (core->pmu && !strcmp(core->pmu, first->pmu))
			continue;
		if (core->family != first->family || core->family == FAMILY_APPLE) {
			fail("no one driver serves all these cores; give each kind its own interrupt");
			return NULL;
		}
		/* ARMv7 has no generic name, but its big and little cores agree on events. */
		if (core->family == FAMILY_PMUV3)
			return GENERIC_PMUV3;
	}
	return first->pmu;
}

static void add(struct names *names, const char *name)
{
	for (int i = 0; i < names->count; i++)
		if (!strcasecmp(names->name[i], name))
			return;
	if (names->count < MAX_NAMES)
		names->name[names->count++] = name;
}

/* Add the names of @pmu's node that @family's driver binds. Returns whether there are any. */
static bool keep(struct names *names, const struct dt *dt, const struct dt_pmu *pmu,
		 enum pmu_family family)
{
	bool any = false;

	for_each_compatible(name, &dt->tree, pmu->node) {
		/* The ARM11's driver would bind, and is for other registers. */
		if (pmu_driver(name) != family || starts_with(name, "arm,arm11"))
			continue;
		add(names, name);
		any = true;
	}
	return any;
}

const char **dt_compatibles(const struct dt *dt, const char *best, const struct dt_pmu *old)
{
	struct names names = { alloc(MAX_NAMES + 1, sizeof(*names.name)) };
	bool generic = pmu_since(best), fallback = false;

	/* A name that we do not know is a vendor's or a later kernel's, and the most exact. */
	if (old || dt->nr_pmus == 1)
		keep(&names, dt, old ?: dt->pmus, FAMILY_NONE);
	add(&names, best);
	if (pmu_driver(best) != FAMILY_PMUV3)
		return names.name;

	for_each_pmu(pmu, dt)
		generic |= node_is_compatible(&dt->tree, pmu->node, GENERIC_PMUV3);
	if (generic)
		add(&names, GENERIC_PMUV3);

	/* The same tree may also boot a 32-bit kernel that has only the ARMv7 driver. */
	if (old)
		fallback = keep(&names, dt, old, FAMILY_ARMV7);
	for_each_pmu(pmu, dt)
		fallback = fallback || keep(&names, dt, pmu, FAMILY_ARMV7);
	if (!fallback && dt->target.arch == ARCH_ARM)
		add(&names, ARMV7_FALLBACK);
	return names.name;
}
