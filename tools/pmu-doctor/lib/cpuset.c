// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "lib/cpuset.h"

#define SIZE	sizeof(struct cpuset)

void cpuset_add(struct cpuset *set, int cpu)
{
	CPU_SET_S(cpu, SIZE, set->bits);
}

bool cpuset_has(const struct cpuset *set, int cpu)
{
	return CPU_ISSET_S(cpu, SIZE, set->bits);
}

int cpuset_next(const struct cpuset *set, int cpu)
{
	while (cpu < MAX_CPUS && !cpuset_has(set, cpu))
		cpu++;
	return cpu < MAX_CPUS ? cpu : -1;
}

int cpuset_count(const struct cpuset *set)
{
	return CPU_COUNT_S(SIZE, set->bits);
}

bool cpuset_equal(const struct cpuset *a, const struct cpuset *b)
{
	return CPU_EQUAL_S(SIZE, a->bits, b->bits);
}

struct cpuset cpuset_first(int count)
{
	struct cpuset set = {};

	while (count--)
		cpuset_add(&set, count);
	return set;
}

struct cpuset cpuset_or(const struct cpuset *a, const struct cpuset *b)
{
	struct cpuset set;

	CPU_OR_S(SIZE, set.bits, a->bits, b->bits);
	return set;
}

struct cpuset cpuset_and(const struct cpuset *a, const struct cpuset *b)
{
	struct cpuset set;

	CPU_AND_S(SIZE, set.bits, a->bits, b->bits);
	return set;
}

struct cpuset cpuset_minus(const struct cpuset *a, const struct cpuset *b)
{
	struct cpuset set = cpuset_and(a, b);

	CPU_XOR_S(SIZE, set.bits, a->bits, set.bits);
	return set;
}

struct cpuset cpuset_parse(const char *list)
{
	struct cpuset set = {};

	while (list && *list >= '0' && *list <= '9') {
		char *end;
		unsigned long cpu = strtoul(list, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : cpu;

		for (; cpu <= last && cpu < MAX_CPUS; cpu++)
			cpuset_add(&set, cpu);
		list = *end == ',' ? end + 1 : NULL;
	}
	return set;
}

const char *cpuset_list(const struct cpuset *set)
{
	struct buffer out = {};

	for_each_cpu(cpu, set) {
		if (!cpuset_has(set, cpu - 1))
			buffer_printf(&out, "%s%d", out.len ? "," : "", cpu);
		else if (!cpuset_has(set, cpu + 1))
			buffer_printf(&out, "-%d", cpu);
	}
	return out.data ?: "";
}

const char *cpuset_name(const struct cpuset *set)
{
	int count = cpuset_count(set);

	return count ? format("CPU%s %s", count > 1 ? "s" : "", cpuset_list(set)) : "no CPU";
}
