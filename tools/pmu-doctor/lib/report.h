/* SPDX-License-Identifier: GPL-2.0-only */
/* What the in-tree driver will do with one firmware description, and why. */
#ifndef DOCTOR_REPORT_H
#define DOCTOR_REPORT_H

#include "lib/cpuset.h"
#include "lib/target.h"

enum verdict {
	VERDICT_NOT_APPLICABLE,
	VERDICT_NO_COUNTING,
	VERDICT_PARTIAL,
	VERDICT_NO_SAMPLING,
	VERDICT_SUSPECT,
	VERDICT_OK,
};

struct finding {
	const char *code;
	const char *where;
	const char *what;
	const char *effect;
	const char *fix;
	bool warning;		/* it leaves the verdict as it is */
	struct finding *next;
};

struct report {
	const char *file;
	int tree;			/* which of the file's several, from 1; else 0 */
	struct target target;
	const char *options;		/* those that fix needs to judge it the same way */
	bool in_image;			/* so that only a whole tree can go back */
	const char *not_applicable;	/* the reason, if so */
	int nr_cpus;
	struct cpuset counting;
	struct cpuset sampling;
	bool suspect;
	struct finding *findings, *last;
};

void report_add(struct report *report, const struct finding *finding);
const struct finding *report_find(const struct report *report, const char *code);
/* "board.dtb", or "dtb.img, tree 2". */
const char *report_name(const struct report *report);
/* The command that mends the report's file into @output. */
const char *report_fix_command(const struct report *report, const char *output);
enum verdict report_verdict(const struct report *report);
bool report_is_healthy(const struct report *report);
const char *verdict_name(enum verdict verdict);
/* "partial: CPU 0 counts and samples; ..." */
const char *report_summary(const struct report *report);

void report_print(const struct report *report);
void finding_print(const char *file, const struct finding *finding);
/* The members of a JSON object, without its braces. */
const char *report_json(const struct report *report);
const char *findings_json(const struct finding *first);

#endif
