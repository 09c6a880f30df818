/* SPDX-License-Identifier: GPL-2.0-only */
/* Watch a program's perf_event_open calls, and find out why one is refused. */
#ifndef DOCTOR_EXPLAIN_H
#define DOCTOR_EXPLAIN_H

#include "explain/attr.h"

struct call {
	pid_t thread, process;
	union attr attr;	/* as it was before the call */
	bool attr_readable;
	pid_t pid;
	int cpu, group;
	unsigned long flags;
	int fd, error;
	uint32_t kernel_size;	/* what E2BIG says that the kernel knows */
};

struct watcher {
	/* The calling thread stands still until this returns. */
	void (*opened)(const struct call *call);
	/* The thread's very next system call closed the event that it had opened. */
	void (*dropped)(const struct call *call);
	/* A process was killed by SIGILL, at an instruction that reaches a PMU register. */
	void (*killed)(uint64_t address);
};

bool instruction_reaches_pmu(const uint8_t bytes[4], bool aarch64);

/* Run a command, and return its exit status as a shell would; -1 on failure. */
int watch_command(char **argv, const struct watcher *watcher);

/* What is known of the group that a call tried to join. */
struct group {
	int members;		/* 0 if nothing is */
	pid_t pid;
	int cpu;
};

/* One way to ask for less. */
enum change_kind {
	CHANGE_SIZE,
	CHANGE_FREQUENCY,
	CHANGE_FIELD,
	CHANGE_OPEN_FLAGS,
	CHANGE_SAMPLING,
	CHANGE_USER_ONLY,
	CHANGE_GROUP,
	CHANGE_TARGET,
	CHANGE_CPU,
	CHANGE_EVENT,		/* to cycles */
	CHANGE_PMU,		/* to a software clock */
};

struct change {
	enum change_kind kind;
	const struct attr_field *field;
	bool needed;
};

struct diagnosis {
	struct change *changes;
	int nr_changes;
	enum { RETRY_FOUND, RETRY_WORKS_AS_IS, RETRY_HOPELESS } result;
	/* The driver may have refused exclude_kernel, but only root could try without. */
	bool filter_untested;
};

/* Retry @call with less and less, to find the fewest changes that the kernel accepts. */
struct diagnosis find_culprits(const struct call *call);
/* Whether the kernel takes @field on the plainest of events. */
bool kernel_knows_field(const struct call *call, const struct attr_field *field);

struct explanation {
	const char *fields;
	const char *reasons;	/* indented lines */
};

struct explanation explain_call(const struct call *call, const struct group *group);

#endif
