// SPDX-License-Identifier: GPL-2.0-only
/*
 * pmu-stress SEED OPERATIONS SECONDS
 *
 * Random operations on perf events, until either limit. Where instructions in
 * user mode can be counted, a witness counts a known loop meanwhile. Now and then
 * a sampling event is audited: its samples must add up to its count.
 */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "event.h"
#include "spin.h"
#include "stress.h"

#define WITNESS_LOOP	5000000

/* Shared with the witness, whose count a signal would add to. */
static volatile sig_atomic_t *finished;

static void finish(int signal __attribute__((unused)))
{
	*finished = 1;
}

static __attribute__((noipa)) uint64_t count_loop(int fd)
{
	uint64_t before = event_read(fd).count;

	spin(WITNESS_LOOP);
	return event_read(fd).count - before;
}

static int count_beside(void)
{
	struct perf_event_attr attr = generic_event(INSTRUCTIONS);
	unsigned long loops = 0;
	uint64_t first, count;
	int fd;

	attr.disabled = 0;
	attr.pinned = 1;
	attr.exclude_kernel = 1;
	attr.exclude_hv = 1;
	fd = event_try(&attr, SELF, ANY, NO_GROUP, 0);
	if (fd < 0) {
		printf("# no witness: instructions:u cannot be counted here\n");
		return 0;
	}

	/* The first time round takes the page faults. */
	count_loop(fd);
	first = count_loop(fd);
	do {
		usleep(10000);
		count = count_loop(fd);
		loops++;
	} while (!*finished && count == first);

	if (first - WITNESS_LOOP < 200 && count == first) {
		printf("# the witness counted exactly, %lu times\n", loops);
		return 0;
	}
	printf("# the witness counted %llu, then %llu\n", (unsigned long long)first,
	       (unsigned long long)count);
	return 1;
}

int main(int argc, char **argv)
{
	unsigned long done, operations;
	uint64_t end;
	pid_t child;
	int status;

	if (argc != 4) {
		fprintf(stderr, "usage: pmu-stress SEED OPERATIONS SECONDS\n");
		return 2;
	}
	setvbuf(stdout, NULL, _IOLBF, 0);
	srandom(strtoul(argv[1], NULL, 0));
	operations = strtoul(argv[2], NULL, 0);
	end = now_ns() + strtoul(argv[3], NULL, 0) * 1000000000ULL;

	finished = mmap(NULL, sizeof(*finished), PROT_READ | PROT_WRITE,
			MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(finished == MAP_FAILED ? -1 : 0);
	signal(SIGTERM, finish);
	child = MUST(fork());
	if (!child)
		return count_beside();

	for (done = 0; done < operations && !*finished && now_ns() < end; done++) {
		if (one_in(500))
			fork_one();
		else if (one_in(200))
			audit_once();
		else
			abuse_once();
	}

	*finished = 1;
	MUST(waitpid(child, &status, 0));
	printf("# %lu operations\n", done);
	return status != 0;
}
