// SPDX-License-Identifier: GPL-2.0-only
/* A task that moves between two types of core, which CPU 0 and CPU 1 are. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "test.h"

#define HERE		(30 * MILLION)
#define THERE		(50 * MILLION)
/* The instructions of the calls around the loops. */
#define SLACK		5000

static void need_two_types(void)
{
	char cpus[256];

	if (!read_text(cpus, sizeof(cpus), "%s/cpus", machine.pmu) || cpus[1] == '-')
		skip("CPUs 0 and 1 are of one type");
}

static void migrate_and_work(long unused __attribute__((unused)))
{
	spin(HERE);
	pin_to(1);
	spin(THERE);
	pin_to(0);
}

static uint32_t own_type(void)
{
	char text[16];

	EXPECT(read_text(text, sizeof(text), "%s/type", machine.pmu));
	return atoi(text);
}

static struct reading count_migration(int leader, int fd)
{
	event_enable(leader);
	migrate_and_work(0);
	event_disable(leader);
	return event_read(fd);
}

static void expect_unscaled(struct reading reading, uint64_t instructions)
{
	EXPECT_BETWEEN(reading.count, instructions, instructions + SLACK);
	EXPECT_EQ(reading.running, reading.enabled);
}

#define MIXED	(EXACT | SEVERAL_CPUS | PMUKIT)

TEST(a_generic_event_counts_on_every_type, MIXED)
{
	struct perf_event_attr attr = own_instructions();
	int fd;

	need_two_types();
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	expect_unscaled(count_migration(fd, fd), HERE + THERE);
}

TEST(so_does_its_whole_group, MIXED)
{
	struct perf_event_attr attr = own_instructions();
	int size = largest_group(attr), leader, last;

	need_two_types();
	leader = last = event_open(&attr, SELF, ANY, NO_GROUP);
	for (int i = 1; i < size; i++)
		last = event_join(attr, SELF, ANY, leader);
	expect_unscaled(count_migration(leader, last), HERE + THERE);
	EXPECT_EQ(event_read(leader).count, event_read(last).count);
}

TEST(so_do_its_children, MIXED)
{
	struct perf_event_attr attr = own_instructions();
	int fd;

	need_two_types();
	attr.inherit = 1;
	fd = event_open(&attr, SELF, ANY, NO_GROUP);
	event_enable(fd);
	await_child(start_child(migrate_and_work, 0));
	event_disable(fd);
	expect_unscaled(event_read(fd), HERE + THERE);
}

TEST(and_it_samples_on_every_type, MIXED)
{
	struct perf_event_attr attr = own_instructions();
	struct sampler sampler;

	need_two_types();
	attr.sample_period = 700000;
	attr.sample_type = PERF_SAMPLE_IP;
	sampler = sampler_open(&attr, SELF, ANY);
	expect_unscaled(count_migration(sampler.fd, sampler.fd), HERE + THERE);
	EXPECT_EQ(sampler_drain(&sampler).samples, (HERE + THERE) / attr.sample_period);
}

static struct perf_event_attr instructions_by_code(uint32_t type)
{
	struct perf_event_attr attr = own_instructions();

	attr.type = type;
	attr.config = 0x08;
	return attr;
}

TEST(a_named_event_stays_with_its_type_and_is_not_scaled, MIXED)
{
	struct perf_event_attr named;
	int leader, follower;

	need_two_types();
	named = instructions_by_code(own_type());
	leader = event_open(&named, SELF, ANY, NO_GROUP);
	follower = event_join(own_instructions(), SELF, ANY, leader);
	expect_unscaled(count_migration(leader, leader), HERE);
	expect_unscaled(event_read(follower), HERE + THERE);
}

TEST(named_events_that_take_turns_scale_to_their_own_type, MIXED)
{
	struct perf_event_attr named;
	double scaled = 0;
	int fds[12];

	need_two_types();
	named = instructions_by_code(own_type());
	named.disabled = 0;
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = event_open(&named, SELF, ANY, NO_GROUP);
	for (int i = 0; i < 4; i++)
		migrate_and_work(0);

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading reading = event_read(fds[i]);

		scaled += (double)reading.count * reading.enabled / reading.running;
	}
	EXPECT_NEAR(scaled / ARRAY_SIZE(fds), 4 * HERE, 5);
}

TEST(a_raw_event_shows_the_time_that_it_missed, MIXED)
{
	struct perf_event_attr raw = instructions_by_code(PERF_TYPE_RAW);
	struct perf_event_attr generic = own_instructions();
	struct reading reading;
	int fd, beside;

	need_two_types();
	fd = event_open(&raw, SELF, ANY, NO_GROUP);
	beside = event_open(&generic, SELF, ANY, NO_GROUP);
	event_enable(beside);
	reading = count_migration(fd, fd);
	EXPECT(reading.count - HERE < SLACK || reading.count - THERE < SLACK);
	EXPECT_BETWEEN(reading.running, 0.2 * reading.enabled, 0.8 * reading.enabled);
	expect_unscaled(event_read(beside), HERE + THERE);
}
