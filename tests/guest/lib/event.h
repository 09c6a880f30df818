/* SPDX-License-Identifier: GPL-2.0-only */
/* perf events, for programs that want them to work. A failure ends the program. */
#ifndef EVENT_H
#define EVENT_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))

#define SELF		0
#define ANY		(-1)
#define NO_GROUP	(-1)

#define CYCLES		PERF_COUNT_HW_CPU_CYCLES
#define INSTRUCTIONS	PERF_COUNT_HW_INSTRUCTIONS

struct reading {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
	uint64_t lost;	/* with PERF_FORMAT_LOST */
};

/* Evaluate a system call, and end the program if it fails. */
#define MUST(call)	must((call), #call, __FILE__, __LINE__)
long must(long result, const char *call, const char *file, int line);

/* A disabled generic event that reads as a struct reading. */
struct perf_event_attr generic_event(uint64_t config);

/* Returns a descriptor, or a negative errno. */
int event_try(const struct perf_event_attr *attr, pid_t pid, int cpu, int group,
	      unsigned long flags);
int event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group);
/* Open an event that counts whenever its leader does. */
int event_join(struct perf_event_attr attr, pid_t pid, int cpu, int leader);
void event_enable(int fd);
void event_disable(int fd);
struct reading event_read(int fd);

void pin_to(int cpu);
uint64_t now_ns(void);

#endif
