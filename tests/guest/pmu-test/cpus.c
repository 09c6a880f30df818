// SPDX-License-Identifier: GPL-2.0-only
/* Several CPUs, and CPUs that go away. None of this needs time to be steady. */

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "test.h"

/* With its period recorded, each sample stands for a real interrupt or poll. */
static struct sampler start_sampler(pid_t pid, int cpu, unsigned int us)
{
	struct perf_event_attr attr = sampled_cycles(us);

	attr.disabled = 0;
	attr.sample_type |= PERF_SAMPLE_PERIOD;
	return sampler_open(&attr, pid, cpu);
}

/* Work until samples come, for however long a busy host makes that take. */
static void expect_samples(struct sampler *sampler)
{
	uint64_t samples = 0, before = event_read(sampler->fd).count;

	sampler_drain(sampler);
	for (int tries = 0; tries < 300 && samples < 10; tries++) {
		spin_ms(10);
		samples += sampler_drain(sampler).samples;
	}
	EXPECT_AT_LEAST(samples, 10);
	EXPECT_AT_LEAST(event_read(sampler->fd).count - before, 8 * sampler->attr.sample_period);
}

static void expect_cpu_works(int cpu)
{
	struct sampler sampler;

	pin_to(cpu);
	sampler = start_sampler(ANY, cpu, 2000);
	expect_samples(&sampler);
	event_disable(sampler.fd);
}

TEST(every_cpu_counts_and_samples, 0)
{
	for (int cpu = 0; cpu < machine.cpus; cpu++)
		expect_cpu_works(cpu);
}

TEST(an_event_follows_its_task, SEVERAL_CPUS)
{
	struct sampler sampler = start_sampler(SELF, ANY, 2000);

	for (int cpu = 0; cpu < machine.cpus; cpu++) {
		pin_to(cpu);
		expect_samples(&sampler);
	}
}

/* Returns the longest time for which the task did not get to run. */
static uint64_t spin_and_watch_clock(unsigned int ms)
{
	uint64_t now = now_ns(), end = now + ms * MILLION, longest = 0;

	while (now < end) {
		uint64_t before = now;

		spin(MILLION / 20);
		now = now_ns();
		longest = now - before > longest ? now - before : longest;
	}
	return longest;
}

/* A virtual CPU can stand still, even inside the handler, while its cycles run on. */
TEST(each_cpu_in_turn_delivers_all_its_weight, PMUKIT)
{
	struct perf_event_attr attr = generic_event(CYCLES);

	attr.sample_period = MILLION;
	attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_PERIOD;
	for (int cpu = 0; cpu < machine.cpus; cpu++) {
		struct sampler sampler = sampler_open(&attr, SELF, ANY);
		uint64_t stall, count;
		struct tally tally;

		pin_to(cpu);
		event_enable(sampler.fd);
		stall = spin_and_watch_clock(100);
		event_disable(sampler.fd);
		count = event_read(sampler.fd).count;
		tally = sampler_drain(&sampler);
		printf("# CPU%d: %.0f samples for %.0f million cycles, and a stall of %.0f ms\n", cpu,
		       (double)tally.samples, 1e-6 * count, 1e-6 * stall);
		EXPECT_BETWEEN(count - tally.weight, 0, MILLION - 1);
		sampler_close(&sampler);
	}
}

static void keep_busy(long cpu)
{
	pin_to(cpu);
	spin_ms(3000);
}

TEST(busy_cpus_share_the_samples, SEVERAL_CPUS)
{
	struct sampler samplers[machine.cpus];
	uint64_t samples[machine.cpus], total = 0;
	pid_t children[machine.cpus];

	for (int cpu = 0; cpu < machine.cpus; cpu++)
		children[cpu] = start_child(keep_busy, cpu);
	for (int cpu = 0; cpu < machine.cpus; cpu++)
		samplers[cpu] = start_sampler(children[cpu], ANY, 20000);
	for (int cpu = 0; cpu < machine.cpus; cpu++) {
		await_child(children[cpu]);
		samples[cpu] = sampler_drain(&samplers[cpu]).samples;
		total += samples[cpu];
	}

	EXPECT_AT_LEAST(total, 20 * machine.cpus);
	for (int cpu = 0; cpu < machine.cpus; cpu++) {
		printf("# CPU%d: %.1f%% of the samples\n", cpu, 100.0 * samples[cpu] / total);
		/* 15% on four CPUs. */
		EXPECT_AT_LEAST(samples[cpu], 0.6 * total / machine.cpus);
	}
}

static bool can_unplug(int cpu)
{
	char state[8];

	return read_text(state, sizeof(state), ONLINE, cpu);
}

/* Each CPU goes down with an event on it, just after its own overflows. */
TEST(cpus_work_after_hotplug, SEVERAL_CPUS)
{
	if (!can_unplug(1))
		skip("this machine cannot take a CPU offline");

	for (int cpu = 0; cpu < machine.cpus; cpu++) {
		int other = (cpu + 1) % machine.cpus;
		struct sampler sampler;

		if (!can_unplug(cpu))
			continue;
		pin_to(cpu);
		sampler = start_sampler(ANY, cpu, 2000);
		expect_samples(&sampler);

		write_text("0", ONLINE, cpu);
		expect_cpu_works(other);
		write_text("1", ONLINE, cpu);
		expect_cpu_works(cpu);
	}
}

static pid_t hotplug_thread(int cpu)
{
	char wanted[32], name[64];
	pid_t pid = 0;
	glob_t found;

	snprintf(wanted, sizeof(wanted), "cpuhp/%d", cpu);
	EXPECT(!glob("/proc/[0-9]*/comm", 0, NULL, &found));
	for (size_t i = 0; i < found.gl_pathc && !pid; i++) {
		if (read_text(name, sizeof(name), "%s", found.gl_pathv[i]) && !strcmp(name, wanted))
			pid = atoi(found.gl_pathv[i] + strlen("/proc/"));
	}
	globfree(&found);
	EXPECT(pid);
	return pid;
}

/* This thread runs on its CPU before the driver is told that the CPU is back. */
TEST(counts_are_sound_while_a_cpu_comes_up, SEVERAL_CPUS)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	uint64_t start = now_ns();
	int fd;

	if (!can_unplug(1))
		skip("this machine cannot take a CPU offline");

	fd = event_open(&attr, hotplug_thread(1), ANY, NO_GROUP);
	event_enable(fd);
	for (int i = 0; i < 3; i++) {
		write_text("0", ONLINE, 1);
		/* QEMU's i.MX6 ignores a start that comes before the CPU's thread has stopped. */
		usleep(200 * 1000);
		write_text("1", ONLINE, 1);
	}
	/* It sleeps for most of the time. */
	EXPECT_BETWEEN(event_read(fd).count, 1, 1e-6 * (now_ns() - start) * machine.cycles_per_ms);
}

TEST(counts_survive_a_power_down, STEADY_TIME | COUNTS_INSTRUCTIONS)
{
	struct perf_event_attr attr = own_instructions();
	struct sampler sampler;
	int fd;

	if (access(POWERDOWN, W_OK))
		skip("powerdown.ko is not loaded");

	/* What a stopped counter was left holding is lost too. */
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	event_enable(fd);
	event_disable(fd);
	write_text("1", POWERDOWN);

	sampler = start_sampler(SELF, ANY, 2000);
	event_enable(fd);
	for (int i = 0; i < 10; i++) {
		spin(5 * MILLION);
		write_text("1", POWERDOWN);
	}
	EXPECT_NEAR(event_read(fd).count, 50 * MILLION, machine.has & MODE_FILTERS ? 0.2 : 5);
	expect_samples(&sampler);
}

static bool timer_is_pending(void)
{
	static char list[1 << 20];

	/* The listing passes over a timer that moves in the queue meanwhile. */
	for (int tries = 0; tries < 10; tries++) {
		EXPECT(read_text(list, sizeof(list), "/proc/timer_list"));
		if (strstr(list, "pmukit_poll"))
			return true;
	}
	return false;
}

TEST(an_unused_pmu_is_silent, PMUKIT)
{
	unsigned long before;

	expect_cpu_works(0);
	spin_ms(100);
	before = interrupts_taken();
	spin_ms(100);
	EXPECT_EQ(interrupts_taken(), before);
	/* Its last expiry can be seconds late on an emulator's busy host. */
	for (int tries = 0; tries < 100 && timer_is_pending(); tries++)
		usleep(100 * 1000);
	EXPECT(!timer_is_pending());

	/* The timer would have been seen. */
	if (machine.timer_route) {
		start_sampler(SELF, ANY, 2000);
		EXPECT(timer_is_pending());
	}
}
