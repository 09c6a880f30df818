// SPDX-License-Identifier: GPL-2.0-only
/* Turning an event and its filters into the value of a type register. */

#include <linux/bitfield.h>

#include "arm.h"
#include "kvm-device.h"

bool pmukit_hw_has_event(const struct pmukit_cpu_type *type, u32 code)
{
	u64 known = code >= EVENT_EXTENDED ? type->arch.extended : type->arch.common;
	u32 bit = code & ~EVENT_EXTENDED;

	/* Nothing says which of a core's own events exist. */
	return bit >= 64 || known & BIT_ULL(bit);
}

static int encode_threshold(const struct pmukit_cpu_type *type, u64 config1,
			    struct pmukit_config *config)
{
	u32 threshold = FIELD_GET(CONFIG1_THRESHOLD, config1);

	if (!threshold)
		return 0;
	if (threshold > arm_threshold_max(type))
		return pmukit_refuse(EINVAL, "threshold %u is above caps/threshold_max", threshold);

	config->evtype |= FIELD_PREP(TYPE_THRESHOLD, threshold) |
		FIELD_PREP(TYPE_THRESHOLD_COUNT, FIELD_GET(CONFIG1_THRESHOLD_COUNT, config1)) |
		FIELD_PREP(TYPE_THRESHOLD_COMPARE, FIELD_GET(CONFIG1_THRESHOLD_COMPARE, config1));
	config->counters &= EVENT_COUNTERS;
	return 0;
}

/* The counters that can take an event, as the PMU's registers have it. */
static unsigned long counters_for(u32 code, bool user_read)
{
	if (code == EVENT_CYCLES)
		return EVENT_COUNTERS | BIT(CYCLE_COUNTER);
	/* PMUSERENR alone cannot open the instruction counter to user mode. */
	if (code == EVENT_INSTRUCTIONS && !user_read)
		return ~BIT(CYCLE_COUNTER);
	return EVENT_COUNTERS;
}

int pmukit_hw_encode(const struct pmukit_cpu_type *type, u32 code,
		     const struct perf_event_attr *attr, struct pmukit_config *config)
{
	if (code == EVENT_CHAIN)
		return pmukit_refuse(EINVAL,
				     "CHAIN counts the overflows of whichever event is beside it");

	/* perf excludes guests unasked, and on EINVAL tries again without. */
	if (attr->exclude_guest != attr->exclude_host && compat_kvm_mingles_guests())
		return pmukit_refuse(EINVAL, "a 32-bit KVM host cannot count guests apart");

	config->evtype = code;
	config->user_read = attr->config1 & CONFIG1_RDPMC;
	config->counters = type->counters & counters_for(code, config->user_read);
	/* On a PMUv3 too, which a 32-bit kernel's in-tree driver may drive as an ARMv7 PMU. */
	if (IS_ENABLED(CONFIG_ARM) && code == EVENT_V7_CYCLE_COUNTER) {
		config->evtype = EVENT_CYCLES;
		if (type->arch.version < PMU_V3)
			config->counters = BIT(CYCLE_COUNTER);
		else
			config->counters |= BIT(CYCLE_COUNTER);
	}

	config->chain = PMUKIT_CHAINS && attr->config1 & CONFIG1_LONG &&
			type->counters & ~type->wide && pmukit_hw_has_event(type, EVENT_CHAIN);

	config->unfiltered = type->arch.version < PMU_V2;
	if (!config->unfiltered)
		config->evtype |= (attr->exclude_user ? TYPE_NO_EL0 : 0) |
				  (attr->exclude_kernel ? TYPE_NO_EL1 : 0) |
				  (attr->exclude_hv ? 0 : TYPE_WITH_EL2);
	config->evtype |= (attr->exclude_host ? TYPE_NOT_IN_HOST : 0) |
			  (attr->exclude_guest ? TYPE_NOT_IN_GUEST : 0);

	return arm_kvm_filter(attr, config) ?: encode_threshold(type, attr->config1, config);
}
