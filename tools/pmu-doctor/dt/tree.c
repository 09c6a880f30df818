// SPDX-License-Identifier: GPL-2.0-only
#include <strings.h>

#include "dt/tree.h"

#define MAX_NAME	255

static const char *const prop_names[NR_PROPS] = {
	[PROP_COMPATIBLE] = "compatible",
	[PROP_STATUS] = "status",
	[PROP_DEVICE_TYPE] = "device_type",
	[PROP_REG] = "reg",
	[PROP_ADDRESS_CELLS] = "#address-cells",
	[PROP_INTERRUPTS] = "interrupts",
	[PROP_INTERRUPTS_EXTENDED] = "interrupts-extended",
	[PROP_INTERRUPT_PARENT] = "interrupt-parent",
	[PROP_INTERRUPT_CELLS] = "#interrupt-cells",
	[PROP_INTERRUPT_CONTROLLER] = "interrupt-controller",
	[PROP_INTERRUPT_MAP] = "interrupt-map",
	[PROP_INTERRUPT_MAP_MASK] = "interrupt-map-mask",
	[PROP_INTERRUPT_AFFINITY] = "interrupt-affinity",
};

int fail_too_deep(void)
{
	return fail("nested deeper than the limit of %d nodes", MAX_DEPTH);
}

static int fail_damaged(const char *what)
{
	return fail("a damaged device tree (%s); copy or build it again", what);
}

static const struct fdt_property *property_at(const struct tree *tree, int offset)
{
	return fdt_offset_ptr(tree->fdt, offset, sizeof(struct fdt_property));
}

static int check_header(const struct buffer *bytes)
{
	const char *fdt = bytes->data;
	size_t size;
	int err;

	if (bytes->len < sizeof(struct fdt_header))
		return fail_damaged("cut short in its header");
	size = fdt_totalsize(fdt);
	if (size > bytes->len)
		return fail_damaged(format("cut short at %zu of %zu bytes", bytes->len, size));
	if (fdt_version(fdt) < 16)
		return fail("a device tree of version %u; convert it with dtc -I dtb -O dtb",
			    fdt_version(fdt));
	err = fdt_check_header(fdt);
	if (err)
		return fail_damaged(fdt_strerror(err));
	if (fdt_off_dt_struct(fdt) % FDT_TAGSIZE || fdt_off_mem_rsvmap(fdt) % 8 ||
	    fdt_num_mem_rsv(fdt) < 0)
		return fail_damaged("a block is out of place");
	return 0;
}

static int index_property(struct tree *tree, struct node *node, int offset, int next)
{
	const struct fdt_property *prop = property_at(tree, offset);
	size_t strings = fdt_size_dt_strings(tree->fdt), at;
	const char *name;

	/* libfdt 1.6 lets a huge length wrap round, even to an earlier offset. */
	if (!prop || next < offset + (int)sizeof(*prop) ||
	    fdt32_ld(&prop->len) > next - offset - sizeof(*prop))
		return fail_damaged("a property runs past the end");
	at = fdt32_ld(&prop->nameoff);
	if (at >= strings)
		return fail_damaged("a property has no name");
	name = (const char *)tree->fdt + fdt_off_dt_strings(tree->fdt) + at;
	if (!memchr(name, 0, strings - at > MAX_NAME ? MAX_NAME + 1 : strings - at))
		return fail_damaged("a property's name is too long");
	if (!node)
		return 0;

	for (int id = 0; id < NR_PROPS; id++)
		if (*name == *prop_names[id] && !node->prop[id] && !strcmp(name, prop_names[id]))
			node->prop[id] = offset;
	if (fdt32_ld(&prop->len) == 4 &&
	    (!strcmp(name, "phandle") || !strcmp(name, "linux,phandle"))) {
		uint32_t phandle = fdt32_ld((const fdt32_t *)prop->data);

		if (!node->phandle)
			node->phandle = phandle;
		node->split_phandle |= node->phandle != phandle;
	}
	return 0;
}

/* With no tree->nodes yet, this only checks the structure and counts. */
static int walk(struct tree *tree)
{
	uint32_t tag, previous = FDT_END;
	struct node *node = NULL;
	int depth = 0, next;

	tree->nr_nodes = 0;
	for (int offset = 0; (tag = fdt_next_tag(tree->fdt, offset, &next)) != FDT_END;
	     offset = next) {
		if (tag == FDT_NOP)
			continue;
		if (!depth && (tag != FDT_BEGIN_NODE || tree->nr_nodes))
			return fail_damaged("data outside the root node");

		if (tag == FDT_BEGIN_NODE) {
			if (depth++ > MAX_DEPTH)
				return fail_too_deep();
			if (next - offset > MAX_NAME + 1 + (int)FDT_TAGSIZE)
				return fail_damaged("a node's name is too long");
			if (tree->nr_nodes == MAX_NODES)
				return fail("more nodes than the limit of %d", MAX_NODES);
			if (tree->nodes) {
				tree->nodes[tree->nr_nodes] = (struct node){
					.name = fdt_get_name(tree->fdt, offset, NULL),
					.parent = node,
					.offset = offset,
					.cpu = -1,
				};
				node = &tree->nodes[tree->nr_nodes];
			}
			tree->nr_nodes++;
		} else if (tag == FDT_END_NODE) {
			depth--;
			node = node ? node->parent : NULL;
		} else if (previous == FDT_END_NODE) {
			return fail_damaged("a property after a node's children");
		} else if (index_property(tree, node, offset, next)) {
			return -1;
		}
		previous = tag;
	}
	if (next < 0 || depth || !tree->nr_nodes)
		return fail_damaged("its structure breaks off");
	return 0;
}

static int by_phandle(const void *a, const void *b)
{
	uint32_t x = (*(struct node *const *)a)->phandle, y = (*(struct node *const *)b)->phandle;

	return (x > y) - (x < y);
}

int tree_index(struct tree *tree, const struct buffer *bytes)
{
	*tree = (struct tree){ .fdt = bytes->data };
	if (check_header(bytes) || walk(tree))
		return -1;
	tree->nodes = alloc(tree->nr_nodes, sizeof(*tree->nodes));
	if (walk(tree))
		return -1;

	tree->by_phandle = alloc(tree->nr_nodes, sizeof(*tree->by_phandle));
	for_each_node(node, tree) {
		const char *status = node_string(tree, node, PROP_STATUS, NULL) ?: "";

		node->enabled = !node->prop[PROP_STATUS] || !strcmp(status, "okay") ||
				!strcmp(status, "ok");
		if (node->phandle)
			tree->by_phandle[tree->nr_phandles++] = node;
	}
	qsort(tree->by_phandle, tree->nr_phandles, sizeof(*tree->by_phandle), by_phandle);
	tree->timer = tree_by_compatible(tree, "arm,armv8-timer") ?:
		      tree_by_compatible(tree, "arm,armv7-timer");
	return 0;
}

struct node *tree_by_phandle(const struct tree *tree, uint32_t phandle)
{
	struct node wanted = { .phandle = phandle }, *key = &wanted, **found;

	found = bsearch(&key, tree->by_phandle, tree->nr_phandles, sizeof(key), by_phandle);
	return found ? *found : NULL;
}

struct node *tree_by_compatible(const struct tree *tree, const char *compatible)
{
	for_each_node(node, tree)
		if (node->enabled && node_is_compatible(tree, node, compatible))
			return node;
	return NULL;
}

struct node *tree_child(const struct tree *tree, const struct node *parent, const char *name)
{
	for_each_node(node, tree)
		if (node->parent == parent && node_is_named(node, name))
			return node;
	return NULL;
}

const char *tree_model(const struct tree *tree)
{
	return fdt_stringlist_get(tree->fdt, tree->nodes->offset, "model", 0, NULL) ?:
	       node_string(tree, tree->nodes, PROP_COMPATIBLE, NULL) ?: "no model or compatible";
}

const char *node_path(const struct node *node)
{
	if (!node->parent)
		return "/";
	return format("%s/%s", node->parent->parent ? node_path(node->parent) : "", node->name);
}

bool node_is_named(const struct node *node, const char *name)
{
	size_t len = strlen(name);

	return !strncmp(node->name, name, len) && (!node->name[len] || node->name[len] == '@');
}

struct cells node_cells(const struct tree *tree, const struct node *node, enum prop_id id)
{
	const struct fdt_property *prop;

	if (!node->prop[id])
		return (struct cells){};
	prop = property_at(tree, node->prop[id]);
	return (struct cells){ (const fdt32_t *)prop->data, fdt32_ld(&prop->len) / 4 };
}

struct cells node_cells_by_name(const struct tree *tree, const struct node *node, const char *name)
{
	int len;
	const fdt32_t *data = fdt_getprop(tree->fdt, node->offset, name, &len);

	return (struct cells){ data, data ? len / 4 : 0 };
}

uint32_t node_u32(const struct tree *tree, const struct node *node, enum prop_id id,
		  uint32_t fallback)
{
	struct cells cells = node_cells(tree, node, id);

	return cells.count ? cell_at(cells, 0) : fallback;
}

const char *node_string(const struct tree *tree, const struct node *node, enum prop_id id,
			const char *previous)
{
	const struct fdt_property *prop;
	const char *next, *end;

	if (!node->prop[id])
		return NULL;
	prop = property_at(tree, node->prop[id]);
	end = prop->data + fdt32_ld(&prop->len);
	next = previous ? previous + strlen(previous) + 1 : prop->data;
	return memchr(next, 0, end - next) ? next : NULL;
}

bool node_is_compatible(const struct tree *tree, const struct node *node, const char *compatible)
{
	for_each_compatible(name, tree, node)
		if (!strcasecmp(name, compatible))
			return true;
	return false;
}
