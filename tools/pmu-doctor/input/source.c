// SPDX-License-Identifier: GPL-2.0-only
/* Compile device-tree source with dtc, and cpp where it needs that. */
#include <ctype.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "input/input.h"
#include "lib/file.h"

#define KERNEL_INCLUDES	"scripts/dtc/include-prefixes"

static bool has_directive(const char *text)
{
	for (const char *line = text; line; line = strchr(line, '\n')) {
		line += strspn(line, " \t\r\n");
		if (starts_with(line, "#include") || starts_with(line, "#define"))
			return true;
	}
	return false;
}

static bool starts_source(const char *line)
{
	static const char *const starts[] = { "/dts-v1/", "/*", "//", "/include/", "#include",
					      "#define", "#if", "#undef" };

	/* dtc does not know the byte order mark. */
	line += strspn(line, " \t\xef\xbb\xbf");
	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (starts_with(line, starts[i]))
			return true;
	return false;
}

/*
 * Blank the prompt and dtc's warnings above a pasted source, and the prompt
 * below it. Lines keep their numbers.
 */
static void blank_pasted_lines(char *text)
{
	char *start = text, *end = strchr(text, '\0');

	while (*start && !starts_source(start)) {
		start += strcspn(start, "\n");
		start += !!*start;
	}
	if (!*start)
		return;
	for (start += strcspn(start, "/#"); text < start; text++)
		if (*text != '\n')
			*text = ' ';

	while (isspace((unsigned char)end[-1]))
		end--;
	if (!strchr("$#%", end[-1]))
		return;
	while (end > start && end[-1] != '\n' && end[-1] != ';')
		*--end = ' ';
}

/* Where a kernel's sources find <dt-bindings/...>, if @folder is inside one. */
static const char *kernel_includes(const char *folder)
{
	char *above = alloc(PATH_MAX, 1);

	if (!realpath(folder, above))
		return folder;
	for (char *slash = strchr(above, '\0'); slash; slash = strrchr(above, '/')) {
		const char *includes;

		*slash = '\0';
		includes = format("%s/" KERNEL_INCLUDES, above);
		if (path_exists(includes))
			return includes;
	}
	return folder;
}

static int preprocess(struct buffer *source, const char *folder)
{
	const char *const cpp[] = {
		"cpp", "-nostdinc", "-undef", "-D__DTS__", "-x", "assembler-with-cpp",
		"-I", folder, "-I", kernel_includes(folder), "-", NULL
	};

	if (run_filter(cpp, source, source))
		return fail("%s; check it inside its kernel tree, or give the .dtb", failure());
	return 0;
}

int tree_from_source(char *text, const char *path, struct buffer *fdt)
{
	const char *folder = dirname(format("%s", path));
	const char *const dtc[] = {
		"dtc", "-q", "-I", "dts", "-O", "dtb", "-i", folder, "-", NULL
	};
	struct buffer source = {};

	blank_pasted_lines(text);
	/* dtc takes a comment on the last line only if that line is ended. */
	buffer_printf(&source, "%s\n", text);
	if (has_directive(text) && preprocess(&source, folder))
		return -1;
	return run_filter(dtc, &source, fdt);
}
