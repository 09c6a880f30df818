// SPDX-License-Identifier: GPL-2.0-only
/*
 * pfm-list PMU
 *
 * Print each event that libpfm4 knows for one of its PMUs, and the config that it gives perf.
 */
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int print_events(const pfm_pmu_info_t *pmu)
{
	for (int i = pmu->first_event; i != -1; i = pfm_get_event_next(i)) {
		struct perf_event_attr attr = { .size = sizeof(attr) };
		pfm_perf_encode_arg_t arg = { .attr = &attr, .size = sizeof(arg) };
		pfm_event_info_t event = { .size = sizeof(event) };

		if (pfm_get_event_info(i, PFM_OS_PERF_EVENT, &event) ||
		    pfm_get_os_event_encoding(event.name, PFM_PLM3, PFM_OS_PERF_EVENT, &arg))
			return 1;
		printf("%s %#llx\n", event.name, (unsigned long long)attr.config);
	}
	return 0;
}

int main(int argc, char **argv)
{
	pfm_pmu_t id;

	/* libpfm4 has the table of the Cortex-A72 under the A57's name only. */
	if (argc != 2 || setenv("LIBPFM_FORCE_PMU", argv[1], 1) || pfm_initialize())
		return 2;
	pfm_for_all_pmus(id) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (!pfm_get_pmu_info(id, &pmu) && !strcmp(pmu.name, argv[1]))
			return print_events(&pmu);
	}
	return 2;
}
