/* SPDX-License-Identifier: GPL-2.0-only */
/* A device tree or a MADT, read and checked. */
#ifndef DOCTOR_FIRMWARE_H
#define DOCTOR_FIRMWARE_H

#include "acpi/madt.h"
#include "dt/dt.h"
#include "input/input.h"

struct firmware {
	struct input input;
	struct dt dt;		/* one of these two, by input.kind */
	struct madt madt;
	struct report report;
};

/* Judge @input. The report takes its name and its target from @about. */
int firmware_check(struct firmware *fw, const struct input *input, const struct report *about);
/*
 * Judge entry @index of a file for the kernel that was @asked for. What that
 * leaves open is the running kernel's, if the file describes this machine.
 */
int firmware_judge(struct firmware *fw, const char *path, const struct contents *contents,
		   int index, const struct target *asked);
const char *firmware_json(const struct firmware *fw);

#endif
