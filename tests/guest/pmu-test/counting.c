// SPDX-License-Identifier: GPL-2.0-only
/* Counts, against loops whose length is known. */

#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "test.h"

#define KNOWN_LOOPS	(STEADY_TIME | COUNTS_INSTRUCTIONS)
#define CGROUP_ROOT	"/sys/fs/cgroup"
#define CGROUP		CGROUP_ROOT "/pmu-test"

/* With no filter, interrupts and system calls are counted too. */
#define SLACK		(machine.has & MODE_FILTERS ? 0.2 : 5)

static __attribute__((noipa)) uint64_t count_loop(int fd, unsigned long instructions)
{
	MUST(ioctl(fd, PERF_EVENT_IOC_RESET, 0));
	event_enable(fd);
	spin(instructions);
	event_disable(fd);
	return event_read(fd).count;
}

static void spin_for(long instructions)
{
	spin(instructions);
}

TEST(a_loop_is_counted, KNOWN_LOOPS)
{
	struct perf_event_attr attr = own_instructions();

	EXPECT_NEAR(count_loop(event_open(&attr, SELF, ANY, NO_GROUP), 20 * MILLION),
		    20 * MILLION, SLACK);
}

TEST(a_count_is_exact, KNOWN_LOOPS | MODE_FILTERS | NOISELESS)
{
	struct perf_event_attr attr = own_instructions();
	int fd = event_open(&attr, SELF, ANY, NO_GROUP);
	uint64_t overhead;

	/* A page fault runs its instruction twice, so take those first. */
	count_loop(fd, SPIN_LAP);
	overhead = count_loop(fd, SPIN_LAP) - SPIN_LAP;
	EXPECT_BETWEEN(overhead, 1, 200);
	EXPECT_EQ(count_loop(fd, MILLION) - overhead, MILLION);
	EXPECT_EQ(count_loop(fd, 50 * MILLION) - overhead, 50 * MILLION);
}

TEST(cycles_keep_pace_with_work, STEADY_TIME)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	int fd = event_open(&attr, SELF, ANY, NO_GROUP);
	uint64_t once = count_loop(fd, 20 * MILLION);

	EXPECT_NEAR(count_loop(fd, 60 * MILLION), 3 * once, 3);
}

TEST(a_disabled_event_stands_still, 0)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	int fd = event_open(&attr, SELF, ANY, NO_GROUP);
	uint64_t count;

	spin(MILLION);
	EXPECT_EQ(event_read(fd).count, 0);
	count = count_loop(fd, MILLION);
	EXPECT_AT_LEAST(count, 1);

	/* Not even when another event has its counter. */
	count_loop(event_open(&attr, SELF, ANY, NO_GROUP), MILLION);
	EXPECT_EQ(event_read(fd).count, count);
}

static uint64_t count_mixed_work(bool user, bool kernel, bool hypervisor)
{
	struct perf_event_attr attr = generic_event(INSTRUCTIONS);
	int fd;

	attr.exclude_user = !user;
	attr.exclude_kernel = !kernel;
	attr.exclude_hv = !hypervisor;
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	event_enable(fd);
	for (int i = 0; i < 10000; i++) {
		spin(1000);
		getppid();
	}
	event_disable(fd);
	return event_read(fd).count;
}

TEST(modes_add_up, KNOWN_LOOPS | MODE_FILTERS)
{
	uint64_t user = count_mixed_work(true, false, false);
	uint64_t kernel = count_mixed_work(false, true, false);
	uint64_t hypervisor = count_mixed_work(false, false, true);

	EXPECT_BETWEEN(user, 10 * MILLION, 10.5 * MILLION);
	EXPECT_AT_LEAST(kernel, 10000 * 50);
	EXPECT_BETWEEN(hypervisor, 0, kernel / 10);
	EXPECT_NEAR(user + kernel + hypervisor, count_mixed_work(true, true, true), 2);
}

static int turn[2][2];

/* The first task does three times the work of the second. */
static void take_turns(long who)
{
	struct perf_event_attr attr = own_instructions();
	unsigned long work = who ? MILLION / 2 : 3 * MILLION / 2;
	int fd = event_open(&attr, SELF, ANY, NO_GROUP);
	char token;

	event_enable(fd);
	for (int i = 0; i < 50; i++) {
		MUST(read(turn[who][0], &token, 1));
		spin(work);
		MUST(write(turn[!who][1], &token, 1));
	}
	EXPECT_NEAR(event_read(fd).count, 50 * work, SLACK);
}

TEST(tasks_take_turns_on_a_counter, KNOWN_LOOPS)
{
	pid_t other;

	MUST(pipe(turn[0]));
	MUST(pipe(turn[1]));
	MUST(write(turn[0][1], "", 1));
	other = start_child(take_turns, 1);
	take_turns(0);
	await_child(other);
}

TEST(children_inherit, KNOWN_LOOPS)
{
	struct perf_event_attr attr = own_instructions();
	pid_t children[3];
	int fd;

	attr.inherit = 1;
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	event_enable(fd);
	for (int i = 0; i < 3; i++)
		children[i] = start_child(spin_for, 20 * MILLION);
	spin(10 * MILLION);
	for (int i = 0; i < 3; i++)
		await_child(children[i]);
	EXPECT_NEAR(event_read(fd).count, 70 * MILLION, SLACK);
}

TEST(a_cpu_event_counts_every_task, KNOWN_LOOPS | MODE_FILTERS)
{
	struct perf_event_attr attr = own_instructions();
	int fd = event_open(&attr, ANY, 0, NO_GROUP);

	event_enable(fd);
	await_child(start_child(spin_for, 30 * MILLION));
	spin(10 * MILLION);
	EXPECT_NEAR(event_read(fd).count, 40 * MILLION, 1);
}

TEST(the_mapped_page_keeps_up, 0)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	int fd = event_open(&attr, SELF, ANY, NO_GROUP);
	struct perf_event_mmap_page *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	EXPECT(page != MAP_FAILED);
	event_enable(fd);
	spin(MILLION);
	event_disable(fd);
	EXPECT(page->offset > 0);
	EXPECT_EQ(page->offset, event_read(fd).count);
}

static void spin_in_cgroup(long instructions)
{
	write_text("0", CGROUP "/cgroup.procs");
	spin(instructions);
}

TEST(a_cgroup_event_counts_its_members, KNOWN_LOOPS)
{
	struct perf_event_attr attr = own_instructions();
	struct perf_event_attr dummy = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(dummy),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
	};
	char enabled[128];
	int group, fd;
	pid_t member;

	if (access(CGROUP_ROOT "/cgroup.procs", F_OK))
		skip("cgroup2 is not mounted");
	/* Until the root has had a controller enabled, its children lack perf's own. */
	if (read_text(enabled, sizeof(enabled), CGROUP_ROOT "/cgroup.subtree_control") &&
	    !enabled[0])
		write_text("+pids", CGROUP_ROOT "/cgroup.subtree_control");
	mkdir(CGROUP, 0755);
	group = MUST(open(CGROUP, O_RDONLY));
	if (event_try(&dummy, group, 0, NO_GROUP, PERF_FLAG_PID_CGROUP) < 0)
		skip("even a software event cannot watch a cgroup2 group, as before Linux 4.11");
	fd = MUST(event_try(&attr, group, 0, NO_GROUP, PERF_FLAG_PID_CGROUP));
	event_enable(fd);

	member = start_child(spin_in_cgroup, 30 * MILLION);
	spin(50 * MILLION);
	await_child(member);
	rmdir(CGROUP);
	EXPECT_NEAR(event_read(fd).count, 30 * MILLION, SLACK);
}

TEST(a_full_group_counts_as_one, KNOWN_LOOPS)
{
	struct perf_event_attr attr = own_instructions();
	int size = largest_group(attr), fds[size];

	fds[0] = event_open(&attr, SELF, ANY, NO_GROUP);
	for (int i = 1; i < size; i++)
		fds[i] = event_join(attr, SELF, ANY, fds[0]);

	EXPECT_NEAR(count_loop(fds[0], 20 * MILLION), 20 * MILLION, SLACK);
	for (int i = 1; i < size; i++)
		EXPECT_NEAR(event_read(fds[i]).count, event_read(fds[0]).count, 0.01);
}

/* Two cycle events, the first closed, leave the second on a counter that others need. */
TEST(events_make_room_for_a_group, KNOWN_LOOPS | PMUKIT)
{
	struct perf_event_attr cycles = own_instructions(), attr = own_instructions();
	int size = largest_group(attr), first, second, leader;
	struct reading reading;
	uint64_t before;

	cycles.config = CYCLES;
	if (largest_group(cycles) != size + 1)
		skip("the core has no counter for cycles alone");

	cycles.disabled = 0;
	first = event_open(&cycles, ANY, 0, NO_GROUP);
	second = event_open(&cycles, ANY, 0, NO_GROUP);
	close(first);

	leader = event_open(&attr, SELF, ANY, NO_GROUP);
	for (int i = 1; i < size; i++)
		event_join(attr, SELF, ANY, leader);
	before = event_read(second).count;
	EXPECT_NEAR(count_loop(leader, 20 * MILLION), 20 * MILLION, SLACK);

	reading = event_read(second);
	EXPECT_EQ(reading.running, reading.enabled);
	EXPECT_NEAR(reading.count - before, 20 * MILLION * machine.cycles_per_ms /
		    machine.instructions_per_ms, 10);
}

TEST(too_many_events_share_the_counters, KNOWN_LOOPS)
{
	struct perf_event_attr attr = own_instructions();
	int events = 2 * largest_group(attr), fds[events];
	unsigned long work = 400 * machine.instructions_per_ms / SPIN_LAP * SPIN_LAP;

	attr.disabled = 0;
	for (int i = 0; i < events; i++)
		fds[i] = event_open(&attr, SELF, ANY, NO_GROUP);
	spin(work);

	for (int i = 0; i < events; i++) {
		struct reading reading = event_read(fds[i]);
		double share = (double)reading.running / reading.enabled;

		EXPECT_BETWEEN(share, 0.35, 0.65);
		EXPECT_NEAR(reading.count / share, work, 5);
	}
}

/*
 * The second of two cycle events is on an ordinary counter, which may be the
 * narrower. Nothing reads or switches them for more than two laps of 32 bits.
 */
TEST(no_wrap_is_lost, STEADY_TIME)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	unsigned int ms = (9ULL << 30) / machine.cycles_per_ms;
	int events = largest_group(attr) > 1 ? 2 : 1, fds[2];
	bool counts_idle;

	attr.disabled = 0;
	for (int i = 0; i < events; i++)
		fds[i] = event_open(&attr, ANY, 0, NO_GROUP);
	usleep(100000);
	counts_idle = event_read(fds[0]).count > 90 * machine.cycles_per_ms;

	/* Sleeping, where that is counted, costs an emulator nothing. */
	for (unsigned int done = 0; done < ms; done += 100) {
		if (counts_idle)
			usleep(100000);
		else
			spin_ms(100);
	}

	for (int i = 0; i < events; i++) {
		struct reading reading = event_read(fds[i]);

		EXPECT_AT_LEAST(reading.count, 2ULL << 32);
		EXPECT_NEAR(reading.count, reading.running / MILLION * machine.cycles_per_ms, 10);
	}
}
