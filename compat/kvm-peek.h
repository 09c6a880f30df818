/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From 5.10 until 6.4, KVM learns the PMU's version by opening an event, and taking that
 * event's PMU for a struct arm_pmu. So ours are followed by as much of one. No header
 * shows when that ended, so this goes on until cntr_mask came, in 6.12.
 */
#ifndef PMUKIT_COMPAT_KVM_PEEK_H
#define PMUKIT_COMPAT_KVM_PEEK_H

#if defined(CONFIG_ARM64) && defined(CONFIG_KVM) && defined(CONFIG_HW_PERF_EVENTS) && \
	defined(HAVE_LAYOUT_ARM_PMU_VERSION) && !defined(HAVE_ARM_PMU_CNTR_MASK)

#include <linux/perf/arm_pmu.h>

struct compat_kvm_peek {
	char bytes[offsetofend(struct arm_pmu, pmuver) - offsetofend(struct arm_pmu, pmu)];
};

static inline void compat_kvm_copy_pmu_version(struct pmu *to, struct pmu *from)
{
	to_arm_pmu(to)->pmuver = to_arm_pmu(from)->pmuver;
}

/* The VM keeps a pointer to that event's PMU. No user's event can have such a period. */
static inline bool compat_kvm_is_peeking(const struct perf_event *event)
{
	return event->attr.sample_period == U64_MAX;
}

#else

struct compat_kvm_peek {
};

static inline void compat_kvm_copy_pmu_version(struct pmu *to, struct pmu *from)
{
}

static inline bool compat_kvm_is_peeking(const struct perf_event *event)
{
	return false;
}

#endif

#endif
