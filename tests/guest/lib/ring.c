// SPDX-License-Identifier: GPL-2.0-only

#include <sys/mman.h>
#include <unistd.h>

#include "profile.h"
#include "ring.h"

struct sampler sampler_map(int fd, const struct perf_event_attr *attr, size_t bytes)
{
	struct sampler sampler = { .fd = fd, .attr = *attr };

	sampler.page = mmap(NULL, getpagesize() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	MUST(sampler.page == MAP_FAILED ? -1 : 0);
	return sampler;
}

struct sampler sampler_open(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	return sampler_map(event_open(attr, pid, cpu, NO_GROUP), attr, 512 * 1024);
}

void sampler_close(struct sampler *sampler)
{
	munmap(sampler->page, getpagesize() + sampler->page->data_size);
	close(sampler->fd);
}

static uint64_t word_at(const struct sampler *sampler, uint64_t index)
{
	const uint64_t *ring = (void *)((char *)sampler->page + getpagesize());

	return ring[index % (sampler->page->data_size / sizeof(*ring))];
}

static void tally_chain(const struct sampler *sampler, uint64_t at, uint64_t address,
			struct tally *tally)
{
	uint64_t length = word_at(sampler, at++);
	bool called = false;

	/* The first entry only says which mode follows. */
	tally->chained += length >= 2 && word_at(sampler, at + 1) == address;
	for (uint64_t i = 2; i < length; i++)
		called |= in_run_profile(word_at(sampler, at + i));
	tally->called += called;
}

static void tally_sample(const struct sampler *sampler, uint64_t at, unsigned int mode,
			 struct tally *tally)
{
	uint64_t address = word_at(sampler, at++);
	uint64_t weight = sampler->attr.sample_period;

	if (sampler->attr.sample_type & PERF_SAMPLE_PERIOD)
		weight = word_at(sampler, at++);
	if (sampler->attr.sample_type & PERF_SAMPLE_CALLCHAIN)
		tally_chain(sampler, at, address, tally);

	tally->samples++;
	tally->weight += weight;
	tally->user += mode == PERF_RECORD_MISC_USER;
	tally->kernel += mode == PERF_RECORD_MISC_KERNEL;
	tally->in_75 += in_work_75(address) ? weight : 0;
	tally->in_25 += in_work_25(address) ? weight : 0;
}

struct tally sampler_drain(struct sampler *sampler)
{
	uint64_t head = sampler->page->data_head;
	uint64_t at = sampler->page->data_tail / sizeof(uint64_t);
	struct tally tally = {};

	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	while (at < head / sizeof(uint64_t)) {
		union {
			uint64_t word;
			struct perf_event_header is;
		} header = { word_at(sampler, at) };

		if (header.is.type == PERF_RECORD_SAMPLE)
			tally_sample(sampler, at + 1,
				     header.is.misc & PERF_RECORD_MISC_CPUMODE_MASK, &tally);
		tally.throttled += header.is.type == PERF_RECORD_THROTTLE;
		tally.lost += header.is.type == PERF_RECORD_LOST;
		at += header.is.size / sizeof(uint64_t);
	}
	__atomic_thread_fence(__ATOMIC_RELEASE);
	sampler->page->data_tail = head;
	return tally;
}
