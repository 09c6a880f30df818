/* SPDX-License-Identifier: GPL-2.0-only */
/* What an arm64 kernel's KVM lets a PMU driver do. */
#ifndef PMUKIT_COMPAT_KVM_HOST_H
#define PMUKIT_COMPAT_KVM_HOST_H

#include <linux/kvm_host.h>
#include <linux/perf/arm_pmu.h>
#include <asm/virt.h>

#include "kvm-device.h"

#ifdef HAVE_VCPU_PMU_EVENTS

/* Protected KVM runs a copy of the vCPU, which does not get the two sets. */
static inline bool compat_kvm_switches_counters(void)
{
	return !is_protected_kvm_enabled();
}

static inline void compat_kvm_switch_counters(struct kvm_vcpu *vcpu, unsigned long host_only,
					      unsigned long guest_only)
{
	vcpu->arch.pmu.events.events_host = host_only;
	vcpu->arch.pmu.events.events_guest = guest_only;
}

#else

static inline bool compat_kvm_switches_counters(void)
{
	return false;
}

static inline void compat_kvm_switch_counters(struct kvm_vcpu *vcpu, unsigned long host_only,
					      unsigned long guest_only)
{
}

#endif

/* Whether a PMU of ours can back guests' virtual ones. It takes our patch, or being built in. */
static inline bool compat_kvm_takes_module_pmus(void)
{
	return __is_defined(HAVE_KVM_PMU_HOOKS);
}

/* Before 4.20 there is no second map. Nor is a PMU offered to KVM, so neither is ever filled. */
#if !defined(HAVE_KVM_PMU_HOOKS) && !defined(ARMV8_PMUV3_EXT_COMMON_EVENT_BASE)
#define pmceid_ext_bitmap pmceid_bitmap
#endif

struct arm_pmu;

static inline void compat_kvm_host_pmu_init(struct arm_pmu *pmu, unsigned long counters)
{
#ifdef HAVE_KVM_PMU_HOOKS
	pmu->cntr_mask[0] = counters;
	kvm_host_pmu_init(pmu);
#endif
}

/* From 5.11. */
#ifndef HAVE_PROTECTED_KVM
#define is_protected_kvm_enabled()	false
#endif

#endif
