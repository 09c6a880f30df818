/* SPDX-License-Identifier: GPL-2.0-only */
/* What reading counters from user mode takes. arm64 has had it since 5.17. */
#ifndef PMUKIT_COMPAT_USER_READS_H
#define PMUKIT_COMPAT_USER_READS_H

#include <linux/sysctl.h>

/* Only code that is linked into the kernel can fill in an event's page. */
#if defined(CONFIG_ARM64) && defined(HAVE_NR_USER) && \
	(!defined(MODULE) || defined(CONFIG_HW_PERF_EVENTS))
#include <linux/perf/arm_pmu.h>
#define HAVE_USER_READS 1
#endif

#define compat_perf_has_user_reads()	__is_defined(HAVE_USER_READS)

#ifndef HAVE_NR_USER
#define PERF_EVENT_FLAG_USER_READ_CNT	0
#endif

/* The in-tree driver's flag for a 64-bit counter, by which it sets pmc_width. */
static inline int compat_user_read_flags(bool wide)
{
#ifdef ARMPMU_EVT_64BIT
	return PERF_EVENT_FLAG_USER_READ_CNT | (wide ? ARMPMU_EVT_64BIT : 0);
#else
	return PERF_EVENT_FLAG_USER_READ_CNT | wide;
#endif
}

/* Whether the running task has an event with those flags. */
static inline bool compat_current_reads_counters(void)
{
#if !defined(HAVE_USER_READS)
	return false;
#elif defined(HAVE_PMU_FILTER)
	struct perf_event_context *ctx = rcu_dereference_raw(current->perf_event_ctxp);

	return ctx && ctx->nr_user;
#else
	struct perf_event_context *ctx =
		rcu_dereference_raw(current->perf_event_ctxp[perf_hw_context]);

	return ctx && ctx->nr_user;
#endif
}

#ifdef HAVE_CONST_CTL_TABLE
#define compat_ctl_table	const struct ctl_table
#else
#define compat_ctl_table	struct ctl_table
#endif

/* register_sysctl() became a macro when this came. Until then a table ends with an empty entry. */
#ifndef register_sysctl
#define register_sysctl_sz(path, table, size)	((void)(size), register_sysctl(path, table))
#endif

/* The arguments of the sched_switch tracepoint. */
#ifdef HAVE_SWITCH_PREV_STATE
#define compat_sched_switch_proto \
	bool preempt, struct task_struct *prev, struct task_struct *next, unsigned int prev_state
#else
#define compat_sched_switch_proto \
	bool preempt, struct task_struct *prev, struct task_struct *next
#endif

#endif
