/* SPDX-License-Identifier: GPL-2.0-only */
/* What test cases are written with. Each runs in a process of its own, on CPU 0. */
#ifndef TEST_H
#define TEST_H

#include <stddef.h>

#include "event.h"
#include "profile.h"
#include "ring.h"
#include "spin.h"

#define MILLION		1000000UL
#define NO_LIMIT	1e30

/* What a case needs; without it, the case is skipped. */
enum need {
	/* Time is the guest's own, and is not lost to a busy host. */
	STEADY_TIME = 1 << 0,
	COUNTS_INSTRUCTIONS = 1 << 1,
	MODE_FILTERS = 1 << 2,
	SEVERAL_CPUS = 1 << 3,
	/* A promise that the in-tree driver does not make. */
	PMUKIT = 1 << 4,
	/* perf's own clock moves between ticks. */
	FINE_CLOCK = 1 << 5,
	/* Not --noisy. */
	NOISELESS = 1 << 6,
	EXACT = STEADY_TIME | COUNTS_INSTRUCTIONS,
};

struct test {
	const char *name;
	void (*run)(void);
	unsigned int needs;
};

/* The linker gathers the cases between these. */
extern const struct test __start_tests[], __stop_tests[];

#define TEST(name, needs)							\
	static void name(void);							\
	static const struct test name##_entry					\
		__attribute__((used, no_reorder, section("tests"),		\
			       aligned(sizeof(long)))) = { #name, name, needs };						\
	static void name(void)

void skip(const char *reason) __attribute__((noreturn));

void expect_between(double value, double low, double high, const char *what,
		    const char *file, int line);

#define EXPECT_BETWEEN(value, low, high) \
	expect_between(value, low, high, #value, __FILE__, __LINE__)
#define EXPECT(condition)		EXPECT_BETWEEN(!!(condition), 1, 1)
#define EXPECT_AT_LEAST(value, low)	EXPECT_BETWEEN(value, low, NO_LIMIT)
#define EXPECT_NEAR(value, ideal, percent) ({					\
	double ideal_ = (ideal), slack_ = ideal_ * (percent) / 100;		\
	EXPECT_BETWEEN(value, ideal_ - slack_, ideal_ + slack_);		\
})
#define EXPECT_EQ(value, ideal)		EXPECT_NEAR(value, ideal, 0)

/* machine.c */
#define PMU_DIR		"/sys/bus/event_source/devices"
#define ONLINE		"/sys/devices/system/cpu/cpu%d/online"
#define POWERDOWN	"/sys/module/powerdown/parameters/now"

struct machine {
	unsigned int has;	/* of enum need */
	int cpus;
	bool timer_route;
	char pmu[128];		/* CPU 0's directory in sysfs */
	uint64_t cycles_per_ms;
	unsigned long instructions_per_ms;
	double user_share;	/* of a loop's cycles; the rest go to the kernel's tick */
};

extern struct machine machine;

void examine_machine(void);
bool read_text(char *text, size_t size, const char *path, ...)
	__attribute__((format(printf, 3, 4)));
void write_text(const char *text, const char *path, ...) __attribute__((format(printf, 2, 3)));
void spin_ms(unsigned int ms);
/* The task's own instructions: in user mode only, if the core can filter. */
struct perf_event_attr own_instructions(void);
/* How many of an event make the largest group that opens. */
int largest_group(struct perf_event_attr attr);
pid_t start_child(void (*run)(long argument), long argument);
void await_child(pid_t child);
/* On pmukit's lines, by all CPUs. */
unsigned long interrupts_taken(void);
/* Cycles, sampled about every @us microseconds, with no periods recorded. */
struct perf_event_attr sampled_cycles(unsigned int us);

#endif
