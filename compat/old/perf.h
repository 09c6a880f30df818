/* SPDX-License-Identifier: GPL-2.0-only */
/* What perf's core lacks, or does otherwise, before 5.10. */
#ifndef PMUKIT_COMPAT_OLD_PERF_H
#define PMUKIT_COMPAT_OLD_PERF_H

/* Before 5.2 perf has no such registers to refuse. */
#ifndef PERF_PMU_CAP_EXTENDED_REGS
#define PERF_PMU_CAP_EXTENDED_REGS	0
#endif

#ifndef for_each_sibling_event
#define for_each_sibling_event(sibling, leader) \
	list_for_each_entry(sibling, &(leader)->sibling_list, group_entry)
#endif

#if defined(MODULE) && !defined(EXPORTS_PERF_EVENT_UPDATE_USERPAGE)

/*
 * Before 4.15 a module cannot update an event's mapped page. But that is all that
 * cpu-clock's add() does, for any event, when it is not asked to start it.
 * Each file has this definition, and the linker keeps one.
 */
__weak int (*pmukit_cpu_clock_add)(struct perf_event *event, int flags);

#define perf_event_update_userpage(event)	((void)pmukit_cpu_clock_add(event, 0))

static inline int compat_borrow_userpage_update(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.disabled = 1,
	};
	struct perf_event *lender;

	if (pmukit_cpu_clock_add)
		return 0;
	lender = perf_event_create_kernel_counter(&attr, raw_smp_processor_id(), NULL, NULL, NULL);
	if (IS_ERR(lender))
		return PTR_ERR(lender);
	pmukit_cpu_clock_add = lender->pmu->add;
	perf_event_release_kernel(lender);
	return 0;
}

#else

static inline int compat_borrow_userpage_update(void)
{
	return 0;
}

#endif

static inline int compat_perf_pmu_register(struct pmu *pmu, const char *name, int type)
{
#ifndef HAVE_RESERVED_PMU_TYPES
	/*
	 * perf would hand a number that we chose to the next driver as well. Left to
	 * choose, it takes the lowest free one, which is what a parked PMU has given up.
	 */
	if (type >= PERF_TYPE_MAX)
		type = -1;
#endif
	return compat_borrow_userpage_update() ?: perf_pmu_register(pmu, name, type);
}
#define perf_pmu_register compat_perf_pmu_register

#endif
