/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel that a description is judged for, and what pmukit can do there. */
#ifndef DOCTOR_TARGET_H
#define DOCTOR_TARGET_H

#include "lib/util.h"

/* Versions are 100 * major + minor. */
#define NEWEST_KERNEL		702
#define OLDEST_MODULE_KERNEL	409

enum arch { ARCH_UNKNOWN, ARCH_ARM, ARCH_ARM64 };
enum answer { MAYBE, NO, YES };

struct target {
	int version;			/* 0 until target_complete() */
	enum arch arch;
	enum answer arm_pmuv3;		/* whether a 32-bit kernel has the PMUv3 driver */
};

/* The version at the start of a release such as "6.1.0-9-arm64", or 0. */
int version_parse(const char *release);
const char *version_name(int version);
int target_set_version(struct target *target, const char *release);
int target_set_arch(struct target *target, const char *name);
/* Fill in what is not known: the newest kernel, for @arch. */
void target_complete(struct target *target, enum arch arch);
const char *arch_name(enum arch arch);

const char *target_module(const struct target *target);
/* "load pmukit-armv8", after whatever has to come first on this kernel. */
const char *module_advice(const struct target *target);

#endif
