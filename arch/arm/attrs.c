// SPDX-License-Identifier: GPL-2.0-only
/* The format and caps files of an Arm PMU, named as perf's metrics expect them. */

#include <linux/bitfield.h>
#include <linux/device.h>

#include "arm.h"

struct attribute *arm_v7_format[] = {
	PMUKIT_FORMAT(event, "config:0-7"),
	NULL
};

struct attribute *arm_v8_format[] = {
	PMUKIT_FORMAT(event, "config:0-15"),
	PMUKIT_FORMAT(long, "config1:0"),
	PMUKIT_FORMAT(rdpmc, "config1:1"),
	PMUKIT_FORMAT(threshold_count, "config1:2"),
	PMUKIT_FORMAT(threshold_compare, "config1:3-4"),
	PMUKIT_FORMAT(threshold, "config1:5-16"),
	NULL
};

/* The threshold is in the half of the type register that AArch32 cannot reach. */
u32 arm_threshold_max(const struct pmukit_cpu_type *type)
{
	if (!IS_ENABLED(CONFIG_ARM64))
		return 0;
	return BIT(FIELD_GET(PMMIR_THRESHOLD_BITS, type->arch.pmmir)) - 1;
}

static u32 slots(const struct pmukit_cpu_type *type)
{
	return FIELD_GET(PMMIR_SLOTS, type->arch.pmmir);
}

static u32 bus_slots(const struct pmukit_cpu_type *type)
{
	return FIELD_GET(PMMIR_BUS_SLOTS, type->arch.pmmir);
}

/* In bytes. The field is one more than the logarithm, and defined from 4 to 2048. */
static u32 bus_width(const struct pmukit_cpu_type *type)
{
	u32 bytes = BIT(FIELD_GET(PMMIR_BUS_WIDTH, type->arch.pmmir)) / 2;

	return bytes >= 4 && bytes <= 2048 ? bytes : 0;
}

struct cap_attribute {
	struct device_attribute attr;
	u32 (*get)(const struct pmukit_cpu_type *type);
};

static ssize_t cap_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct cap_attribute *cap = container_of(attr, struct cap_attribute, attr);

	return sysfs_emit(buf, "0x%08x\n", cap->get(pmukit_dev_cpu_type(dev)));
}

#define CAP(name, get) \
	(&((struct cap_attribute){ __ATTR(name, 0444, cap_show, NULL), get }).attr.attr)

struct attribute *arm_v8_caps[] = {
	CAP(slots, slots),
	CAP(bus_slots, bus_slots),
	CAP(bus_width, bus_width),
	CAP(threshold_max, arm_threshold_max),
	NULL
};
