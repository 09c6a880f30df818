// SPDX-License-Identifier: GPL-2.0-only
/*
 * For tests: an interrupt line goes wrong after its driver has loaded. Write its
 * Linux number to the parameter "stick" and it fires again and again for no
 * reason, to "kill" and it never fires again, or to "stutter" and for a while it
 * is held back, a moment at a time.
 */

#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/module.h>

#define FIRINGS		3000
#define PATIENCE_MS	100
#define STUTTERS	10
#define STUTTER_MS	50

static bool is_taken_soon(unsigned int irq)
{
	ktime_t end = ktime_add_ms(ktime_get(), PATIENCE_MS);
	bool pending = true;

	while (pending && ktime_before(ktime_get(), end))
		irq_get_irqchip_state(irq, IRQCHIP_STATE_PENDING, &pending);
	return !pending;
}

static int stick(const char *value, const struct kernel_param *param)
{
	unsigned int irq, i;
	int err = kstrtouint(value, 0, &irq);

	/* A per-CPU line has to be the same CPU's throughout. */
	preempt_disable();
	for (i = 0; !err && i < FIRINGS; i++) {
		err = irq_set_irqchip_state(irq, IRQCHIP_STATE_PENDING, true);
		if (!is_taken_soon(irq))
			break;
	}
	preempt_enable();
	return err;
}

static void mask(void *irq)
{
	irq_set_irqchip_state(*(unsigned int *)irq, IRQCHIP_STATE_MASKED, true);
}

static int kill(const char *value, const struct kernel_param *param)
{
	unsigned int irq;
	int err = kstrtouint(value, 0, &irq);

	if (!err)
		on_each_cpu(mask, &irq, true);
	return err;
}

static void unmask(void *irq)
{
	irq_set_irqchip_state(*(unsigned int *)irq, IRQCHIP_STATE_MASKED, false);
}

static int stutter(const char *value, const struct kernel_param *param)
{
	unsigned int irq, i;
	int err = kstrtouint(value, 0, &irq);

	for (i = 0; !err && i < STUTTERS; i++) {
		on_each_cpu(mask, &irq, true);
		msleep(STUTTER_MS);
		on_each_cpu(unmask, &irq, true);
	}
	return err;
}

static const struct kernel_param_ops stick_ops = { .set = stick }, kill_ops = { .set = kill };
static const struct kernel_param_ops stutter_ops = { .set = stutter };
module_param_cb(stick, &stick_ops, NULL, 0200);
module_param_cb(kill, &kill_ops, NULL, 0200);
module_param_cb(stutter, &stutter_ops, NULL, 0200);

MODULE_DESCRIPTION("Stage a faulty interrupt line");
MODULE_LICENSE("GPL");
