// SPDX-License-Identifier: GPL-2.0-only
/* Freeing the in-tree driver's interrupt lines, and requesting them again as it did. */

#include <linux/irq.h>
#include <linux/irqdesc.h>
#include <linux/slab.h>

#include "in-tree.h"
#include "takeover.h"

/**
 * struct freed_line - a request of the in-tree driver's that has been undone
 * @was: a copy of what the kernel kept of it
 * @irq: the line
 * @cpu: the CPU that the driver had steered it to and enables it on, or -1
 * @node: in @freed_lines
 */
struct freed_line {
	struct irqaction was;
	unsigned int irq;
	int cpu;
	struct list_head node;
};

static LIST_HEAD(freed_lines);

/* Only the in-tree driver could free an action of its own, and it has no cause to. */
struct irqaction *pmukit_intree_find_action(unsigned int irq, const char *name)
{
	struct irq_data *data = irq_get_irq_data(irq);
	struct irqaction *action;
	struct irq_desc *desc;

	if (!data)
		return NULL;
	desc = irq_data_to_desc(data);

	raw_spin_lock_irq(&desc->lock);
	action = desc->action;
	while (action && strcmp(action->name, name))
		action = action->next;
	raw_spin_unlock_irq(&desc->lock);
	return action;
}

/**
 * pmukit_intree_free_line() - free each handler that the in-tree driver has on a line
 * @irq: the line; if it is a per-CPU one, disabled on every CPU
 * @name: what the driver calls its handlers
 * @cpu: the CPU that the driver steers the line to and enables it on, or -1 if it does neither
 *
 * Return: 0, or -ENOMEM.
 */
int pmukit_intree_free_line(unsigned int irq, const char *name, int cpu)
{
	struct irqaction *action;
	struct freed_line *line;

	while ((action = pmukit_intree_find_action(irq, name))) {
		line = kzalloc(sizeof(*line), GFP_KERNEL);
		if (!line)
			return -ENOMEM;
		line->was = *action;
		line->irq = irq;
		line->cpu = cpu;
		list_add_tail(&line->node, &freed_lines);

		if (irq_is_percpu_devid(irq))
			free_percpu_irq(irq, line->was.percpu_dev_id);
		else
			free_irq(irq, line->was.dev_id);
	}
	return 0;
}

static int request_again(const struct freed_line *line)
{
	const struct irqaction *was = &line->was;
	unsigned long flags = was->flags;

	if (irq_is_percpu_devid(line->irq))
		return compat_request_percpu_irq_again(line->irq, was);

	/* Forced, because the CPU may be offline. As for the driver, one CPU needs no steering. */
	if (line->cpu >= 0) {
		int err = irq_force_affinity(line->irq, cpumask_of(line->cpu));

		if (err && num_possible_cpus() > 1)
			return err;
		flags |= compat_intree_irq_no_autoen();
	}
	return request_irq(line->irq, was->handler, flags, was->name, was->dev_id);
}

void pmukit_intree_restore_lines(void)
{
	struct freed_line *line, *next;

	list_for_each_entry_safe(line, next, &freed_lines, node) {
		pmukit_retry(request_again(line));
		list_del(&line->node);
		kfree(line);
	}
}
