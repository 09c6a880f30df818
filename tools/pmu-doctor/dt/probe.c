// SPDX-License-Identifier: GPL-2.0-only
/* Predict the in-tree driver's probe of each PMU node. */
#include "dt/dt.h"

static bool is_cpu(const struct tree *tree, const struct node *node)
{
	const char *status = node_string(tree, node, PROP_STATUS, NULL) ?: "";
	const char *type = node_string(tree, node, PROP_DEVICE_TYPE, NULL) ?: "";

	/* A "disabled" CPU is only one that has not been started. */
	if (!strcmp(status, "fail") || starts_with(status, "fail-"))
		return false;
	return node_is_named(node, "cpu") || !strcmp(type, "cpu");
}

static bool has_armv8_timer(const struct dt *dt)
{
	return dt->tree.timer && node_is_compatible(&dt->tree, dt->tree.timer, "arm,armv8-timer");
}

/* For CPU nodes that do not say what they are. */
static struct core core_from_devices(const struct dt *dt)
{
	if (has_armv8_timer(dt))
		return (struct core){ FAMILY_PMUV3, GENERIC_PMUV3 };
	for_each_pmu(pmu, dt)
		if (pmu_driver(pmu->compatible))
			return (struct core){ pmu_driver(pmu->compatible), pmu->compatible };
	if (dt->tree.timer || tree_by_compatible(&dt->tree, "arm,cortex-a9-twd-timer"))
		return (struct core){ FAMILY_ARMV7 };
	return (struct core){};
}

static struct dt_cpu describe_cpu(const struct tree *tree, struct node *node, struct core fallback)
{
	struct cells reg = node_cells(tree, node, PROP_REG);
	struct dt_cpu cpu = { .node = node };

	for (int i = 0; i < reg.count && i < 2; i++)
		cpu.mpidr = cpu.mpidr << 32 | cell_at(reg, i);
	for_each_compatible(name, tree, node)
		if (core_identify(name, &cpu.core))
			return cpu;
	cpu.core = fallback;
	return cpu;
}

/* Whether the CPUs are of one kind, and their MPIDRs differ at one affinity level only. */
static bool form_one_cluster(const struct dt *dt)
{
	uint64_t differing = 0;

	for (const struct dt_cpu *cpu = dt->cpus; cpu < dt->cpus + dt->nr_cpus; cpu++) {
		if (strcmp(cpu->core.pmu ?: "", dt->cpus->core.pmu ?: ""))
			return false;
		differing |= cpu->mpidr ^ dt->cpus->mpidr;
	}
	return differing && (!(differing & ~0xffULL) || !(differing & ~0xff00ULL));
}

static int by_mpidr(const void *a, const void *b)
{
	const struct dt_cpu *x = a, *y = b;

	return (x->mpidr > y->mpidr) - (x->mpidr < y->mpidr);
}

/*
 * Linux numbers CPUs in the tree's order, if it boots on the first. A tree that
 * dtc has made from a folder has lost that order, but within a cluster it is
 * the MPIDRs'.
 */
static int find_cpus(struct dt *dt)
{
	struct node *parent = tree_child(&dt->tree, dt->tree.nodes, "cpus");
	struct core fallback = core_from_devices(dt);
	struct buffer cpus = {};

	for_each_node(node, &dt->tree) {
		struct dt_cpu cpu;

		if (!parent || node->parent != parent || !is_cpu(&dt->tree, node))
			continue;
		cpu = describe_cpu(&dt->tree, node, fallback);
		if (!cpu.core.family)
			continue;
		if (dt->nr_cpus == MAX_CPUS)
			return fail("more CPUs than the limit of %d", MAX_CPUS);
		dt->nr_cpus++;
		buffer_add(&cpus, &cpu, sizeof(cpu));
	}

	/* A uniprocessor may leave /cpus out. */
	if (!parent && fallback.family) {
		buffer_add(&cpus, &(struct dt_cpu){ .core = fallback }, sizeof(struct dt_cpu));
		dt->nr_cpus = 1;
	}
	dt->cpus = (struct dt_cpu *)cpus.data;
	if (dt->nr_cpus > 1 && form_one_cluster(dt))
		qsort(dt->cpus, dt->nr_cpus, sizeof(*dt->cpus), by_mpidr);
	for (int cpu = 0; parent && cpu < dt->nr_cpus; cpu++)
		dt->cpus[cpu].node->cpu = cpu;
	return 0;
}

static int read_lines(const struct dt *dt, struct dt_pmu *pmu)
{
	struct irq_cursor cursor = { &dt->tree, pmu->node };
	struct pmu_line entry = { .cpu = -1 };
	struct buffer lines = {};

	while (irq_next(&cursor, &entry.line)) {
		if (pmu->nr_lines++ == MAX_CPUS)
			return fail("a PMU has more interrupts than the limit of %d", MAX_CPUS);
		buffer_add(&lines, &entry, sizeof(entry));
	}
	pmu->lines = (struct pmu_line *)lines.data;
	pmu->line_error = cursor.error;
	return 0;
}

static int find_pmus(struct dt *dt)
{
	dt->pmus = alloc(MAX_PMUS, sizeof(*dt->pmus));
	for_each_node(node, &dt->tree) {
		const char *compatible = NULL;

		for_each_compatible(name, &dt->tree, node)
			if (!compatible && is_cpu_pmu(name))
				compatible = name;
		if (!compatible || !node->parent)
			continue;
		if (dt->nr_pmus == MAX_PMUS)
			return fail("more PMU nodes than the limit of %d", MAX_PMUS);
		dt->pmus[dt->nr_pmus] = (struct dt_pmu){ node, compatible };
		if (read_lines(dt, &dt->pmus[dt->nr_pmus++]))
			return -1;
	}
	return 0;
}

int dt_cpu_at(const struct dt *dt, struct cells list, int index)
{
	struct node *node = NULL;

	if (index < list.count)
		node = tree_by_phandle(&dt->tree, cell_at(list, index));
	return node ? node->cpu : -1;
}

struct cpuset dt_line_cpus(const struct dt *dt, const struct line *line)
{
	struct cpuset cpus = {};
	struct cells list;

	if (!line->partition)
		return cpuset_first(dt->nr_cpus);
	list = line_partition_cpus(&dt->tree, line);
	for (int i = 0; i < list.count && i < MAX_CPUS; i++)
		if (dt_cpu_at(dt, list, i) >= 0)
			cpuset_add(&cpus, dt_cpu_at(dt, list, i));
	return cpus;
}

bool pmu_is_per_cpu(const struct dt_pmu *pmu)
{
	return pmu->nr_lines == 1 && pmu->lines[0].line.per_cpu;
}

const struct line *pmu_line_of(const struct dt_pmu *pmu, int cpu)
{
	if (pmu->result != PROBE_BOUND || !cpuset_has(&pmu->cpus, cpu))
		return NULL;
	for (int i = 0; i < pmu->nr_lines; i++)
		if (pmu_is_per_cpu(pmu) || pmu->lines[i].cpu == cpu)
			return &pmu->lines[i].line;
	return NULL;
}

bool pmu_has_name_of(const struct dt *dt, const struct dt_pmu *pmu, enum pmu_family family)
{
	for_each_compatible(name, &dt->tree, pmu->node)
		if (pmu_driver(name) == family)
			return true;
	return false;
}

const char *dt_module_advice(const struct dt *dt)
{
	return dt->cpus[0].core.family == FAMILY_APPLE ? NULL : module_advice(&dt->target);
}

/* A device is made only below buses; one with a driver of its own may be a bus. */
static struct node *find_obstacle(const struct node *node)
{
	for (struct node *bus = node->parent; bus->parent; bus = bus->parent)
		if (!bus->enabled || !bus->prop[PROP_COMPATIBLE])
			return bus;
	return NULL;
}

/* What the target kernel does with one name, on cores of the @families. */
static enum probe_result match_name(const struct target *target, unsigned int families,
				    const char *name)
{
	enum pmu_family driver = pmu_driver(name);
	bool same_family = families & 1U << driver;

	if (!driver)
		return PROBE_NO_DRIVER;
	if (target->arch == ARCH_ARM && driver == FAMILY_ARMV7)
		return PROBE_BOUND;
	if (!same_family)
		return PROBE_WRONG_FAMILY;
	if (target->arch == ARCH_ARM && target->arm_pmuv3 == NO)
		return PROBE_NO_ARMV7_NAME;
	return pmu_since(name) > target->version ? PROBE_NO_DRIVER : PROBE_BOUND;
}

static enum probe_result match_driver(const struct dt *dt, struct dt_pmu *pmu)
{
	enum probe_result result = PROBE_NO_DRIVER;
	unsigned int families = 0;
	bool young = false;

	for (int cpu = 0; cpu < dt->nr_cpus; cpu++)
		families |= 1U << dt->cpus[cpu].core.family;
	for_each_compatible(name, &dt->tree, pmu->node) {
		enum probe_result got = match_name(&dt->target, families, name);

		if (got == PROBE_BOUND || (got != PROBE_NO_DRIVER && !young)) {
			pmu->compatible = name;
			result = got;
		}
		/* If a later kernel would bind the node, that is the failure to report. */
		young |= got == PROBE_NO_DRIVER && pmu_driver(name);
		if (got == PROBE_BOUND)
			break;
	}
	return result;
}

static enum probe_result assign_lines(const struct dt *dt, struct dt_pmu *pmu)
{
	struct cells affinity = node_cells(&dt->tree, pmu->node, PROP_INTERRUPT_AFFINITY);

	for (pmu->culprit = 0; pmu->culprit < pmu->nr_lines; pmu->culprit++)
		if (pmu->lines[pmu->culprit].line.deferred)
			return PROBE_DEFERRED;
	if (!pmu->nr_lines) {
		pmu->cpus = cpuset_first(dt->nr_cpus);
		return PROBE_BOUND;
	}
	if (pmu_is_per_cpu(pmu)) {
		pmu->cpus = dt_line_cpus(dt, &pmu->lines[0].line);
		return cpuset_count(&pmu->cpus) ? PROBE_BOUND : PROBE_NO_CPU;
	}

	for (int i = 0; i < pmu->nr_lines; i++) {
		int cpu = i;

		pmu->culprit = i;
		if (pmu->lines[i].line.per_cpu)
			return PROBE_MIXED_LINES;
		if (affinity.data) {
			if (i >= affinity.count ||
			    !tree_by_phandle(&dt->tree, cell_at(affinity, i)))
				return PROBE_SHORT_AFFINITY;
			cpu = dt_cpu_at(dt, affinity, i);
		}
		if (cpu < 0 || cpu >= dt->nr_cpus)
			continue;
		pmu->lines[i].cpu = cpu;
		if (cpuset_has(&pmu->cpus, cpu))
			return PROBE_REPEATED_AFFINITY;
		cpuset_add(&pmu->cpus, cpu);
	}
	return cpuset_count(&pmu->cpus) ? PROBE_BOUND : PROBE_NO_CPU;
}

/* Every line of every PMU node, sorted, so that its users stand together. */
struct claim {
	struct pmu_line *entry;
	struct dt_pmu *pmu;
};

struct claims {
	struct claim *claim;
	size_t count;
};

static int by_line(const void *a, const void *b)
{
	const struct claim *x = a, *y = b;

	return line_compare(&x->entry->line, &y->entry->line) ?:
		       (x->pmu > y->pmu) - (x->pmu < y->pmu) ?:
		       (x->entry > y->entry) - (x->entry < y->entry);
}

static struct claims sort_claims(const struct dt *dt)
{
	struct buffer all = {};
	struct claims claims;

	buffer_reserve(&all, 0);
	for_each_pmu(pmu, dt)
		for (int i = 0; i < pmu->nr_lines; i++)
			buffer_add(&all, &(struct claim){ &pmu->lines[i], pmu },
				   sizeof(struct claim));
	claims = (struct claims){ (struct claim *)all.data, all.len / sizeof(struct claim) };
	qsort(claims.claim, claims.count, sizeof(struct claim), by_line);
	return claims;
}

static size_t first_claim(const struct claims *claims, const struct line *line)
{
	size_t low = 0, high = claims->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (line_compare(&claims->claim[middle].entry->line, line) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* A line that is not per-CPU can be requested only once. */
static enum probe_result request_lines(const struct claims *claims, struct dt_pmu *pmu)
{
	for (pmu->culprit = 0; pmu->culprit < pmu->nr_lines; pmu->culprit++) {
		const struct pmu_line *entry = &pmu->lines[pmu->culprit];

		if (entry->cpu < 0)
			continue;
		if (entry->line.bad_trigger)
			return PROBE_BAD_TRIGGER;
		for (struct claim *c = &claims->claim[first_claim(claims, &entry->line)];
		     c->entry != entry; c++)
			if (c->entry->cpu >= 0 && c->pmu->result == PROBE_BOUND)
				return PROBE_REPEATED_LINE;
	}
	return PROBE_BOUND;
}

static enum probe_result probe(const struct dt *dt, const struct claims *claims, struct dt_pmu *pmu)
{
	enum probe_result driver = match_driver(dt, pmu);

	pmu->obstacle = find_obstacle(pmu->node);
	if (!pmu->node->enabled)
		return PROBE_DISABLED;
	if (pmu->obstacle)
		return PROBE_UNREACHABLE;
	return driver ?: assign_lines(dt, pmu) ?: request_lines(claims, pmu);
}

static bool is_live(const struct node *node)
{
	while (node && node->enabled)
		node = node->parent;
	return !node;
}

static void find_other_users(const struct dt *dt, const struct claims *claims)
{
	const struct dt_pmu *next_pmu = dt->pmus;

	for_each_node(node, &dt->tree) {
		struct irq_cursor cursor = { &dt->tree, node };
		struct line line;

		if (next_pmu < dt->pmus + dt->nr_pmus && next_pmu->node == node) {
			next_pmu++;
			continue;
		}
		if (!is_live(node))
			continue;
		while (irq_next(&cursor, &line)) {
			for (size_t i = first_claim(claims, &line); i < claims->count; i++) {
				struct pmu_line *entry = claims->claim[i].entry;

				if (entry->other_user || line_compare(&entry->line, &line))
					break;
				entry->other_user = node;
			}
		}
	}
}

static bool is_overlay(const struct tree *tree)
{
	for_each_node(node, tree)
		if (node->parent && node->parent->parent == tree->nodes &&
		    !strcmp(node->name, "__overlay__"))
			return !tree_child(tree, tree->nodes, "cpus");
	return false;
}

/* ARMv8 cores get a 64-bit kernel, unless the timer and the PMUs all have ARMv7 names only. */
static enum arch likely_arch(const struct dt *dt)
{
	if (!dt->nr_cpus || dt->cpus[0].core.family == FAMILY_ARMV7)
		return ARCH_ARM;
	if (!dt->nr_pmus || !dt->tree.timer || has_armv8_timer(dt))
		return ARCH_ARM64;
	for_each_pmu(pmu, dt)
		if (!pmu_has_name_of(dt, pmu, FAMILY_ARMV7) ||
		    pmu_has_name_of(dt, pmu, FAMILY_PMUV3))
			return ARCH_ARM64;
	return ARCH_ARM;
}

static const char *why_not_applicable(const struct dt *dt)
{
	if (is_overlay(&dt->tree))
		return "an overlay; apply it with fdtoverlay and check the result";
	if (!dt->nr_cpus)
		return "no ARMv7 or later core";
	if (dt->cpus[0].core.family == FAMILY_ARMV7 && dt->target.arch == ARCH_ARM64)
		return "ARMv7 cores, which cannot run a 64-bit kernel";
	return NULL;
}

int dt_probe(struct dt *dt, const struct buffer *fdt, const struct target *target)
{
	struct claims claims;

	*dt = (struct dt){ .target = *target };
	if (tree_index(&dt->tree, fdt) || find_pmus(dt) || find_cpus(dt))
		return -1;
	target_complete(&dt->target, likely_arch(dt));
	dt->not_applicable = why_not_applicable(dt);
	if (dt->not_applicable)
		return 0;

	claims = sort_claims(dt);
	for_each_pmu(pmu, dt) {
		pmu->result = probe(dt, &claims, pmu);
		if (pmu->result != PROBE_BOUND)
			continue;
		dt->counting = cpuset_or(&dt->counting, &pmu->cpus);
		if (pmu->nr_lines)
			dt->sampling = cpuset_or(&dt->sampling, &pmu->cpus);
	}
	if (claims.count)
		find_other_users(dt, &claims);
	dt_look_up_soc(dt);
	return 0;
}
