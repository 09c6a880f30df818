// SPDX-License-Identifier: GPL-2.0-only
/* What this machine can do, found by trying, and ways to make it do things. */

#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

#define MOST_COUNTERS	40

struct machine machine;

/* The text of a small file, without its last newline. */
bool read_text(char *text, size_t size, const char *path, ...)
{
	char name[PATH_MAX];
	ssize_t got, len = 0;
	va_list args;
	int fd;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);

	fd = open(name, O_RDONLY);
	if (fd < 0)
		return false;
	while ((got = MUST(read(fd, text + len, size - 1 - len))))
		len += got;
	close(fd);
	text[len - (len && text[len - 1] == '\n')] = '\0';
	return true;
}

void write_text(const char *text, const char *path, ...)
{
	char name[PATH_MAX];
	va_list args;
	int fd;

	va_start(args, path);
	vsnprintf(name, sizeof(name), path, args);
	va_end(args);

	fd = MUST(open(name, O_WRONLY));
	MUST(write(fd, text, strlen(text)));
	close(fd);
}

void spin_ms(unsigned int ms)
{
	uint64_t end = now_ns() + ms * 1000000ULL;

	while (now_ns() < end)
		spin(MILLION / 4);
}

struct perf_event_attr own_instructions(void)
{
	struct perf_event_attr attr = generic_event(INSTRUCTIONS);

	attr.exclude_kernel = !!(machine.has & MODE_FILTERS);
	attr.exclude_hv = attr.exclude_kernel;
	return attr;
}

struct perf_event_attr sampled_cycles(unsigned int us)
{
	struct perf_event_attr attr = generic_event(CYCLES);

	attr.sample_period = machine.cycles_per_ms * us / 1000;
	attr.sample_type = PERF_SAMPLE_IP;
	return attr;
}

int largest_group(struct perf_event_attr attr)
{
	int fds[MOST_COUNTERS], size;

	/* The in-tree driver leaves out of its check an event that will never be on. */
	attr.enable_on_exec = 1;
	for (size = 0; size < MOST_COUNTERS; size++) {
		fds[size] = event_try(&attr, SELF, ANY, size ? fds[0] : NO_GROUP, 0);
		if (fds[size] < 0)
			break;
	}
	for (int i = 0; i < size; i++)
		close(fds[i]);
	return size;
}

pid_t start_child(void (*run)(long argument), long argument)
{
	pid_t child = MUST(fork());

	if (!child) {
		run(argument);
		_exit(0);
	}
	return child;
}

void await_child(pid_t child)
{
	int status;

	MUST(waitpid(child, &status, 0));
	EXPECT_EQ(status, 0);
}

unsigned long interrupts_taken(void)
{
	unsigned long total = 0;
	char line[4096], *at;
	FILE *file;

	file = fopen("/proc/interrupts", "r");
	EXPECT(file);
	while (fgets(line, sizeof(line), file)) {
		/* A line that is the timer's too is never silent. */
		at = strstr(line, "pmukit") && !strstr(line, "timer") ? strchr(line, ':') + 1 : NULL;
		for (int cpu = 0; at && cpu < machine.cpus; cpu++)
			total += strtoul(at, &at, 10);
	}
	fclose(file);
	return total;
}

/* What an event counts over a loop, or 0 if it is refused. */
static uint64_t count_of(struct perf_event_attr attr, unsigned long loop, uint64_t *ns)
{
	int fd = event_try(&attr, SELF, ANY, NO_GROUP, 0);
	struct reading reading;

	if (fd < 0)
		return 0;
	event_enable(fd);
	spin(loop);
	reading = event_read(fd);
	close(fd);
	if (ns)
		*ns = reading.running;
	return reading.count;
}

/* A clock that is a count of ticks gives a short loop no time at all, nearly always. */
static bool clock_is_fine(void)
{
	uint64_t ns = 1;

	for (int tries = 0; tries < 10 && ns; tries++)
		count_of(generic_event(CYCLES), 10 * SPIN_LAP, &ns);
	return ns;
}

/* As under QEMU's -icount, where an instruction takes a power of two nanoseconds. */
static bool clock_counts_instructions(void)
{
	uint64_t least = UINT64_MAX, each;

	for (int tries = 0; tries < 20; tries++) {
		uint64_t took = now_ns();

		spin(MILLION);
		took = now_ns() - took;
		least = took < least ? took : least;
	}
	each = (least + MILLION / 1000) / MILLION;
	return each && !(each & (each - 1)) && least < each * (MILLION + MILLION / 500);
}

static void find_pmu(void)
{
	char text[256];
	glob_t found;

	strcpy(machine.pmu, PMU_DIR "/cpu");
	if (glob(PMU_DIR "/*/cpus", 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (read_text(text, sizeof(text), "%s", found.gl_pathv[i]) && text[0] == '0')
			snprintf(machine.pmu, sizeof(machine.pmu), "%s",
				 dirname(found.gl_pathv[i]));
	}
	globfree(&found);
}

void examine_machine(void)
{
	struct perf_event_attr user_cycles = generic_event(CYCLES);
	char route[32] = "the in-tree driver";
	uint64_t cycles, in_user_mode, ns = 0;

	machine.cpus = sysconf(_SC_NPROCESSORS_ONLN);
	pin_to(0);
	find_pmu();

	cycles = count_of(generic_event(CYCLES), 20 * MILLION, &ns);
	if (!cycles) {
		printf("Bail out! Cycles cannot be counted; load a PMU driver, and run as root\n");
		exit(1);
	}
	machine.cycles_per_ms = cycles * MILLION / ns;
	machine.instructions_per_ms = 20ULL * MILLION * MILLION / ns;

	user_cycles.exclude_kernel = 1;
	in_user_mode = count_of(user_cycles, 20 * MILLION, NULL);
	if (in_user_mode)
		machine.has |= MODE_FILTERS;
	machine.user_share = in_user_mode ? (double)in_user_mode / cycles : 1;
	if (count_of(generic_event(INSTRUCTIONS), MILLION, NULL))
		machine.has |= COUNTS_INSTRUCTIONS;
	/* An emulator that runs in the host's time cannot count instructions. */
	if (machine.has & COUNTS_INSTRUCTIONS || clock_counts_instructions())
		machine.has |= STEADY_TIME;
	if (clock_is_fine())
		machine.has |= FINE_CLOCK;
	if (machine.cpus > 1)
		machine.has |= SEVERAL_CPUS;
	if (read_text(route, sizeof(route), "%s/caps/sampling", machine.pmu))
		machine.has |= PMUKIT;
	machine.timer_route = !strcmp(route, "timer");

	printf("# %s: %d CPUs, sampling by %s\n", strrchr(machine.pmu, '/') + 1, machine.cpus,
	       route);
}
