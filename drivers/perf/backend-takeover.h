/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Part of backend.h: parking the in-tree driver, where the back end has one.
 *
 * All of it is for process context, with hotplug disabled until the module has loaded.
 */
#ifndef PMUKIT_BACKEND_TAKEOVER_H
#define PMUKIT_BACKEND_TAKEOVER_H

#include <linux/interrupt.h>
#include <linux/perf_event.h>

/* Mainline has no driver for Loongson 2. */
#define PMUKIT_TAKES_OVER \
	(IS_ENABLED(CONFIG_HW_PERF_EVENTS) && !IS_ENABLED(CONFIG_CPU_LOONGSON2EF))

struct pmu *pmukit_parked_next(struct pmu *pmu);

/* The in-tree PMUs that are being, or have been, replaced. */
#define for_each_parked_pmu(pmu)						\
	for (pmu = PMUKIT_TAKES_OVER ? pmukit_parked_next(NULL) : NULL; pmu;	\
	     pmu = pmukit_parked_next(pmu))

static inline bool pmukit_has_parked_pmus(void)
{
	return PMUKIT_TAKES_OVER && pmukit_parked_next(NULL);
}

struct perf_event *pmukit_intree_open(unsigned int cpu, u64 config);
struct irqaction *pmukit_intree_find_action(unsigned int irq, const char *name);
int pmukit_intree_free_line(unsigned int irq, const char *name, int cpu);
void pmukit_intree_restore_lines(void);
bool pmukit_should_retry(int err, unsigned int *tries);

/* Giving the driver back must not fail, and the only likely cause is a passing lack of memory. */
#define pmukit_retry(call)					\
	do {							\
		unsigned int tries = 0;				\
								\
		while (pmukit_should_retry(call, &tries))	\
			;					\
	} while (0)

/**
 * pmukit_hw_intree_is_known() - recognise a PMU of the in-tree driver
 * @pmu: any registered PMU
 *
 * Return: whether it is one, and all of its structure that parking uses checks.
 */
bool pmukit_hw_intree_is_known(struct pmu *pmu);

/**
 * pmukit_hw_intree_uses_nmi() - say whether its line may be one that a module cannot free
 * @pmu: a known PMU
 */
bool pmukit_hw_intree_uses_nmi(struct pmu *pmu);

/**
 * pmukit_hw_intree_is_miswired() - find a fault that a real overflow must not be let to show
 *
 * Context: bound to the CPU in question, with no in-tree event open.
 * Return: true if its overflows are known not to reach the in-tree driver.
 */
bool pmukit_hw_intree_is_miswired(void);

/**
 * pmukit_hw_intree_park() - keep the in-tree driver off the hardware, and free its lines
 *
 * No event is open on it and none can be, but for pmukit_intree_open(). Even a
 * failure is followed by pmukit_hw_intree_unpark().
 *
 * Return: 0, or an errno.
 */
int pmukit_hw_intree_park(void);

/**
 * pmukit_hw_intree_unpark() - undo that, once we have left the hardware and the lines
 */
void pmukit_hw_intree_unpark(void);

/**
 * pmukit_hw_guests_would_lose() - say whether guests' virtual PMUs can carry on
 *
 * Context: once the online CPUs are in our PMUs.
 * Return: NULL if they can or there are none, or why not, as part of a log line.
 */
const char *pmukit_hw_guests_would_lose(void);

/**
 * pmukit_hw_intree_replaced() - give the back end the PMU that replaces a parked one
 * @parked: the in-tree PMU
 * @successor: ours, about to be registered
 */
void pmukit_hw_intree_replaced(struct pmu *parked, struct pmu *successor);

/**
 * pmukit_hw_task_is_opening() - say whether a task is inside perf_event_open()
 * @task: a user task, whose stack cannot go away
 *
 * Context: atomic.
 * Return: true if it is. True may also be said of one that has just left.
 */
bool pmukit_hw_task_is_opening(struct task_struct *task);

#endif
