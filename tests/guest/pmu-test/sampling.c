// SPDX-License-Identifier: GPL-2.0-only
/* Samples: how many, where, and what they set off. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "test.h"

#define NOBODY		65534

static struct tally sample(struct sampler *sampler, void (*work)(unsigned int), unsigned int ms)
{
	event_enable(sampler->fd);
	work(ms);
	event_disable(sampler->fd);
	return sampler_drain(sampler);
}

static void profile_ms(unsigned int ms)
{
	run_profile(ms * machine.instructions_per_ms);
}

/* About as long in the kernel as out of it. */
static void syscalls_ms(unsigned int ms)
{
	static char buffer[16384];
	uint64_t end = now_ns() + ms * MILLION;
	int zero = MUST(open("/dev/zero", O_RDONLY));

	while (now_ns() < end) {
		spin(5000);
		MUST(read(zero, buffer, sizeof(buffer)));
	}
	close(zero);
}

static void expect_samples_add_up(const struct perf_event_attr *attr)
{
	struct sampler sampler = sampler_open(attr, SELF, ANY);
	struct tally tally = sample(&sampler, spin_ms, 200);
	uint64_t count = event_read(sampler.fd).count;

	EXPECT_NEAR(count, 200 * machine.cycles_per_ms, 15);
	EXPECT_NEAR(tally.weight, count, 1);
	EXPECT_EQ(tally.lost + tally.throttled, 0);
}

TEST(a_sample_ends_each_period, STEADY_TIME)
{
	struct perf_event_attr attr = sampled_cycles(300);

	expect_samples_add_up(&attr);
}

TEST(recorded_periods_add_up_to_the_count, STEADY_TIME)
{
	struct perf_event_attr attr = sampled_cycles(300);

	attr.sample_type |= PERF_SAMPLE_PERIOD;
	expect_samples_add_up(&attr);
}

TEST(a_frequency_is_met, STEADY_TIME | FINE_CLOCK)
{
	struct perf_event_attr attr = sampled_cycles(0);
	struct sampler sampler;
	struct tally tally;
	uint64_t settled;

	attr.freq = 1;
	attr.sample_freq = 1000;
	attr.sample_type |= PERF_SAMPLE_PERIOD;
	sampler = sampler_open(&attr, SELF, ANY);
	sample(&sampler, spin_ms, 100);
	settled = event_read(sampler.fd).count;

	tally = sample(&sampler, spin_ms, 300);
	EXPECT_NEAR(tally.samples, 300, 15);
	EXPECT_NEAR(tally.weight, event_read(sampler.fd).count - settled, 3);
}

TEST(the_period_can_be_changed, STEADY_TIME)
{
	struct perf_event_attr attr = sampled_cycles(100000);
	struct sampler sampler = sampler_open(&attr, SELF, ANY);
	uint64_t period = attr.sample_period / 100;

	event_enable(sampler.fd);
	spin_ms(10);
	MUST(ioctl(sampler.fd, PERF_EVENT_IOC_PERIOD, &period));
	EXPECT_NEAR(sample(&sampler, spin_ms, 50).samples, 50, 10);
}

TEST(the_profile_is_75_to_25, STEADY_TIME)
{
	struct perf_event_attr attr = sampled_cycles(250);
	struct sampler sampler = sampler_open(&attr, SELF, ANY);
	struct tally tally = sample(&sampler, profile_ms, 800);

	EXPECT_BETWEEN(100.0 * tally.in_75 / tally.weight, 71, 79);
	EXPECT_BETWEEN(100.0 * tally.in_25 / tally.weight, 21, 29);
}

TEST(samples_have_call_chains, STEADY_TIME)
{
	struct perf_event_attr attr = sampled_cycles(1000);
	struct sampler sampler;
	struct tally tally;

	attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
	sampler = sampler_open(&attr, SELF, ANY);
	tally = sample(&sampler, profile_ms, 100);

	EXPECT_NEAR(tally.samples, 100, 10);
	/* The kernel follows frames into user mode on arm64, and not at all on MIPS. */
#ifndef __mips__
	EXPECT_NEAR(tally.chained, tally.samples, 5);
#endif
#ifdef __aarch64__
	EXPECT_NEAR(tally.called, tally.samples, 10);
#endif
}

static void expect_one_mode(bool user)
{
	struct perf_event_attr attr = sampled_cycles(100);
	struct sampler sampler;
	struct tally tally;
	uint64_t count;

	attr.exclude_user = !user;
	attr.exclude_kernel = user;
	attr.exclude_hv = 1;
	sampler = sampler_open(&attr, SELF, ANY);
	tally = sample(&sampler, syscalls_ms, 400);
	count = event_read(sampler.fd).count;

	EXPECT_EQ(user ? tally.user : tally.kernel, tally.samples);
	EXPECT_BETWEEN(count, 20 * machine.cycles_per_ms, 380 * machine.cycles_per_ms);
	EXPECT_NEAR(tally.weight, count, 5);
}

TEST(an_ordinary_user_samples_user_mode_only, STEADY_TIME | PMUKIT)
{
	char paranoid[16];

	/* Debian's default of 3 allows such a user nothing. */
	EXPECT(read_text(paranoid, sizeof(paranoid), "/proc/sys/kernel/perf_event_paranoid"));
	if (paranoid[0] > '2')
		skip("kernel.perf_event_paranoid is above 2");
	MUST(setuid(NOBODY));
	expect_one_mode(true);
}

TEST(kernel_mode_can_be_sampled_alone, STEADY_TIME | PMUKIT)
{
	expect_one_mode(false);
}

/* Some of these overflows come on the way out to user mode, and are given made-up registers. */
TEST(kernel_samples_have_call_chains, STEADY_TIME | PMUKIT)
{
	struct perf_event_attr attr = sampled_cycles(100);
	struct sampler sampler;
	struct tally tally;

	attr.exclude_user = 1;
	attr.sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
	sampler = sampler_open(&attr, SELF, ANY);
	tally = sample(&sampler, syscalls_ms, 100);

	EXPECT(tally.samples);
	EXPECT_NEAR(tally.chained, tally.samples, 5);
}

/* On a core with no filter, every overflow here is dropped before perf can see it. */
TEST(a_frequency_in_an_unused_mode_costs_little, STEADY_TIME | PMUKIT)
{
	struct perf_event_attr attr = sampled_cycles(0);
	struct sampler sampler;
	uint64_t start;

	attr.freq = 1;
	attr.sample_freq = 1000;
	attr.exclude_user = 1;
	sampler = sampler_open(&attr, SELF, ANY);
	event_enable(sampler.fd);
	start = now_ns();
	profile_ms(200);
	EXPECT_BETWEEN((now_ns() - start) / MILLION, 180, 230);
}

static void sample_in_bursts(long period_us)
{
	struct perf_event_attr attr = sampled_cycles(period_us);
	struct sampler sampler = sampler_open(&attr, SELF, ANY);

	event_enable(sampler.fd);
	for (int i = 0; i < 1000; i++) {
		spin(machine.instructions_per_ms / 5 / SPIN_LAP * SPIN_LAP);
		usleep(1500);
	}
	event_disable(sampler.fd);
	EXPECT_NEAR(sampler_drain(&sampler).weight, event_read(sampler.fd).count, 4);
}

/* Each burst is shorter than a period, and than the timer route's interval. */
TEST(periods_outlast_a_switch, STEADY_TIME)
{
	pid_t other = start_child(sample_in_bursts, 700);

	sample_in_bursts(1900);
	await_child(other);
}

static volatile sig_atomic_t samples_signalled, hangups_signalled;

static void on_sigio(int signal __attribute__((unused)), siginfo_t *info,
		     void *context __attribute__((unused)))
{
	samples_signalled++;
	hangups_signalled += info->si_code == POLL_HUP;
}

TEST(refresh_signals_and_then_stops, STEADY_TIME)
{
	struct sigaction action = { .sa_sigaction = on_sigio, .sa_flags = SA_SIGINFO };
	struct perf_event_attr attr = sampled_cycles(3000);
	struct sampler sampler;
	uint64_t count;

	attr.wakeup_events = 1;
	sampler = sampler_open(&attr, SELF, ANY);
	MUST(sigaction(SIGIO, &action, NULL));
	MUST(fcntl(sampler.fd, F_SETSIG, SIGIO));
	MUST(fcntl(sampler.fd, F_SETOWN, getpid()));
	MUST(fcntl(sampler.fd, F_SETFL, O_ASYNC));

	for (int round = 1; round <= 2; round++) {
		MUST(ioctl(sampler.fd, PERF_EVENT_IOC_REFRESH, 5));
		spin_ms(40);
		count = event_read(sampler.fd).count;
		EXPECT_EQ(sampler_drain(&sampler).samples, 5);
		EXPECT_EQ(samples_signalled, 5 * round);
		EXPECT_EQ(hangups_signalled, round);
		EXPECT_NEAR(count, 5 * round * attr.sample_period, 10);
	}
}

/* Work on each of the first @cpus while all their counters have a period of 1. */
static uint64_t ms_with_period_one(int cpus)
{
	struct perf_event_attr attr = sampled_cycles(0);
	int events = largest_group(generic_event(CYCLES));
	struct sampler sampler;
	uint64_t start;

	attr.sample_period = 1;
	attr.disabled = 0;
	attr.sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
	start = now_ns();
	sampler = sampler_open(&attr, ANY, 0);
	for (int i = 1; i < events * cpus; i++)
		sampler_open(&attr, ANY, i / events);
	for (int cpu = cpus - 1; cpu >= 0; cpu--) {
		pin_to(cpu);
		profile_ms(100);
	}
	event_disable(sampler.fd);

	EXPECT_AT_LEAST(sampler_drain(&sampler).samples, 10);
	return (now_ns() - start) / MILLION;
}

TEST(period_one_leaves_the_machine_working, PMUKIT)
{
	uint64_t ms = ms_with_period_one(1);

	if (machine.has & STEADY_TIME)
		EXPECT_BETWEEN(ms, 90, 220);
}

/* A core with no mode filter drops these samples, so perf cannot throttle them. */
TEST(so_does_period_one_in_an_excluded_mode, PMUKIT)
{
	struct perf_event_attr attr = sampled_cycles(0);
	uint64_t start = now_ns();
	struct sampler sampler;

	attr.sample_period = 1;
	attr.disabled = 0;
	attr.exclude_kernel = 1;
	attr.exclude_hv = 1;
	attr.sample_type |= PERF_SAMPLE_PERIOD;
	sampler = sampler_open(&attr, SELF, ANY);
	profile_ms(100);
	event_disable(sampler.fd);

	EXPECT_AT_LEAST(sampler_drain(&sampler).samples, 1);
	if (machine.has & STEADY_TIME)
		EXPECT_BETWEEN((now_ns() - start) / MILLION, 90, 220);
}

/* Emulated CPUs share one clock, so here the work has only to end in time. */
TEST(so_does_period_one_on_every_cpu, PMUKIT | SEVERAL_CPUS)
{
	ms_with_period_one(machine.cpus);
}
