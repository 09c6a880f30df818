// SPDX-License-Identifier: GPL-2.0-only
/* Attaching to an interrupt that each CPU takes for itself. */

#include <linux/interrupt.h>

#include "mips.h"

irqreturn_t mips_interrupt(int irq, void *line)
{
	return pmukit_overflow();
}

/* Which of the CPU's own eight inputs an interrupt is, or -1. */
int mips_cpu_pin(unsigned int irq)
{
	unsigned int pin = irq - MIPS_CPU_IRQ_BASE;

	return pin < 8 && !cpu_has_veic ? pin : -1;
}

static int line_request(struct pmukit_line *line)
{
	int err = request_irq(line->irq, mips_interrupt,
			      MIPS_LINE_FLAGS | IRQF_SHARED | IRQF_PROBE_SHARED | IRQF_NO_THREAD,
			      "pmukit", line);

	/* That is how a line with another controller chained to it is refused. */
	return err == -EINVAL ? -EBUSY : err;
}

static void line_free(struct pmukit_line *line)
{
	free_irq(line->irq, line);
}

/* Each CPU has its own mask, and request_irq() opened only the caller's. */
static void line_enable(struct pmukit_line *line)
{
	int pin = mips_cpu_pin(line->irq);
	unsigned long flags;

	if (pin < 0)
		return;
	local_irq_save(flags);
	set_c0_status(STATUSF_IP0 << pin);
	local_irq_restore(flags);
}

const struct pmukit_line_ops mips_line = {
	.request = line_request,
	.free = line_free,
	.enable = line_enable,
};
