/* SPDX-License-Identifier: GPL-2.0-only */
/* Try the counters of each CPU. */
#ifndef DOCTOR_TRIAL_H
#define DOCTOR_TRIAL_H

#include "lib/system.h"

enum outcome {
	OUTCOME_UNTRIED,
	OUTCOME_WORKS,
	OUTCOME_SILENT,		/* accepted, but it stays at zero or gives no samples */
	OUTCOME_BUSY,		/* accepted, but never given a counter */
	OUTCOME_REFUSED,
	OUTCOME_DENIED,		/* refused for want of permission */
};

enum test { TEST_CYCLES, TEST_INSTRUCTIONS, TEST_SAMPLES, NR_TESTS };

struct attempt {
	enum outcome outcome;
	int error;
	int needs_paranoid;	/* if denied, the level that would allow it */
};

struct trial {
	struct attempt test[NR_TESTS];
};

/* One result for each CPU number, up to the highest of @cpus. */
const struct trial *try_cpus(const struct cpuset *cpus, const struct live_pmu *pmus);

#endif
