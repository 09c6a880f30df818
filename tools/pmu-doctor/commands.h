/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each returns the program's exit status. */
#ifndef DOCTOR_COMMANDS_H
#define DOCTOR_COMMANDS_H

#include "lib/target.h"

struct options {
	bool json;
	const char *output;
	const char *irq, *spe, *trbe;
	const char *tree;
	struct target target;
	const char *event, *root;
	char **operands;	/* ends with NULL */
};

int command_live(const struct options *options);
int command_check(const struct options *options);
int command_fix(const struct options *options);
int command_explain(const struct options *options);
int command_trace(const struct options *options);

/* Print @problem and how to get help, and return EXIT_CANNOT_TELL. */
int usage_error(const char *problem);

#endif
