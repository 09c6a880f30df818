// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "lib/report.h"

void report_add(struct report *report, const struct finding *finding)
{
	struct finding *copy = alloc(1, sizeof(*copy));

	*copy = *finding;
	copy->next = NULL;
	if (report->last)
		report->last->next = copy;
	else
		report->findings = copy;
	report->last = copy;
}

const struct finding *report_find(const struct report *report, const char *code)
{
	const struct finding *f = report->findings;

	while (f && strcmp(f->code, code))
		f = f->next;
	return f;
}

const char *report_name(const struct report *report)
{
	return report->tree ? format("%s, tree %d", report->file, report->tree) : report->file;
}

const char *report_fix_command(const struct report *report, const char *output)
{
	const char *file = report->file;

	return format("pmu-doctor fix %s%s%s%s -o %s", file[0] == '-' && file[1] ? "./" : "",
		      shell_word(file), report->tree ? format(" --tree %d", report->tree) : "",
		      report->options ?: "", output);
}

enum verdict report_verdict(const struct report *report)
{
	int counting = cpuset_count(&report->counting), sampling = cpuset_count(&report->sampling);

	if (report->not_applicable)
		return VERDICT_NOT_APPLICABLE;
	if (!counting)
		return VERDICT_NO_COUNTING;
	if (counting < report->nr_cpus || (sampling && sampling < counting))
		return VERDICT_PARTIAL;
	if (!sampling)
		return VERDICT_NO_SAMPLING;
	return report->suspect ? VERDICT_SUSPECT : VERDICT_OK;
}

bool report_is_healthy(const struct report *report)
{
	return report->not_applicable || report_verdict(report) == VERDICT_OK;
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_NOT_APPLICABLE] = "not-applicable",
		[VERDICT_NO_COUNTING] = "no-counting",
		[VERDICT_PARTIAL] = "partial",
		[VERDICT_NO_SAMPLING] = "no-sampling",
		[VERDICT_SUSPECT] = "suspect",
		[VERDICT_OK] = "ok",
	};

	return names[verdict];
}

const char *report_summary(const struct report *report)
{
	enum verdict verdict = report_verdict(report);
	const char *name = verdict_name(verdict), *counting = cpuset_name(&report->counting);

	switch (verdict) {
	case VERDICT_NOT_APPLICABLE:
		return format("%s: %s", name, report->not_applicable);
	case VERDICT_NO_COUNTING:
		return format("%s: the in-tree driver counts on no CPU", name);
	case VERDICT_PARTIAL:
		return format("%s: of %d CPUs, the in-tree driver counts on %s and samples on %s",
			      name, report->nr_cpus, counting, cpuset_name(&report->sampling));
	case VERDICT_NO_SAMPLING:
		return format("%s: the in-tree driver counts on %s, but cannot sample", name,
			      counting);
	case VERDICT_SUSPECT:
		return format("%s: the in-tree driver binds to %s, but do not rely on it", name,
			      counting);
	default:
		return format("%s: the in-tree driver counts and samples on %s", name, counting);
	}
}

static const char *finding_message(const struct finding *finding)
{
	return finding->where ? format("%s: %s", finding->where, finding->what) : finding->what;
}

void finding_print(const char *file, const struct finding *finding)
{
	if (file)
		printf("%s: ", printable(file));
	printf("%s%s [%s]\n", finding->warning ? "warning: " : "",
	       printable(finding_message(finding)), finding->code);
	printf("  effect: %s\n", printable(finding->effect));
	if (finding->fix)
		printf("  fix:    %s\n", printable(finding->fix));
}

void report_print(const struct report *report)
{
	for (const struct finding *f = report->findings; f; f = f->next)
		finding_print(report_name(report), f);
	printf("%s: %s\n", printable(report_name(report)), report_summary(report));
}

const char *findings_json(const struct finding *first)
{
	struct buffer out = {};

	for (const struct finding *f = first; f; f = f->next) {
		buffer_join(&out, ", ", "{");
		buffer_printf(&out, "\"code\": \"%s\", \"severity\": \"%s\", ", f->code,
			      f->warning ? "warning" : "error");
		buffer_printf(&out, "\"message\": %s, \"effect\": %s, \"fix\": %s}",
			      json_string(finding_message(f)), json_string(f->effect),
			      json_string(f->fix));
	}
	return format("[%s]", out.data ?: "");
}

const char *report_json(const struct report *report)
{
	struct buffer out = {};

	buffer_printf(&out, "\"file\": %s, ", json_string(report->file));
	if (report->tree)
		buffer_printf(&out, "\"tree\": %d, ", report->tree);
	buffer_printf(&out, "\"kernel\": \"%s\", \"arch\": \"%s\", \"verdict\": \"%s\", ",
		      version_name(report->target.version), arch_name(report->target.arch),
		      verdict_name(report_verdict(report)));
	buffer_printf(&out, "\"cpus\": %d, \"counting\": \"%s\", \"sampling\": \"%s\", ",
		      report->nr_cpus, cpuset_list(&report->counting),
		      cpuset_list(&report->sampling));
	buffer_printf(&out, "\"findings\": %s", findings_json(report->findings));
	return out.data;
}
