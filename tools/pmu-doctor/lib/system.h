/* SPDX-License-Identifier: GPL-2.0-only */
/* Facts about the running kernel, from /proc and /sys. */
#ifndef DOCTOR_SYSTEM_H
#define DOCTOR_SYSTEM_H

#include <linux/perf_event.h>
#include <sys/types.h>

#include "lib/cpuset.h"

#define PMU_FOLDER	"/sys/bus/event_source/devices"
#define NO_PARANOID	(-100)

/* A PMU that counts on CPUs, as opposed to a cache's or a tracer's. */
struct live_pmu {
	const char *name;
	uint32_t type;
	struct cpuset cpus;
	/* From caps/; NULL unless its driver is pmukit. */
	const char *sampling, *interrupt, *interrupt_source;
	struct live_pmu *next;
};

/* Read a copy of /proc and /sys below @folder in place of the real ones. */
void system_set_root(const char *folder);
bool system_is_live(void);
const char *system_path(const char *fmt, ...) __printf(1, 2);
/* Fails, with the commands that mount them, unless /proc and /sys are there. */
int system_require_mounts(void);

/* The value on the line of a /proc file that starts with @key, or NULL. */
const char *proc_field(const char *path, const char *key);
const char *kernel_release(void);
/* 100 * major + minor */
int kernel_version(void);
/* The values of @name= on the kernel's command line, joined by commas, or NULL. */
const char *kernel_argument(const char *name);
/* The lines of the kernel's log that hold one of @needles; NULL if it is closed to us. */
const char *kernel_log(const char *const needles[]);
/* "integrity" or "confidentiality"; NULL if the kernel is not locked down. */
const char *lockdown_mode(void);
bool is_android(void);
/* @command as another user has to write it. */
const char *as_root(const char *command);
struct cpuset online_cpus(void);

struct live_pmu *live_pmus(void);
const char *pmu_name_of_type(uint32_t type);
int perf_paranoid(void);
bool is_denial(int error);
/* Why perf_event_open() gave @pid EACCES or EPERM, and what would allow it. */
const char *permission_cause(pid_t pid, int needs_paranoid, const char **remedy);
int perf_open(void *attr, pid_t pid, int cpu, int group, unsigned long flags);
const char *errno_name(int error);

#endif
