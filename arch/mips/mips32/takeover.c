// SPDX-License-Identifier: GPL-2.0-only
/*
 * Parking the in-tree MIPS driver.
 *
 * It holds its interrupt only while it has events, by a count of its own. That
 * count can outlive every event that perf knows of: an event whose task has exited
 * keeps it up until it is closed, and one that the driver refuses does so for
 * good. When it reaches zero the driver resets the counters, whoever is using them.
 * So raise it by one for as long as the driver is parked, and remove the handler.
 */

#include <linux/sched/task_stack.h>
#include <asm/time.h>
#include <asm/unistd.h>

#include "../mips.h"

#define ACTION_NAME	"mips_perf_pmu"

static void (*drop_reference)(struct perf_event *event);
static int (*intree_perf_irq)(void);

bool pmukit_hw_intree_is_known(struct pmu *pmu)
{
	return pmu->type == PERF_TYPE_RAW && !strcmp(pmu->name, "cpu") && !pmu->module &&
	       !pmu->attr_groups;
}

bool pmukit_hw_intree_uses_nmi(struct pmu *pmu)
{
	return false;
}

/* On an input whose handler knows nothing of counters, an overflow hangs the CPU. */
bool pmukit_hw_intree_is_miswired(void)
{
	struct pmukit_hw_cpu hw = {};
	unsigned long flags;

	/* The test knows no other counters, and nor could we replace their driver. */
	if (pmukit_hw_identify(&hw.type) || read_c0_perfctrl0() & MIPS_PERFCTRL_W)
		return false;

	local_irq_save(flags);
	pmukit_hw_reset(&hw, true);
	local_irq_restore(flags);
	return !mips32_may_arrive_on(&hw, mips32_platform_irq());
}

static int no_perf_irq(void)
{
	return 0;
}

static int take_reference(void)
{
	struct perf_event *event;

	event = pmukit_intree_open(raw_smp_processor_id(), PERF_COUNT_HW_CPU_CYCLES);
	/* A driver that cannot get its interrupt has never had an event. */
	if (IS_ERR(event))
		return event == ERR_PTR(-ENOMEM) ? -ENOMEM : 0;

	drop_reference = event->destroy;
	event->destroy = NULL;
	perf_event_release_kernel(event);
	return 0;
}

int pmukit_hw_intree_park(void)
{
	int err = take_reference();

	if (err)
		return err;

	/* With no line of its own, the driver is called from the timer's handler. */
	intree_perf_irq = xchg(&perf_irq, no_perf_irq);
	synchronize_rcu();
	return pmukit_intree_free_line(mips32_platform_irq(), ACTION_NAME, -1);
}

void pmukit_hw_intree_unpark(void)
{
	pmukit_intree_restore_lines();
	if (intree_perf_irq) {
		WRITE_ONCE(perf_irq, intree_perf_irq);
		synchronize_rcu();
	}

	/* The driver's destroy callback does not look at its event. */
	if (drop_reference)
		drop_reference(NULL);
}

/* MIPS KVM gives guests no counters. */
const char *pmukit_hw_guests_would_lose(void)
{
	return NULL;
}

void pmukit_hw_intree_replaced(struct pmu *parked, struct pmu *successor)
{
}

/* v0 holds the number until the call returns. o32 can also pass it to syscall(), in a0. */
bool pmukit_hw_task_is_opening(struct task_struct *task)
{
	enum { O32_SYSCALL = 4000, O32_OPEN = 4333, N64_OPEN = 5292, N32_OPEN = 6296 };
	const struct pt_regs *regs = task_pt_regs(task);
	unsigned long number = regs->regs[2] == O32_SYSCALL ? regs->regs[4] : regs->regs[2];

	return number == O32_OPEN || number == N64_OPEN || number == N32_OPEN;
}
