// SPDX-License-Identifier: GPL-2.0-only
/* Holding interrupt lines, passing a shared one round, and abandoning a bad one. */

#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/irqdomain.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "pmukit.h"

/* Far more than a slow deassertion, or a lap of a shared line, can account for. */
#define STUCK_AFTER	1000
/* Checks by the watchdog, so a second: a hypervisor may hold an interrupt back for a while. */
#define DEAD_AFTER	10

static HLIST_HEAD(irqs);
static bool suspended;
/* CPUs that still rely on a line which has stuck, and has been masked. */
static cpumask_t stuck_cpus;

static struct pmukit_irq *to_pmukit_irq(struct pmukit_line *line)
{
	return container_of(line, struct pmukit_irq, line);
}

static long fall_back_to_timer(void *data)
{
	struct pmukit_cpu *cpu = data;

	pmukit_irq_disable(cpu->irq.held);
	cpu->irq.held = NULL;
	cpu->irq.source = PMUKIT_FROM_NOWHERE;
	if (cpu->pmu)
		WRITE_ONCE(cpu->pmu->polled, true);
	pmukit_cpu_reset(cpu, PMUKIT_MODE_TIMER);
	return 0;
}

static void abandon_bad_lines(struct work_struct *work)
{
	unsigned int id;

	mutex_lock(&pmukit_lock);
	for_each_possible_cpu(id) {
		struct pmukit_cpu *cpu = per_cpu_ptr(pmukit_cpus, id);
		struct pmukit_irq *irq = cpu->irq.held;
		bool stuck;

		if (!irq || !pmukit_cpu_is_up(cpu))
			continue;
		stuck = pmukit_irq_was_stuck(id);
		if (!stuck && READ_ONCE(cpu->irq.late) < DEAD_AFTER)
			continue;
		pr_warn("CPU%u: %s %u %s; sampling by timer from now on\n", id, irq->line.kind,
			irq->line.number,
			stuck ? "keeps firing with no overflow" : "no longer brings overflows");
		work_on_cpu(id, fall_back_to_timer, cpu);
		pmukit_irq_put(irq);
	}
	mutex_unlock(&pmukit_lock);
}

static DECLARE_WORK(abandon_work, abandon_bad_lines);

static void mark_stuck(const struct cpumask *cpus)
{
	unsigned int id;

	for_each_cpu(id, cpus)
		cpumask_set_cpu(id, &stuck_cpus);
	schedule_work(&abandon_work);
}

/* The watchdog has found an overflow on this CPU that its line has yet to bring. */
void pmukit_irq_note_late(struct pmukit_cpu *cpu)
{
	if (!READ_ONCE(suspended) && ++cpu->irq.late >= DEAD_AFTER)
		schedule_work(&abandon_work);
}

/* Whether a CPU's line has stuck since the last time of asking. */
bool pmukit_irq_was_stuck(unsigned int cpu)
{
	return cpumask_test_and_clear_cpu(cpu, &stuck_cpus);
}

static irqreturn_t percpu_interrupt(int number, void *data)
{
	struct pmukit_cpu *cpu = data;

	if (likely(++cpu->irq.spurious < STUCK_AFTER))
		return pmukit_overflow_percpu(cpu);

	cpu->irq.spurious = 0;
	disable_percpu_irq(number);
	mark_stuck(cpumask_of(smp_processor_id()));
	return IRQ_NONE;
}

static int percpu_request(struct pmukit_line *line)
{
	if (irq_has_action(line->irq))
		return -EBUSY;
	return request_percpu_irq(line->irq, percpu_interrupt, "pmukit", pmukit_cpus);
}

static void percpu_free(struct pmukit_line *line)
{
	free_percpu_irq(line->irq, pmukit_cpus);
}

static void percpu_enable(struct pmukit_line *line)
{
	enable_percpu_irq(line->irq, line->trigger);
}

static void percpu_disable(struct pmukit_line *line)
{
	disable_percpu_irq(line->irq);
}

const struct pmukit_line_ops pmukit_percpu_line = {
	.request = percpu_request,
	.free = percpu_free,
	.enable = percpu_enable,
	.disable = percpu_disable,
};

/* Steer the line to the next CPU that may be raising it. Return: whether there was one. */
static bool steer_to_next_cpu(struct pmukit_irq *irq)
{
	unsigned int self = smp_processor_id(), id;

	for_each_cpu_wrap(id, &irq->cpus, self) {
		if (id != self && READ_ONCE(per_cpu_ptr(pmukit_cpus, id)->irq.may_raise))
			return !irq_set_affinity(irq->line.irq, cpumask_of(id));
	}
	return false;
}

static irqreturn_t steered_interrupt(int number, void *data)
{
	struct pmukit_cpu *cpu = this_cpu_ptr(pmukit_cpus);
	struct pmukit_irq *irq = data;

	if (likely(cpu->irq.held == irq)) {
		if (likely(pmukit_overflow())) {
			irq->spurious = 0;
			return IRQ_HANDLED;
		}
		/* Only now is it sure that no stopped counter has its flag up. */
		WRITE_ONCE(cpu->irq.may_raise, cpu->hw.running);
	}

	if (++irq->spurious == STUCK_AFTER) {
		disable_irq_nosync(number);
		mark_stuck(&irq->cpus);
		return IRQ_NONE;
	}
	return IRQ_RETVAL(steer_to_next_cpu(irq));
}

static int steered_request(struct pmukit_line *line)
{
	/* Counters and timers run on in suspend-to-idle, where a masked line would look dead. */
	unsigned long flags = IRQF_NO_SUSPEND | IRQF_NO_THREAD | IRQF_NOBALANCING | IRQF_NO_AUTOEN;

	if (irq_has_action(line->irq))
		return -EBUSY;
	return request_irq(line->irq, steered_interrupt, flags | line->trigger, "pmukit",
			   to_pmukit_irq(line));
}

static void steered_free(struct pmukit_line *line)
{
	/* The line may be another device's, and free_irq() would leave it pinned. */
	irq_set_affinity(line->irq, cpu_online_mask);
	free_irq(line->irq, to_pmukit_irq(line));
	irq_clear_status_flags(line->irq, IRQ_NO_BALANCING);
}

static void steered_set_enabled(struct pmukit_irq *irq, bool enabled)
{
	if (enabled == irq->enabled)
		return;
	irq->enabled = enabled;
	if (enabled)
		enable_irq(irq->line.irq);
	else
		disable_irq(irq->line.irq);
}

/* If the line cannot be steered it may arrive here anyway, which the self-test will show. */
static void steered_enable(struct pmukit_line *line)
{
	irq_set_affinity(line->irq, cpumask_of(raw_smp_processor_id()));
	steered_set_enabled(to_pmukit_irq(line), true);
}

static void steered_disable(struct pmukit_line *line)
{
	struct pmukit_irq *irq = to_pmukit_irq(line);

	steered_set_enabled(irq, false);
	if (cpumask_empty(&irq->cpus))
		return;
	irq_set_affinity(line->irq, cpumask_of(cpumask_first(&irq->cpus)));
	steered_set_enabled(irq, !suspended);
}

const struct pmukit_line_ops pmukit_steered_line = {
	.request = steered_request,
	.free = steered_free,
	.enable = steered_enable,
	.disable = steered_disable,
};

/*
 * While a CPU forces overflows to find its line, they may be raising one that
 * other CPUs hold, and to them it would look stuck. Keep those lines masked.
 */
void pmukit_irqs_suspend(bool suspend)
{
	struct pmukit_irq *irq;

	lockdep_assert_held(&pmukit_lock);
	WRITE_ONCE(suspended, suspend);
	hlist_for_each_entry(irq, &irqs, node) {
		if (irq->line.ops == &pmukit_steered_line)
			steered_set_enabled(irq, !suspend && !cpumask_empty(&irq->cpus));
	}
}

/* Let a line interrupt this CPU. */
void pmukit_irq_enable(struct pmukit_irq *irq)
{
	unsigned int id = raw_smp_processor_id();

	cpumask_set_cpu(id, &irq->cpus);
	if (irq->spurious >= STUCK_AFTER)
		mark_stuck(cpumask_of(id));
	if (irq->line.ops->enable)
		irq->line.ops->enable(&irq->line);
	per_cpu_ptr(pmukit_cpus, id)->irq.edge_triggered =
		irq_get_trigger_type(irq->line.irq) & IRQ_TYPE_EDGE_BOTH;
}

void pmukit_irq_disable(struct pmukit_irq *irq)
{
	cpumask_clear_cpu(raw_smp_processor_id(), &irq->cpus);
	if (irq->line.ops->disable)
		irq->line.ops->disable(&irq->line);
}

struct pmukit_irq *pmukit_irq_find(unsigned int number)
{
	struct pmukit_irq *irq;

	lockdep_assert_held(&pmukit_lock);
	hlist_for_each_entry(irq, &irqs, node) {
		if (irq->line.irq == number)
			return irq;
	}
	return NULL;
}

/* Request a line, unless another CPU has. On failure its mapping is still the caller's. */
struct pmukit_irq *pmukit_irq_get(const struct pmukit_line *line)
{
	struct pmukit_irq *irq = pmukit_irq_find(line->irq);
	int err;

	if (!irq) {
		irq = kzalloc(sizeof(*irq), GFP_KERNEL);
		if (!irq)
			return ERR_PTR(-ENOMEM);
		irq->line = *line;

		err = line->ops->request(&irq->line);
		if (err) {
			kfree(irq);
			return ERR_PTR(err);
		}
		hlist_add_head(&irq->node, &irqs);
	}
	irq->users++;
	return irq;
}

/* Dispose of a line's mapping, if it was made for us. No handler is installed. */
void pmukit_irq_unmap(const struct pmukit_line *line)
{
	struct cpumask *percpu_enabled;
	struct irq_desc *desc;

	if (!line->mapped)
		return;

	/* The kernel allocates this mask when it maps a per-CPU line, and never frees it. */
	desc = irq_data_to_desc(irq_get_irq_data(line->irq));
	percpu_enabled = desc->percpu_enabled;
	desc->percpu_enabled = NULL;
	irq_dispose_mapping(line->irq);
	kfree(percpu_enabled);
}

void pmukit_irq_put(struct pmukit_irq *irq)
{
	if (--irq->users)
		return;

	WARN_ON_ONCE(!cpumask_empty(&irq->cpus));
	irq->line.ops->free(&irq->line);
	pmukit_irq_unmap(&irq->line);
	hlist_del(&irq->node);
	kfree(irq);
}

/* Once every CPU has disabled its line. */
void pmukit_irqs_exit(void)
{
	unsigned int id;

	cancel_work_sync(&abandon_work);
	for_each_possible_cpu(id) {
		struct pmukit_irq *irq = per_cpu_ptr(pmukit_cpus, id)->irq.held;

		if (irq)
			pmukit_irq_put(irq);
	}
}
