// SPDX-License-Identifier: GPL-2.0-only
/*
 * A task's events on a machine with several types of CPU, and so several PMUs.
 *
 * A generic event that names no PMU follows its task: it is encoded for every
 * type when it is opened, and takes a counter wherever the task runs.
 *
 * An event that names a PMU counts nothing on the other types. It is scheduled
 * there all the same, because perf scales a count up for any time that its event
 * was not, and the counts of the PMUs would add up to too much.
 *
 * A raw event that names no PMU means one type, without saying so. It is not
 * scheduled on the others, so that its running time shows what it missed.
 */

#include <linux/module.h>

#include "pmukit.h"

/**
 * struct pmukit_away - the counters of a PMU, as a CPU of another type mimics them
 * @alloc: their allocation
 * @event: the event on each
 *
 * Events must take turns here as they do on their own type, or their running
 * times would give the wrong scale for the turns that they missed there.
 */
struct pmukit_away {
	struct pmukit_alloc alloc;
	struct pmukit_event *event[PMUKIT_MAX_COUNTERS];
};

/*
 * perf removes the PMU's number from a generic event before any driver sees it.
 * But it offers each event that had none to the PMU of type PERF_TYPE_RAW first.
 * This is that PMU. It counts nothing: it marks the event and passes it on.
 */
static struct pmu dispatcher;
static bool dispatching;

static struct pmukit_pmu *pmu_for_raw_event(struct perf_event *event)
{
	struct pmukit_pmu *pmu, *first = NULL;

	for_each_pmukit_pmu(pmu) {
		if (!READ_ONCE(pmu->registered))
			continue;
		if (event->group_leader->pmu == &pmu->pmu ||
		    (event->cpu >= 0 && cpumask_test_cpu(event->cpu, &pmu->cpus)))
			return pmu;
		first = first ?: pmu;
	}
	return first;
}

static int dispatch(struct perf_event *event)
{
	struct pmukit_pmu *pmu;

	switch (event->attr.type) {
	case PERF_TYPE_RAW:
		/* perf looks further only if the type has changed. */
		pmu = pmu_for_raw_event(event);
		if (pmu)
			event->attr.type = pmu->pmu.type;
		fallthrough;
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
		event->pmu_private = &dispatcher;
	}
	return -ENOENT;
}

/* Where an event is to count. In event_init, while pmu_private is as perf passed it. */
enum pmukit_scope pmukit_mixed_scope(struct perf_event *event)
{
	u32 type = event->attr.type;
	bool generic = pmukit_is_generic(&event->attr);
	bool unnamed = generic || type == PERF_TYPE_RAW;

	if (event->parent)
		return ((struct pmukit_event *)event->parent->pmu_private)->scope;
	if (READ_ONCE(dispatching))
		unnamed = event->pmu_private == &dispatcher;

	if (!unnamed || event->cpu >= 0)
		return PMUKIT_SCOPE_NAMED;
	return generic ? PMUKIT_SCOPE_TASK : PMUKIT_SCOPE_RAW;
}

/* Whether perf should try an event on this CPU. If not it passes over it, and adds the next. */
int pmukit_mixed_match(struct perf_event *event)
{
	struct pmukit_pmu *here = this_cpu_ptr(pmukit_cpus)->pmu;
	struct pmukit_event *ev = event->pmu_private;

	return here && (ev->scope != PMUKIT_SCOPE_RAW || here == ev->pmu);
}

/**
 * pmukit_mixed_follow() - switch an event to its encoding for another type of CPU
 * @ev: an event that is on no counter
 * @pmu: the PMU of this CPU
 *
 * Return: false if it has none, as for a type that first came online after it opened.
 */
bool pmukit_mixed_follow(struct pmukit_event *ev, struct pmukit_pmu *pmu)
{
	if (pmu->index >= ev->nr_configs || !ev->configs[pmu->index].counters)
		return false;
	pmukit_event_set_config(ev, pmu, &ev->configs[pmu->index]);
	return true;
}

static void move_away_event(void *data, unsigned int from, unsigned int to)
{
	struct pmukit_away *away = data;

	away->event[to] = away->event[from];
	away->event[to]->idx = to;
}

/* pmu->add for an event that names the PMU of another type. It stays stopped. */
int pmukit_mixed_add_away(struct pmukit_event *ev)
{
	struct pmukit_away *away = this_cpu_ptr(ev->pmu->away);
	int idx = pmukit_alloc_get(&away->alloc, ev->config.counters, ev->config.filter, ev->idx,
				   move_away_event, away);

	if (idx < 0)
		return -EAGAIN;
	ev->cpu = NULL;
	ev->idx = idx;
	away->event[idx] = ev;
	return 0;
}

void pmukit_mixed_del_away(struct pmukit_event *ev)
{
	pmukit_alloc_put(&this_cpu_ptr(ev->pmu->away)->alloc, ev->idx);
}

/**
 * pmukit_mixed_prepare() - get ready for a PMU that is about to be registered
 * @pmu: the PMU, whose @away the caller frees
 *
 * Return: 0 or an errno.
 */
int pmukit_mixed_prepare(struct pmukit_pmu *pmu)
{
	int err;

	if (!pmu->away)
		pmu->away = alloc_percpu(struct pmukit_away);
	if (!pmu->away)
		return -ENOMEM;
	/* Without the capability no generic event can name a PMU, so none needs marking. */
	if (!pmu->index || dispatching || !PERF_PMU_CAP_EXTENDED_HW_TYPE)
		return 0;

	dispatcher = (struct pmu) {
		.module = THIS_MODULE,
		.task_ctx_nr = perf_invalid_context,
		.event_init = dispatch,
	};
	err = perf_pmu_register(&dispatcher, "pmukit", PERF_TYPE_RAW);
	if (!err)
		WRITE_ONCE(dispatching, true);
	return err;
}

/* Before any PMU is freed. */
void pmukit_mixed_exit(void)
{
	if (dispatching)
		perf_pmu_unregister(&dispatcher);
	dispatching = false;
}
