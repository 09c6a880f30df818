// SPDX-License-Identifier: GPL-2.0-only
/* Each period is accounted for: it has its sample and its signal, or is reported lost. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "test.h"

#define SHORTEST_US	100
#define PERIODS		500

static volatile sig_atomic_t signals;
static int refreshed = -1;

static void count_signal(int signal __attribute__((unused)))
{
	signals++;
	if (refreshed >= 0)
		ioctl(refreshed, PERF_EVENT_IOC_REFRESH, 1);
}

static void spin_us(uint64_t us)
{
	spin(machine.instructions_per_ms * us / 1000 / SPIN_LAP * SPIN_LAP);
}

/* In user mode alone, where that can be had, so that a signal's delivery is no part of it. */
static struct perf_event_attr own_cycles(unsigned int us)
{
	struct perf_event_attr attr = sampled_cycles(us);

	attr.exclude_kernel = !!(machine.has & MODE_FILTERS);
	attr.exclude_hv = 1;
	attr.wakeup_events = 1;
	return attr;
}

static struct sampler signalling_sampler(struct perf_event_attr attr)
{
	struct sampler sampler = sampler_open(&attr, SELF, ANY);

	signal(SIGRTMIN, count_signal);
	MUST(fcntl(sampler.fd, F_SETSIG, SIGRTMIN));
	MUST(fcntl(sampler.fd, F_SETOWN, getpid()));
	MUST(fcntl(sampler.fd, F_SETFL, O_ASYNC));
	return sampler;
}

static void expect_a_signal_per_period(struct sampler *sampler)
{
	double periods;

	spin_us(PERIODS * SHORTEST_US / machine.user_share);
	refreshed = -1;
	event_disable(sampler->fd);

	periods = (double)event_read(sampler->fd).count / sampler->attr.sample_period;
	EXPECT_AT_LEAST(periods, 0.98 * PERIODS);
	EXPECT_NEAR(signals, periods, 2);
	EXPECT_NEAR(sampler_drain(sampler).samples, periods, 2);
}

TEST(each_period_has_its_signal, STEADY_TIME | PMUKIT)
{
	struct sampler sampler = signalling_sampler(own_cycles(SHORTEST_US));

	event_enable(sampler.fd);
	expect_a_signal_per_period(&sampler);
}

TEST(each_period_is_a_step_of_refresh, STEADY_TIME | PMUKIT)
{
	struct sampler sampler = signalling_sampler(own_cycles(SHORTEST_US));

	refreshed = sampler.fd;
	MUST(ioctl(sampler.fd, PERF_EVENT_IOC_REFRESH, 1));
	expect_a_signal_per_period(&sampler);
}

/* Many of these periods end inside a task switch. Until its signal comes, the event is off. */
TEST(a_switch_does_not_hold_up_a_signal, STEADY_TIME | PMUKIT)
{
	struct perf_event_attr attr = sampled_cycles(5 * SHORTEST_US);
	int plain = event_open(&attr, SELF, ANY, NO_GROUP), naps;
	struct sampler sampler;

	event_enable(plain);
	for (naps = 0; event_read(plain).count < 50 * attr.sample_period; naps++)
		usleep(1);
	close(plain);

	attr.wakeup_events = 1;
	sampler = signalling_sampler(attr);
	refreshed = sampler.fd;
	MUST(ioctl(sampler.fd, PERF_EVENT_IOC_REFRESH, 1));
	while (naps--) {
		event_read(sampler.fd);
		usleep(1);
	}
	EXPECT_AT_LEAST(signals, 45);
}

TEST(each_period_has_its_sigtrap, STEADY_TIME | PMUKIT)
{
	struct perf_event_attr attr = own_cycles(SHORTEST_US);
	struct perf_event_attr probe = generic_event(CYCLES);
	struct sampler sampler;

	probe.remove_on_exec = 1;
	if (event_try(&probe, SELF, ANY, NO_GROUP, 0) < 0)
		skip("this kernel has no sigtrap");

	attr.sigtrap = 1;
	attr.remove_on_exec = 1;
	signal(SIGTRAP, count_signal);
	sampler = sampler_open(&attr, SELF, ANY);
	event_enable(sampler.fd);
	expect_a_signal_per_period(&sampler);
}

static uint64_t count_three_periods(struct perf_event_attr attr)
{
	struct sampler sampler = signalling_sampler(attr);
	uint64_t count;

	MUST(ioctl(sampler.fd, PERF_EVENT_IOC_REFRESH, 3));
	spin_us(50 * SHORTEST_US);
	EXPECT_EQ(sampler_drain(&sampler).samples, 3);
	count = event_read(sampler.fd).count;
	EXPECT_BETWEEN(count, 0, 3.5 * attr.sample_period);
	return count;
}

/* If the core misses the last overflow, the timer stops the event a little later. So try twice. */
TEST(refresh_stops_on_time, STEADY_TIME | MODE_FILTERS | PMUKIT)
{
	struct perf_event_attr attr = own_cycles(SHORTEST_US);
	uint64_t first = count_three_periods(attr), second = count_three_periods(attr);

	EXPECT_NEAR(first < second ? first : second, 3 * attr.sample_period, 2);
}

/* A new period starts afresh, so each short turn has five samples and each long one none. */
TEST(a_change_of_period_loses_no_sample, STEADY_TIME | MODE_FILTERS)
{
	struct perf_event_attr attr = own_cycles(SHORTEST_US);
	struct sampler sampler;

	attr.sample_type |= PERF_SAMPLE_PERIOD;
	sampler = sampler_open(&attr, SELF, ANY);
	event_enable(sampler.fd);
	for (int turn = 0; turn < 100; turn++) {
		uint64_t period = attr.sample_period * (turn % 2 ? 1 : 10);

		spin_us(5.5 * SHORTEST_US);
		MUST(ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
	}
	event_disable(sampler.fd);
	/* Where two threads share a core, a turn now and then takes a period more. */
	EXPECT_BETWEEN((double)sampler_drain(&sampler).weight / attr.sample_period, 250, 265);
}

/* The two periods drift past each other, so some overflows come as the other's handler begins. */
TEST(overflows_that_come_together_all_arrive, STEADY_TIME | PMUKIT)
{
	/* A slow CPU gets a longer period, to stay below the rate limit. */
	unsigned int slowness = (MILLION + machine.instructions_per_ms / 2) /
				machine.instructions_per_ms ?: 1;
	struct perf_event_attr attr = sampled_cycles(200 * slowness);
	struct sampler samplers[2];
	uint64_t before[2];

	if (largest_group(generic_event(CYCLES)) < 2)
		skip("only one counter counts cycles");

	attr.sample_type |= PERF_SAMPLE_PERIOD;
	attr.disabled = 0;
	for (int i = 0; i < 2; i++) {
		samplers[i] = sampler_open(&attr, SELF, ANY);
		attr.sample_period += 37;
	}
	/* A counter that misses overflows is found out by now. */
	spin_ms(300);
	for (int i = 0; i < 2; i++) {
		sampler_drain(&samplers[i]);
		before[i] = event_read(samplers[i].fd).count;
	}

	/* By instructions, since a guest's clock also runs while its host handles each overflow. */
	spin_us(1500 * 1000 * slowness);
	for (int i = 0; i < 2; i++) {
		uint64_t count = event_read(samplers[i].fd).count - before[i];
		double periods = (double)count / samplers[i].attr.sample_period;

		EXPECT_AT_LEAST(periods, 0.95 * 1500 * 1000 / 200);
		EXPECT_NEAR(sampler_drain(&samplers[i]).samples, periods, 5);
	}
}

static struct sampler accounted_sampler(struct perf_event_attr attr, pid_t pid)
{
	attr.read_format |= PERF_FORMAT_LOST;
	if (event_try(&attr, SELF, ANY, NO_GROUP, 0) < 0)
		skip("this kernel has no count of lost samples");
	return sampler_open(&attr, pid, 0);
}

/* What @events copies of a stopped event have counted beyond their samples, in periods. */
static void expect_all_accounted_for(struct sampler *sampler, int events)
{
	struct reading reading = event_read(sampler->fd);
	uint64_t period = sampler->attr.sample_period;
	double missing = reading.count - (double)sampler_drain(sampler).weight -
			 (double)reading.lost * period;

	EXPECT_AT_LEAST(reading.count, 10 * events * period);
	EXPECT_BETWEEN(missing / period, 0, events);
}

/* So short a period runs into the rate limit, and into perf's throttling. */
static void overload_and_stop(uint64_t sample_type)
{
	struct perf_event_attr attr = sampled_cycles(0);
	struct sampler sampler;

	attr.sample_period = 200;
	attr.sample_type |= sample_type;
	sampler = accounted_sampler(attr, SELF);
	event_enable(sampler.fd);
	spin_ms(30);
	event_disable(sampler.fd);
	expect_all_accounted_for(&sampler, 1);
}

TEST(a_rate_limited_event_delivers_all_its_weight, STEADY_TIME | PMUKIT)
{
	overload_and_stop(PERF_SAMPLE_PERIOD);
}

TEST(or_reports_its_samples_lost, STEADY_TIME | PMUKIT)
{
	overload_and_stop(0);
}

static void work_briefly(long us)
{
	spin_us(us);
}

static void let_children_die(uint64_t period, uint64_t sample_type)
{
	struct perf_event_attr attr = sampled_cycles(0);
	struct sampler sampler;
	const int children = 20;

	attr.sample_period = period;
	attr.sample_type |= sample_type;
	attr.inherit = 1;
	sampler = accounted_sampler(attr, SELF);
	event_enable(sampler.fd);
	for (int i = 0; i < children; i++)
		await_child(start_child(work_briefly, 700));
	event_disable(sampler.fd);
	expect_all_accounted_for(&sampler, children + 1);
}

TEST(a_task_that_dies_leaves_no_weight_behind, STEADY_TIME | PMUKIT)
{
	let_children_die(machine.cycles_per_ms / 50, PERF_SAMPLE_PERIOD);
}

TEST(nor_does_one_that_was_rate_limited, STEADY_TIME | PMUKIT)
{
	let_children_die(200, 0);
}

/* Each change of the workload makes perf cut the period short. */
TEST(a_frequency_loses_no_weight, STEADY_TIME | FINE_CLOCK | PMUKIT)
{
	struct perf_event_attr attr = own_cycles(0);
	struct sampler sampler;

	attr.freq = 1;
	attr.sample_freq = 4000;
	attr.sample_type |= PERF_SAMPLE_PERIOD;
	sampler = sampler_open(&attr, SELF, ANY);
	event_enable(sampler.fd);
	for (int i = 0; i < 300; i++) {
		spin_us(100);
		usleep(700);
	}
	event_disable(sampler.fd);
	EXPECT_NEAR(sampler_drain(&sampler).weight, event_read(sampler.fd).count, 2);
}

static unsigned long interrupts_during_sleep(void)
{
	static char text[1 << 16];
	unsigned long before, after;

	EXPECT(read_text(text, sizeof(text), "/proc/stat"));
	EXPECT_EQ(sscanf(strstr(text, "intr "), "intr %lu", &before), 1);
	sleep(1);
	EXPECT(read_text(text, sizeof(text), "/proc/stat"));
	EXPECT_EQ(sscanf(strstr(text, "intr "), "intr %lu", &after), 1);
	return after - before;
}

static void expect_cpu_to_sleep(struct perf_event_attr attr)
{
	unsigned long unwatched = interrupts_during_sleep();

	attr.disabled = 0;
	sampler_open(&attr, ANY, 0);
	sampler_open(&attr, SELF, ANY);
	spin_ms(10);
	/* Each wake-up for other reasons may bring a few more. */
	EXPECT_BETWEEN(interrupts_during_sleep(), 0, 2 * unwatched + 200);
}

/* An idle CPU is never in user mode, so these stand still there on any machine. */
TEST(sampling_lets_an_idle_cpu_sleep, STEADY_TIME | MODE_FILTERS | PMUKIT)
{
	expect_cpu_to_sleep(own_cycles(SHORTEST_US));
}

static void need_cycles_to_stop_in_idle(void)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	int fd = event_open(&attr, ANY, 0, NO_GROUP);

	event_enable(fd);
	usleep(20000);
	if (event_read(fd).count > 10 * machine.cycles_per_ms)
		skip("cycles run on while the CPU is idle");
	close(fd);
}

TEST(so_does_sampling_the_kernel_too, STEADY_TIME | PMUKIT)
{
	need_cycles_to_stop_in_idle();
	expect_cpu_to_sleep(sampled_cycles(SHORTEST_US));
}
