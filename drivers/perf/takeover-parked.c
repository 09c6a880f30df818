// SPDX-License-Identifier: GPL-2.0-only
/* The list of the in-tree driver's PMUs, and the few events that we open on them. */

#include <linux/delay.h>

#include "takeover.h"

/* Long enough that a slow CPU, or one in a guest, has time left between samples. */
#define PERIOD		1000000
#define HAND_BACK_TRIES		50
#define HAND_BACK_PAUSE_MS	20

LIST_HEAD(pmukit_parked_pmus);

struct pmukit_parked *pmukit_parked_of(const struct pmu *pmu)
{
	struct pmukit_parked *it;

	list_for_each_entry(it, &pmukit_parked_pmus, node) {
		if (it->pmu == pmu)
			return it;
	}
	return NULL;
}

/* The parked PMU after @pmu, or the first if that is NULL. */
struct pmu *pmukit_parked_next(struct pmu *pmu)
{
	struct list_head *next = pmu ? pmukit_parked_of(pmu)->node.next : pmukit_parked_pmus.next;

	if (next == &pmukit_parked_pmus)
		return NULL;
	return list_entry(next, struct pmukit_parked, node)->pmu;
}

static atomic_t samples;

static void on_sample(struct perf_event *event, struct perf_sample_data *data,
		      struct pt_regs *regs)
{
	atomic_inc(&samples);
}

bool pmukit_intree_is_ours(const struct perf_event *event)
{
	return event->overflow_handler == on_sample;
}

/* A disabled generic event, of the only kind that the in-tree driver may still be given. */
struct perf_event *pmukit_intree_open(unsigned int cpu, u64 config)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = config,
		.sample_period = PERIOD,
		.disabled = 1,
		.pinned = 1,
	};

	return perf_event_create_kernel_counter(&attr, cpu, NULL, on_sample, NULL);
}

/* The number of samples that those events have taken. */
int pmukit_intree_samples(void)
{
	return atomic_read(&samples);
}

/* For pmukit_retry(). */
bool pmukit_should_retry(int err, unsigned int *tries)
{
	if (!err)
		return false;
	if (++*tries < HAND_BACK_TRIES) {
		msleep(HAND_BACK_PAUSE_MS);
		return true;
	}
	pr_err("the kernel would not take all of the in-tree driver back (error %d); reboot to have it again [hand-back-failed]\n",
	       err);
	return false;
}
