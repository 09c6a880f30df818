/* SPDX-License-Identifier: GPL-2.0-only */
/* Sampling events, and the reading of their ring buffers. */
#ifndef RING_H
#define RING_H

#include "event.h"

struct sampler {
	int fd;
	struct perf_event_attr attr;
	struct perf_event_mmap_page *page;
};

struct tally {
	uint64_t samples, weight;
	uint64_t user, kernel;
	/* By weight. */
	uint64_t in_75, in_25;
	/* Samples whose call chain starts at their address, and that reach run_profile(). */
	uint64_t chained, called;
	uint64_t throttled, lost;
};

/* With as large a ring as an unprivileged user may lock by default. */
struct sampler sampler_open(const struct perf_event_attr *attr, pid_t pid, int cpu);
/* The same for an event that is open, with a ring of @bytes. */
struct sampler sampler_map(int fd, const struct perf_event_attr *attr, size_t bytes);
void sampler_close(struct sampler *sampler);
/* Add up, and consume, what is in the ring. */
struct tally sampler_drain(struct sampler *sampler);

#endif
