// SPDX-License-Identifier: GPL-2.0-only
/* Flatten /proc/device-tree, or a copy of it. */
#include <libfdt.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dt/tree.h"
#include "input/input.h"
#include "lib/file.h"

static int make_room(struct buffer *fdt, size_t more)
{
	char *larger;

	/* An upper bound on the use so far: names, headers and padding too. */
	fdt->len += more + 32;
	if (fdt->len > MAX_FILE_SIZE)
		return fail_too_large();
	if (fdt->len < fdt->room)
		return 0;
	fdt->room = 2 * fdt->len;
	larger = alloc(fdt->room, 1);
	if (fdt_resize(fdt->data, larger, fdt->room))
		return fail("cannot flatten the folder");
	fdt->data = larger;
	return 0;
}

static int add_property(struct buffer *fdt, const char *path)
{
	const char *name = base_name(path);
	struct buffer value = {};

	/* The kernel makes these up, and hides the values of the others. */
	if (!strcmp(name, "name") || starts_with(name, "security-"))
		return 0;
	if (read_file(path, &value))
		return fail("%s: %s", path, failure());
	if (make_room(fdt, strlen(name) + value.len))
		return -1;
	if (fdt_property(fdt->data, name, value.data, value.len))
		return fail("cannot flatten %s", path);
	return 0;
}

/* Addresses are hexadecimal, so cpu@a comes between cpu@9 and cpu@10. */
static int by_unit_address(const void *a, const void *b)
{
	const char *x = *(char *const *)a, *y = *(char *const *)b;
	size_t stem = strcspn(x, "@");

	if (x[stem] && !strncmp(x, y, stem + 1) && strlen(x) != strlen(y))
		return strlen(x) < strlen(y) ? -1 : 1;
	return strcmp(x, y);
}

static int add_node(struct buffer *fdt, const char *path, const char *name, int depth)
{
	char **entries;
	size_t children = 0;

	if (depth > MAX_DEPTH)
		return fail_too_deep();
	if (access(path, R_OK | X_OK))
		return fail("%s: %m", path);
	if (make_room(fdt, strlen(name)))
		return -1;
	fdt_begin_node(fdt->data, name);

	/* Symbolic links are not followed: a tree has none, and they can loop. */
	entries = list_folder(path);
	for (char **entry = entries; *entry; entry++) {
		const char *child = format("%s/%s", path, *entry);
		struct stat st;

		if (lstat(child, &st))
			return fail("%s: %m", child);
		if (S_ISDIR(st.st_mode))
			entries[children++] = *entry;
		else if (S_ISREG(st.st_mode) && add_property(fdt, child))
			return -1;
	}

	qsort(entries, children, sizeof(*entries), by_unit_address);
	for (size_t i = 0; i < children; i++)
		if (add_node(fdt, format("%s/%s", path, entries[i]), entries[i], depth + 1))
			return -1;
	if (make_room(fdt, 0))
		return -1;
	fdt_end_node(fdt->data);
	return 0;
}

int tree_from_folder(const char *path, struct buffer *fdt)
{
	if (!path_exists(format("%s/compatible", path)) &&
	    !path_exists(format("%s/#address-cells", path)))
		return fail("a folder, but not a copy of /proc/device-tree; name the files in it");

	*fdt = (struct buffer){ .data = alloc(4096, 1), .len = 128, .room = 4096 };
	fdt_create_with_flags(fdt->data, fdt->room, FDT_CREATE_FLAG_NO_NAME_DEDUP);
	fdt_finish_reservemap(fdt->data);
	if (add_node(fdt, path, "", 0))
		return -1;
	if (fdt_finish(fdt->data))
		return fail("cannot flatten the folder");
	fdt->len = fdt_totalsize(fdt->data);
	return 0;
}
