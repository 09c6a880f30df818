// SPDX-License-Identifier: GPL-2.0-only
/* What a tree says of its SoC and its CPUs' lines, for scripts. */
#include <inttypes.h>

#include "dt/dt.h"

/* @line as --irq and socs.tsv write it. The irq: form needs its @controller. */
static const char *line_text(const struct dt *dt, const struct line *line, const char **controller)
{
	struct buffer cells = {};

	if (line->on_gic && line->number < INTID_EPPI) {
		if (line->per_cpu)
			return format("ppi:%" PRIu64, line->number - INTID_PPI);
		if (!line->inverted && line->trigger == TRIGGER_LEVEL_HIGH)
			return format("spi:%" PRIu64, line->number - INTID_SPI);
	}
	*controller = node_string(&dt->tree, line->written.parent, PROP_COMPATIBLE, NULL);
	for (int i = 0; i < line->written.count; i++)
		buffer_join(&cells, ".", format("%u", line->written.cell[i]));
	return format("irq:%s", cells.data);
}

static const char *cpu_json(const struct dt *dt, int cpu)
{
	const char *irq = NULL, *controller = NULL;
	const struct line *line = NULL;

	for_each_pmu(pmu, dt)
		line = line ?: pmu_line_of(pmu, cpu);
	if (line)
		irq = line_text(dt, line, &controller);
	return format("{\"mpidr\": \"%" PRIx64 "\", \"pmu\": %s, \"irq\": %s, \"controller\": %s}",
		      dt->cpus[cpu].mpidr, json_string(dt->cpus[cpu].core.pmu), json_string(irq),
		      json_string(controller));
}

const char *dt_json(const struct dt *dt)
{
	struct buffer names = {}, cores = {};

	for_each_compatible(name, &dt->tree, dt->tree.nodes)
		buffer_join(&names, ", ", json_string(name));
	for (int cpu = 0; !dt->not_applicable && cpu < dt->nr_cpus; cpu++)
		buffer_join(&cores, ", ", cpu_json(dt, cpu));
	return format("\"compatible\": [%s], \"cores\": [%s]", names.data ?: "", cores.data ?: "");
}
