// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tests of a CPU PMU driver through perf_event_open(), with KTAP output.
 *
 * usage: pmu-test [--noisy] [CASE...] [-CASE...]
 *
 * Runs all cases, these only, or all but these. The tolerances are those of an
 * emulator that counts instructions, unless --noisy asks for those of hardware.
 */

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

#define REASON_SIZE	200
#define TIME_LIMIT_S	120

/* With --noisy, a range grows at each end by its own width, and by this much of the end. */
#define NOISE		0.03

static char *skip_reason;
static bool noisy;

void skip(const char *reason)
{
	snprintf(skip_reason, REASON_SIZE, "%s", reason);
	exit(0);
}

void expect_between(double value, double low, double high, const char *what,
		    const char *file, int line)
{
	/* A range of one value is a fact, not a measurement. */
	if (noisy && low < high) {
		double width = high < NO_LIMIT ? high - low : 0;

		low -= width + NOISE * fabs(low);
		high += width + NOISE * fabs(high);
	}

	if (value >= low && value <= high)
		return;
	printf("# %s:%d: %s is %.12g, not from %.12g to %.12g\n", file, line, what, value,
	       low, high);
	exit(1);
}

static void skip_if_lacking(unsigned int lacking)
{
	if (lacking & PMUKIT)
		skip("the in-tree driver does not promise this");
	if (lacking & SEVERAL_CPUS)
		skip("there is one CPU");
	if (lacking & STEADY_TIME)
		skip("emulated time is steady only with --exact");
	if (lacking & NOISELESS)
		skip("only an emulator repeats a count exactly");
	if (lacking & COUNTS_INSTRUCTIONS)
		skip("the PMU does not count instructions");
	if (lacking & MODE_FILTERS)
		skip("the core has no mode filters");
	if (lacking & FINE_CLOCK)
		skip("perf's clock moves only at the tick, so no driver can meet a frequency");
}

static bool run(const struct test *test)
{
	pid_t child;
	int status;

	skip_reason[0] = '\0';
	child = MUST(fork());
	if (!child) {
		setpgid(0, 0);
		alarm(TIME_LIMIT_S);
		skip_if_lacking(test->needs & ~machine.has);
		test->run();
		exit(0);
	}

	MUST(waitpid(child, &status, 0));
	kill(-child, SIGKILL);
	if (WIFSIGNALED(status))
		printf("# %s\n", strsignal(WTERMSIG(status)));
	return !status;
}

static bool is_chosen(const struct test *test, char **words)
{
	bool chosen = true;

	for (; *words; words++) {
		bool without = **words == '-';

		if (!strcmp(*words + without, test->name))
			return !without;
		chosen &= without;
	}
	return chosen;
}

static void check_names(char **words)
{
	const struct test *test;

	for (; *words; words++) {
		for (test = __start_tests; test < __stop_tests; test++) {
			if (!strcmp(*words + (**words == '-'), test->name))
				break;
		}
		if (test < __stop_tests)
			continue;

		fprintf(stderr, "pmu-test: there is no case %s; the cases are:\n", *words);
		for (test = __start_tests; test < __stop_tests; test++)
			fprintf(stderr, "  %s\n", test->name);
		exit(2);
	}
}

int main(int argc __attribute__((unused)), char **argv)
{
	int planned = 0, number = 0, failed = 0;
	const struct test *test;

	setvbuf(stdout, NULL, _IOLBF, 0);
	noisy = argv[1] && !strcmp(argv[1], "--noisy");
	argv += noisy;
	check_names(argv + 1);
	skip_reason = mmap(NULL, REASON_SIZE, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(skip_reason == MAP_FAILED ? -1 : 0);

	for (test = __start_tests; test < __stop_tests; test++)
		planned += is_chosen(test, argv + 1);
	printf("KTAP version 1\n1..%d\n", planned);
	examine_machine();
	if (!noisy)
		machine.has |= NOISELESS;

	for (test = __start_tests; test < __stop_tests; test++) {
		bool ok;

		if (!is_chosen(test, argv + 1))
			continue;
		ok = run(test);
		failed += !ok;
		printf("%s %d %s%s%s\n", ok ? "ok" : "not ok", ++number, test->name,
		       skip_reason[0] ? " # SKIP " : "", skip_reason);
	}
	return failed != 0;
}
