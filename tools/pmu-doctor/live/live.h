/* SPDX-License-Identifier: GPL-2.0-only */
/* The examination of a running machine. */
#ifndef DOCTOR_LIVE_H
#define DOCTOR_LIVE_H

#include "fix.h"
#include "lib/advice.h"
#include "live/trial.h"

/* What stands most in the way; it decides the next step. */
enum cause {
	CAUSE_NONE,
	CAUSE_UNTRIED,
	CAUSE_NO_PERF,
	CAUSE_NO_HARDWARE,
	CAUSE_NO_DRIVER,	/* nothing has the PMU, so the module can take it at once */
	CAUSE_PERMISSION,
	CAUSE_BUSY,
	CAUSE_FROZEN,
	CAUSE_DRIVER,		/* a driver has it, and does not serve every CPU */
};

struct live {
	const char *architecture;
	const char *module;		/* pmukit's for this kernel, or NULL */
	const char *cross;		/* make's variables, to build it elsewhere */
	const char *initcalls;		/* the in-tree driver's */
	bool virtual;
	struct cpuset online;
	struct live_pmu *pmus;
	bool pmukit;			/* it is the PMUs' driver */
	const struct trial *trials;
	const struct firmware *firmware;	/* NULL if it could not be read */

	enum cause cause;
	bool firmware_at_fault;
	bool intree_off;		/* blacklisted, or not built */
	const char *remedy;		/* for CAUSE_PERMISSION */
	const char *perf_text;		/* a healthy machine on which plain perf stat misleads: */
	const char *perf_command;	/* what to run instead */
	struct advice advice;
};

void live_diagnose(struct live *live);
void live_next_step(struct live *live);
void live_print(const struct live *live);
void live_print_json(const struct live *live);

/* Set the module, cross and initcalls. */
void module_identify(struct live *live);
/* Why the module is of no use here, or NULL. */
const char *module_obstacle(const struct live *live);
bool module_is_at_hand(const struct live *live);
/* Add the commands that build and load it, once the next step has its text. */
void module_advise_loading(struct live *live, const char *parameters);
/* A file in the loaded module's folder of sysfs, or "". */
const char *module_file(const struct live *live, const char *name);
/* Which of the @codes, split by spaces, the module has logged last; "" if none. */
const char *module_last_code(const struct live *live, const char *codes);

bool boot_argument_is_given(const struct live *live);
bool boot_argument_can_work(void);
/* What keeps the in-tree driver off. NULL if nothing does, or if it has been tried. */
const char *boot_argument(const struct live *live);

/* The description that this machine booted with, or NULL if it has none. */
const char *live_firmware_path(void);
bool live_is_described_by(const struct firmware *fw);
/* The running kernel's architecture; ARCH_UNKNOWN unless it is ARMv7 or later. */
enum arch live_arch(void);
/* Take what @target leaves open from the running kernel. */
void live_fill_target(struct target *target);
/* Use the lines that pmukit has proved, if @fw describes this machine. */
int live_proved_lines(const struct firmware *fw, struct fix_request *request);

#endif
