/* SPDX-License-Identifier: GPL-2.0-only */
/* Part of backend.h: how a back end offers the interrupt lines on which overflows may arrive. */
#ifndef PMUKIT_BACKEND_IRQ_H
#define PMUKIT_BACKEND_IRQ_H

#include <linux/irqreturn.h>
#include <linux/types.h>

struct pmukit_hw_cpu;
struct pmukit_line;

/* Where a CPU's line was found. The sources are tried in this order. */
enum pmukit_source {
	PMUKIT_FROM_PARAMETER,
	PMUKIT_FROM_FIRMWARE,
	PMUKIT_FROM_SOC_TABLE,
	PMUKIT_FROM_DISCOVERY,
	PMUKIT_FROM_NOWHERE,
};

/**
 * struct pmukit_line_ops - one way of attaching to an interrupt
 * @request: install a handler that calls pmukit_overflow(); 0 or an errno
 * @free: remove it
 * @enable: let the line interrupt this CPU; optional
 * @disable: stop it doing so; optional
 *
 * All are called in process context, one at a time, and the last two on the CPU.
 * The line's address is the same in each call, so it can serve as a dev_id.
 */
struct pmukit_line_ops {
	int (*request)(struct pmukit_line *line);
	void (*free)(struct pmukit_line *line);
	void (*enable)(struct pmukit_line *line);
	void (*disable)(struct pmukit_line *line);
};

/* A number that means a separate line on each CPU, such as a PPI. */
extern const struct pmukit_line_ops pmukit_percpu_line;
/* One line, steered by its affinity to one CPU or round several, such as an SPI. */
extern const struct pmukit_line_ops pmukit_steered_line;

/**
 * struct pmukit_line - a line on which overflows may arrive
 * @ops: how to attach to it
 * @irq: its Linux number
 * @trigger: an IRQ_TYPE_* to set, or 0 to leave it
 * @mapped: the mapping was made for this offer, and the core is to dispose of it
 * @watched: the back end has seen it follow an overflow, so it is no guess
 * @kind: what users call it, in capitals: "PPI"
 * @number: and its number among those
 * @origin: who named it, for the log: "the device tree"
 */
struct pmukit_line {
	const struct pmukit_line_ops *ops;
	unsigned int irq;
	unsigned int trigger;
	bool mapped;
	bool watched;
	const char *kind;
	unsigned int number;
	const char *origin;
};

/**
 * struct pmukit_search - one CPU's search for its line
 * @hw: the CPU; the back end may program its counters, which are reset afterwards
 * @source: where to look
 * @try_line: make a line the CPU's if its overflows arrive there, and say whether
 *	they do; if not, nothing is left of the attempt
 * @fault: the first thing that went wrong, or empty
 */
struct pmukit_search {
	struct pmukit_hw_cpu *hw;
	enum pmukit_source source;
	bool (*try_line)(struct pmukit_search *search, const struct pmukit_line *line);
	char fault[112];
};

__printf(2, 3) void pmukit_search_fault(struct pmukit_search *search, const char *fmt, ...);
irqreturn_t pmukit_overflow(void);

/**
 * pmukit_hw_offer_lines() - suggest where this CPU's overflows may arrive
 * @search: the search
 *
 * Tries each line that @search->source knows of, likeliest first, until one is
 * taken. Never offers a line that the kernel does not dispatch.
 *
 * Context: process, bound to the CPU.
 * Return: whether one was taken.
 */
bool pmukit_hw_offer_lines(struct pmukit_search *search);

#endif
