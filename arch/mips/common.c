// SPDX-License-Identifier: GPL-2.0-only
/* What the MIPS32 and Loongson 2 back ends have in common. */

#include <linux/device.h>

#include "mips.h"

/* Nothing lives outside the CPUs' own registers. */
int pmukit_hw_init(struct pmukit_hw_cpu __percpu *cpus)
{
	return 0;
}

void pmukit_hw_publish(const struct pmukit_pmu_info *info, bool in_hotplug)
{
}

void pmukit_hw_exit(void)
{
}

int pmukit_hw_reserve(const struct perf_event_attr *attr, bool ctx_locked)
{
	return 0;
}

void pmukit_hw_release(const struct perf_event_attr *attr)
{
}

static bool can_run_guests(void)
{
	return IS_ENABLED(CONFIG_KVM) && (cpu_has_vz || IS_ENABLED(CONFIG_KVM_MIPS_TE));
}

/*
 * The low four bits of a control register, which are the same in both families.
 * Linux never runs in supervisor mode, so that goes with the kernel, and events
 * that differ only in exclude_hv agree.
 */
int mips_encode_modes(const struct perf_event_attr *attr, unsigned long *modes)
{
	*modes = 0;
	if (attr->exclude_host && can_run_guests())
		return pmukit_refuse(EOPNOTSUPP, "guests cannot be counted apart from their host");
	if (attr->exclude_host)
		return 0;

	if (!attr->exclude_user)
		*modes |= MIPS_PERFCTRL_U;
	if (!attr->exclude_kernel)
		*modes |= MIPS_PERFCTRL_EXL | MIPS_PERFCTRL_K | MIPS_PERFCTRL_S;
	return 0;
}

/* The PMU is always called "cpu", so this says which core's events it has. */
static ssize_t pmu_name_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", pmukit_dev_cpu_type(dev)->arch.model->name);
}
static DEVICE_ATTR_RO(pmu_name);

struct attribute *mips_caps[] = { &dev_attr_pmu_name.attr, NULL };
