// SPDX-License-Identifier: GPL-2.0-only
/*
 * Write the PMU nodes that a tree should have. An overlay cannot delete a
 * property, so the old nodes are disabled and new ones stand beside them.
 */
#include "fix.h"

#define SPE_COMPATIBLE	"arm,statistical-profiling-extension-v1"
#define TRBE_COMPATIBLE	"arm,trace-buffer-extension"
#define ETE_COMPATIBLE	"arm,embedded-trace-extension"

struct mender {
	const struct dt *dt;
	const struct choice *choices;
	struct fix_result *result;
	struct overlay *overlay;
	struct node *bus;
	struct buffer stems;	/* those of the new PMU nodes so far */
};

static void note(const struct mender *m, const char *text)
{
	buffer_printf(&m->result->notes, "%s\n", printable(text));
}

static void add_spec_cells(struct overlay *overlay, const struct line *line)
{
	const struct irq_spec *spec = &line->written;

	for (int i = 0; i < spec->count; i++) {
		if (i == 3 && line->partition && line->on_gic)
			overlay_phandle(overlay, line->partition);
		else
			overlay_cell(overlay, spec->cell[i]);
	}
}

static void add_interrupts(const struct mender *m, const struct line **lines, int count)
{
	struct node *parent = lines[0]->written.parent;
	bool one_parent = true;

	for (int i = 1; i < count; i++)
		one_parent &= lines[i]->written.parent == parent;
	if (one_parent && parent != irq_inherited_parent(&m->dt->tree, m->bus)) {
		overlay_list(m->overlay, "interrupt-parent", 1);
		overlay_phandle(m->overlay, parent);
	}
	overlay_list(m->overlay, one_parent ? "interrupts" : "interrupts-extended",
		     lines[0]->written.count + !one_parent);
	for (int i = 0; i < count; i++) {
		if (!one_parent)
			overlay_phandle(m->overlay, lines[i]->written.parent);
		add_spec_cells(m->overlay, lines[i]);
	}
}

static const char *start_node(const struct mender *m, const char *stem)
{
	const char *name = overlay_free_name(m->overlay, m->bus, stem);

	overlay_edit(m->overlay, m->bus, name);
	return format("%s/%s", m->bus->parent ? node_path(m->bus) : "", name);
}

static void disable(const struct mender *m, struct node *node)
{
	if (!node->enabled)
		return;
	overlay_edit(m->overlay, node, NULL);
	overlay_string(m->overlay, "status", "disabled");
	note(m, format("disabled %s", node_path(node)));
}

/* What the old nodes knew about the board, and the new ones must keep. */
static void carry_over(const struct mender *m)
{
	static const char *const names[] = { "secure-reg-access", "qcom,no-pc-write", "ti,hwmods" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		for_each_pmu(pmu, m->dt) {
			int len;
			const char *value =
				fdt_getprop(m->dt->tree.fdt, pmu->node->offset, names[i], &len);

			if (value) {
				overlay_string(m->overlay, names[i],
					       len && !value[len - 1] ? value : NULL);
				break;
			}
		}
	}
}

/* "arm,cortex-a53-pmu" becomes "pmu-cortex-a53". */
static const char *stem_for(struct mender *m, const struct cpuset *cpus, const char *compatible)
{
	const char *core = strchr(compatible, ',') + 1, *stem;

	if (cpuset_count(cpus) == m->dt->nr_cpus && !tree_child(&m->dt->tree, m->bus, "pmu"))
		return "pmu";
	stem = format("pmu-%.*s", (int)(strrchr(core, '-') - core), core);
	if (has_word(m->stems.data, " ", stem))
		return format("%s-cpu%d", stem, cpuset_next(cpus, 0));
	buffer_join(&m->stems, " ", stem);
	return stem;
}

static const char *add_lines(const struct mender *m, const struct cpuset *cpus)
{
	const struct choice *first = &m->choices[cpuset_next(cpus, 0)];
	const struct line **lines = alloc(m->dt->nr_cpus, sizeof(*lines));
	bool name_cpus = !first->line->per_cpu && !dt_cpu_order_is_sure(m->dt);
	struct buffer names = {};
	int count = 0;

	for_each_cpu(cpu, cpus) {
		if (count && first->line->per_cpu)
			break;
		lines[count++] = m->choices[cpu].line;
		buffer_join(&names, ", ", line_name(m->choices[cpu].line));
		if (name_cpus)
			buffer_printf(&names, " for %s", m->dt->cpus[cpu].node->name);
	}
	add_interrupts(m, lines, count);
	if (!first->line->per_cpu && m->dt->nr_cpus > 1) {
		overlay_list(m->overlay, "interrupt-affinity", 1);
		for_each_cpu(cpu, cpus)
			overlay_phandle(m->overlay, m->dt->cpus[cpu].node);
	}
	return format("%s (source: %s)", names.data, first->source);
}

static int add_pmu(struct mender *m, const struct cpuset *cpus, bool with_lines)
{
	const char *best = dt_best_compatible(m->dt, cpus), *path, *lines;
	struct buffer names = {};

	if (!best)
		return -1;
	path = start_node(m, stem_for(m, cpus, best));
	for (const char **name = dt_compatibles(m->dt, best, m->choices[cpuset_next(cpus, 0)].pmu);
	     *name; name++) {
		overlay_string(m->overlay, "compatible", *name);
		buffer_join(&names, ", ", *name);
	}
	lines = with_lines ? add_lines(m, cpus) : "no interrupt";
	carry_over(m);
	note(m, format("added %s: %s on %s, %s", path, names.data, cpuset_name(cpus), lines));
	return 0;
}

/* The old node that served @cpu under the generic name, whatever its kind of core. */
static const struct dt_pmu *generic_node_of(const struct mender *m, int cpu)
{
	const struct dt_pmu *pmu = m->choices[cpu].pmu;

	return pmu && !strcasecmp(pmu->compatible, GENERIC_PMUV3) ? pmu : NULL;
}

static bool share_a_node(const struct mender *m, int a, int b)
{
	const struct line *x = m->choices[a].line, *y = m->choices[b].line;

	if (x->per_cpu || y->per_cpu)
		return !line_compare(x, y) && x->partition == y->partition;
	/* Split in two, it would leave a plain event counting on one kind of core only. */
	if (generic_node_of(m, a) || generic_node_of(m, b))
		return generic_node_of(m, a) == generic_node_of(m, b);
	return !strcmp(m->dt->cpus[a].core.pmu ?: "", m->dt->cpus[b].core.pmu ?: "");
}

static struct cpuset group_of(const struct mender *m, int first)
{
	struct cpuset group = {};

	for (int cpu = 0; cpu < m->dt->nr_cpus; cpu++)
		if (share_a_node(m, first, cpu))
			cpuset_add(&group, cpu);
	return group;
}

static const char *why_missing(const struct mender *m, const struct cpuset *missing)
{
	for_each_pmu(pmu, m->dt) {
		bool no_affinity = pmu->nr_lines && !pmu->node->prop[PROP_INTERRUPT_AFFINITY];

		if (no_affinity && pmu->nr_lines > 1 && !dt_cpu_order_is_sure(m->dt))
			return format("%s has no interrupt-affinity and the CPU nodes are out of order, as after dtc -I fs, so which line is whose cannot be known from this file",
				      node_path(pmu->node));
		if (no_affinity && m->dt->nr_pmus == 1 && pmu->nr_lines == 1 &&
		    m->choices[0].line && !pmu_is_per_cpu(pmu)) {
			m->result->shared_line = true;
			return format(SHARED_LINE, line_name(&pmu->lines[0].line));
		}
	}
	return format("no source gives the interrupt of %s", cpuset_name(missing));
}

/*
 * A node without interrupts covers every CPU, and so does a per-CPU line with
 * no partition. So either each CPU has a line of its own, or none gets one.
 */
static const char *why_no_lines(const struct mender *m)
{
	struct cpuset missing = {}, seen = {};

	for (int cpu = 0; cpu < m->dt->nr_cpus; cpu++)
		if (!m->choices[cpu].line)
			cpuset_add(&missing, cpu);
	if (cpuset_count(&missing))
		return why_missing(m, &missing);

	for (int cpu = 0; cpu < m->dt->nr_cpus; cpu++) {
		const struct line *line = m->choices[cpu].line;
		struct cpuset group, reached;

		for (int other = 0; other < cpu && !line->per_cpu; other++) {
			m->result->shared_line = !line_compare(line, m->choices[other].line);
			if (m->result->shared_line)
				return format(SHARED_LINE, line_name(line));
		}
		if (!line->per_cpu || cpuset_has(&seen, cpu))
			continue;
		group = group_of(m, cpu);
		reached = dt_line_cpus(m->dt, line);
		if (!cpuset_equal(&group, &reached))
			return format("the nodes disagree on which CPUs use %s", line_name(line));
		seen = cpuset_or(&seen, &group);
	}
	return NULL;
}

static int replace_pmus(struct mender *m, bool with_lines)
{
	struct cpuset left = cpuset_first(m->dt->nr_cpus);

	for_each_pmu(pmu, m->dt) {
		/* Some buses, such as TI's sysc, power the PMU for their children. */
		if (!pmu->obstacle)
			m->bus = pmu->node->parent;
		disable(m, pmu->node);
		if (!pmu->node->enabled && !cpuset_count(&m->dt->counting))
			note(m, format("%s was disabled; if that is because secure firmware locks the PMU, this will not help",
				       node_path(pmu->node)));
	}
	if (!with_lines)
		return add_pmu(m, &left, false);
	while (cpuset_count(&left)) {
		struct cpuset group = group_of(m, cpuset_next(&left, 0));

		if (add_pmu(m, &group, true))
			return -1;
		left = cpuset_minus(&left, &group);
	}
	return 0;
}

static int replace_unit(const struct mender *m, const char *stem, const char *compatible,
			uint32_t intid)
{
	const struct line *line = dt_wire_line(m->dt, &(struct wire){ .intid = intid }, NULL);

	if (!line)
		return -1;
	for_each_node(node, &m->dt->tree)
		if (node_is_compatible(&m->dt->tree, node, compatible))
			disable(m, node);
	note(m, format("added %s: %s", start_node(m, stem), line_name(line)));
	overlay_string(m->overlay, "compatible", compatible);
	add_interrupts(m, &line, 1);
	return 0;
}

static void add_etes(const struct mender *m)
{
	struct cpuset have = {}, added = {};

	for_each_node(node, &m->dt->tree) {
		if (node->enabled && node_is_compatible(&m->dt->tree, node, ETE_COMPATIBLE)) {
			int cpu =
				dt_cpu_at(m->dt, node_cells_by_name(&m->dt->tree, node, "cpu"), 0);

			if (cpu >= 0)
				cpuset_add(&have, cpu);
		}
	}
	for (int cpu = 0; cpu < m->dt->nr_cpus; cpu++) {
		if (cpuset_has(&have, cpu) || !m->dt->cpus[cpu].node)
			continue;
		start_node(m, format("ete%d", cpu));
		overlay_string(m->overlay, "compatible", ETE_COMPATIBLE);
		overlay_list(m->overlay, "cpu", 1);
		overlay_phandle(m->overlay, m->dt->cpus[cpu].node);
		cpuset_add(&added, cpu);
	}
	if (cpuset_count(&added))
		note(m, format("added an ETE node for %s", cpuset_name(&added)));
}

int dt_fix(const struct firmware *fw, const struct fix_request *request, struct fix_result *result)
{
	const struct dt *dt = &fw->dt;
	struct mender m = { dt, dt_choose_lines(dt, request), result, &result->overlay,
			    dt->tree.nodes };

	if (!m.choices)
		return -1;
	overlay_init(&result->overlay, &dt->tree);
	if (request->irq || fw->report.findings) {
		bool with_lines = !fix_wants_no_line(request);

		result->obstacle = with_lines ? why_no_lines(&m) : NULL;
		if (!request->irq && dt->sibling_soc)
			result->obstacle = format("the tree has the lines of %s, so it may be the root's compatible that is wrong",
						  dt->sibling_soc);
		if (!result->obstacle && replace_pmus(&m, with_lines))
			return -1;
	}

	m.bus = dt->tree.nodes;
	if (request->spe && replace_unit(&m, "spe-pmu", SPE_COMPATIBLE, request->spe))
		return -1;
	if (request->trbe) {
		if (replace_unit(&m, "trbe", TRBE_COMPATIBLE, request->trbe))
			return -1;
		add_etes(&m);
	}
	if (!result->overlay.fragments && !result->obstacle)
		note(&m, "nothing needs mending, so the output changes nothing");
	return overlay_apply(&result->overlay, &result->mended);
}
