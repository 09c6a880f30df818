// SPDX-License-Identifier: GPL-2.0-only
/* The report on a running machine, as text and as JSON. */
#include <stdio.h>

#include "live/live.h"

static const char *const test_names[NR_TESTS] = { "cycles", "instructions", "samples" };

static const char *outcome_name(const struct attempt *attempt, enum test test)
{
	static const char *const names[] = {
		[OUTCOME_UNTRIED] = "untried",
		[OUTCOME_WORKS] = "yes",
		[OUTCOME_SILENT] = "zero",
		[OUTCOME_BUSY] = "busy",
		[OUTCOME_REFUSED] = "refused",
		[OUTCOME_DENIED] = "denied",
	};

	return test == TEST_SAMPLES && attempt->outcome == OUTCOME_SILENT ? "none" :
									    names[attempt->outcome];
}

static const char *pmu_of(const struct live *live, int cpu)
{
	for (const struct live_pmu *pmu = live->pmus; pmu; pmu = pmu->next)
		if (cpuset_has(&pmu->cpus, cpu))
			return pmu->name;
	return NULL;
}

/* Take from @left its first CPU, and all that fared the same. */
static struct cpuset take_row(const struct live *live, struct cpuset *left)
{
	int first = cpuset_next(left, 0);
	struct cpuset row = {};

	for_each_cpu(cpu, left)
		if (pmu_of(live, cpu) == pmu_of(live, first) &&
		    !memcmp(&live->trials[cpu], &live->trials[first], sizeof(struct trial)))
			cpuset_add(&row, cpu);
	*left = cpuset_minus(left, &row);
	return row;
}

static const char *driver_name(const struct live *live)
{
	if (live->pmukit)
		return "pmukit";
	return live->pmus ? "in-tree" : "none";
}

static void print_rows(const struct live *live)
{
	struct cpuset left = live->online;

	printf("\n%-11s %-22s %-10s %-13s %s\n", "CPUs", "PMU", test_names[0], test_names[1],
	       test_names[2]);
	while (cpuset_count(&left)) {
		struct cpuset row = take_row(live, &left);
		int cpu = cpuset_next(&row, 0);
		const char *cell[NR_TESTS];

		for (int t = 0; t < NR_TESTS; t++) {
			const struct attempt *attempt = &live->trials[cpu].test[t];

			cell[t] = attempt->error ? errno_name(attempt->error) :
						   outcome_name(attempt, t);
		}
		printf("%-11s %-22s %-10s %-13s %s\n", cpuset_list(&row), pmu_of(live, cpu) ?: "-",
		       cell[0], cell[1], cell[2]);
	}
}

void live_print(const struct live *live)
{
	printf("machine:  %s, Linux %s%s\n", live->architecture, printable(kernel_release()),
	       live->virtual ? ", virtual" : "");
	printf("driver:   %s\n", driver_name(live));
	for (const struct live_pmu *pmu = live->pmus; pmu && pmu->sampling; pmu = pmu->next)
		printf("          %s: sampling %s, interrupt %s, source %s\n", pmu->name,
		       pmu->sampling, pmu->interrupt, pmu->interrupt_source);
	if (live->firmware)
		printf("firmware: %s, which predicts %s for the in-tree driver\n",
		       live->firmware->report.file,
		       verdict_name(report_verdict(&live->firmware->report)));
	print_rows(live);
	advice_print(&live->advice);
}

static const char *json_rows(const struct live *live)
{
	struct cpuset left = live->online;
	struct buffer out = {};

	while (cpuset_count(&left)) {
		struct cpuset row = take_row(live, &left);
		int cpu = cpuset_next(&row, 0);

		buffer_join(&out, ", ", "{");
		buffer_printf(&out, "\"cpus\": \"%s\", \"pmu\": %s", cpuset_list(&row),
			      json_string(pmu_of(live, cpu)));
		for (int t = 0; t < NR_TESTS; t++) {
			const struct attempt *attempt = &live->trials[cpu].test[t];

			buffer_printf(&out, ", \"%s\": \"%s\"", test_names[t],
				      outcome_name(attempt, t));
			if (attempt->error)
				buffer_printf(&out, ", \"%s_error\": \"%s\"", test_names[t],
					      errno_name(attempt->error));
		}
		buffer_add(&out, "}", 1);
	}
	return out.data ?: "";
}

void live_print_json(const struct live *live)
{
	const char *separator = "";

	printf("{\"architecture\": %s, \"kernel\": %s, \"virtual\": %s, \"driver\": \"%s\", \"pmus\": [",
	       json_string(live->architecture), json_string(kernel_release()),
	       live->virtual ? "true" : "false", driver_name(live));
	for (const struct live_pmu *pmu = live->pmus; pmu; pmu = pmu->next, separator = ", ") {
		printf("%s{\"name\": %s, \"cpus\": \"%s\"", separator, json_string(pmu->name),
		       cpuset_list(&pmu->cpus));
		if (pmu->sampling)
			printf(", \"sampling\": %s, \"interrupt\": %s, \"interrupt_source\": %s",
			       json_string(pmu->sampling), json_string(pmu->interrupt),
			       json_string(pmu->interrupt_source));
		putchar('}');
	}
	printf("], \"firmware\": %s, \"cpus\": [%s], %s}\n",
	       live->firmware ? firmware_json(live->firmware) : "null", json_rows(live),
	       advice_json(&live->advice));
}
