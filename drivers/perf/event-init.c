// SPDX-License-Identifier: GPL-2.0-only
/* Opening an event: it is accepted only if its numbers will be right. */

#include <linux/module.h>
#include <linux/slab.h>

#include "pmukit.h"

static bool timer_any_event;
module_param(timer_any_event, bool, 0644);
MODULE_PARM_DESC(timer_any_event,
		 "Let events other than cycles sample on the timer route, where samples land by time spent");

static int event_code(const struct pmukit_cpu_type *type, const struct perf_event_attr *attr)
{
	u64 code = attr->config;

	if (pmukit_is_generic(attr)) {
		int alias = pmukit_map_generic_event(type, attr->type, attr->config);

		if (alias < 0)
			return pmukit_refuse(-alias, "%s has nothing for generic event %u:%#llx",
					     type->name, attr->type, attr->config);
		code = alias;
	}

	if (code > type->max_code || !pmukit_has_event(type, code))
		return pmukit_refuse(ENOENT, "%s does not count event %#llx", type->name, code);
	return code;
}

static int avoid_user_cycles(const struct pmukit_cpu_type *type, struct pmukit_config *config)
{
	unsigned long taken = pmukit_user_cycles_taken(type);

	config->counters &= ~taken;
	if (taken && !config->counters)
		return pmukit_refuse(EOPNOTSUPP,
				     "user_cycles=1 has given its counters to user mode");
	return 0;
}

static int avoid_frozen_counters(const struct pmukit_cpu_type *type,
				 const struct perf_event_attr *attr, struct pmukit_config *config)
{
	unsigned long in_user_mode = config->counters & type->user_only;

	config->counters &= type->alive;
	if (config->counters)
		return 0;

	if (!in_user_mode)
		return pmukit_refuse(EOPNOTSUPP,
				     "its counters are frozen, by secure firmware or a hypervisor");
	if (!attr->exclude_kernel || attr->exclude_user)
		return pmukit_refuse(EOPNOTSUPP,
				     "secure firmware lets its counters run only in user mode; add :u");

	config->counters = in_user_mode;
	config->unfiltered = false;
	return 0;
}

static bool counts_cycles(const struct pmukit_cpu_type *type, const struct perf_event_attr *attr,
			  const struct pmukit_config *config)
{
	int code = pmukit_map_generic_event(type, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	struct pmukit_config cycles = {};

	/* Compared as encoded, because a CPU can have several codes for cycles. */
	return code >= 0 && !pmukit_hw_encode(type, code, attr, &cycles) &&
	       cycles.evtype == config->evtype && (cycles.counters & config->counters);
}

static int check_sampling(struct pmukit_pmu *pmu, struct perf_event *event,
			  const struct pmukit_config *config)
{
	if (!is_sampling_event(event)) {
		if (config->unfiltered && (event->attr.exclude_user || event->attr.exclude_kernel))
			return pmukit_refuse(EOPNOTSUPP,
					     "%s cannot count user and kernel mode apart, only sample them",
					     pmu->name);
		return 0;
	}

	if (!pmukit_can_sample)
		return pmukit_refuse(EOPNOTSUPP, "this kernel lets no module deliver samples");
	/*
	 * A line can fail at any time. Refusing an inherited event would then fail the
	 * fork, and refusing KVM's, which has a handler of its own, would have a guest's
	 * counter read zero.
	 */
	if (READ_ONCE(pmu->polled) && !timer_any_event && !event->parent &&
	    !event->overflow_handler_context && !counts_cycles(&pmu->type, &event->attr, config))
		return pmukit_refuse(EOPNOTSUPP,
				     "timer samples show where time goes, not this event; timer_any_event=1 allows them");
	return 0;
}

/* Work out how one type of CPU is to count an event. */
static int encode(struct pmukit_pmu *pmu, struct perf_event *event, struct pmukit_config *config)
{
	const struct perf_event_attr *attr = &event->attr;
	int code = event_code(&pmu->type, attr);

	if (code < 0)
		return code;
	if (has_branch_stack(event))
		return pmukit_refuse(EOPNOTSUPP, "there are no branch records");
	if (attr->exclude_idle)
		return pmukit_refuse(EOPNOTSUPP, "counters cannot leave out the idle task");

	return pmukit_hw_encode(&pmu->type, code, attr, config) ?:
	       avoid_user_cycles(&pmu->type, config) ?:
	       avoid_frozen_counters(&pmu->type, attr, config) ?:
	       check_sampling(pmu, event, config);
}

/* An event that follows its task must be one that every type of CPU can count. */
static int encode_for_all_types(struct pmukit_event *ev)
{
	struct pmukit_pmu *pmu;
	int err;

	for_each_pmukit_pmu(pmu) {
		struct pmukit_config config = {};

		if (pmu->index >= ev->nr_configs)
			break;
		err = encode(pmu, ev->event, &config);
		config.user_read = ev->config.user_read;
		if (!err)
			ev->configs[pmu->index] = config;
		/* A type may be newer than the parent, and a refusal would fail the fork. */
		else if (!ev->event->parent)
			return err;
	}
	return 0;
}

/* Put one member of a group on scratch counters, if it counts on CPUs of @pmu. */
static int place_member(struct pmukit_alloc *alloc, struct pmukit_pmu *pmu,
			struct perf_event *member, struct perf_event *newcomer)
{
	const struct pmukit_event *ev = member->pmu_private;
	const struct pmukit_config *config;

	if (member->pmu != newcomer->pmu) {
		if (is_software_event(member))
			return 0;
		/* ENOENT lets the PMU of another type of CPU claim a generic event. */
		if (member->pmu->event_init == pmukit_event_init)
			return pmukit_refuse(ENOENT, "its group is on %s", member->pmu->name);
		return pmukit_refuse(EINVAL, "its group has an event of %s", member->pmu->name);
	}

	if (!READ_ONCE(ev->config.counters))
		return pmukit_refuse(EINVAL, "the CPU lacks the leader of its group");
	if (pmu->index < ev->nr_configs)
		config = &ev->configs[pmu->index];
	else
		config = member->pmu == &pmu->pmu ? &ev->config : NULL;

	if (config && config->counters &&
	    pmukit_alloc_get(alloc, config->counters, config->filter, 0, NULL, NULL) < 0)
		return pmukit_refuse(EINVAL, "its group can never be on the counters all at once");
	return 0;
}

static int check_group_on(struct pmukit_pmu *pmu, struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	struct pmukit_alloc alloc = {};
	int err;

	for_each_sibling_event(sibling, leader) {
		err = place_member(&alloc, pmu, sibling, event);
		if (err)
			return err;
	}
	return place_member(&alloc, pmu, leader, event) ?: place_member(&alloc, pmu, event, event);
}

static int check_group(struct perf_event *event)
{
	struct pmukit_pmu *pmu;
	int err;

	/* An inherited group has been checked, and a refusal would fail the fork. */
	if (event->group_leader == event || event->parent)
		return 0;

	for_each_pmukit_pmu(pmu) {
		err = check_group_on(pmu, event);
		if (err)
			return err;
	}
	return 0;
}

/*
 * perf stat gives up altogether if the leader of a group is refused, and its
 * metrics are groups. So a leader that the CPU lacks is opened, and its members
 * are refused, upon which perf tries each event alone. If the leader is kept it is
 * never scheduled: pinned, it then reads as an error and holds up no other event.
 */
static bool is_absent_leader(struct pmukit_pmu *pmu, struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	return event->group_leader == event && attr->read_format & PERF_FORMAT_GROUP &&
	       !is_sampling_event(event) && !pmukit_is_generic(attr) &&
	       attr->config <= pmu->type.max_code &&
	       !pmukit_has_event(&pmu->type, attr->config);
}

static int configure(struct pmukit_pmu *pmu, struct pmukit_event *ev)
{
	struct perf_event *event = ev->event;
	struct pmukit_config config = {};
	int err;

	if (is_absent_leader(pmu, event)) {
		event->attr.pinned = 1;
		ev->pmu = pmu;
		return 0;
	}

	err = encode(pmu, event, &config);
	if (err)
		return err;

	ev->sampling = is_sampling_event(event);
	ev->timer.cycles = ev->sampling && counts_cycles(&pmu->type, &event->attr, &config);
	pmukit_event_set_config(ev, pmu, &config);
	if (PMUKIT_USER_READS)
		pmukit_user_event_init(ev);
	return encode_for_all_types(ev) ?: check_group(event);
}

static void pmukit_event_destroy(struct perf_event *event)
{
	pmukit_timer_event_destroy(event->pmu_private);
	kfree(event->pmu_private);
	event->pmu_private = NULL;
	pmukit_hw_release(&event->attr);
	pmukit_user_cycles_unhold();
}

static struct pmukit_event *alloc_event(struct perf_event *event)
{
	enum pmukit_scope scope = pmukit_mixed_scope(event);
	unsigned int nr_configs = 0;
	struct pmukit_event *ev;
	struct pmukit_pmu *pmu;

	if (scope == PMUKIT_SCOPE_TASK) {
		for_each_pmukit_pmu(pmu)
			nr_configs++;
	}

	ev = kzalloc(struct_size(ev, configs, nr_configs), GFP_KERNEL);
	if (!ev)
		return NULL;
	ev->event = event;
	ev->scope = scope;
	ev->nr_configs = nr_configs;
	pmukit_timer_event_init(ev);
	return ev;
}

int pmukit_event_init(struct perf_event *event)
{
	struct pmukit_pmu *pmu = to_pmukit_pmu(event->pmu);
	void *mark = event->pmu_private;
	u32 type = event->attr.type;
	struct pmukit_event *ev;
	int err;

	/* perf offers an event to each PMU in turn, and ENOENT passes it on. */
	if (!pmukit_is_generic(&event->attr) && type != PERF_TYPE_RAW && type != pmu->pmu.type)
		return -ENOENT;
	if (!READ_ONCE(pmukit_loaded))
		return pmukit_refuse(ENOENT, "the module is still loading");
	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &pmu->cpus))
		return pmukit_refuse(ENOENT, "CPU%d is not one of %s's", event->cpu, pmu->name);

	err = pmukit_user_cycles_hold();
	if (err)
		return err;

	ev = alloc_event(event);
	event->pmu_private = ev;
	err = ev ? configure(pmu, ev) : -ENOMEM;
	if (!err)
		err = pmukit_hw_reserve(&event->attr, event->group_leader != event);
	if (err) {
		/* The next PMU must find what pmukit_mixed_scope() found. */
		event->pmu_private = mark;
		kfree(ev);
		pmukit_user_cycles_unhold();
		return err;
	}

	if (ev->sampling)
		pmukit_sample_prepare(event);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	event->destroy = pmukit_event_destroy;
	compat_pin_module_for_task(event);
	return 0;
}
