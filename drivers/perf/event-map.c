// SPDX-License-Identifier: GPL-2.0-only
/* Mapping perf's events to the codes of a type of CPU. */

#include "pmukit.h"

static bool is_generic_event(u32 type, u64 config)
{
	if (type == PERF_TYPE_HARDWARE)
		return config < PERF_COUNT_HW_MAX;
	return (config & 0xff) < PERF_COUNT_HW_CACHE_MAX &&
	       (config >> 8 & 0xff) < PERF_COUNT_HW_CACHE_OP_MAX &&
	       config >> 16 < PERF_COUNT_HW_CACHE_RESULT_MAX;
}

static int find_alias(const struct pmukit_cpu_type *type, u32 key)
{
	const struct pmukit_alias *alias;
	unsigned int i;

	for (i = 0; i < PMUKIT_MAX_TABLES; i++) {
		for (alias = type->events->aliases[i]; alias && alias->key; alias++) {
			if (alias->key == key && pmukit_hw_has_event(type, alias->code))
				return alias->code;
		}
	}
	return -ENOENT;
}

/* Whether @code counts here, as far as the hardware says and the self-test has shown. */
bool pmukit_has_event(const struct pmukit_cpu_type *type, u32 code)
{
	unsigned int generic;

	for_each_set_bit(generic, &type->dead, PERF_COUNT_HW_MAX) {
		if (find_alias(type, PMUKIT_ALIAS_KEY(PERF_TYPE_HARDWARE, generic)) == code)
			return false;
	}
	return code <= type->max_code && pmukit_hw_has_event(type, code);
}

/*
 * The code for a PERF_TYPE_HARDWARE or PERF_TYPE_HW_CACHE event: -ENOENT if the
 * CPU has none, and -EINVAL if perf has no such event.
 */
int pmukit_map_generic_event(const struct pmukit_cpu_type *type, u32 perf_type, u64 config)
{
	/* The number of a PMU, which an old kernel leaves in. On EINVAL perf would try for ever. */
	if (config >> 32)
		return -ENOENT;
	if (!is_generic_event(perf_type, config))
		return -EINVAL;
	return find_alias(type, PMUKIT_ALIAS_KEY(perf_type, config));
}
