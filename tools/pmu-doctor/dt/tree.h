/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An index of a flattened device tree. libfdt searches from the start for each
 * parent, phandle and property, so one pass here keeps the checks linear.
 */
#ifndef DOCTOR_TREE_H
#define DOCTOR_TREE_H

#include <libfdt.h>

#include "lib/util.h"

#define MAX_DEPTH	64
#define MAX_NODES	(1 << 20)

enum prop_id {
	PROP_COMPATIBLE,
	PROP_STATUS,
	PROP_DEVICE_TYPE,
	PROP_REG,
	PROP_ADDRESS_CELLS,
	PROP_INTERRUPTS,
	PROP_INTERRUPTS_EXTENDED,
	PROP_INTERRUPT_PARENT,
	PROP_INTERRUPT_CELLS,
	PROP_INTERRUPT_CONTROLLER,
	PROP_INTERRUPT_MAP,
	PROP_INTERRUPT_MAP_MASK,
	PROP_INTERRUPT_AFFINITY,
	NR_PROPS
};

struct node {
	const char *name;
	struct node *parent;
	int offset;
	int prop[NR_PROPS];		/* offsets; 0 if absent */
	uint32_t phandle;		/* as the kernel takes it */
	bool split_phandle;		/* phandle and linux,phandle differ */
	bool enabled;
	int cpu;			/* logical number, or -1; set by dt_probe() */
	struct irq_cache *irq_cache;	/* private to irq.c */
};

struct tree {
	const void *fdt;
	struct node *nodes;		/* in the tree's order; the root is first */
	int nr_nodes;
	struct node **by_phandle;
	int nr_phandles;
	struct node *timer;		/* the CPUs' architected timer, if any */
};

struct cells {
	const fdt32_t *data;
	int count;
};

#define for_each_node(node, tree) \
	for (struct node *node = (tree)->nodes; node < (tree)->nodes + (tree)->nr_nodes; node++)

int fail_too_deep(void);
int tree_index(struct tree *tree, const struct buffer *bytes);
struct node *tree_by_phandle(const struct tree *tree, uint32_t phandle);
struct node *tree_by_compatible(const struct tree *tree, const char *compatible);
struct node *tree_child(const struct tree *tree, const struct node *parent, const char *name);
/* What people call the board. */
const char *tree_model(const struct tree *tree);

const char *node_path(const struct node *node);
bool node_is_named(const struct node *node, const char *name);
struct cells node_cells(const struct tree *tree, const struct node *node, enum prop_id id);
/* For a property that the index leaves out. */
struct cells node_cells_by_name(const struct tree *tree, const struct node *node, const char *name);
uint32_t node_u32(const struct tree *tree, const struct node *node, enum prop_id id,
		  uint32_t fallback);
/* The string after @previous in a list, the first for NULL; NULL at the end. */
const char *node_string(const struct tree *tree, const struct node *node, enum prop_id id,
			const char *previous);
bool node_is_compatible(const struct tree *tree, const struct node *node, const char *compatible);

#define for_each_compatible(name, tree, node)						\
	for (const char *name = node_string(tree, node, PROP_COMPATIBLE, NULL); name;	\
	     name = node_string(tree, node, PROP_COMPATIBLE, name))

static inline void buffer_add_cell(struct buffer *buf, uint32_t number)
{
	fdt32_t cell = cpu_to_fdt32(number);

	buffer_add(buf, &cell, sizeof(cell));
}

static inline uint32_t cell_at(struct cells cells, int index)
{
	return fdt32_ld(cells.data + index);
}

#endif
