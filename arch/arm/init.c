// SPDX-License-Identifier: GPL-2.0-only
/* Setting the Arm back end up. All that it has beyond the registers is the GIC's or KVM's. */

#include "arm.h"

struct pmukit_hw_cpu __percpu *arm_cpus __read_mostly;

int pmukit_hw_init(struct pmukit_hw_cpu __percpu *cpus)
{
	arm_cpus = cpus;
	arm_gic_init();
	return arm_lines_init() ?: arm_kvm_init();
}

void pmukit_hw_publish(const struct pmukit_pmu_info *info, bool in_hotplug)
{
	arm_vpmu_publish(info, in_hotplug);
}

void pmukit_hw_exit(void)
{
	arm_kvm_exit();
}

/* An event that counts both host and guest, or neither, is the same in either world. */
static bool needs_world_switch(const struct perf_event_attr *attr)
{
	return attr->exclude_host != attr->exclude_guest;
}

int pmukit_hw_reserve(const struct perf_event_attr *attr, bool ctx_locked)
{
	return needs_world_switch(attr) ? arm_kvm_hooks_get(ctx_locked) : 0;
}

void pmukit_hw_release(const struct perf_event_attr *attr)
{
	if (needs_world_switch(attr))
		arm_kvm_hooks_put();
}

int pmukit_hw_reserve_user_cycles(void)
{
	return arm_kvm_keep_userenr();
}

void pmukit_hw_release_user_cycles(void)
{
	arm_kvm_stop_keeping_userenr();
}
