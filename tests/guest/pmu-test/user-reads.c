// SPDX-License-Identifier: GPL-2.0-only
/* A task reading its own counters, with no system call. */

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "self-read.h"
#include "test.h"

struct own {
	int fd;
	struct perf_event_mmap_page *page;
};

static char access_before[8];
static sigjmp_buf trapped;

static void restore_access(void)
{
	write_text(access_before, USER_ACCESS);
}

static void need_sysctl(void)
{
	if (getenv("NESTED_IN_QEMU"))
		skip("QEMU does not trap a nested guest's user-mode reads to its KVM");
	if (!read_text(access_before, sizeof(access_before), USER_ACCESS))
		skip("user mode cannot be allowed to read counters here");
}

static struct own open_own(struct perf_event_attr attr)
{
	struct own own;

	attr.disabled = 0;
	attr.config1 |= CONFIG1_RDPMC;
	own.fd = event_open(&attr, SELF, ANY, NO_GROUP);
	own.page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, own.fd, 0);
	MUST(own.page == MAP_FAILED ? -1 : 0);
	return own;
}

/* In a child, since a task that has had such an event keeps its access until it is switched out. */
static bool rdpmc_is_offered(void)
{
	pid_t child = MUST(fork());
	int status;

	if (!child)
		_exit(!open_own(generic_event(CYCLES)).page->cap_user_rdpmc);
	MUST(waitpid(child, &status, 0));
	return !status;
}

static void allow_access(void)
{
	need_sysctl();
	atexit(restore_access);
	write_text("1", USER_ACCESS);
	/* Android's 5.15 has the sysctl, with nothing behind it. */
	if (!rdpmc_is_offered())
		skip("user mode cannot be allowed to read counters here");
}

static uint64_t count_of(struct own own)
{
	uint64_t count;

	EXPECT(self_read(own.page, &count));
	return count;
}

static void on_trap(int signal)
{
	siglongjmp(trapped, signal);
}

static bool can_read_counters(void)
{
	signal(SIGILL, on_trap);
	if (sigsetjmp(trapped, true))
		return false;
	read_counter(CYCLE_COUNTER);
	signal(SIGILL, SIG_DFL);
	return true;
}

/* The page's count must lie between two from read(). */
static void expect_agreement(struct own own)
{
	uint64_t before = event_read(own.fd).count, count = count_of(own);

	EXPECT_BETWEEN(count, before, event_read(own.fd).count);
}

TEST(user_reads_are_off_by_default, 0)
{
	uint64_t count;

	need_sysctl();
	EXPECT(!strcmp(access_before, "0"));
	EXPECT(!self_read(open_own(generic_event(CYCLES)).page, &count));
	EXPECT(!can_read_counters());
}

TEST(a_task_reads_its_own_count, EXACT)
{
	struct own own;
	uint64_t before;

	allow_access();
	own = open_own(own_instructions());
	before = count_of(own);
	spin(10 * MILLION);
	EXPECT_BETWEEN(count_of(own) - before, 10 * MILLION, 10 * MILLION + 200);
	expect_agreement(own);
	expect_agreement(open_own(generic_event(CYCLES)));
}

TEST(user_reads_go_on_past_32_bits, EXACT | PMUKIT)
{
	struct own own;
	uint64_t before;

	allow_access();
	own = open_own(own_instructions());
	before = count_of(own);
	for (uint64_t lap = 1; lap <= 9; lap++) {
		spin(500 * MILLION);
		EXPECT_BETWEEN(count_of(own) - before - lap * 500 * MILLION, 0, 10000);
	}
}

TEST(user_reads_outlast_sleep_and_power_down, EXACT | PMUKIT)
{
	struct own own;

	allow_access();
	own = open_own(own_instructions());
	for (int i = 0; i < 10; i++) {
		spin(MILLION);
		usleep(1000);
		if (!access(POWERDOWN, W_OK))
			write_text("1", POWERDOWN);
		expect_agreement(own);
	}
	EXPECT_NEAR(count_of(own), 10 * MILLION, 1);
}

TEST(user_reads_outlast_hotplug, SEVERAL_CPUS)
{
	struct own own;

	allow_access();
	own = open_own(generic_event(CYCLES));
	pin_to(1);
	expect_agreement(own);
	write_text("0", ONLINE, 1);
	pin_to(0);
	expect_agreement(own);
	write_text("1", ONLINE, 1);
	pin_to(1);
	expect_agreement(own);
}

TEST(user_reads_follow_events_that_take_turns, EXACT)
{
	int events = largest_group(own_instructions()) + 3, direct = 0, resting = 0;
	struct own own[events];
	uint64_t count;

	allow_access();
	for (int i = 0; i < events; i++)
		own[i] = open_own(own_instructions());
	for (int i = 0; i < 40 * events; i++) {
		uint64_t before = event_read(own[i % events].fd).count;

		if (self_read(own[i % events].page, &count)) {
			EXPECT_BETWEEN(count, before, event_read(own[i % events].fd).count);
			direct++;
		} else {
			resting++;
		}
		spin(MILLION / 2);
	}
	EXPECT_AT_LEAST(direct, 10);
	EXPECT_AT_LEAST(resting, 10);
}

static void use_every_counter(long instructions)
{
	struct perf_event_attr attr = generic_event(CYCLES);

	attr.disabled = 0;
	for (int left = largest_group(attr); left; left--)
		event_open(&attr, SELF, ANY, NO_GROUP);
	spin(instructions);
}

TEST(other_tasks_counts_are_wiped, STEADY_TIME)
{
	uint64_t seen[2][6];
	struct own own;

	allow_access();
	own = open_own(generic_event(CYCLES));
	for (int round = 0; round < 2; round++) {
		await_child(start_child(use_every_counter, (1 + round) * 5 * MILLION));
		/* On a core with threads, the task's own event is on one of these. */
		for (unsigned int n = 0; n < 6; n++)
			seen[round][n] = n + 1 == own.page->index ? 0 : read_counter(n);
	}
	for (int n = 0; n < 6; n++)
		EXPECT_EQ(seen[1][n] - seen[0][n], 0);
}

static void expect_no_access(long unused __attribute__((unused)))
{
	if (can_read_counters())
		_exit(1);
}

TEST(access_is_for_the_task_that_asked, PMUKIT)
{
	struct own own;

	allow_access();
	EXPECT(!can_read_counters());
	own = open_own(generic_event(CYCLES));
	EXPECT(can_read_counters());
	await_child(start_child(expect_no_access, 0));

	write_text("0", USER_ACCESS);
	EXPECT(!own.page->index && !can_read_counters());
	write_text("1", USER_ACCESS);
	expect_agreement(own);

	/* With the event gone, perf no longer reports this task's switches. */
	munmap(own.page, getpagesize());
	close(own.fd);
	await_child(start_child(expect_no_access, 0));
	EXPECT(!can_read_counters());
}
