// SPDX-License-Identifier: GPL-2.0-only
/*
 * Choose each CPU's line for a mended tree: the user's, else the known SoC's,
 * else what the tree's own nodes say, as far as nothing speaks against them.
 */
#include <strings.h>

#include "fix.h"

#define FROM_TREE	"the tree's own node"

static const struct line *with_usable_trigger(const struct dt *dt, const struct line *line)
{
	if (!line->bad_trigger)
		return line;
	return dt_wire_line(dt, &(struct wire){ .intid = line->number }, NULL);
}

/* The CPUs that a node was meant for, by its compatible. */
static struct cpuset intended_cpus(const struct dt *dt, const struct dt_pmu *pmu)
{
	struct cpuset cpus = {};

	for (int cpu = 0; cpu < dt->nr_cpus; cpu++)
		if (dt->cpus[cpu].core.pmu && !strcasecmp(dt->cpus[cpu].core.pmu, pmu->compatible))
			cpuset_add(&cpus, cpu);
	return cpuset_count(&cpus) ? cpus : cpuset_first(dt->nr_cpus);
}

/* If not, the file may be a dump that has lost the order in which Linux sees them. */
static bool in_mpidr_order(const struct dt *dt, const struct cpuset *cpus)
{
	uint64_t previous = 0;

	for_each_cpu(cpu, cpus) {
		if (dt->cpus[cpu].mpidr < previous)
			return false;
		previous = dt->cpus[cpu].mpidr;
	}
	return true;
}

bool dt_cpu_order_is_sure(const struct dt *dt)
{
	struct cpuset all = cpuset_first(dt->nr_cpus);

	return in_mpidr_order(dt, &all);
}

/*
 * Give a node's SPIs to CPUs. A sound affinity decides. Without one they go in
 * CPU order, as the driver has it, unless that order is in doubt or a sound
 * entry contradicts it.
 */
static int *assign_spis(const struct dt *dt, const struct dt_pmu *pmu)
{
	struct cells affinity = node_cells(&dt->tree, pmu->node, PROP_INTERRUPT_AFFINITY);
	struct cpuset intended = intended_cpus(dt, pmu), named = {};
	int *stated = alloc(pmu->nr_lines, sizeof(int));
	int *ordered = alloc(pmu->nr_lines, sizeof(int));
	bool in_order = in_mpidr_order(dt, &intended);
	int next = 0;

	for (int i = 0; i < pmu->nr_lines; i++) {
		ordered[i] = cpuset_next(&intended, next);
		next = ordered[i] < 0 ? MAX_CPUS : ordered[i] + 1;

		stated[i] = dt_cpu_at(dt, affinity, i);
		if (stated[i] < 0 || cpuset_has(&named, stated[i])) {
			stated[i] = -1;
			continue;
		}
		cpuset_add(&named, stated[i]);
		in_order &= stated[i] == ordered[i];
	}
	return in_order ? ordered : stated;
}

static void offer(const struct dt *dt, struct choice *choice, const struct dt_pmu *pmu, int index)
{
	const struct pmu_line *entry = &pmu->lines[index];
	const struct line *line = &entry->line;

	if (!choice->line && !entry->other_user && !line->deferred && !line_is_miscounted_ppi(line))
		*choice = (struct choice){ with_usable_trigger(dt, line), FROM_TREE, pmu };
}

static bool repeats_one_line(const struct dt_pmu *pmu)
{
	for (int i = 1; i < pmu->nr_lines; i++)
		if (line_compare(&pmu->lines[0].line, &pmu->lines[i].line))
			return false;
	return pmu->nr_lines;
}

static void offer_node(const struct dt *dt, const struct dt_pmu *pmu, struct choice *choices)
{
	const int *cpus;

	if (repeats_one_line(pmu) && pmu->lines[0].line.per_cpu) {
		struct cpuset reached = dt_line_cpus(dt, &pmu->lines[0].line);

		for_each_cpu(cpu, &reached)
			offer(dt, &choices[cpu], pmu, 0);
		return;
	}
	cpus = assign_spis(dt, pmu);
	for (int i = 0; i < pmu->nr_lines; i++)
		if (cpus[i] >= 0 && !pmu->lines[i].line.per_cpu)
			offer(dt, &choices[cpus[i]], pmu, i);
}

/* If the tree has this very line, keep its way there: a front end or a partition. */
static void overrule(struct choice *choice, const struct line *line, const char *source)
{
	if (!choice->line || line_compare(choice->line, line))
		choice->line = line;
	choice->source = source;
}

/* The controller that the cells of an irq: line are for. */
static struct node *likely_controller(const struct dt *dt)
{
	if (dt->cpus[0].known_line && !dt->cpus[0].known_line->on_gic)
		return dt->cpus[0].known_line->written.parent;
	for_each_pmu(pmu, dt)
		if (pmu->nr_lines)
			return pmu->lines[0].line.written.parent;
	return irq_per_cpu_controller(&dt->tree) ?: irq_inherited_parent(&dt->tree, dt->tree.nodes);
}

static int use_request(const struct dt *dt, const struct fix_request *request,
		       struct choice *choices)
{
	struct node *controller = likely_controller(dt);
	const struct line *line = NULL;

	if (wiring_fits(request->irq, dt->nr_cpus))
		return -1;

	for (int cpu = 0; cpu < dt->nr_cpus; cpu++) {
		if (!request->irq->count) {
			choices[cpu] = (struct choice){};
			continue;
		}
		if (cpu < request->irq->count)
			line = dt_wire_line(dt, &request->irq->wire[cpu], controller);
		if (!line)
			return -1;
		overrule(&choices[cpu], line, request->irq_source);
	}
	return 0;
}

/*
 * With one PPI for all, kinds of core get a node each only through partitions.
 * Use the GIC's, if it has them and each CPU is in exactly one.
 */
static void use_partitions(const struct dt *dt, struct choice *choices)
{
	const struct line *ppi = choices[0].line, **lines = alloc(dt->nr_cpus, sizeof(*lines));
	struct node *list;
	int placed = 0;

	if (!ppi || !ppi->on_gic || !ppi->per_cpu || ppi->written.count != 4)
		return;
	for (int cpu = 0; cpu < dt->nr_cpus; cpu++)
		if (choices[cpu].pmu || choices[cpu].line != ppi)
			return;
	list = tree_child(&dt->tree, ppi->controller, "ppi-partitions");
	for_each_node(node, &dt->tree) {
		struct line *line;
		struct cpuset cpus;

		if (!list || node->parent != list)
			continue;
		line = alloc(1, sizeof(*line));
		*line = *ppi;
		line->partition = node;
		cpus = dt_line_cpus(dt, line);
		for_each_cpu(cpu, &cpus) {
			if (lines[cpu])
				return;
			lines[cpu] = line;
			placed++;
		}
	}
	for (int cpu = 0; placed == dt->nr_cpus && cpu < dt->nr_cpus; cpu++)
		choices[cpu].line = lines[cpu];
}

struct choice *dt_choose_lines(const struct dt *dt, const struct fix_request *request)
{
	struct choice *choices = alloc(dt->nr_cpus, sizeof(*choices));

	for_each_pmu(pmu, dt)
		if (pmu->node->enabled)
			offer_node(dt, pmu, choices);
	for_each_pmu(pmu, dt)
		if (!pmu->node->enabled)
			offer_node(dt, pmu, choices);

	if (request->irq)
		return use_request(dt, request, choices) ? NULL : choices;
	for (int cpu = 0; cpu < dt->nr_cpus; cpu++) {
		const struct line *known = dt->cpus[cpu].known_line, *own = choices[cpu].line;

		if (known && (!own || own->controller == known->controller))
			overrule(&choices[cpu], known, dt->cpus[cpu].known_source);
	}
	use_partitions(dt, choices);
	return choices;
}
