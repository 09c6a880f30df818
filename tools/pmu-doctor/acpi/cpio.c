// SPDX-License-Identifier: GPL-2.0-only
/* Pack a MADT for an initrd. */
#include <string.h>

#include "fix.h"

static void pad(struct buffer *out, size_t multiple)
{
	while (out->len % multiple)
		buffer_add(out, "", 1);
}

/* The "newc" format: inode, mode, owner, group, links, time, size, devices, name. */
static void add_member(struct buffer *out, const char *name, unsigned int mode,
		       const struct buffer *data)
{
	buffer_printf(out, "070701%08zX%08X%016X%08X%08X%08zX%032X%08zX%08X", out->len + 1, mode, 0,
		      1, 0, data->len, 0, strlen(name) + 1, 0);
	buffer_add(out, name, strlen(name) + 1);
	pad(out, 4);
	buffer_add(out, data->data, data->len);
	pad(out, 4);
}

struct buffer madt_cpio(const struct buffer *table)
{
	const struct buffer empty = {};
	struct buffer out = {};

	add_member(&out, "kernel", 040755, &empty);
	add_member(&out, "kernel/firmware", 040755, &empty);
	add_member(&out, "kernel/firmware/acpi", 040755, &empty);
	add_member(&out, "kernel/firmware/acpi/madt.aml", 0100644, table);
	add_member(&out, "TRAILER!!!", 0, &empty);
	pad(&out, 512);
	return out;
}
