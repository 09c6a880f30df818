// SPDX-License-Identifier: GPL-2.0-only
/* Write an overlay as a .dtbo, from front to back. */
#include "dt/overlay.h"

struct writer {
	const struct overlay *overlay;
	void *fdt;
	int err;		/* the first; nothing is written after it */
	struct buffer *fixups;	/* for each node of the base, where its label is used */
};

static void begin(struct writer *w, const char *name)
{
	w->err = w->err ?: fdt_begin_node(w->fdt, name);
}

static void end(struct writer *w)
{
	w->err = w->err ?: fdt_end_node(w->fdt);
}

static void put(struct writer *w, const char *name, const void *data, size_t len)
{
	w->err = w->err ?: fdt_property(w->fdt, name, data ?: "", len);
}

static void begin_body(struct writer *w, const struct fragment *fragment)
{
	begin(w, "__overlay__");
	if (fragment->child)
		begin(w, fragment->child);
}

static void end_fragment(struct writer *w, const struct fragment *fragment)
{
	if (fragment->child)
		end(w);
	end(w);
	end(w);
}

static void put_property(struct writer *w, const struct fragment *fragment,
			 const struct property *property)
{
	struct buffer data = property->strings;
	size_t count;
	const struct value *value = values_of(property, &count);

	for (size_t i = 0; i < count; i++, value++) {
		const struct reference *ref = value->reference;

		buffer_add_cell(&data, value->number);
		if (ref && ref->how == BY_SYMBOL)
			buffer_printf(&w->fixups[ref->node - w->overlay->base->nodes],
				      "/%s/__overlay__%s%s:%s:%zu%c", fragment->name,
				      fragment->child ? "/" : "", fragment->child ?: "",
				      property->name, 4 * i, '\0');
	}
	put(w, property->name, data.data, data.len);
}

static void put_fragment(struct writer *w, const struct fragment *fragment)
{
	const char *path = node_path(fragment->target);

	begin(w, fragment->name);
	put(w, "target-path", path, strlen(path) + 1);
	begin_body(w, fragment);
	if (fragment->gives_phandle) {
		fdt32_t phandle = cpu_to_fdt32(fragment->gives_phandle->value);

		put(w, "phandle", &phandle, sizeof(phandle));
	}
	for_each_in(property, fragment->properties)
		put_property(w, fragment, property);
	end_fragment(w, fragment);
}

/* The places in @fragment that hold one of the overlay's own phandles. */
static void put_local_fixups(struct writer *w, const struct fragment *fragment)
{
	begin(w, fragment->name);
	begin_body(w, fragment);
	for_each_in(property, fragment->properties) {
		struct buffer offsets = {};
		size_t count;
		const struct value *value = values_of(property, &count);

		for (size_t i = 0; i < count; i++)
			if (value[i].reference && value[i].reference->how == BY_NEW_PHANDLE)
				buffer_add_cell(&offsets, 4 * i);
		if (offsets.len)
			put(w, property->name, offsets.data, offsets.len);
	}
	end_fragment(w, fragment);
}

static bool has_reference(const struct overlay *overlay, unsigned int how)
{
	for_each_in(ref, overlay->references)
		if (ref->how == how)
			return true;
	return false;
}

static int put_overlay(const struct overlay *overlay, void *fdt, size_t size)
{
	struct writer w = { overlay, fdt };

	w.fixups = alloc(overlay->base->nr_nodes, sizeof(*w.fixups));
	w.err = fdt_create_with_flags(fdt, size, FDT_CREATE_FLAG_NO_NAME_DEDUP) ?:
		fdt_finish_reservemap(fdt);
	begin(&w, "");
	for_each_in(fragment, overlay->fragments)
		put_fragment(&w, fragment);
	if (has_reference(overlay, BY_SYMBOL)) {
		begin(&w, "__fixups__");
		for_each_in(ref, overlay->references) {
			const struct buffer *places = &w.fixups[ref->node - overlay->base->nodes];

			if (places->len)
				put(&w, ref->label, places->data, places->len);
		}
		end(&w);
	}
	if (has_reference(overlay, BY_NEW_PHANDLE)) {
		begin(&w, "__local_fixups__");
		for_each_in(fragment, overlay->fragments)
			if (fragment->properties)
				put_local_fixups(&w, fragment);
		end(&w);
	}
	end(&w);
	return w.err ?: fdt_finish(fdt);
}

int overlay_blob(const struct overlay *overlay, struct buffer *blob)
{
	int err = -FDT_ERR_NOSPACE;

	for (size_t size = 4096; err == -FDT_ERR_NOSPACE; size *= 4) {
		blob->data = alloc(size, 1);
		err = put_overlay(overlay, blob->data, size);
	}
	if (err)
		return fail("cannot build the overlay: %s", fdt_strerror(err));
	blob->len = fdt_totalsize(blob->data);
	return 0;
}
