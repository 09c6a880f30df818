// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "live/trial.h"

/* Often enough to be quick, and seldom enough not to swamp an emulator. */
#define SAMPLE_EVERY_NS		20000000
#define DEFAULT_PERIOD		5000000
#define LEAST_PERIOD		100000
#define SAMPLE_BYTES		16	/* a header and an instruction pointer */
#define SAMPLES_WANTED		2
#define SAMPLE_WAIT_US		400000
#define COUNT_WAIT_US		50000
#define LONGEST_SPIN_US		20000
#define CPUS_AT_ONCE		16
/* A CPU that a real-time task holds never runs its trial. */
#define TRIAL_SECONDS		30

static int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Work a little, and take it from @budget_us. Time lost to a busy host is not charged. */
static bool spin(int64_t *budget_us)
{
	int64_t start = now_us(), spent;

	for (volatile int i = 0; i < 50000; i++)
		;
	spent = now_us() - start;
	*budget_us -= spent < 1 ? 1 : spent > LONGEST_SPIN_US ? LONGEST_SPIN_US : spent;
	return *budget_us > 0;
}

static int open_on(struct perf_event_attr attr, pid_t pid, int cpu, const struct live_pmu *pmus)
{
	int fd = perf_open(&attr, pid, cpu, -1, 0), error = errno;

	/* With several kinds of core, x86 wants to be told which PMU is meant. */
	for (const struct live_pmu *pmu = pmus; fd < 0 && error == ENOENT && pmu; pmu = pmu->next) {
		if (pmus->next && cpuset_has(&pmu->cpus, cpu)) {
			attr.config = (uint32_t)attr.config | (uint64_t)pmu->type << 32;
			fd = perf_open(&attr, pid, cpu, -1, 0);
		}
	}
	errno = error;
	return fd;
}

/*
 * Measure the whole CPU if that is allowed, since before Linux 6.2 a task's
 * event pins pmukit until the next boot. Otherwise do as perf does: ask for
 * every mode of this task, and settle for user mode.
 */
static int open_event(struct perf_event_attr attr, int cpu, const struct live_pmu *pmus,
		      struct attempt *attempt)
{
	int fd = open_on(attr, -1, cpu, pmus), first_error;

	if (fd < 0 && is_denial(errno))
		fd = open_on(attr, 0, cpu, pmus);
	first_error = errno;
	if (fd < 0 && is_denial(first_error)) {
		attr.exclude_kernel = 1;
		attr.exclude_hv = 1;
		fd = open_on(attr, 0, cpu, pmus);
	}
	if (fd >= 0)
		return fd;

	*attempt = (struct attempt){ OUTCOME_REFUSED, errno };
	if (is_denial(errno))
		*attempt = (struct attempt){ OUTCOME_DENIED, errno, 2 };
	else if (attr.exclude_kernel && (errno == EOPNOTSUPP || errno == EINVAL))
		*attempt = (struct attempt){ OUTCOME_DENIED, first_error, 1 };
	return -1;
}

static struct perf_event_attr hardware_event(uint64_t config)
{
	return (struct perf_event_attr){
		.type = PERF_TYPE_HARDWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = config,
		.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
}

/* If it counts, and there is a @period, set that to suit the event's rate. */
static struct attempt try_counting(uint64_t config, int cpu, const struct live_pmu *pmus,
				   uint64_t *period)
{
	struct attempt attempt = {};
	int fd = open_event(hardware_event(config), cpu, pmus, &attempt);
	int64_t budget = COUNT_WAIT_US;
	struct {
		uint64_t count, running;
	} value = {};

	if (fd < 0)
		return attempt;
	while (spin(&budget) && read(fd, &value, sizeof(value)) > 0 && !value.count)
		;
	close(fd);
	if (period && value.count && value.running)
		*period = LEAST_PERIOD + value.count * SAMPLE_EVERY_NS / value.running;
	attempt.outcome = value.count	? OUTCOME_WORKS :
			  value.running ? OUTCOME_SILENT :
					  OUTCOME_BUSY;
	return attempt;
}

static struct attempt try_sampling(int cpu, const struct live_pmu *pmus, uint64_t period)
{
	struct perf_event_attr attr = hardware_event(PERF_COUNT_HW_CPU_CYCLES);
	volatile struct perf_event_mmap_page *ring;
	size_t size = 2 * getpagesize();
	struct attempt attempt = {};
	int fd;

	attr.sample_period = period;
	attr.sample_type = PERF_SAMPLE_IP;
	fd = open_event(attr, cpu, pmus, &attempt);
	if (fd < 0)
		return attempt;

	ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (ring != MAP_FAILED) {
		int64_t budget = SAMPLE_WAIT_US;

		attempt.outcome = OUTCOME_SILENT;
		while (attempt.outcome == OUTCOME_SILENT && spin(&budget))
			if (ring->data_head >= SAMPLES_WANTED * SAMPLE_BYTES)
				attempt.outcome = OUTCOME_WORKS;
		munmap((void *)ring, size);
	}
	close(fd);
	return attempt;
}

static void try_cpu(int cpu, const struct live_pmu *pmus, struct trial *trial)
{
	uint64_t period = DEFAULT_PERIOD;
	struct cpuset only = {};

	alarm(TRIAL_SECONDS);
	cpuset_add(&only, cpu);
	if (sched_setaffinity(0, sizeof(only), only.bits))
		return;
	trial->test[TEST_CYCLES] = try_counting(PERF_COUNT_HW_CPU_CYCLES, cpu, pmus, &period);
	trial->test[TEST_INSTRUCTIONS] = try_counting(PERF_COUNT_HW_INSTRUCTIONS, cpu, pmus, NULL);
	trial->test[TEST_SAMPLES] = try_sampling(cpu, pmus, period);
}

static void show_progress(int done, int total)
{
	bool terminal = isatty(STDERR_FILENO);

	if (total > CPUS_AT_ONCE)
		fprintf(stderr, "tried %d of %d CPUs%c", done, total,
			terminal && done < total ? '\r' : '\n');
}

const struct trial *try_cpus(const struct cpuset *cpus, const struct live_pmu *pmus)
{
	size_t size = MAX_CPUS * sizeof(struct trial);
	struct trial *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
				    -1, 0);
	struct trial *trials = alloc(size, 1);
	int started = 0, total = cpuset_count(cpus);

	if (shared == MAP_FAILED)
		return trials;
	for_each_cpu(cpu, cpus) {
		if (!fork()) {
			try_cpu(cpu, pmus, &shared[cpu]);
			_exit(0);
		}
		if (++started % CPUS_AT_ONCE && started < total)
			continue;
		while (wait(NULL) > 0)
			;
		show_progress(started, total);
	}
	for_each_cpu(cpu, cpus)
		trials[cpu] = shared[cpu];
	munmap(shared, size);
	return trials;
}
