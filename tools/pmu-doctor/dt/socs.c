// SPDX-License-Identifier: GPL-2.0-only
/* Find a tree's lines in the table of known SoCs, dts/socs.tsv. */
#include "dt/dt.h"

static const struct soc {
	const char *compatible;
	const char *pmu;
	const char *mpidrs;
	const char *lines;
	const char *controller;
	const char *source;
} socs[] = {
#include "socs.inc"
};

static void describe_gic_wire(const struct dt *dt, uint32_t intid, struct irq_spec *spec)
{
	bool ppi = intid_is_ppi(intid), extended = intid >= INTID_EPPI;

	if (extended) {
		spec->cell[0] = ppi ? GIC_EPPI : GIC_ESPI;
		spec->cell[1] = intid - (ppi ? INTID_EPPI : INTID_ESPI);
	} else {
		spec->cell[0] = ppi ? GIC_PPI : GIC_SPI;
		spec->cell[1] = intid - (ppi ? INTID_PPI : INTID_SPI);
	}
	spec->cell[2] = TRIGGER_LEVEL_HIGH;
	/* Before GICv3, a PPI also lists the CPUs that it is wired to. */
	if (ppi && dt->nr_cpus <= 8 && !node_is_compatible(&dt->tree, spec->parent, "arm,gic-v3"))
		spec->cell[2] |= ((1U << dt->nr_cpus) - 1) << 8;
}

const struct line *dt_wire_line(const struct dt *dt, const struct wire *wire,
				struct node *controller)
{
	struct irq_spec spec = { .parent = controller };
	struct line *line = alloc(1, sizeof(*line));
	const char *error;
	uint32_t count;

	if (wire->intid)
		spec.parent = intid_is_ppi(wire->intid) ? irq_root_gic(&dt->tree) :
							  irq_spi_parent(&dt->tree);
	if (!spec.parent) {
		fail(wire->intid ? "this tree has no GIC; give the line as irq:NUMBER" :
				   "this tree has no interrupt parent for an irq: line");
		return NULL;
	}
	count = node_u32(&dt->tree, spec.parent, PROP_INTERRUPT_CELLS, 0);
	if (wire->intid ? count < 3 || count > MAX_SPEC_CELLS : count != (uint32_t)wire->nr_cells) {
		fail("the line does not fit %s, whose #interrupt-cells is %u",
		     node_path(spec.parent), count);
		return NULL;
	}

	spec.count = count;
	if (wire->intid)
		describe_gic_wire(dt, wire->intid, &spec);
	else
		memcpy(spec.cell, wire->cell, sizeof(wire->cell));
	error = irq_resolve(&dt->tree, NULL, &spec, line);
	if (error)
		fail("the line cannot be used: %s", error);
	return error ? NULL : line;
}

/* Where @cpu stands in the row's list, or -1. */
static int position_in_row(const struct soc *soc, const struct dt_cpu *cpu)
{
	char *next = (char *)soc->mpidrs;

	/* One root compatible can cover boards with different cores. */
	if (pmu_driver(soc->pmu) && !pmu_suits(soc->pmu, &cpu->core))
		return -1;
	if (*next == '*')
		return 0;
	for (int i = 0; *next; i++, next += *next == ',')
		if (strtoull(next, &next, 16) == cpu->mpidr)
			return i;
	return -1;
}

static void apply_row(struct dt *dt, const struct soc *soc)
{
	struct node *controller = tree_by_compatible(&dt->tree, soc->controller);
	const struct line **lines;
	struct wiring wiring;
	bool one_for_several;

	if (wiring_parse(soc->lines, &wiring))
		return;
	one_for_several = wiring.count == 1 && dt->nr_cpus > 1 && strpbrk(soc->mpidrs, "*,");
	lines = alloc(wiring.count, sizeof(*lines));
	for (int i = 0; i < wiring.count; i++)
		lines[i] = dt_wire_line(dt, &wiring.wire[i], controller);

	for (struct dt_cpu *cpu = dt->cpus; cpu < dt->cpus + dt->nr_cpus; cpu++) {
		int i = position_in_row(soc, cpu);

		if (i < 0 || cpu->known_line)
			continue;
		cpu->known_line = lines[i < wiring.count ? i : 0];
		cpu->known_source = soc->source;
		cpu->known_shared = one_for_several && cpu->known_line && !cpu->known_line->per_cpu;
	}
}

static bool apply_soc(struct dt *dt, const char *name)
{
	bool found = false;

	for (size_t i = 0; i < ARRAY_SIZE(socs); i++) {
		if (!strcasecmp(name, socs[i].compatible)) {
			apply_row(dt, &socs[i]);
			found = true;
		}
	}
	return found;
}

/* Whether the tree's nodes give each CPU the line that the table has for the SoC @name. */
static bool has_lines_of(const struct dt *dt, const char *name)
{
	struct dt other = *dt;
	int agreeing = 0;

	other.cpus = alloc(dt->nr_cpus, sizeof(*dt->cpus));
	for (int cpu = 0; cpu < dt->nr_cpus; cpu++) {
		other.cpus[cpu] = dt->cpus[cpu];
		other.cpus[cpu].known_line = NULL;
	}
	apply_soc(&other, name);
	for_each_pmu(pmu, dt) {
		for_each_cpu(cpu, &pmu->cpus) {
			const struct line *own = pmu_line_of(pmu, cpu);
			const struct line *known = other.cpus[cpu].known_line;

			agreeing += own && known && !line_compare(own, known);
		}
	}
	return agreeing == dt->nr_cpus;
}

static bool contradicts_table(const struct dt *dt)
{
	for_each_pmu(pmu, dt) {
		for_each_cpu(cpu, &pmu->cpus) {
			const struct line *own = pmu_line_of(pmu, cpu);
			const struct line *known = dt->cpus[cpu].known_line;

			if (own && known && line_contradicts(own, known))
				return true;
		}
	}
	return false;
}

/* Another SoC from @name's vendor, whose lines the tree has; or NULL. */
static const char *sibling_with_these_lines(const struct dt *dt, const char *name)
{
	size_t vendor = strcspn(name, ",") + 1;

	for (size_t i = 0; i < ARRAY_SIZE(socs); i++)
		if (!strncasecmp(name, socs[i].compatible, vendor) &&
		    has_lines_of(dt, socs[i].compatible))
			return socs[i].compatible;
	return NULL;
}

/* The root's compatibles run from the board to its family, and the first with a row decides. */
void dt_look_up_soc(struct dt *dt)
{
	for_each_compatible(name, &dt->tree, dt->tree.nodes) {
		if (!apply_soc(dt, name))
			continue;
		if (contradicts_table(dt))
			dt->sibling_soc = sibling_with_these_lines(dt, name);
		return;
	}
}

bool dt_soc_is_known(const struct dt *dt)
{
	for (int cpu = 0; cpu < dt->nr_cpus; cpu++)
		if (!dt->cpus[cpu].known_line)
			return false;
	return dt->nr_cpus;
}
