/* SPDX-License-Identifier: GPL-2.0-only */
/* The end of a report on a running machine: findings, and what to do next. */
#ifndef DOCTOR_ADVICE_H
#define DOCTOR_ADVICE_H

#include "lib/report.h"

struct advice {
	struct report report;		/* only its findings are used */
	struct buffer skipped;		/* each of these buffers is a list of lines */
	struct buffer commands;
	const char *log;
	const char *next_step;
};

void advice_finding(struct advice *advice, const char *code, const char *what, const char *effect);
void advice_warning(struct advice *advice, const char *code, const char *what, const char *effect);
void advice_skip(struct advice *advice, const char *what);
void advice_command(struct advice *advice, const char *command);
/* The same, as root. */
void advice_root_command(struct advice *advice, const char *command);

void advice_print(const struct advice *advice);
/* The members of a JSON object, without its braces. */
const char *advice_json(const struct advice *advice);

#endif
