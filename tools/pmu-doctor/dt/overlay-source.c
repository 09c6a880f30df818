// SPDX-License-Identifier: GPL-2.0-only
/* Write an overlay as source. */
#include "dt/overlay.h"

static void print_string(struct buffer *out, const char *text)
{
	buffer_add(out, "\"", 1);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
			buffer_printf(out, "\\x%02x", *c);
		else
			buffer_add(out, c, 1);
	}
	buffer_add(out, "\"", 1);
}

static void print_property(struct buffer *out, const struct property *property, const char *indent)
{
	const struct buffer *strings = &property->strings;
	size_t count;
	const struct value *value = values_of(property, &count);

	buffer_printf(out, "%s%s", indent, property->name);
	for (size_t at = 0; at < strings->len; at += strlen(strings->data + at) + 1) {
		buffer_printf(out, "%s", at ? ", " : " = ");
		print_string(out, strings->data + at);
	}
	for (size_t i = 0; i < count; i++, value++) {
		buffer_printf(out, "%s", !i ? " = <" : i % property->group ? " " : ">, <");
		if (value->reference && value->reference->label)
			buffer_printf(out, "&%s", value->reference->label);
		else if (value->reference || (i % property->group == 2 && value->number > 0xff))
			buffer_printf(out, "%#x", value->number);
		else
			buffer_printf(out, "%u", value->number);
	}
	buffer_printf(out, "%s;\n", count ? ">" : "");
}

struct buffer overlay_source(const struct overlay *overlay)
{
	struct buffer out = {};

	buffer_printf(&out, "// Written by pmu-doctor for one device tree.%s\n\n",
		      overlay_is_tied(overlay) ? " Write it anew when that tree changes." : "");
	buffer_printf(&out, "/dts-v1/;\n/plugin/;\n\n/ {");
	for_each_in(fragment, overlay->fragments) {
		buffer_printf(&out, "\n\t%s {\n\t\ttarget-path = ", fragment->name);
		print_string(&out, node_path(fragment->target));
		buffer_printf(&out, ";\n\n\t\t");
		if (fragment->gives_phandle)
			buffer_printf(&out, "%s: ", fragment->gives_phandle->label);
		buffer_printf(&out, "__overlay__ {\n");
		if (fragment->child)
			buffer_printf(&out, "\t\t\t%s {\n", fragment->child);
		for_each_in(property, fragment->properties)
			print_property(&out, property, fragment->child ? "\t\t\t\t" : "\t\t\t");
		buffer_printf(&out, "%s\t\t};\n\t};\n", fragment->child ? "\t\t\t};\n" : "");
	}
	buffer_printf(&out, "};\n");
	return out;
}
