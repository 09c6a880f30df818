// SPDX-License-Identifier: GPL-2.0-only
/*
 * Workloads whose true profile is known, and is easy for a driver to get wrong.
 *
 *   scene forks N   short_tasks() in many children of N instructions each, and then
 *                   as much again in long_task() in one child
 *   scene execs N   the same, with each child a fresh program
 *   scene sleeper   short_burst() and a sleep nine times as long, over and over
 *   scene syscalls  a system call after every hundred or so instructions
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "event.h"
#include "spin.h"

#define SHORT_TASKS	100
#define BURSTS		500
#define BURST		100000
#define SYSCALLS	2000000

static __attribute__((noipa)) void short_tasks(unsigned long instructions)
{
	spin(instructions);
}

static __attribute__((noipa)) void long_task(unsigned long instructions)
{
	spin(SHORT_TASKS * instructions);
}

static __attribute__((noipa)) void short_burst(void)
{
	spin(BURST);
}

static __attribute__((noipa)) void between_syscalls(unsigned int laps)
{
	spin(laps * SPIN_LAP);
}

static void run_child(const char *which, const char *instructions)
{
	(strcmp(which, "long") ? short_tasks : long_task)(atol(instructions));
	_exit(0);
}

static void run_children(bool exec, const char *instructions)
{
	for (int i = 0; i <= SHORT_TASKS; i++) {
		const char *which = i < SHORT_TASKS ? "short" : "long";

		if (MUST(fork())) {
			MUST(wait(NULL));
			continue;
		}
		if (exec)
			MUST(execlp("scene", "scene", which, instructions, NULL));
		run_child(which, instructions);
	}
}

static void run_sleeper(void)
{
	uint64_t burst_ns = now_ns();

	short_burst();
	burst_ns = now_ns() - burst_ns;
	for (int i = 0; i < BURSTS; i++) {
		short_burst();
		usleep(9 * burst_ns / 1000);
	}
}

/* Of random length, so that no period falls into step with the loop. */
static void run_syscalls(void)
{
	uint32_t seed = 1;

	for (int i = 0; i < SYSCALLS; i++) {
		seed = seed * 1664525 + 1013904223;
		between_syscalls(1 + (seed >> 30));
		getppid();
	}
}

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : "";
	bool sized = argc == 3 && atol(argv[2]) >= SPIN_LAP;

	if (sized && (!strcmp(name, "forks") || !strcmp(name, "execs"))) {
		run_children(!strcmp(name, "execs"), argv[2]);
	} else if (sized && (!strcmp(name, "short") || !strcmp(name, "long"))) {
		run_child(name, argv[2]);
	} else if (!strcmp(name, "sleeper")) {
		run_sleeper();
	} else if (!strcmp(name, "syscalls")) {
		run_syscalls();
	} else {
		fprintf(stderr, "usage: scene forks N | execs N | sleeper | syscalls\n");
		return 2;
	}
	return 0;
}
