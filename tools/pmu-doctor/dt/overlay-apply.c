// SPDX-License-Identifier: GPL-2.0-only
/*
 * Copy the base with an overlay's changes in it. fdt_overlay_apply() searches
 * and moves the whole tree for each change, which takes minutes on thousands of
 * CPUs. The tests compare the two.
 */
#include "dt/overlay.h"

struct merger {
	const struct overlay *overlay;
	struct buffer structure, strings;
	uint32_t last_phandle;		/* the base's highest */
};

static void put_padded(struct buffer *out, const void *data, size_t len)
{
	buffer_add(out, data, len);
	buffer_add(out, "\0\0", -len % FDT_TAGSIZE);
}

/* The overlay has few names, so only those that it has added itself are searched. */
static uint32_t name_offset(struct merger *m, const char *name)
{
	size_t at = fdt_size_dt_strings(m->overlay->base->fdt);

	while (at < m->strings.len && strcmp(m->strings.data + at, name))
		at += strlen(m->strings.data + at) + 1;
	if (at == m->strings.len)
		buffer_add(&m->strings, name, strlen(name) + 1);
	return at;
}

static void start_property(struct merger *m, const char *name, size_t len)
{
	buffer_add_cell(&m->structure, FDT_PROP);
	buffer_add_cell(&m->structure, len);
	buffer_add_cell(&m->structure, name_offset(m, name));
}

static uint32_t phandle_of(const struct merger *m, const struct reference *ref)
{
	return ref->how == BY_NEW_PHANDLE ? m->last_phandle + ref->value : ref->node->phandle;
}

static void put_properties(struct merger *m, const struct fragment *fragment)
{
	if (fragment->gives_phandle) {
		start_property(m, "phandle", 4);
		buffer_add_cell(&m->structure, phandle_of(m, fragment->gives_phandle));
	}
	for_each_in(property, fragment->properties) {
		size_t count;
		const struct value *value = values_of(property, &count);

		start_property(m, property->name, property->strings.len + 4 * count);
		put_padded(&m->structure, property->strings.data, property->strings.len);
		for (; count--; value++)
			buffer_add_cell(&m->structure, value->reference ?
					phandle_of(m, value->reference) : value->number);
	}
}

#define for_each_change(fragment, m, node)						\
	for (const struct fragment *fragment = overlay_use_of((m)->overlay, node)->fragments;	\
	     fragment; fragment = fragment->next_on_target)

static void put_additions(struct merger *m, const struct node *node)
{
	for_each_change(fragment, m, node)
		if (!fragment->child)
			put_properties(m, fragment);
	for_each_change(fragment, m, node) {
		if (!fragment->child)
			continue;
		buffer_add_cell(&m->structure, FDT_BEGIN_NODE);
		put_padded(&m->structure, fragment->child, strlen(fragment->child) + 1);
		put_properties(m, fragment);
		buffer_add_cell(&m->structure, FDT_END_NODE);
	}
}

static bool is_replaced(const struct merger *m, const struct node *node, int offset)
{
	const char *name = "";

	fdt_getprop_by_offset(m->overlay->base->fdt, offset, &name, NULL);
	for_each_change(fragment, m, node) {
		if (fragment->gives_phandle && !strcmp(name, "phandle"))
			return true;
		for_each_in(property, fragment->child ? NULL : fragment->properties)
			if (!strcmp(property->name, name))
				return true;
	}
	return false;
}

static void merge_structure(struct merger *m)
{
	const struct tree *base = m->overlay->base;
	const struct node *next_node = base->nodes, *open = NULL;
	uint32_t tag = FDT_NOP;

	for (int offset = 0, next; tag != FDT_END; offset = next) {
		tag = fdt_next_tag(base->fdt, offset, &next);
		if (tag == FDT_NOP || (tag == FDT_PROP && is_replaced(m, open, offset)))
			continue;
		/* Additions go where a node's own properties end. */
		if (tag != FDT_PROP) {
			if (open)
				put_additions(m, open);
			open = tag == FDT_BEGIN_NODE ? next_node++ : NULL;
		}
		buffer_add(&m->structure,
			   (const char *)base->fdt + fdt_off_dt_struct(base->fdt) + offset,
			   next - offset);
	}
}

/* A boot loader finds the overlay's targets by their paths, and its references by phandle. */
static int check_names(const struct overlay *overlay)
{
	const struct tree *base = overlay->base;

	for_each_in(fragment, overlay->fragments)
		for (const struct node *node = fragment->target; node; node = node->parent)
			if (overlay_use_of(overlay, node)->hidden || strchr(node->name, '/') ||
			    (node->parent && !*node->name))
				return fail("an overlay cannot name %s, as libfdt takes that path for another node; rename it in the source",
					    node_path(fragment->target));
	for (int i = 1; i < base->nr_phandles; i++)
		if (base->by_phandle[i]->phandle == base->by_phandle[i - 1]->phandle)
			return fail("%s and %s have the same phandle; build the tree again",
				    node_path(base->by_phandle[i - 1]),
				    node_path(base->by_phandle[i]));
	return 0;
}

int overlay_apply(const struct overlay *overlay, struct buffer *fdt)
{
	const char *base = overlay->base->fdt;
	size_t reserved = (fdt_num_mem_rsv(base) + 1) * sizeof(struct fdt_reserve_entry);
	struct merger m = { overlay };
	struct fdt_header header = {};

	if (check_names(overlay))
		return -1;
	if (fdt_find_max_phandle(base, &m.last_phandle) ||
	    m.last_phandle > (uint32_t)FDT_MAX_PHANDLE - overlay->nr_fragments)
		return fail("it has no phandle left for an overlay; build the tree again");
	buffer_add(&m.strings, base + fdt_off_dt_strings(base), fdt_size_dt_strings(base));
	merge_structure(&m);

	fdt_set_magic(&header, FDT_MAGIC);
	fdt_set_version(&header, FDT_LAST_SUPPORTED_VERSION);
	fdt_set_last_comp_version(&header, fdt_last_comp_version(base));
	fdt_set_boot_cpuid_phys(&header, fdt_boot_cpuid_phys(base));
	fdt_set_off_mem_rsvmap(&header, sizeof(header));
	fdt_set_off_dt_struct(&header, sizeof(header) + reserved);
	fdt_set_size_dt_struct(&header, m.structure.len);
	fdt_set_off_dt_strings(&header, fdt_off_dt_struct(&header) + m.structure.len);
	fdt_set_size_dt_strings(&header, m.strings.len);
	fdt_set_totalsize(&header, fdt_off_dt_strings(&header) + m.strings.len);

	*fdt = (struct buffer){};
	buffer_add(fdt, &header, sizeof(header));
	buffer_add(fdt, base + fdt_off_mem_rsvmap(base), reserved);
	buffer_add(fdt, m.structure.data, m.structure.len);
	buffer_add(fdt, m.strings.data, m.strings.len);
	return 0;
}
