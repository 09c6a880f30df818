/* SPDX-License-Identifier: GPL-2.0-only */
/* Sets of logical CPUs. */
#ifndef DOCTOR_CPUSET_H
#define DOCTOR_CPUSET_H

#include <sched.h>

#include "lib/util.h"

/* The largest NR_CPUS of arm64. */
#define MAX_CPUS	4096

struct cpuset {
	cpu_set_t bits[MAX_CPUS / CPU_SETSIZE];
};

#define for_each_cpu(cpu, set) \
	for (int cpu = cpuset_next(set, 0); cpu >= 0; cpu = cpuset_next(set, cpu + 1))

void cpuset_add(struct cpuset *set, int cpu);
bool cpuset_has(const struct cpuset *set, int cpu);
/* The first member that is at least @cpu, or -1. */
int cpuset_next(const struct cpuset *set, int cpu);
int cpuset_count(const struct cpuset *set);
bool cpuset_equal(const struct cpuset *a, const struct cpuset *b);
struct cpuset cpuset_first(int count);
struct cpuset cpuset_or(const struct cpuset *a, const struct cpuset *b);
struct cpuset cpuset_and(const struct cpuset *a, const struct cpuset *b);
struct cpuset cpuset_minus(const struct cpuset *a, const struct cpuset *b);

/* To and from the kernel's form, "0-3,8". NULL parses as no CPU. */
struct cpuset cpuset_parse(const char *list);
const char *cpuset_list(const struct cpuset *set);
/* "no CPU", "CPU 0" or "CPUs 1-3". */
const char *cpuset_name(const struct cpuset *set);

#endif
