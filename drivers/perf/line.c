// SPDX-License-Identifier: GPL-2.0-only
/* Holding interrupt lines, passing a shared one round, and giving up a bad one. */

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irqdomain.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "line.h"

/* Far more than a slow deassertion, or a lap of a shared line, can account for. */
#define STUCK_AFTER	1000
/* Checks by the timer, so a second: a hypervisor may hold an interrupt back for a while. */
#define DEAD_AFTER	10

static HLIST_HEAD(lines);
static bool quietened;
/* CPUs whose line has stuck, and been masked, and that still rely on it. */
static cpumask_t stranded;

static long fall_back_to_timer(void *data)
{
	struct pmukit_cpu *cpu = data;

	pmukit_line_leave(cpu->line);
	cpu->line = NULL;
	cpu->source = PMUKIT_FROM_NOWHERE;
	if (cpu->pmu)
		WRITE_ONCE(cpu->pmu->polled, true);
	pmukit_cpu_reset(cpu, false);
	return 0;
}

static void rescue_stranded(struct work_struct *work)
{
	unsigned int id;

	/* No CPU that is ready can get past our offline callback while this is held. */
	mutex_lock(&pmukit_lock);
	for_each_possible_cpu(id) {
		struct pmukit_cpu *cpu = per_cpu_ptr(pmukit_cpus, id);
		struct pmukit_line *line = cpu->line;
		bool stuck;

		if (!line || !cpu->ready)
			continue;
		stuck = pmukit_line_was_stuck(id);
		if (!stuck && READ_ONCE(cpu->unanswered) < DEAD_AFTER)
			continue;
		pr_warn("CPU%u: %s %u %s; sampling by timer from now on\n", id, line->is.kind,
			line->is.number,
			stuck ? "keeps firing with no overflow" : "no longer brings overflows");
		work_on_cpu(id, fall_back_to_timer, cpu);
		pmukit_line_put(line);
	}
	mutex_unlock(&pmukit_lock);
}

static DECLARE_WORK(rescue_work, rescue_stranded);

static void strand(const struct cpumask *cpus)
{
	unsigned int id;

	for_each_cpu(id, cpus)
		cpumask_set_cpu(id, &stranded);
	schedule_work(&rescue_work);
}

/* The timer has found an overflow on this CPU that its line has yet to bring. */
void pmukit_line_is_late(struct pmukit_cpu *cpu)
{
	if (!READ_ONCE(quietened) && ++cpu->unanswered >= DEAD_AFTER)
		schedule_work(&rescue_work);
}

/* Whether a CPU's line has stuck since the last time of asking. */
bool pmukit_line_was_stuck(unsigned int cpu)
{
	return cpumask_test_and_clear_cpu(cpu, &stranded);
}

static noinline irqreturn_t percpu_give_up(int irq, struct pmukit_cpu *cpu)
{
	cpu->misses = 0;
	disable_percpu_irq(irq);
	strand(cpumask_of(smp_processor_id()));
	return IRQ_NONE;
}

static irqreturn_t percpu_interrupt(int irq, void *data)
{
	struct pmukit_cpu *cpu = data;

	if (likely(++cpu->misses < STUCK_AFTER))
		return pmukit_own_overflow(cpu);
	return percpu_give_up(irq, cpu);
}

static int percpu_request(struct pmukit_line *line)
{
	if (irq_has_action(line->is.irq))
		return -EBUSY;
	return request_percpu_irq(line->is.irq, percpu_interrupt, "pmukit", pmukit_cpus);
}

static void percpu_free(struct pmukit_line *line)
{
	free_percpu_irq(line->is.irq, pmukit_cpus);
}

static void percpu_join(struct pmukit_line *line)
{
	enable_percpu_irq(line->is.irq, line->is.trigger);
}

static void percpu_leave(struct pmukit_line *line)
{
	disable_percpu_irq(line->is.irq);
}

const struct pmukit_line_ops pmukit_percpu_line = {
	.request = percpu_request,
	.free = percpu_free,
	.join = percpu_join,
	.leave = percpu_leave,
};

/* Steer the line to the next CPU that may be raising it. */
static bool pass_on(struct pmukit_line *line)
{
	unsigned int self = smp_processor_id(), id;

	for_each_cpu_wrap(id, &line->joined, self) {
		if (id != self && READ_ONCE(per_cpu_ptr(pmukit_cpus, id)->armed))
			return !irq_set_affinity(line->is.irq, cpumask_of(id));
	}
	return false;
}

static irqreturn_t steered_interrupt(int irq, void *data)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	struct pmukit_line *line = data;

	if (likely(cpu->line == line)) {
		if (likely(pmukit_overflow())) {
			line->misses = 0;
			return IRQ_HANDLED;
		}
		/* Only now is it sure that no stopped counter has its flag up. */
		WRITE_ONCE(cpu->armed, cpu->running != 0);
	}

	if (++line->misses == STUCK_AFTER) {
		disable_irq_nosync(irq);
		strand(&line->joined);
		return IRQ_NONE;
	}
	return IRQ_RETVAL(pass_on(line));
}

static int steered_request(struct pmukit_line *line)
{
	/* Counters and timers run on in suspend-to-idle, where a masked line would look dead. */
	unsigned long flags = IRQF_NO_SUSPEND | IRQF_NO_THREAD | IRQF_NOBALANCING | IRQF_NO_AUTOEN;

	if (irq_has_action(line->is.irq))
		return -EBUSY;
	return request_irq(line->is.irq, steered_interrupt, flags | line->is.trigger, "pmukit",
			   line);
}

static void steered_free(struct pmukit_line *line)
{
	free_irq(line->is.irq, line);
}

static void steered_set_open(struct pmukit_line *line, bool open)
{
	if (open == line->open)
		return;
	line->open = open;
	if (open)
		enable_irq(line->is.irq);
	else
		disable_irq(line->is.irq);
}

/* If the line cannot be steered it may be here anyway, which the proof will show. */
static void steered_join(struct pmukit_line *line)
{
	irq_set_affinity(line->is.irq, cpumask_of(raw_smp_processor_id()));
	steered_set_open(line, true);
}

static void steered_leave(struct pmukit_line *line)
{
	steered_set_open(line, false);
	if (cpumask_empty(&line->joined))
		return;
	irq_set_affinity(line->is.irq, cpumask_of(cpumask_first(&line->joined)));
	steered_set_open(line, !quietened);
}

const struct pmukit_line_ops pmukit_steered_line = {
	.request = steered_request,
	.free = steered_free,
	.join = steered_join,
	.leave = steered_leave,
};

/*
 * While a CPU forces overflows to find its line, they may be raising one that
 * other CPUs hold, and to them it would look stuck. Keep those lines masked.
 */
void pmukit_lines_quieten(bool quiet)
{
	struct pmukit_line *line;

	WRITE_ONCE(quietened, quiet);
	hlist_for_each_entry(line, &lines, node) {
		if (line->is.ops == &pmukit_steered_line)
			steered_set_open(line, !quiet && !cpumask_empty(&line->joined));
	}
}

void pmukit_line_join(struct pmukit_line *line)
{
	unsigned int id = raw_smp_processor_id();

	cpumask_set_cpu(id, &line->joined);
	if (line->misses >= STUCK_AFTER)
		strand(cpumask_of(id));
	if (line->is.ops->join)
		line->is.ops->join(line);
}

void pmukit_line_leave(struct pmukit_line *line)
{
	cpumask_clear_cpu(raw_smp_processor_id(), &line->joined);
	if (line->is.ops->leave)
		line->is.ops->leave(line);
}

struct pmukit_line *pmukit_line_find(unsigned int irq)
{
	struct pmukit_line *line;

	hlist_for_each_entry(line, &lines, node) {
		if (line->is.irq == irq)
			return line;
	}
	return NULL;
}

/* On failure the candidate's mapping is still the caller's. */
struct pmukit_line *pmukit_line_get(const struct pmukit_candidate *candidate)
{
	struct pmukit_line *line = pmukit_line_find(candidate->irq);
	int err;

	if (!line) {
		line = kzalloc(sizeof(*line), GFP_KERNEL);
		if (!line)
			return ERR_PTR(-ENOMEM);
		line->is = *candidate;

		err = line->is.ops->request(line);
		if (err) {
			kfree(line);
			return ERR_PTR(err);
		}
		hlist_add_head(&line->node, &lines);
	}
	line->users++;
	return line;
}

void pmukit_line_put(struct pmukit_line *line)
{
	if (--line->users)
		return;

	line->is.ops->free(line);
	if (line->is.mapped)
		irq_dispose_mapping(line->is.irq);
	hlist_del(&line->node);
	kfree(line);
}

/* Once every CPU has left its line. */
void pmukit_lines_exit(void)
{
	unsigned int id;

	cancel_work_sync(&rescue_work);
	for_each_possible_cpu(id) {
		struct pmukit_line *line = per_cpu_ptr(pmukit_cpus, id)->line;

		if (line)
			pmukit_line_put(line);
	}
}
