// SPDX-License-Identifier: GPL-2.0-only
/* Trying the in-tree driver as perf would: does it count, and sample, on every CPU? */

#include <linux/delay.h>
#include <linux/workqueue.h>

#include "takeover.h"

/* Enough to show that the line also falls again. */
#define SAMPLES		2
#define STEP_US		50
/* For each sample. A hypervisor may pass an overflow on late. */
#define STEPS		2000

enum verdict { WORKS, DOES_NOT_COUNT, DOES_NOT_SAMPLE };

static u64 count_of(struct perf_event *event)
{
	u64 enabled, running;

	return perf_event_read_value(event, &enabled, &running);
}

/* The CPU is kept busy, since an idle one may count nothing. */
static bool sample_arrives(struct perf_event *event)
{
	int before = pmukit_intree_samples();
	unsigned int step;

	for (step = 0; step < STEPS && pmukit_intree_samples() == before; step++) {
		udelay(STEP_US);
		/* An emulated counter may notice its overflow only when read. */
		count_of(event);
	}
	return pmukit_intree_samples() != before;
}

static enum verdict try_event(struct perf_event *event)
{
	unsigned int n;

	perf_event_enable(event);
	for (n = 0; n < SAMPLES; n++) {
		if (!sample_arrives(event))
			return count_of(event) ? DOES_NOT_SAMPLE : DOES_NOT_COUNT;
	}
	return WORKS;
}

/* Return: a verdict, or -ENOMEM. */
static long try_this_cpu(void *unused)
{
	unsigned int cpu = raw_smp_processor_id();
	struct perf_event *event;
	enum verdict verdict;

	if (pmukit_hw_intree_is_miswired())
		return DOES_NOT_SAMPLE;

	/* A hypervisor's event filter may take cycles away. */
	event = pmukit_intree_open(cpu, PERF_COUNT_HW_CPU_CYCLES);
	if (event == ERR_PTR(-ENOENT))
		event = pmukit_intree_open(cpu, PERF_COUNT_HW_INSTRUCTIONS);
	if (IS_ERR(event))
		return event == ERR_PTR(-ENOMEM) ? -ENOMEM : DOES_NOT_COUNT;

	verdict = try_event(event);
	perf_event_release_kernel(event);
	return verdict;
}

/**
 * pmukit_intree_test() - look for a fault in the in-tree driver, which has no event open
 * @fault: for the first that is found, such as "does not count on CPU1"; else left alone
 * @size: of @fault
 *
 * Return: 0, or -ENOMEM.
 */
int pmukit_intree_test(char *fault, size_t size)
{
	unsigned int cpu;
	long verdict;

	for_each_online_cpu(cpu) {
		verdict = work_on_cpu(cpu, try_this_cpu, NULL);
		if (verdict < 0)
			return verdict;
		if (verdict != WORKS) {
			scnprintf(fault, size, "does not %s on CPU%u",
				  verdict == DOES_NOT_COUNT ? "count" : "sample", cpu);
			break;
		}
	}
	return 0;
}
