/* SPDX-License-Identifier: GPL-2.0-only */
/* Follow a node's interrupts to their controller, as the kernel does. */
#ifndef DOCTOR_IRQ_H
#define DOCTOR_IRQ_H

#include "dt/tree.h"

#define MAX_SPEC_CELLS	16

enum { GIC_SPI, GIC_PPI, GIC_ESPI, GIC_EPPI };
enum { TRIGGER_EDGE_RISING = 1, TRIGGER_LEVEL_HIGH = 4 };

/* An interrupt as a node writes it. */
struct irq_spec {
	struct node *parent;
	int count;
	uint32_t cell[MAX_SPEC_CELLS];
};

/* Where that leads. */
struct line {
	struct irq_spec written;
	struct node *controller;	/* the GIC itself, if behind its front end */
	uint64_t number;		/* on a GIC, the INTID */
	bool on_gic;
	uint32_t trigger;		/* on a GIC */
	bool inverted;			/* it comes through a front end that can invert it */
	bool two_level;			/* the number is a group and a bit */
	bool per_cpu;
	bool bad_trigger;		/* the GIC will refuse to set it */
	bool deferred;			/* the controller is disabled */
	struct node *partition;		/* limits a per-CPU line to some CPUs */
};

struct irq_cursor {
	const struct tree *tree;
	struct node *node;
	int position;
	const char *error;		/* why irq_next() stopped early */
};

bool irq_next(struct irq_cursor *cursor, struct line *line);
/* Returns NULL, or what is wrong. @device gives an interrupt-map its address. */
const char *irq_resolve(const struct tree *tree, const struct node *device,
			const struct irq_spec *spec, struct line *line);
/* The interrupt parent that @node hands down to a child. */
struct node *irq_inherited_parent(const struct tree *tree, struct node *node);
struct node *irq_root_gic(const struct tree *tree);
/* The root GIC, or its front end if the tree's devices go through one. */
struct node *irq_spi_parent(const struct tree *tree);
/* A controller, other than a GIC, with lines that each CPU has for itself. */
struct node *irq_per_cpu_controller(const struct tree *tree);

int line_compare(const struct line *a, const struct line *b);
/* Whether the two are surely not the same wire. */
bool line_contradicts(const struct line *a, const struct line *b);
/* Written as a PPI, with a number so high that the GIC takes it for an SPI. */
bool line_is_miscounted_ppi(const struct line *line);
const char *line_name(const struct line *line);
struct cells line_partition_cpus(const struct tree *tree, const struct line *line);

#endif
