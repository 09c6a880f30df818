/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a Loongson 2 kernel dispatches the counters' interrupt. */
#ifndef PMUKIT_COMPAT_LOONGSON2_H
#define PMUKIT_COMPAT_LOONGSON2_H

#include <loongson.h>

/* The first macro comes with our patch. The second left with OProfile, in 5.12. */
static inline bool compat_loongson2_dispatches_pmu_irq(void)
{
#if defined(LOONGSON2_PMU_IRQ) || (defined(LOONGSON2_PERFCNT_IRQ) && IS_ENABLED(CONFIG_OPROFILE))
	return true;
#else
	return false;
#endif
}

#endif
