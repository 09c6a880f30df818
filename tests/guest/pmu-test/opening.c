// SPDX-License-Identifier: GPL-2.0-only
/* Which events open, and the errno for those that do not. */

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "test.h"

static int error_of(struct perf_event_attr attr, int group)
{
	int fd = event_try(&attr, SELF, ANY, group, 0);

	if (fd < 0)
		return -fd;
	close(fd);
	return 0;
}

static struct perf_event_attr typed_event(uint32_t type, uint64_t config)
{
	struct perf_event_attr attr = generic_event(config);

	attr.type = type;
	return attr;
}

TEST(every_listed_event_opens, PMUKIT)
{
	unsigned int type, code;
	char text[160];
	glob_t found;

	EXPECT(read_text(text, sizeof(text), "%s/type", machine.pmu));
	type = atoi(text);
	EXPECT(read_text(text, sizeof(text), "%s/format/event", machine.pmu));
	EXPECT(!strncmp(text, "config:0-", strlen("config:0-")));

	snprintf(text, sizeof(text), "%s/events/*", machine.pmu);
	EXPECT_EQ(glob(text, 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		EXPECT(read_text(text, sizeof(text), "%s", found.gl_pathv[i]));
		EXPECT_EQ(sscanf(text, "event=%x", &code), 1);
		EXPECT_EQ(error_of(typed_event(type, code), NO_GROUP), 0);
		EXPECT_EQ(error_of(typed_event(PERF_TYPE_RAW, code), NO_GROUP), 0);
	}
}

TEST(an_unknown_generic_event_is_refused, PMUKIT)
{
	uint64_t itlb_prefetches = PERF_COUNT_HW_CACHE_ITLB | PERF_COUNT_HW_CACHE_OP_PREFETCH << 8;

	EXPECT_EQ(error_of(generic_event(PERF_COUNT_HW_REF_CPU_CYCLES), NO_GROUP), ENOENT);
	EXPECT_EQ(error_of(generic_event(PERF_COUNT_HW_MAX), NO_GROUP), EINVAL);
	EXPECT_EQ(error_of(generic_event(1 << 24), NO_GROUP), EINVAL);
	EXPECT_EQ(error_of(typed_event(PERF_TYPE_HW_CACHE, itlb_prefetches), NO_GROUP), ENOENT);
	EXPECT_EQ(error_of(typed_event(PERF_TYPE_HW_CACHE, 0xff), NO_GROUP), EINVAL);
}

/* Cutting it down to size would count some other event. */
TEST(an_oversized_code_is_refused, PMUKIT)
{
	EXPECT_EQ(error_of(typed_event(PERF_TYPE_RAW, 0x10011), NO_GROUP), ENOENT);
	EXPECT_EQ(error_of(typed_event(PERF_TYPE_RAW, 0x100000011), NO_GROUP), ENOENT);
}

TEST(an_oversized_group_is_refused, 0)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	int size = largest_group(attr), leader;

	EXPECT_BETWEEN(size, 1, 32);
	attr.disabled = 0;
	leader = event_open(&attr, SELF, ANY, NO_GROUP);
	for (int i = 1; i < size; i++)
		event_join(attr, SELF, ANY, leader);
	EXPECT_EQ(error_of(attr, leader), EINVAL);

	/* A software event takes no counter. */
	EXPECT_EQ(error_of(typed_event(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK), leader), 0);
}

TEST(branch_records_are_refused, 0)
{
	struct perf_event_attr attr = sampled_cycles(1000);

	attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY;
	EXPECT_EQ(error_of(attr, NO_GROUP), EOPNOTSUPP);
}

TEST(filters_that_cannot_be_true_are_refused, PMUKIT)
{
	struct perf_event_attr idle = generic_event(CYCLES), user = idle, kernel = idle;
	int expected = machine.has & MODE_FILTERS ? 0 : EOPNOTSUPP;

	idle.exclude_idle = 1;
	user.exclude_kernel = 1;
	kernel.exclude_user = 1;
	EXPECT_EQ(error_of(idle, NO_GROUP), EOPNOTSUPP);
	EXPECT_EQ(error_of(user, NO_GROUP), expected);
	EXPECT_EQ(error_of(kernel, NO_GROUP), expected);
}

TEST(filters_that_are_already_true_are_accepted, PMUKIT)
{
	struct perf_event_attr attr = generic_event(CYCLES);

	attr.exclude_hv = 1;
	attr.exclude_guest = 1;
	EXPECT_EQ(error_of(attr, NO_GROUP), 0);
}

TEST(the_timer_samples_only_cycles, PMUKIT | COUNTS_INSTRUCTIONS)
{
	struct perf_event_attr attr = generic_event(INSTRUCTIONS);

	attr.sample_period = MILLION;
	EXPECT_EQ(error_of(attr, NO_GROUP), machine.timer_route ? EOPNOTSUPP : 0);
}

#if defined(__aarch64__) || defined(__arm__)

#define ARM_CHAIN	0x1e

/* Exactly the common events that sysfs lists are accepted. */
TEST(an_absent_common_event_is_refused, PMUKIT)
{
	uint64_t listed = 0;
	unsigned int code;
	char text[160];
	glob_t found;

	snprintf(text, sizeof(text), "%s/events/*", machine.pmu);
	EXPECT_EQ(glob(text, 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		EXPECT(read_text(text, sizeof(text), "%s", found.gl_pathv[i]));
		if (sscanf(text, "event=%x", &code) == 1 && code < 64)
			listed |= 1ULL << code;
	}

	EXPECT(~listed >> 32);
	for (code = 1; code < 64; code++) {
		int error = error_of(typed_event(PERF_TYPE_RAW, code), NO_GROUP);

		if (code == ARM_CHAIN)
			EXPECT(error == EINVAL || error == ENOENT);
		else
			EXPECT_EQ(error, listed >> code & 1 ? 0 : ENOENT);
	}
}

/* perf stat gives up altogether if the leader of a group is refused. */
TEST(an_absent_leader_opens_and_never_reads_as_zero, PMUKIT)
{
	struct perf_event_attr absent = typed_event(PERF_TYPE_RAW, 0);
	struct perf_event_attr cycles = generic_event(CYCLES);
	uint64_t values[8];
	int leader, beside;

	while (absent.config < 64 && error_of(absent, NO_GROUP) != ENOENT)
		absent.config++;
	if (!strstr(machine.pmu, "armv") || absent.config == 64)
		skip("the core does not list its events");

	absent.read_format |= PERF_FORMAT_GROUP;
	leader = event_open(&absent, SELF, ANY, NO_GROUP);
	EXPECT_EQ(error_of(cycles, leader), EINVAL);

	beside = event_open(&cycles, SELF, ANY, NO_GROUP);
	event_enable(leader);
	event_enable(beside);
	spin_ms(20);
	event_disable(beside);
	EXPECT_EQ(read(leader, values, sizeof(values)), 0);
	EXPECT_EQ(event_read(beside).running, event_read(beside).enabled);
}

TEST(an_impossible_threshold_is_refused, PMUKIT)
{
	struct perf_event_attr attr = generic_event(CYCLES);
	char text[32] = "0";
	uint64_t most;

	read_text(text, sizeof(text), "%s/caps/threshold_max", machine.pmu);
	most = strtoul(text, NULL, 0);
	if (most == 0xfff)
		skip("every threshold is possible");
	attr.config1 = (most + 1) << 5;
	EXPECT_EQ(error_of(attr, NO_GROUP), EINVAL);
}

/* What OProfile's operf asks for on ARMv7. */
TEST(operf_can_sample, PMUKIT)
{
	struct perf_event_attr attr = sampled_cycles(1000);
	struct sampler sampler;

	if (!strstr(machine.pmu, "/armv7_"))
		skip("event 0xff means cycles only on ARMv7");
	attr.type = PERF_TYPE_RAW;
	attr.config = 0xff;
	attr.inherit = 1;
	attr.enable_on_exec = 1;
	attr.exclude_hv = 1;
	sampler = sampler_open(&attr, SELF, 0);
	event_enable(sampler.fd);
	spin_ms(200);
	EXPECT_AT_LEAST(sampler_drain(&sampler).samples, 10);
}

#endif
