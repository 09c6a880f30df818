// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>

#include "dt/overlay.h"

/* A label of the base's __symbols__. */
struct symbol {
	const char *path;
	const char *label;
};

static bool is_label(const char *name)
{
	for (const char *c = name; *c; c++)
		if (*c != '_' && !isalnum((unsigned char)*c))
			return false;
	return *name && !isdigit((unsigned char)*name);
}

static int by_path(const void *a, const void *b)
{
	return strcmp(((const struct symbol *)a)->path, ((const struct symbol *)b)->path);
}

static void index_symbols(struct overlay *overlay)
{
	const struct tree *base = overlay->base;
	const struct node *list = tree_child(base, base->nodes, "__symbols__");
	struct buffer *symbols = &overlay->symbols;
	int offset, len;

	buffer_reserve(symbols, 0);
	if (!list)
		return;
	fdt_for_each_property_offset(offset, base->fdt, list->offset) {
		struct symbol symbol;

		symbol.path = fdt_getprop_by_offset(base->fdt, offset, &symbol.label, &len);
		if (symbol.path && strnlen(symbol.path, len) + 1 == (size_t)len &&
		    is_label(symbol.label))
			buffer_add(symbols, &symbol, sizeof(symbol));
	}
	qsort(symbols->data, symbols->len / sizeof(struct symbol), sizeof(struct symbol), by_path);
}

static const char *find_symbol(const struct overlay *overlay, const struct node *node)
{
	const struct symbol *found, wanted = { node_path(node) };

	found = bsearch(&wanted, overlay->symbols.data, overlay->symbols.len / sizeof(wanted),
			sizeof(wanted), by_path);
	return found ? found->label : NULL;
}

/* To libfdt, "pmu" also means "pmu@1000". */
static int by_stem(const void *a, const void *b)
{
	const struct node *x = *(struct node *const *)a, *y = *(struct node *const *)b;
	size_t len = strcspn(x->name, "@"), other = strcspn(y->name, "@");

	if (x->parent != y->parent)
		return (x->parent ? x->parent->offset : -1) - (y->parent ? y->parent->offset : -1);
	return len != other ? (int)len - (int)other : memcmp(x->name, y->name, len);
}

static int by_name(const void *a, const void *b)
{
	const struct node *x = *(struct node *const *)a, *y = *(struct node *const *)b;

	return by_stem(a, b) ?: strcmp(x->name, y->name) ?: x->offset - y->offset;
}

/* Sort the nodes, and mark those whose name libfdt takes for an earlier sibling's. */
static void index_names(struct overlay *overlay)
{
	const struct tree *base = overlay->base;
	struct node **sorted = alloc(base->nr_nodes, sizeof(*sorted));

	for_each_node(node, base)
		sorted[node - base->nodes] = node;
	qsort(sorted, base->nr_nodes, sizeof(*sorted), by_name);
	for (int i = 1, first = 0; i < base->nr_nodes; i++) {
		if (by_stem(&sorted[first], &sorted[i]))
			first = i;
		else if (!strcmp(sorted[i - 1]->name, sorted[i]->name))
			overlay_use_of(overlay, sorted[i])->hidden = true;
		else if (sorted[i] < sorted[first] && !strchr(sorted[first]->name, '@'))
			overlay_use_of(overlay, sorted[first])->hidden = true;
	}
	overlay->by_name = sorted;
}

void overlay_init(struct overlay *overlay, const struct tree *base)
{
	*overlay = (struct overlay){ base, .uses = alloc(base->nr_nodes, sizeof(*overlay->uses)) };
	index_symbols(overlay);
	index_names(overlay);
}

static struct fragment *new_fragment(struct overlay *overlay, struct node *target)
{
	struct fragment *fragment = alloc(1, sizeof(*fragment));
	struct use *use = overlay_use_of(overlay, target);

	fragment->name = format("fragment@%d", overlay->nr_fragments++);
	fragment->target = target;
	fragment->next_on_target = use->fragments;
	use->fragments = fragment;
	return fragment;
}

void overlay_edit(struct overlay *overlay, struct node *target, const char *child)
{
	struct fragment *fragment = new_fragment(overlay, target);
	struct fragment **link = overlay->last ? &overlay->last->next : &overlay->fragments;

	fragment->child = child;
	fragment->next = *link;
	*link = fragment;
	overlay->last = fragment;
}

static bool name_is_taken(const struct overlay *overlay, struct node *parent, const char *name)
{
	struct node wanted = { name, parent }, *key = &wanted;

	return bsearch(&key, overlay->by_name, overlay->base->nr_nodes, sizeof(key), by_stem);
}

const char *overlay_free_name(const struct overlay *overlay, struct node *parent, const char *stem)
{
	const char *name = stem;

	for (int n = 2; name_is_taken(overlay, parent, name); n++)
		name = format("%s-%d", stem, n);
	return name;
}

void overlay_string(struct overlay *overlay, const char *name, const char *value)
{
	struct fragment *fragment = overlay->last;
	struct property *property = fragment->last;

	if (!property || strcmp(property->name, name)) {
		property = alloc(1, sizeof(*property));
		property->name = name;
		*(fragment->last ? &fragment->last->next : &fragment->properties) = property;
		fragment->last = property;
	}
	if (value)
		buffer_add(&property->strings, value, strlen(value) + 1);
}

void overlay_list(struct overlay *overlay, const char *name, int group)
{
	overlay_string(overlay, name, NULL);
	overlay->last->last->group = group;
}

static void add_value(struct overlay *overlay, struct value value)
{
	buffer_add(&overlay->last->last->values, &value, sizeof(value));
}

void overlay_cell(struct overlay *overlay, uint32_t value)
{
	add_value(overlay, (struct value){ value });
}

static struct reference *new_reference(struct overlay *overlay, struct node *node)
{
	struct reference *ref = alloc(1, sizeof(*ref));

	*ref = (struct reference){ .next = overlay->references, .node = node };
	overlay->references = ref;
	if (node->phandle) {
		ref->label = find_symbol(overlay, node);
		ref->how = ref->label ? BY_SYMBOL : BY_NUMBER;
		ref->value = ref->label ? UINT32_MAX : node->phandle;
	} else {
		struct fragment *fragment = new_fragment(overlay, node);

		ref->how = BY_NEW_PHANDLE;
		ref->value = overlay->nr_fragments;
		ref->label = format("pmukit_new_%u", ref->value);
		fragment->gives_phandle = ref;
		fragment->next = overlay->last->next;
		overlay->last->next = fragment;
	}
	return ref;
}

void overlay_phandle(struct overlay *overlay, struct node *node)
{
	struct use *use = overlay_use_of(overlay, node);

	use->reference = use->reference ?: new_reference(overlay, node);
	add_value(overlay, (struct value){ use->reference->value, use->reference });
}

bool overlay_is_tied(const struct overlay *overlay)
{
	for_each_in(ref, overlay->references)
		if (ref->how != BY_SYMBOL)
			return true;
	return false;
}
