// SPDX-License-Identifier: GPL-2.0-only
/*
 * On an arm64 KVM host: kvm-loop MILLIONS [user|snoop|cycles]
 *
 * Runs the known workload in the smallest guest, at EL1 or, with "user", at EL0.
 *
 * With "snoop", this task is allowed to read its counters, and another that
 * interrupts the guest must not be. With "cycles" both must be able to read the
 * cycle counter: the other as it interrupts the guest, and this one afterwards.
 */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "event.h"
#include "profile.h"
#include "self-read.h"
#include "vm.h"

static void guest_main(unsigned long instructions)
{
	run_profile(instructions);
	vm_leave();
}

/* The child wakes while the guest is running. */
static void start_reader(void)
{
	if (MUST(fork()))
		return;
	usleep(200000);
	read_counter(CYCLE_COUNTER);
	exit(0);
}

static bool reader_was_trapped(void)
{
	int status;

	MUST(wait(&status));
	return WIFSIGNALED(status) && WTERMSIG(status) == SIGILL;
}

static void read_own_counter(void)
{
	struct perf_event_attr attr = generic_event(CYCLES);

	attr.disabled = 0;
	attr.config1 = CONFIG1_RDPMC;
	event_open(&attr, SELF, ANY, NO_GROUP);
	read_counter(CYCLE_COUNTER);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 2 ? argv[2] : "";
	bool snoop = !strcmp(mode, "snoop"), cycles = !strcmp(mode, "cycles");

	MUST(argc - 2);
	vm_create(guest_main, strtoul(argv[1], NULL, 10) * 1000000, !strcmp(mode, "user"));

	if (snoop || cycles)
		start_reader();
	if (snoop)
		read_own_counter();
	vm_run();
	if (cycles)
		read_counter(CYCLE_COUNTER);

	if ((snoop || cycles) && reader_was_trapped() != snoop) {
		printf("# another task could%s read the counters\n", snoop ? "" : " not");
		return 1;
	}
	return 0;
}
