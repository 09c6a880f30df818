// SPDX-License-Identifier: GPL-2.0-only
/* Where an Arm PMU's interrupt may be: parameter, firmware, known SoCs, discovery. */

#include <linux/acpi.h>
#include <linux/ctype.h>
#include <linux/irq.h>
#include <linux/moduleparam.h>
#include <linux/of.h>

#include <asm/cputype.h>

#include "arm.h"
#include "socs.h"

#define MAX_NAMED_LINES	64
#define USUAL_PPI	7

static unsigned int named_base, named_count;
static u16 named[MAX_NAMED_LINES];

static int parse_lines(const char *text)
{
	unsigned int number, end;

	if (!strncasecmp(text, "ppi:", 4))
		named_base = GIC_FIRST_PPI;
	else if (!strncasecmp(text, "spi:", 4))
		named_base = GIC_FIRST_SPI;
	else
		return -EINVAL;
	end = named_base == GIC_FIRST_PPI ? GIC_FIRST_SPI : GIC_END_OF_SPIS;

	text += 3;
	do {
		if (named_count == MAX_NAMED_LINES || !isdigit(*++text))
			return -EINVAL;
		for (number = 0; isdigit(*text); text++) {
			number = number * 10 + *text - '0';
			if (named_base + number >= end)
				return -EINVAL;
		}
		named[named_count++] = number;
	} while (*text == ',');

	return *skip_spaces(text) ? -EINVAL : 0;
}

static char *irq_text = "";
module_param_named(irq, irq_text, charp, 0444);
MODULE_PARM_DESC(irq, "Lines to try first, numbered as in a device tree: ppi:7, spi:94 or spi:60,61,62,63");

int arm_lines_init(void)
{
	if (!*irq_text || !parse_lines(irq_text))
		return 0;

	pr_err("irq=%.40s is not understood; use irq=ppi:N (0-15), or irq=spi:N,... (0-987, at most %u) in CPU order\n",
	       irq_text, MAX_NAMED_LINES);
	return -EINVAL;
}

enum { DISCOVER_NONE, DISCOVER_PPI, DISCOVER_SPI };
static const char * const discover_names[] = { "none", "ppi", "spi", NULL };
static struct pmukit_choice discover = { discover_names, DISCOVER_PPI };
module_param_cb(discover, &pmukit_choice_ops, &discover, 0444);
MODULE_PARM_DESC(discover, "Unused lines to search for the interrupt: none, ppi (the default), or spi for both kinds");

/* A list is in CPU order if all is well, but each entry gets its turn. */
static unsigned int nth_guess(unsigned int n, unsigned int count)
{
	return (raw_smp_processor_id() + n) % count;
}

static bool offer_named(struct pmukit_search *search)
{
	unsigned int n;

	for (n = 0; n < named_count; n++) {
		if (arm_gic_offer(search, named_base + named[nth_guess(n, named_count)],
				  IRQ_TYPE_LEVEL_HIGH, "irq="))
			return true;
	}
	return false;
}

/* Of @lines, the one that stands where this CPU does in @mpidrs, or the only one. */
static const char *this_cpus_line(const char *mpidrs, const char *lines)
{
	u64 mpidr = read_cpuid_mpidr() & MPIDR_HWID_BITMASK;
	u64 listed;
	int len;

	/* "*", for all CPUs, is no number. */
	while (sscanf(mpidrs, "%llx%n", &listed, &len) == 1 && listed != mpidr) {
		if (!mpidrs[len])
			return NULL;
		mpidrs += len + 1;
		if (strchr(lines, ','))
			lines = strchr(lines, ',') + 1;
	}
	return lines;
}

static bool offer_row(struct pmukit_search *search, const char *mpidrs, const char *lines,
		      const char *controller)
{
	static const char origin[] = "the table of known SoCs";
	const char *line = this_cpus_line(mpidrs, lines + strlen("spi:"));
	u32 cell[4] = {};
	int count;

	if (!line)
		return false;
	count = sscanf(line, "%u.%u.%u.%u", &cell[0], &cell[1], &cell[2], &cell[3]);
	if (str_has_prefix(lines, "irq:"))
		return arm_dt_offer_cells(search, controller, cell, count, origin);
	cell[0] += str_has_prefix(lines, "ppi:") ? GIC_FIRST_PPI : GIC_FIRST_SPI;
	return arm_gic_offer(search, cell[0], IRQ_TYPE_LEVEL_HIGH, origin);
}

/* dts/module-table.awk describes the fields of known_socs. */
static const char *next_field(const char *field)
{
	return field + strlen(field) + 1;
}

static bool offer_known(struct pmukit_search *search)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(known_socs); i++) {
		const char *mpidrs = next_field(known_socs[i]), *lines = next_field(mpidrs);

		if (of_machine_is_compatible(known_socs[i]) &&
		    offer_row(search, mpidrs, lines, next_field(lines)))
			return true;
	}
	return false;
}

static bool offer_unused(struct pmukit_search *search)
{
	unsigned int id, end = arm_gic_end();

	if (discover.chosen == DISCOVER_NONE || !end)
		return false;
	if (discover.chosen == DISCOVER_PPI)
		end = GIC_FIRST_SPI;

	for (id = GIC_FIRST_PPI; id < end; id++) {
		/* The same sixteen PPIs, but the usual one first. */
		if (arm_gic_offer(search, id < GIC_FIRST_SPI ? id ^ USUAL_PPI : id,
				  IRQ_TYPE_LEVEL_HIGH, "discovery"))
			return true;
	}
	return false;
}

bool pmukit_hw_offer_lines(struct pmukit_search *search)
{
	switch (search->source) {
	case PMUKIT_FROM_PARAMETER:
		return offer_named(search);
	case PMUKIT_FROM_FIRMWARE:
		if (IS_ENABLED(CONFIG_ACPI) && !acpi_disabled)
			return arm_madt_offer_lines(search);
		return arm_dt_offer_lines(search);
	case PMUKIT_FROM_SOC_TABLE:
		return offer_known(search);
	case PMUKIT_FROM_DISCOVERY:
		return offer_unused(search);
	default:
		return false;
	}
}
