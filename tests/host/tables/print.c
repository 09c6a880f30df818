// SPDX-License-Identifier: GPL-2.0-only
/* Print a back end's tables: a line for each core, and then one for each of its rows. */

#include <stdio.h>

#include "backend.h"
#ifndef LOONGSON2
#include "cores.h"
#endif

/* @common has a bit for each code below 64 that the core may count. */
static void print_core(const char *name, const struct pmukit_events *events, u32 max_code,
		       u64 common)
{
	const struct pmukit_alias *alias;
	const struct pmukit_name *row;
	unsigned int i;

	printf("core %s %u %llu\n", name, max_code, (unsigned long long)common);
	for (i = 0; i < PMUKIT_MAX_TABLES; i++) {
		for (row = events->names[i]; row && row->name; row++)
			printf("name %s %u\n", row->name, row->code);
		for (alias = events->aliases[i]; alias && alias->key; alias++)
			printf("alias %#x %u\n", alias->key - PMUKIT_ALIAS_KEY(0, 0), alias->code);
	}
}

#if defined(ARM)
static void print_models(const struct arm_model *model, u32 max_code)
{
	do
		print_core(model->name, model->events ?: &arm_common_events, max_code,
			   model->common ?: U64_MAX);
	while (model++->part);
}

int main(void)
{
	print_models(arm_v7_models, 0xff);
	print_models(arm_v8_models, 0xffff);
}
#elif defined(MIPS32)
int main(void)
{
	/* The last row matches any core. */
	for (const struct mips32_core *row = mips32_cores; row->cputype || row->prid_mask; row++) {
		if (row->max_code)
			print_core(row->model.name, row->model.events, row->max_code, U64_MAX);
	}
}
#else
int main(void)
{
	print_core(loongson2_model.name, loongson2_model.events,
		   PMUKIT_MAX_COUNTERS * LOONGSON2_EVENTS - 1, U64_MAX);
}
#endif
