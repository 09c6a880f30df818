// SPDX-License-Identifier: GPL-2.0-only
/* exclude_host and exclude_guest on a KVM host. kvm.c says how each kind of host is served. */

#include <asm/virt.h>

#include "arm.h"

static void filter_with_vhe(const struct perf_event_attr *attr, struct pmukit_config *config)
{
	/* EL2 is the host's kernel, so there is no hypervisor apart from it. */
	config->evtype &= ~(TYPE_WITH_EL2 | TYPE_NOT_IN_HOST | TYPE_NOT_IN_GUEST);
	if (!attr->exclude_kernel && !attr->exclude_host)
		config->evtype |= TYPE_WITH_EL2;
	if (attr->exclude_guest)
		config->evtype |= TYPE_NO_EL1;
	if (attr->exclude_host)
		config->evtype |= TYPE_NO_EL0;

	if (attr->exclude_user || attr->exclude_host == attr->exclude_guest)
		return;
	config->evtype |= IS_ENABLED(CONFIG_TRACEPOINTS) ? TYPE_FLIP_EL0 : TYPE_NOT_IN_GUEST;
}

static void filter_by_flipping(const struct perf_event_attr *attr, struct pmukit_config *config)
{
	if (!attr->exclude_user)
		config->evtype |= TYPE_FLIP_EL0;
	if (attr->exclude_kernel)
		config->evtype &= ~TYPE_NOT_IN_GUEST;
	else
		config->evtype |= TYPE_FLIP_EL1;
}

/* Adjust a type that is so far right for a kernel with no guests. */
int arm_kvm_filter(const struct perf_event_attr *attr, struct pmukit_config *config)
{
	if (attr->exclude_host && arm_kvm_hosts_guests() && !arm_kvm_counts_guests())
		return pmukit_refuse(EOPNOTSUPP,
				     "guests cannot be counted alone: that takes tracepoints, and either VHE or Linux 6.1 with KVM not in protected mode");

	if (is_kernel_in_hyp_mode())
		filter_with_vhe(attr, config);
	else if (attr->exclude_host)
		config->evtype &= ~TYPE_WITH_EL2;
	else if (attr->exclude_guest && IS_ENABLED(CONFIG_TRACEPOINTS) &&
		 !arm_kvm_switches_counters())
		filter_by_flipping(attr, config);
	return 0;
}
