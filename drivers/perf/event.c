// SPDX-License-Identifier: GPL-2.0-only
/* Opening an event: it is accepted only if its numbers will be right. */

#include <linux/module.h>
#include <linux/slab.h>

#include "backend.h"

static bool timer_any_event;
module_param(timer_any_event, bool, 0644);
MODULE_PARM_DESC(timer_any_event,
		 "Let events other than cycles sample on the timer route, where samples land by time spent");

int pmukit_refuse(int errno, const char *fmt, ...)
{
	va_list args;
	struct va_format reason = { fmt, &args };

	va_start(args, fmt);
	pr_debug("event refused: %pV\n", &reason);
	va_end(args);
	return -errno;
}

static int event_code(const struct pmukit_core *core, const struct perf_event_attr *attr)
{
	u64 code = attr->config;

	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE) {
		int alias = pmukit_core_generic_event(core, attr->type, attr->config);

		if (alias < 0)
			return pmukit_refuse(ENOENT, "%s has nothing for generic event %u:%#llx",
					     core->name, attr->type, attr->config);
		code = alias;
	}

	if (code > core->max_code || !pmukit_core_has_event(core, code))
		return pmukit_refuse(ENOENT, "%s does not count event %#llx", core->name, code);
	return code;
}

static int avoid_frozen_counters(const struct pmukit_core *core,
				 const struct perf_event_attr *attr, struct pmukit_config *config)
{
	unsigned long in_user_mode = config->counters & core->user_only;

	config->counters &= core->alive;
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

static bool counts_cycles(const struct pmukit_core *core, const struct pmukit_event *ev)
{
	int code = pmukit_core_generic_event(core, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	struct pmukit_config cycles = {};

	/* Compared as encoded, because a core can have several codes for cycles. */
	return code >= 0 && !pmukit_hw_encode(core, code, &ev->event->attr, &cycles) &&
	       cycles.type == ev->config.type && (cycles.counters & ev->config.counters);
}

static int check_sampling(struct pmukit_pmu *pmu, struct pmukit_event *ev)
{
	const struct perf_event_attr *attr = &ev->event->attr;

	ev->sampling = is_sampling_event(ev->event);
	ev->sifted = ev->config.unfiltered && (attr->exclude_user || attr->exclude_kernel);

	if (!ev->sampling) {
		if (pmukit_is_sifted(ev))
			return pmukit_refuse(EOPNOTSUPP,
					     "%s cannot count user and kernel mode apart, only sample them",
					     pmu->name);
		return 0;
	}

	if (!pmukit_can_sample)
		return pmukit_refuse(EOPNOTSUPP, "this kernel lets no module deliver samples");
	/* Refusing an inherited event, as after a line has failed, would fail the fork. */
	if (READ_ONCE(pmu->polled) && !timer_any_event && !ev->event->parent &&
	    !counts_cycles(&pmu->core, ev))
		return pmukit_refuse(EOPNOTSUPP,
				     "timer samples show where time goes, not this event; timer_any_event=1 allows them");

	pmukit_sample_prepare(ev->event);
	return 0;
}

static int place_member(struct pmukit_alloc *alloc, struct pmu *pmu, struct perf_event *member)
{
	const struct pmukit_event *ev = member->pmu_private;

	if (member->pmu != pmu) {
		if (is_software_event(member))
			return 0;
		/* ENOENT lets the PMU of another core type claim a generic event. */
		if (member->pmu->event_init == pmukit_event_init)
			return pmukit_refuse(ENOENT, "its group is on %s", member->pmu->name);
		return pmukit_refuse(EINVAL, "its group has an event of %s", member->pmu->name);
	}

	if (pmukit_alloc_get(alloc, ev->config.counters, ev->config.filter, 0, NULL, NULL) < 0)
		return pmukit_refuse(EINVAL, "its group can never be on the counters all at once");
	return 0;
}

static int check_group(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	struct pmukit_alloc alloc = {};
	int err;

	if (leader == event)
		return 0;

	for_each_sibling_event(sibling, leader) {
		err = place_member(&alloc, event->pmu, sibling);
		if (err)
			return err;
	}
	return place_member(&alloc, event->pmu, leader) ?: place_member(&alloc, event->pmu, event);
}

static int configure(struct pmukit_pmu *pmu, struct pmukit_event *ev)
{
	const struct perf_event_attr *attr = &ev->event->attr;
	int code = event_code(&pmu->core, attr);

	if (code < 0)
		return code;
	if (has_branch_stack(ev->event))
		return pmukit_refuse(EOPNOTSUPP, "there are no branch records");
	if (attr->exclude_idle)
		return pmukit_refuse(EOPNOTSUPP, "counters cannot leave out the idle task");

	return pmukit_hw_encode(&pmu->core, code, attr, &ev->config) ?:
	       avoid_frozen_counters(&pmu->core, attr, &ev->config) ?:
	       check_sampling(pmu, ev) ?:
	       check_group(ev->event);
}

static void pmukit_event_destroy(struct perf_event *event)
{
	kfree(event->pmu_private);
	event->pmu_private = NULL;
}

static void pin_module(void)
{
	static atomic_t pinned;

	if (atomic_xchg(&pinned, 1))
		return;
	__module_get(THIS_MODULE);
	pr_info("this kernel keeps pointing at a PMU once a task has used it, so the module now stays loaded until reboot\n");
}

int pmukit_event_init(struct perf_event *event)
{
	struct pmukit_pmu *pmu = to_pmukit_pmu(event->pmu);
	u32 type = event->attr.type;
	struct pmukit_event *ev;
	int err;

	/* perf offers an event to each PMU in turn, and ENOENT passes it on. */
	if (type != PERF_TYPE_HARDWARE && type != PERF_TYPE_HW_CACHE &&
	    type != PERF_TYPE_RAW && type != pmu->pmu.type)
		return -ENOENT;
	if (!READ_ONCE(pmukit_live))
		return pmukit_refuse(ENOENT, "the module is still loading");
	if (event->cpu >= 0 && !cpumask_test_cpu(event->cpu, &pmu->cpus))
		return pmukit_refuse(ENOENT, "CPU%d is not one of %s's", event->cpu, pmu->name);

	ev = kzalloc(sizeof(*ev), GFP_KERNEL);
	if (!ev)
		return -ENOMEM;
	ev->event = event;
	event->pmu_private = ev;

	err = configure(pmu, ev);
	if (err) {
		pmukit_event_destroy(event);
		return err;
	}

	if (PMUKIT_USER_READS)
		pmukit_user_grant(ev);
	ev->plain = !ev->sampling && !ev->config.carry_type;
	ev->counter = __fls(ev->config.counters);
	event->hw.state = PERF_HES_STOPPED | PERF_HES_UPTODATE;
	event->destroy = pmukit_event_destroy;

	if (COMPAT_TASK_KEEPS_PMU && event->attach_state & PERF_ATTACH_TASK)
		pin_module();
	return 0;
}
