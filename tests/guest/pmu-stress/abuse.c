// SPDX-License-Identifier: GPL-2.0-only
/* Random operations on perf events. Any may be refused; none may give nonsense. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "event.h"
#include "self-read.h"
#include "spin.h"
#include "stress.h"

#define SLOTS		24
#define RING_PAGES	2
/* No emulated core counts more than one event in a nanosecond. A lost wrap is 2^32. */
#define MOST_PER_NS	1
#define SLACK		(1ULL << 30)

#if defined(__aarch64__)
#define END_OF_USER_SPACE	(1ULL << 52)
#elif defined(__mips__)
#define END_OF_USER_SPACE	0x80000000
#else
#define END_OF_USER_SPACE	0xbf000000
#endif

static struct slot {
	bool open;
	int fd, cpu;
	pid_t pid;
	struct perf_event_mmap_page *page;
} slots[SLOTS];

bool one_in(int n)
{
	return random() % n == 0;
}

static uint64_t random_period(void)
{
	if (one_in(30))
		return 1 + random() % 1000;
	return (uint64_t)(20000 + random() % 100000) << random() % 24;
}

static int random_cpu(void)
{
	static int cpus;

	if (!cpus)
		cpus = sysconf(_SC_NPROCESSORS_CONF);
	return random() % cpus;
}

static size_t ring_size(void)
{
	return (1 + RING_PAGES) * getpagesize();
}

static struct perf_event_attr random_event(void)
{
	struct perf_event_attr attr = generic_event(one_in(8) ? random() % 12 : random() % 2);

	if (one_in(8)) {
		attr.type = one_in(2) ? PERF_TYPE_RAW : PERF_TYPE_HW_CACHE;
		attr.config = random() % 256;
		attr.config1 = one_in(4) ? random() % 64 : 0;
	}
	if (one_in(3))
		attr.config1 |= random() & (CONFIG1_LONG | CONFIG1_RDPMC);
	attr.disabled = one_in(3);
	attr.inherit = one_in(4);
	attr.enable_on_exec = one_in(8);
	attr.exclude_user = one_in(8);
	attr.exclude_kernel = geteuid() ? !one_in(10) : one_in(4);
	attr.exclude_hv = one_in(2);
	attr.exclude_guest = one_in(2);
	attr.exclude_host = one_in(30);

	if (one_in(2)) {
		attr.freq = one_in(4);
		attr.sample_period = attr.freq ? 1 + (uint64_t)random() % 4000 : random_period();
		attr.sample_type = PERF_SAMPLE_IP | (random() & (PERF_SAMPLE_PERIOD |
				   PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_TIME));
		if (!attr.inherit && one_in(4))
			attr.sample_type |= PERF_SAMPLE_READ;
	}
	return attr;
}

static void open_one(struct slot *slot)
{
	struct slot *leader = &slots[random() % SLOTS];
	struct perf_event_attr attr = random_event();
	int group = NO_GROUP;

	slot->pid = one_in(4) ? ANY : SELF;
	slot->cpu = slot->pid == ANY || one_in(4) ? random_cpu() : ANY;
	/*
	 * Unplugging a CPU leaves the members of its own groups pointing at leaders
	 * that can then be freed, whatever the driver. CPU 0 is never unplugged.
	 */
	if (leader->open && (leader->pid == SELF || !leader->cpu) && one_in(2)) {
		slot->pid = leader->pid;
		slot->cpu = leader->cpu;
		group = leader->fd;
	} else if (slot->pid == SELF) {
		/* Not for a whole CPU, where they would turn the witness off its counter. */
		attr.pinned = one_in(10);
		attr.exclusive = one_in(20);
	}
	slot->fd = event_try(&attr, slot->pid, slot->cpu, group, PERF_FLAG_FD_CLOEXEC);
	slot->open = slot->fd >= 0;
}

static void close_one(struct slot *slot)
{
	if (slot->page)
		munmap(slot->page, ring_size());
	close(slot->fd);
	*slot = (struct slot){};
}

static void read_one(struct slot *slot)
{
	struct reading before, reading;
	uint64_t direct;
	bool has_direct;

	has_direct = slot->page && slot->pid == SELF &&
		     read(slot->fd, &before, sizeof(before)) > 0 &&
		     self_read(slot->page, &direct);
	if (read(slot->fd, &reading, sizeof(reading)) <= 0)
		return;

	if (has_direct && (direct < before.count || direct > reading.count)) {
		printf("# the page gave %llu, between reads of %llu and %llu\n",
		       (unsigned long long)direct, (unsigned long long)before.count,
		       (unsigned long long)reading.count);
		exit(1);
	}
	if (reading.count <= reading.running * MOST_PER_NS + SLACK)
		return;
	printf("# an event counted %llu in %llu ns\n", (unsigned long long)reading.count,
	       (unsigned long long)reading.running);
	exit(1);
}

/* Drain the ring. An ordinary user must find only user mode there. */
static void drain(struct perf_event_mmap_page *page)
{
	const char *ring = (char *)page + getpagesize();
	uint64_t at = page->data_tail, head = page->data_head;

	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	while (at < head) {
		const struct perf_event_header *header = (void *)(ring + at % page->data_size);
		const uint64_t *ip = (void *)(ring + (at + sizeof(*header)) % page->data_size);

		if (geteuid() && header->type == PERF_RECORD_SAMPLE &&
		    ((header->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER ||
		     *ip >= END_OF_USER_SPACE)) {
			printf("# an ordinary user was given a kernel sample\n");
			exit(1);
		}
		at += header->size;
	}
	page->data_tail = at;
}

static void map_one(struct slot *slot)
{
	void *page;

	if (slot->page) {
		drain(slot->page);
		return;
	}
	page = mmap(NULL, ring_size(), PROT_READ | PROT_WRITE, MAP_SHARED, slot->fd, 0);
	slot->page = page == MAP_FAILED ? NULL : page;
}

static void control_one(struct slot *slot)
{
	static const unsigned long requests[] = {
		PERF_EVENT_IOC_ENABLE, PERF_EVENT_IOC_ENABLE, PERF_EVENT_IOC_DISABLE,
		PERF_EVENT_IOC_RESET, PERF_EVENT_IOC_REFRESH,
	};
	uint64_t period = random_period();

	if (one_in(6))
		ioctl(slot->fd, PERF_EVENT_IOC_PERIOD, &period);
	else
		ioctl(slot->fd, requests[random() % ARRAY_SIZE(requests)], random() % 2);
}

void fork_one(void)
{
	bool exec = one_in(2);
	pid_t child = MUST(fork());
	int status;

	if (!child) {
		spin(10000);
		if (exec)
			execlp("true", "true", NULL);
		_exit(exec);
	}
	MUST(waitpid(child, &status, 0));
	if (status) {
		printf("# a child ended with status %#x\n", status);
		exit(1);
	}
}

/* The CPU may be offline. */
static void migrate(void)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(random_cpu(), &set);
	sched_setaffinity(0, sizeof(set), &set);
}

static void power_down(void)
{
	int fd = open("/sys/module/powerdown/parameters/now", O_WRONLY);

	if (fd < 0)
		return;
	MUST(write(fd, "1", 1));
	close(fd);
}

void abuse_once(void)
{
	struct slot *slot = &slots[random() % SLOTS];
	int roll = random() % 1000;

	if (roll < 10)
		migrate();
	else if (roll < 20)
		power_down();
	else if (roll < 100)
		spin(SPIN_LAP * (1 + random() % 4000));
	else if (!slot->open)
		open_one(slot);
	else if (roll < 160)
		close_one(slot);
	else if (roll < 300)
		map_one(slot);
	else if (roll < 600)
		read_one(slot);
	else
		control_one(slot);
}
