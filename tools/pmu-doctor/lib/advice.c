// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/advice.h"
#include "lib/system.h"

#define LOG_LINES_SHOWN	8

void advice_finding(struct advice *advice, const char *code, const char *what, const char *effect)
{
	report_add(&advice->report,
		   &(struct finding){ .code = code, .what = what, .effect = effect });
}

void advice_warning(struct advice *advice, const char *code, const char *what, const char *effect)
{
	advice_finding(advice, code, what, effect);
	advice->report.last->warning = true;
}

void advice_skip(struct advice *advice, const char *what)
{
	buffer_printf(&advice->skipped, "%s\n", what);
}

void advice_command(struct advice *advice, const char *command)
{
	buffer_printf(&advice->commands, "%s\n", command);
}

void advice_root_command(struct advice *advice, const char *command)
{
	advice_command(advice, geteuid() ? as_root(command) : command);
}

/* Take the next line off a list; NULL at its end. */
static const char *next_line(const char **lines)
{
	const char *line = *lines, *end = line ? strchr(line, '\n') : NULL;

	if (!end)
		return NULL;
	*lines = end + 1;
	return format("%.*s", (int)(end - line), line);
}

static const char *last_lines(const char *lines, int count)
{
	const char *ahead = lines;

	while (next_line(&ahead))
		if (count-- <= 0)
			next_line(&lines);
	return lines;
}

static void print_lines(const char *prefix, const char *lines)
{
	for (const char *line; (line = next_line(&lines));)
		printf("%s%s\n", prefix, printable(line));
}

void advice_print(const struct advice *advice)
{
	if (advice->report.findings || advice->skipped.len)
		putchar('\n');
	for (const struct finding *f = advice->report.findings; f; f = f->next)
		finding_print(NULL, f);
	if (advice->report.findings)
		print_lines("kernel log: ", last_lines(advice->log, LOG_LINES_SHOWN));
	print_lines("skipped: ", advice->skipped.data);
	printf("\nNext step: %s\n", printable(advice->next_step));
	print_lines("    ", advice->commands.data);
}

static const char *json_lines(const char *lines)
{
	struct buffer out = {};

	for (const char *line; (line = next_line(&lines));)
		buffer_join(&out, ", ", json_string(line));
	return format("[%s]", out.data ?: "");
}

const char *advice_json(const struct advice *advice)
{
	struct buffer out = {};

	buffer_printf(&out, "\"findings\": %s, \"log\": %s, \"skipped\": %s, ",
		      findings_json(advice->report.findings),
		      json_lines(last_lines(advice->log, LOG_LINES_SHOWN)),
		      json_lines(advice->skipped.data));
	buffer_printf(&out, "\"next_step\": {\"text\": %s, \"commands\": %s}",
		      json_string(advice->next_step), json_lines(advice->commands.data));
	return out.data;
}
