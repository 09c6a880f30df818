// SPDX-License-Identifier: GPL-2.0-only
/* Where the counters' interrupt may be: a line of its own, or the timer's. */

#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/moduleparam.h>
#include <linux/of.h>
#include <linux/of_irq.h>
#include <linux/rcupdate.h>
#include <dt-bindings/interrupt-controller/mips-gic.h>
#include <asm/time.h>

#include "../mips.h"

#define WATCH_TRIES	8
/* Among the interrupts that the GIC keeps for each CPU. */
#define GIC_PERFCTR	3
#define TIMER_IRQ	(MIPS_CPU_IRQ_BASE + cp0_compare_irq)

static const char * const pin_names[] = { "auto", "ip:2", "ip:3", "ip:4", "ip:5", "ip:6", "ip:7",
					  NULL };
static struct pmukit_choice named = { pin_names };
module_param_cb(irq, &pmukit_choice_ops, &named, 0444);
MODULE_PARM_DESC(irq, "The CPU input to try first, ip:2 to ip:7; the kernel must dispatch it");

static int (*previous_perf_irq)(void);

static int timer_hook(void)
{
	return mips_interrupt(0, NULL);
}

static int hook_request(struct pmukit_line *line)
{
	previous_perf_irq = xchg(&perf_irq, timer_hook);
	return 0;
}

static void hook_free(struct pmukit_line *line)
{
	WRITE_ONCE(perf_irq, previous_perf_irq);
	synchronize_rcu();
}

/*
 * Before release 2, Cause does not say whether the timer or a counter raised
 * their line, so the timer's handler asks through perf_irq first.
 */
static const struct pmukit_line_ops hooked_line = {
	.request = hook_request,
	.free = hook_free,
};

static u32 pins_with_control(struct pmukit_hw_cpu *hw, u32 control)
{
	mips32_control(hw, 0, control);
	back_to_back_c0_hazard();
	udelay(2);
	return (read_c0_cause() & CAUSEF_IP) >> CAUSEB_IP;
}

/*
 * The CPU input that rises and falls with an overflow, or -1. This is watched
 * with interrupts off, for two reasons. If the input is one whose handler knows
 * nothing of counters, a real interrupt would hang the CPU. And on the timer's line,
 * a real interrupt would pass on the next tick with no wire there at all.
 */
static int wired_pin(struct pmukit_hw_cpu *hw)
{
	unsigned long flags;
	unsigned int try;
	u32 pins = 0;

	/* The timer may be holding the input up just then. */
	for (try = 0; try < WATCH_TRIES && !pins && !cpu_has_veic; try++) {
		local_irq_save(flags);
		pmukit_hw_write(hw, 0, 0);
		pins = ~pins_with_control(hw, 0);
		pins &= pins_with_control(hw, MIPS_PERFCTRL_IE | hw->arch.common_bits);
		pins &= ~pins_with_control(hw, 0);
		local_irq_restore(flags);
	}
	return fls(pins) - 1;
}

/* Behind another controller, nothing shows at the CPU until it is requested. */
static bool suits_wiring(unsigned int irq, int wired)
{
	int pin = mips_cpu_pin(irq);

	return pin < 0 ? wired != cp0_compare_irq && irq != TIMER_IRQ : wired == pin;
}

/* Whether it is safe to wait for a real overflow on a line, and there is any point. */
bool mips32_may_arrive_on(struct pmukit_hw_cpu *hw, unsigned int irq)
{
	return suits_wiring(irq, wired_pin(hw));
}

static bool offer(struct pmukit_search *search, unsigned int irq, const char *origin)
{
	int pin = mips_cpu_pin(irq), wired = wired_pin(search->hw);
	struct pmukit_line line = {
		.ops = pin == cp0_compare_irq && cp0_perfcount_irq < 0 ? &hooked_line : &mips_line,
		.irq = irq,
		.watched = true,
		.kind = pin < 0 ? "IRQ" : "IP",
		.number = pin < 0 ? irq : pin,
		.origin = origin,
	};

	if (suits_wiring(irq, wired))
		return search->try_line(search, &line);

	if (wired < 0 || wired == cp0_compare_irq)
		pmukit_search_fault(search, "overflow did not arrive on %s %u (from %s)",
				    line.kind, line.number, origin);
	else
		pmukit_search_fault(search,
				    "overflow raises IP %d, not %s %u (from %s), so try irq=ip:%d",
				    wired, line.kind, line.number, origin, wired);
	return false;
}

/* Return: 0 if there is no GIC, or if the counters' interrupt does not go through it. */
static unsigned int gic_irq(void)
{
	struct of_phandle_args spec = {
		.args_count = 3,
		.args = { GIC_LOCAL, GIC_PERFCTR, IRQ_TYPE_NONE },
	};
	unsigned int irq;

	if (!IS_ENABLED(CONFIG_MIPS_GIC))
		return 0;
	spec.np = of_find_compatible_node(NULL, NULL, "mti,gic");
	if (!spec.np)
		return 0;

	/* The mapping is there to stay, as it is when the kernel makes it. */
	irq = irq_create_of_mapping(&spec);
	of_node_put(spec.np);
	return irq;
}

unsigned int mips32_platform_irq(void)
{
	int irq = -1;

	if (cp0_perfcount_irq >= 0)
		irq = MIPS_CPU_IRQ_BASE + cp0_perfcount_irq;

	/* A MIPS_GENERIC kernel has this function, but does not export it. */
	if (get_c0_perfcount_int)
		irq = get_c0_perfcount_int();
	else
		irq = gic_irq() ?: irq;
	return irq < 0 ? TIMER_IRQ : irq;
}

bool pmukit_hw_offer_lines(struct pmukit_search *search)
{
	/* Such a counter overflows at bit 63, and only its low half is written. */
	if (read_c0_perfctrl0() & MIPS_PERFCTRL_W) {
		pmukit_search_fault(search, "the overflow of 64-bit counters is not supported");
		return false;
	}

	switch (search->source) {
	case PMUKIT_FROM_PARAMETER:
		return named.chosen && offer(search, MIPS_CPU_IRQ_BASE + named.chosen + 1, "irq=");
	case PMUKIT_FROM_FIRMWARE:
		return offer(search, mips32_platform_irq(), "the platform");
	case PMUKIT_FROM_DISCOVERY:
		/* The timer's is the one other input that the kernel is sure to dispatch. */
		return irq_has_action(TIMER_IRQ) && offer(search, TIMER_IRQ, "discovery");
	default:
		return false;
	}
}
