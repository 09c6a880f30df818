// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt as a device tree describes it.
 *
 * Cores are identified from their registers and lines are tested, so the tree
 * is read generously: any CPU PMU node will do, and if the line that it gives
 * this CPU fails, so will any other that it names.
 */

#include <linux/irq.h>
#include <linux/of.h>
#include <linux/of_irq.h>

#include "arm.h"
#include "compatibles.h"

/* Drops the reference to @node, as the of_find functions do. */
static struct device_node *next_pmu_node(struct device_node *node)
{
	const char *compatible;
	struct property *list;

	while ((node = of_find_node_with_property(node, "compatible"))) {
		of_property_for_each_string(node, "compatible", list, compatible) {
			if (is_cpu_pmu(compatible) && of_device_is_available(node))
				return node;
		}
	}
	return NULL;
}

#define for_each_pmu_node(node) \
	for (node = next_pmu_node(NULL); node; node = next_pmu_node(node))

bool arm_dt_pmu_has(const char *property)
{
	struct device_node *node;

	for_each_pmu_node(node) {
		if (of_property_read_bool(node, property)) {
			of_node_put(node);
			return true;
		}
	}
	return false;
}

/* Drops the reference to @spec's controller. The line's irq is 0 if it has no such line. */
static struct pmukit_line map_line(struct of_phandle_args *spec, const char *origin)
{
	/* As with any platform device's interrupt, the mapping is there to stay. */
	struct pmukit_line line = { .irq = irq_create_of_mapping(spec), .origin = origin };

	of_node_put(spec->np);
	line.ops = line.irq && irq_is_percpu_devid(line.irq) ? &pmukit_percpu_line :
							       &pmukit_steered_line;

	/* The GIC's cells, which its front ends use too. */
	if (spec->args_count >= 3 && spec->args[0] <= 1) {
		line.kind = spec->args[0] ? "PPI" : "SPI";
		line.number = spec->args[1];
	} else {
		line.kind = "IRQ";
		line.number = line.irq;
	}
	return line;
}

/* Return: 0, or an errno past the node's last interrupt. @line->irq may be 0. */
static int read_line(struct device_node *node, int index, struct pmukit_line *line)
{
	struct of_phandle_args spec;
	int err = of_irq_parse_one(node, index, &spec);

	if (!err)
		*line = map_line(&spec, "the device tree");
	return err;
}

/* Try the line that @cells name on the controller with this @compatible. */
bool arm_dt_offer_cells(struct pmukit_search *search, const char *compatible, const u32 *cells,
			int count, const char *origin)
{
	struct of_phandle_args spec = { .args_count = count };
	struct pmukit_line line;

	spec.np = of_find_compatible_node(NULL, NULL, compatible);
	if (!spec.np)
		return false;
	memcpy(spec.args, cells, count * sizeof(*cells));
	line = map_line(&spec, origin);
	return line.irq && search->try_line(search, &line);
}

/* A GICv3 PPI may have a fourth cell, which points at a list of CPUs. */
static bool partition_has_this_cpu(struct device_node *node, int index)
{
	struct device_node *partition, *cpu;
	struct of_phandle_args spec;
	bool has = false;
	int n = 0;

	if (of_irq_parse_one(node, index, &spec))
		return false;
	of_node_put(spec.np);
	if (spec.args_count < 4 || !spec.args[3])
		return true;

	partition = of_find_node_by_phandle(spec.args[3]);
	while (partition && (cpu = of_parse_phandle(partition, "affinity", n++))) {
		has |= of_cpu_node_to_id(cpu) == raw_smp_processor_id();
		of_node_put(cpu);
	}
	of_node_put(partition);
	return has;
}

/* With no affinity, lines go in CPU order, and a lone line is everyone's. */
static bool is_meant_for_this_cpu(struct device_node *node, int index)
{
	struct device_node *cpu = of_parse_phandle(node, "interrupt-affinity", index);
	struct pmukit_line second;
	int id = index;

	if (cpu)
		id = of_cpu_node_to_id(cpu);
	else if (!index && read_line(node, 1, &second))
		return true;
	of_node_put(cpu);
	return id == raw_smp_processor_id();
}

static bool offer_node(struct pmukit_search *search, struct device_node *node, bool meant)
{
	struct pmukit_line line;
	int index;

	for (index = 0; !read_line(node, index, &line); index++) {
		if (!line.irq)
			continue;
		if (line.ops == &pmukit_percpu_line) {
			if (!meant || !partition_has_this_cpu(node, index))
				continue;
		} else if (is_meant_for_this_cpu(node, index) != meant) {
			continue;
		}
		if (search->try_line(search, &line))
			return true;
	}
	return false;
}

static bool offer_nodes(struct pmukit_search *search, bool meant)
{
	struct device_node *node;
	bool described = false;

	for_each_pmu_node(node) {
		described = true;
		if (offer_node(search, node, meant)) {
			of_node_put(node);
			return true;
		}
	}
	pmukit_search_fault(search, described ? "the device tree gives its PMU no interrupt" :
						"the device tree has no PMU node");
	return false;
}

bool arm_dt_offer_lines(struct pmukit_search *search)
{
	return offer_nodes(search, true) || offer_nodes(search, false);
}

static bool describes_this_cpu(struct device_node *node)
{
	struct device_node *cpu;
	bool listed = false;
	int n = 0;

	while ((cpu = of_parse_phandle(node, "interrupt-affinity", n++))) {
		listed |= of_cpu_node_to_id(cpu) == raw_smp_processor_id();
		of_node_put(cpu);
	}
	if (n > 1)
		return listed;
	return !of_find_property(node, "interrupts", NULL) || partition_has_this_cpu(node, 0);
}

/* "arm,cortex-a53-pmu" stands for the model whose name ends in "_cortex_a53". */
static const char *model_for(const struct arm_model *model, const char *compatible)
{
	const char *comma = strchrnul(compatible, ','), *end = strstr(comma, "-pmu");
	char ending[32];
	int len;

	if (!end)
		return NULL;
	len = scnprintf(ending, sizeof(ending), "_%.*s", (int)(end - comma - 1), comma + 1);
	strreplace(ending, '-', '_');
	for (; model->part; model++) {
		int at = strlen(model->name) - len;

		if (at >= 0 && !strcmp(model->name + at, ending))
			return model->name;
	}
	return NULL;
}

/* The name that the in-tree driver gives a CPU PMU's node, or NULL if it would not bind. */
static const char *name_for_compatible(const char *compatible)
{
	const char *name = IS_ENABLED(CONFIG_ARM) ? model_for(arm_v7_models, compatible) : NULL;

	if (name || !(IS_ENABLED(CONFIG_ARM64) || IS_ENABLED(CONFIG_ARM_PMUV3)))
		return name;
	if (!strcmp(compatible, "arm,armv8-pmuv3"))
		return "armv8_pmuv3";
	return model_for(arm_v8_models, compatible);
}

static const char *name_of(struct device_node *node)
{
	const char *compatible, *name = NULL;
	struct property *list;

	of_property_for_each_string(node, "compatible", list, compatible)
		name = name ?: name_for_compatible(compatible);
	return name;
}

/* The name of this CPU's node, or NULL. Of several nodes, one called @likeliest is its. */
const char *arm_dt_pmu_name(const char *likeliest)
{
	const char *name, *found = NULL;
	struct device_node *node;

	for_each_pmu_node(node) {
		name = describes_this_cpu(node) ? name_of(node) : NULL;
		if (name && (!found || !strcmp(name, likeliest)))
			found = name;
	}
	return found;
}
