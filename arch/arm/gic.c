// SPDX-License-Identifier: GPL-2.0-only
/* Reaching a line of the GIC by its number, with no firmware node to go through. */

#include <linux/acpi.h>
#include <linux/irq.h>
#include <linux/irqdomain.h>
#include <linux/of.h>

#include "arm.h"

static struct irq_domain *gic;

static const char * const gic_names[] = {
	"arm,gic-v3", "arm,gic-400", "arm,cortex-a15-gic", "arm,cortex-a9-gic",
	"arm,cortex-a7-gic", "arm,pl390", "qcom,msm-8660-qgic", "qcom,msm-qgic2",
#ifdef CONFIG_ARM
	"arm,arm11mp-gic", "hisilicon,hip04-intc",
#endif
};

static bool is_gic(struct device_node *node)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(gic_names); i++) {
		if (of_device_is_compatible(node, gic_names[i]))
			return true;
	}
	return false;
}

/*
 * The GIC that the CPUs hang off is the one with per-CPU lines in use, and
 * those, the IPIs and the timer, are among the first interrupts to be mapped.
 */
void arm_gic_init(void)
{
	struct device_node *node;
	unsigned int irq;

	for (irq = 1; irq < 128 && !gic; irq++) {
		struct irq_data *data = irq_get_irq_data(irq);

		if (!data || !data->domain || data->hwirq >= GIC_FIRST_SPI ||
		    !irq_is_percpu_devid(irq))
			continue;
		node = irq_domain_get_of_node(data->domain);
		if (node ? is_gic(node) : !acpi_disabled)
			gic = data->domain;
	}

	if (gic || IS_ENABLED(CONFIG_ARM64))
		return;

	/* A 32-bit uniprocessor may use none. */
	for_each_node_with_property(node, "interrupt-controller") {
		if (!gic && is_gic(node))
			gic = irq_find_host(node);
	}
}

/* One past the GIC's last line, or 0 if there is no GIC. */
unsigned int arm_gic_end(void)
{
	return gic ? min_t(irq_hw_number_t, gic->hwirq_max, GIC_END_OF_SPIS) : 0;
}

static unsigned int map(unsigned int id, const struct pmukit_line *line)
{
	struct irq_fwspec spec = { .fwnode = gic->fwnode };

	if (is_of_node(spec.fwnode)) {
		spec.param[spec.param_count++] = id < GIC_FIRST_SPI;
		spec.param[spec.param_count++] = line->number;
	} else {
		spec.param[spec.param_count++] = id;
	}
	spec.param[spec.param_count++] = line->trigger;
	return irq_create_fwspec_mapping(&spec);
}

/* Try the line with this interrupt ID, which is a PPI's or higher. */
bool arm_gic_offer(struct pmukit_search *search, unsigned int id, unsigned int trigger,
		   const char *origin)
{
	bool ppi = id < GIC_FIRST_SPI;
	struct pmukit_line line = {
		.ops = ppi ? &pmukit_percpu_line : &pmukit_steered_line,
		.trigger = trigger,
		.kind = ppi ? "PPI" : "SPI",
		.number = id - (ppi ? GIC_FIRST_PPI : GIC_FIRST_SPI),
		.origin = origin,
	};

	if (id < arm_gic_end()) {
		line.irq = irq_find_mapping(gic, id);
		line.mapped = !line.irq;
		if (line.mapped)
			line.irq = map(id, &line);
	}

	if (line.irq)
		return search->try_line(search, &line);
	pmukit_search_fault(search, "this machine has no %s %u (from %s)", line.kind,
			    line.number, origin);
	return false;
}
