// SPDX-License-Identifier: GPL-2.0-only
/*
 * pmu-opener PAUSE_US
 *
 * Open an event, count a known loop with it, close it and pause, until SIGTERM.
 * Whichever driver has the counters just then, an open must give an exact count or
 * a clean error. Every other event is CPU-wide, and its count is not judged.
 */

#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "event.h"
#include "spin.h"

#define LOOP		100000
#define OVERHEAD	200

static volatile sig_atomic_t stopped;

static void stop(int signal)
{
	stopped = signal;
}

static bool counts_the_loop(int fd, bool own)
{
	uint64_t count;

	event_enable(fd);
	spin(LOOP);
	event_disable(fd);
	count = event_read(fd).count;
	if (!own || (count >= LOOP && count <= LOOP + OVERHEAD))
		return true;
	printf("# a loop of %d instructions counted as %llu\n", LOOP, (unsigned long long)count);
	return false;
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr = generic_event(INSTRUCTIONS);
	unsigned int exact = 0, refused = 0;

	MUST(argc - 2);
	attr.exclude_kernel = 1;
	signal(SIGTERM, stop);

	for (unsigned int round = 0; !stopped; round++) {
		bool own = round % 2;
		int fd = event_try(&attr, own ? SELF : ANY, own ? ANY : sched_getcpu(), NO_GROUP, 0);

		/* No driver, one that is being unloaded, or a CPU that has just gone. */
		if (fd == -ENOENT || fd == -ENODEV) {
			refused++;
		} else {
			errno = -fd;
			if (!counts_the_loop(MUST(fd), own))
				return 1;
			exact += own;
			close(fd);
		}
		usleep(rand() % (2 * atoi(argv[1]) + 1));
	}
	printf("# %u exact, %u refused\n", exact, refused);
	return 0;
}
