// SPDX-License-Identifier: GPL-2.0-only
/*
 * The weights of an event's samples, and the samples reported lost, add up to its
 * count. Only the period under way may be missing: once at the end, and once more
 * for each child and each change of period.
 */

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "ring.h"
#include "spin.h"
#include "stress.h"

#define STEPS		12
#define RING_BYTES	(64 * 1024)

struct audit {
	struct sampler sampler;
	uint64_t period, shortest, longest;
	uint64_t weight;
	/* The periods that were cut short, added up. */
	uint64_t unfinished;
	bool ring_was_full;
};

/* A third are short enough to run into the rate limit. */
static uint64_t audited_period(void)
{
	return one_in(3) ? 1 + random() % 3000 : 5000 + random() % 200000;
}

static void drain(struct audit *audit)
{
	struct perf_event_mmap_page *page = audit->sampler.page;

	audit->ring_was_full |= page->data_head - page->data_tail > RING_BYTES - 64;
	audit->weight += sampler_drain(&audit->sampler).weight;
}

static void change_period(struct audit *audit)
{
	audit->unfinished += audit->period;
	audit->period = audited_period();
	if (audit->period < audit->shortest)
		audit->shortest = audit->period;
	if (audit->period > audit->longest)
		audit->longest = audit->period;
	MUST(ioctl(audit->sampler.fd, PERF_EVENT_IOC_PERIOD, &audit->period));
}

static void take_step(struct audit *audit)
{
	const struct perf_event_attr *attr = &audit->sampler.attr;

	if (one_in(6) && attr->sample_type & PERF_SAMPLE_PERIOD) {
		change_period(audit);
	} else if (one_in(6) && attr->inherit) {
		fork_one();
		audit->unfinished += audit->longest;
	} else if (one_in(6)) {
		event_disable(audit->sampler.fd);
		event_enable(audit->sampler.fd);
	} else if (one_in(3)) {
		abuse_once();
	} else {
		spin(SPIN_LAP * (1 + random() % 10000));
	}
	drain(audit);
}

static void check_books(struct audit *audit)
{
	struct reading reading = event_read(audit->sampler.fd);
	uint64_t least = audit->weight + reading.lost * audit->shortest;
	uint64_t most = audit->weight + reading.lost * audit->longest + audit->unfinished;

	/* perf loses a sample to a full ring without saying what it weighed. */
	if (audit->ring_was_full && audit->sampler.attr.sample_type & PERF_SAMPLE_PERIOD)
		return;
	if (reading.count >= least && reading.count <= most + audit->period)
		return;
	printf("# %llu counts gave a weight of %llu and %llu lost, at periods of %llu to %llu\n",
	       (unsigned long long)reading.count, (unsigned long long)audit->weight,
	       (unsigned long long)reading.lost, (unsigned long long)audit->shortest,
	       (unsigned long long)audit->longest);
	exit(1);
}

void audit_once(void)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	struct audit audit = { .period = audited_period() };
	int fd;

	attr.inherit = one_in(2);
	attr.exclude_kernel = geteuid() || one_in(3);
	attr.exclude_hv = 1;
	attr.sample_period = audit.shortest = audit.longest = audit.period;
	attr.sample_type = PERF_SAMPLE_IP | (random() & PERF_SAMPLE_PERIOD);
	attr.read_format |= PERF_FORMAT_LOST;

	/* A kernel before 6.0 refuses it, and the module may not be loaded. */
	fd = event_try(&attr, SELF, attr.inherit ? 0 : ANY, NO_GROUP, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return;
	audit.sampler = sampler_map(fd, &attr, RING_BYTES);

	event_enable(fd);
	for (int step = 0; step < STEPS; step++)
		take_step(&audit);
	event_disable(fd);
	drain(&audit);

	check_books(&audit);
	sampler_close(&audit.sampler);
}
