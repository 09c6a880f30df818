// SPDX-License-Identifier: GPL-2.0-only
/* pmu-doctor check */
#include <stdio.h>
#include <unistd.h>

#include "commands.h"
#include "firmware.h"

static int worse(int a, int b)
{
	return a > b ? a : b;
}

static int check_entry(const char *path, const struct contents *contents, int index,
		       const struct options *options)
{
	struct report name = { path, contents->count > 1 ? index + 1 : 0 };
	struct firmware fw;

	if (firmware_judge(&fw, path, contents, index, &options->target))
		return complain(report_name(&name));
	if (options->json) {
		puts(firmware_json(&fw));
	} else {
		if (fw.report.tree)
			printf("%s: %s\n", printable(report_name(&fw.report)),
			       printable(tree_model(&fw.dt.tree)));
		report_print(&fw.report);
	}
	return report_is_healthy(&fw.report) ? EXIT_HEALTHY : EXIT_FAULTS;
}

static int check_file(const char *path, const struct options *options)
{
	struct contents contents;
	int worst = EXIT_HEALTHY;

	if (input_read(path, &contents))
		return complain(path);
	for (int i = 0; i < contents.count; i++) {
		const void *mark = alloc_mark();

		worst = worse(worst, check_entry(path, &contents, i, options));
		release_since(mark);
	}
	return worst;
}

int command_check(const struct options *options)
{
	int worst = EXIT_HEALTHY;

	if (!options->operands[0])
		return isatty(STDIN_FILENO) ? usage_error("check needs a file") :
					      check_file("-", options);

	for (char **path = options->operands; *path; path++) {
		worst = worse(worst, check_file(*path, options));
		release_since(NULL);
	}
	return worst;
}
