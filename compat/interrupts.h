/* SPDX-License-Identifier: GPL-2.0-only */
/* The interrupt calls that 5.10 or Android lacks. */
#ifndef PMUKIT_COMPAT_INTERRUPTS_H
#define PMUKIT_COMPAT_INTERRUPTS_H

#include <linux/interrupt.h>
/* irq_has_action() was here until 5.11. */
#include <linux/irq.h>

#if defined(MODULE) && defined(HAVE_PRIVATE_IRQ_SET_AFFINITY)
/* Nothing that is exported steers a line to a CPU that is offline, so ask its chip. */
static inline int compat_irq_force_affinity(unsigned int irq, const struct cpumask *cpus)
{
	struct irq_data *data = irq_get_irq_data(irq);
	struct irq_desc *desc = irq_data_to_desc(data);
	int ret;

	if (!data->chip->irq_set_affinity)
		return -EINVAL;

	raw_spin_lock_irq(&desc->lock);
	ret = data->chip->irq_set_affinity(data, cpus, true);
	if (ret >= 0)
		cpumask_copy(irq_data_get_affinity_mask(data), cpus);
	raw_spin_unlock_irq(&desc->lock);
	return min(ret, 0);
}
#define irq_force_affinity compat_irq_force_affinity

/* Setting a hint moves the line too, but does not say if that failed. */
static inline int compat_irq_set_affinity(unsigned int irq, const struct cpumask *cpus)
{
	int err = irq_set_affinity_hint(irq, cpus);

	/* free_irq() warns of a hint that is left. */
	irq_set_affinity_hint(irq, NULL);
	if (!err && !cpumask_equal(irq_get_affinity_mask(irq), cpus))
		return -EINVAL;
	return err;
}
#define irq_set_affinity compat_irq_set_affinity
#endif

/* Android's symbol lists lack it. */
#if defined(MODULE) && defined(CONFIG_ANDROID_VENDOR_HOOKS)
static inline bool compat_irq_has_action(unsigned int irq)
{
	struct irq_data *data = irq_get_irq_data(irq);

	return data && READ_ONCE(irq_data_to_desc(data)->action);
}
#define irq_has_action compat_irq_has_action
#endif

/* From 5.13, and late in the 5.10 series. */
#ifndef IRQF_NO_AUTOEN
#define IRQF_NO_AUTOEN	0x00080000

static inline int compat_request_irq(unsigned int irq, irq_handler_t handler,
				     unsigned long flags, const char *name, void *data)
{
	int err;

	if (!(flags & IRQF_NO_AUTOEN))
		return request_irq(irq, handler, flags, name, data);

	irq_set_status_flags(irq, IRQ_NOAUTOEN);
	err = request_irq(irq, handler, flags & ~IRQF_NO_AUTOEN, name, data);
	irq_clear_status_flags(irq, IRQ_NOAUTOEN);
	return err;
}
#define request_irq compat_request_irq
#endif

#endif
