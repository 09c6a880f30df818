/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * From 5.10 until 5.19, KVM learns the PMU's version by opening an event, and taking that
 * event's PMU for a struct arm_pmu. So ours are followed by as much of one.
 */
#ifndef PMUKIT_COMPAT_KVM_PEEK_H
#define PMUKIT_COMPAT_KVM_PEEK_H

#if defined(CONFIG_ARM64) && defined(CONFIG_KVM) && defined(CONFIG_HW_PERF_EVENTS) && \
	defined(HAVE_LAYOUT_ARM_PMU_VERSION) && !defined(HAVE_VCPU_PMU_EVENTS)

#include <linux/perf/arm_pmu.h>

struct compat_kvm_peek {
	char bytes[offsetofend(struct arm_pmu, pmuver) - offsetofend(struct arm_pmu, pmu)];
};

static inline void compat_kvm_copy_pmu_version(struct pmu *to, struct pmu *from)
{
	to_arm_pmu(to)->pmuver = to_arm_pmu(from)->pmuver;
}

#else

struct compat_kvm_peek {
};

static inline void compat_kvm_copy_pmu_version(struct pmu *to, struct pmu *from)
{
}

#endif

#endif
