// SPDX-License-Identifier: GPL-2.0-only
/* Searching for the interrupt line on which a CPU's overflows arrive. */

#include <linux/interrupt.h>
#include <linux/moduleparam.h>

#include "pmukit.h"

enum { ROUTE_AUTO, ROUTE_TIMER };
static const char * const route_names[] = { "auto", "timer", NULL };
static struct pmukit_choice route = { route_names, ROUTE_AUTO };
module_param_cb(route, &pmukit_choice_ops, &route, 0444);
MODULE_PARM_DESC(route, "auto (the default) to look for an overflow interrupt, timer to poll");

/* A guessed line is only watched, never enabled, until it behaves like ours. */
static bool is_good_guess(struct pmukit_cpu *cpu, unsigned int irq)
{
	bool follows;

	if (irq_has_action(irq) && !pmukit_irq_find(irq))
		return false;

	pmukit_cpu_reset(cpu, PMUKIT_MODE_INTERRUPT);
	follows = pmukit_selftest_irq_follows(cpu, irq);
	pmukit_cpu_reset(cpu, PMUKIT_MODE_TIMER);
	return follows;
}

static bool test_irq(struct pmukit_search *search, struct pmukit_cpu *cpu, struct pmukit_irq *irq,
		     const char *origin)
{
	bool arrives;

	cpu->irq.held = irq;
	pmukit_irq_enable(irq);
	pmukit_cpu_reset(cpu, PMUKIT_MODE_INTERRUPT);
	arrives = pmukit_selftest_irq_arrives(cpu);

	if (pmukit_irq_was_stuck(raw_smp_processor_id()))
		pmukit_search_fault(search, "%s %u (from %s) fires with no overflow",
				    irq->line.kind, irq->line.number, origin);
	else if (!arrives)
		pmukit_search_fault(search, "overflow did not arrive on %s %u (from %s)",
				    irq->line.kind, irq->line.number, origin);
	else
		return true;

	pmukit_cpu_reset(cpu, PMUKIT_MODE_TIMER);
	pmukit_irq_disable(irq);
	cpu->irq.held = NULL;
	return false;
}

static bool try_line(struct pmukit_search *search, const struct pmukit_line *line)
{
	struct pmukit_cpu *cpu = container_of(search->hw, struct pmukit_cpu, hw);
	struct pmukit_irq *irq;

	if (search->source == PMUKIT_FROM_DISCOVERY && !line->watched &&
	    !is_good_guess(cpu, line->irq))
		goto unmap;

	irq = pmukit_irq_get(line);
	if (IS_ERR(irq)) {
		pmukit_search_fault(search, "%s %u (from %s) %s", line->kind, line->number,
				    line->origin,
				    PTR_ERR(irq) == -EBUSY ? "is held by another device" :
							     "cannot be requested");
		goto unmap;
	}

	if (test_irq(search, cpu, irq, line->origin))
		return true;
	pmukit_irq_put(irq);
	return false;

unmap:
	pmukit_irq_unmap(line);
	return false;
}

/* CPUs tend to fail alike, so each outcome is logged once. */
static void report(const struct pmukit_search *search, const struct pmukit_irq *irq)
{
	unsigned int id = raw_smp_processor_id();
	static unsigned long reported;

	if (!search->fault[0] || __test_and_set_bit(search->source, &reported))
		return;
	if (irq)
		pr_notice("CPU%u: %s; found it on %s %u\n", id, search->fault, irq->line.kind,
			  irq->line.number);
	else
		pr_notice("CPU%u: %s; polling with a timer instead\n", id, search->fault);
}

/* Leaves this CPU with a line that it has enabled, or on the timer route. */
void pmukit_probe_irq(struct pmukit_cpu *cpu)
{
	struct pmukit_search search = { .hw = &cpu->hw, .try_line = try_line };

	search.source = route.chosen == ROUTE_TIMER ? PMUKIT_FROM_NOWHERE : PMUKIT_FROM_PARAMETER;
	pmukit_irqs_suspend(true);
	while (search.source != PMUKIT_FROM_NOWHERE && !pmukit_hw_offer_lines(&search))
		search.source++;
	/* The back end may have written counters behind their shadows. */
	pmukit_cpu_reset(cpu, cpu->irq.held ? PMUKIT_MODE_INTERRUPT : PMUKIT_MODE_TIMER);
	pmukit_irqs_suspend(false);

	cpu->irq.source = search.source;
	report(&search, cpu->irq.held);
}
