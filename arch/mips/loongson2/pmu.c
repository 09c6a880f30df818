// SPDX-License-Identifier: GPL-2.0-only
/* The two counters of the Loongson 2E and 2F. */

#include "../mips.h"

#define EVENT_SHIFT(counter)	((counter) ? 9 : 5)
#define OVERFLOW_PIN		6

static struct attribute *format[] = {
	PMUKIT_FORMAT(event, "config:0-4"),
	NULL
};

/* A kernel for these cores boots on no other, and they all have the counters. */
const char *pmukit_hw_identify(struct pmukit_cpu_type *type)
{
	type->name = "cpu";
	type->counters = BIT(PMUKIT_MAX_COUNTERS) - 1;
	type->max_code = PMUKIT_MAX_COUNTERS * LOONGSON2_EVENTS - 1;
	type->events = loongson2_model.events;
	type->format = format;
	type->caps = mips_caps;
	type->arch.model = &loongson2_model;
	return NULL;
}

void pmukit_hw_reset(struct pmukit_hw_cpu *hw, bool enable)
{
	loongson2_write_control(0ULL);
	loongson2_write_counts(0ULL);
}

bool pmukit_hw_has_event(const struct pmukit_cpu_type *type, u32 code)
{
	return true;
}

int pmukit_hw_encode(const struct pmukit_cpu_type *type, u32 code,
		     const struct perf_event_attr *attr, struct pmukit_config *config)
{
	unsigned int counter = code / LOONGSON2_EVENTS;
	int err = mips_encode_modes(attr, &config->filter);

	if (err)
		return err;
	config->evtype = config->filter | (code % LOONGSON2_EVENTS) << EVENT_SHIFT(counter);
	config->counters = BIT(counter);
	return 0;
}

bool pmukit_hw_offer_lines(struct pmukit_search *search)
{
	static const struct pmukit_line line = {
		.ops = &mips_line,
		.irq = MIPS_CPU_IRQ_BASE + OVERFLOW_PIN,
		.kind = "IP",
		.number = OVERFLOW_PIN,
		.origin = "the platform",
	};

	if (search->source != PMUKIT_FROM_FIRMWARE)
		return false;
	if (compat_loongson2_dispatches_pmu_irq())
		return search->try_line(search, &line);

	/* The request would succeed, and the first overflow would hang the machine. */
	pmukit_search_fault(search,
			    "this kernel does not dispatch IP %d without patches/loongson2-irq.patch",
			    OVERFLOW_PIN);
	return false;
}
