// SPDX-License-Identifier: GPL-2.0-only
/*
 * Uses the cycle register as benchmarks do, with no help from perf.
 *
 *   cycle-reader loop           time the known loop on each CPU
 *   cycle-reader around COMMAND time a shell command on the last CPU, by counter and by clock
 *   cycle-reader rights         say which accesses are allowed
 *   cycle-reader set-up [slow]  reset and start the counter on the last CPU, as programs for
 *                               ARMv7 do; "slow" has it count every 64th cycle
 *
 * With WIDE in the environment, AArch32 reads all 64 bits.
 */

#include <stdio.h>

#if defined(__aarch64__) || defined(__arm__)

#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "event.h"
#include "spin.h"

#define LOOP		10000000
#define TRIES		3

#define PMCR_SET_UP	0x17	/* enable, reset every counter, export */
#define PMCR_SLOW	0x08
#define SOME_COUNTERS	0x8000000fUL

#ifdef __aarch64__
#define READ(reg, value)	({ asm volatile("mrs %0, " reg : "=r" (value)); })
#define WRITE(reg, value)	({ asm volatile("msr " reg ", %0" : : "r" (value)); })
#define PMCR			"pmcr_el0"
#define PMCNTENSET		"pmcntenset_el0"
#define PMOVSCLR		"pmovsclr_el0"
#define PMCCNTR			"pmccntr_el0"
#define PMXEVCNTR		"pmxevcntr_el0"
#else
#define READ(reg, value)	({ asm volatile("mrc p15, 0, %0, " reg : "=r" (value)); })
#define WRITE(reg, value)	({ asm volatile("mcr p15, 0, %0, " reg : : "r" (value)); })
#define PMCR			"c9, c12, 0"
#define PMCNTENSET		"c9, c12, 1"
#define PMOVSCLR		"c9, c12, 3"
#define PMCCNTR			"c9, c13, 0"
#define PMXEVCNTR		"c9, c13, 2"
#endif

static bool wide = sizeof(long) == 8;
static int last_cpu;

static uint64_t cycles(void)
{
	unsigned long value;

#ifdef __arm__
	uint64_t all;

	if (wide) {
		asm volatile("mrrc p15, 0, %Q0, %R0, c9" : "=r" (all));
		return all;
	}
#endif
	READ(PMCCNTR, value);
	return value;
}

static uint64_t cycles_since(uint64_t start)
{
	return (cycles() - start) & (wide ? UINT64_MAX : UINT32_MAX);
}

/* The counter runs for every task, so take the least of a few tries. */
static void time_loop(int cpu)
{
	uint64_t least = UINT64_MAX;

	pin_to(cpu);
	for (int try = 0; try < TRIES; try++) {
		uint64_t took = cycles();

		spin(LOOP);
		took = cycles_since(took);
		least = took < least ? took : least;
	}
	printf("loop %d %" PRIu64 "\n", cpu, least);
}

static void time_command(const char *command)
{
	uint64_t start, gain, ns = now_ns();

	pin_to(last_cpu);
	start = cycles();
	pin_to(0);
	MUST(system(command) ? -1 : 0);
	pin_to(last_cpu);
	gain = cycles_since(start);
	printf("around %" PRIu64 " %" PRIu64 "\n", gain, now_ns() - ns);
	time_loop(last_cpu);
}

static sigjmp_buf trapped;

static void on_trap(int signal __attribute__((unused)))
{
	siglongjmp(trapped, 1);
}

#define TRY(name, access)			\
	do {					\
		if (!sigsetjmp(trapped, 1)) {	\
			access;			\
			printf(" " name);	\
		}				\
	} while (0)

static void list_rights(void)
{
	unsigned long value;

	signal(SIGILL, on_trap);
	printf("rights");
	TRY("read-cycles", cycles());
	TRY("read-events", READ(PMXEVCNTR, value));
	TRY("read-control", READ(PMCR, value));
	TRY("write-cycles", WRITE(PMCCNTR, (unsigned long)cycles()));
	TRY("write-enables", WRITE(PMCNTENSET, 0UL));
	printf("\n");
}

static void set_up(bool slow)
{
	pin_to(last_cpu);
	WRITE(PMCR, (unsigned long)(PMCR_SET_UP | (slow ? PMCR_SLOW : 0)));
	WRITE(PMCNTENSET, SOME_COUNTERS);
	WRITE(PMOVSCLR, SOME_COUNTERS);
	time_loop(last_cpu);
}

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : "";

	setvbuf(stdout, NULL, _IOLBF, 0);
	last_cpu = sysconf(_SC_NPROCESSORS_ONLN) - 1;
	wide |= !!getenv("WIDE");

	if (!strcmp(verb, "loop")) {
		for (int cpu = 0; cpu <= last_cpu; cpu++)
			time_loop(cpu);
	} else if (!strcmp(verb, "around") && argc == 3) {
		time_command(argv[2]);
	} else if (!strcmp(verb, "rights")) {
		list_rights();
	} else if (!strcmp(verb, "set-up")) {
		set_up(argc > 2);
	} else {
		fprintf(stderr, "usage: cycle-reader loop | around COMMAND | rights | set-up [slow]\n");
		return 2;
	}
	return 0;
}

#else

int main(void)
{
	fprintf(stderr, "cycle-reader: only Arm has the register\n");
	return 2;
}

#endif
