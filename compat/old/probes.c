// SPDX-License-Identifier: GPL-2.0-only
/*
 * Questions like those of ../probes.c, about what every kernel has from 5.10.
 * They are first asked all at once, so each needs a name of its own.
 *
 * PMUKIT_FALLBACKS=1 answers "no" to all but those that begin with LAYOUT_, which
 * describe a structure and so have only one right answer.
 */

#include <linux/perf_event.h>

#ifdef PROBE_SYSFS_EMIT
void *emit = sysfs_emit;
#endif

#ifdef PROBE_SYSFS_MATCH_STRING
void *match = __sysfs_match_string;
#endif

#ifdef PROBE_STR_HAS_PREFIX
void *prefix = str_has_prefix;
#endif

#ifdef PROBE_COPY_NOFAULT
#include <linux/uaccess.h>
void *copy[] = { copy_from_kernel_nofault, copy_from_user_nofault };
#endif

#ifdef PROBE_TASK_STATE_TO_CHAR
void *state = task_state_to_char;
#endif

#ifdef PROBE_HLIST_ADD_TAIL_RCU
#include <linux/rculist.h>
void *tail = hlist_add_tail_rcu;
#endif

#ifdef PROBE_RCU_LIST_CONDITION
#include <linux/rculist.h>
void walk(struct hlist_head *head, struct perf_event *event)
{
	hlist_for_each_entry_rcu(event, head, hlist_entry, true)
		break;
}
#endif

#ifdef PROBE_ASSIGN_BIT
#ifndef __assign_bit
void *assign = __assign_bit;
#endif
#endif

#ifdef PROBE_LAYOUT_SCALAR_KTIME
long long ktime = (ktime_t)1;
#endif

#ifdef PROBE_HARD_HRTIMERS
int hard = HRTIMER_MODE_ABS_PINNED_HARD;
#endif

#ifdef PROBE_IRQ_IS_PERCPU_DEVID
#include <linux/irq.h>
void *devid = irq_is_percpu_devid;
#endif

#ifdef PROBE_NMI_CHIPS
#include <linux/irq.h>
int nmi = IRQCHIP_SUPPORTS_NMI;
#endif

#ifdef PROBE_OF_CPU_NODE_TO_ID
#include <linux/of.h>
void *cpu_node = of_cpu_node_to_id;
#endif

#ifdef PROBE_ACPI_PUT_TABLE
#include <linux/acpi.h>
void *put_table = acpi_put_table;
#endif

#ifdef PROBE_SMCCC_CONDUIT
#include <linux/arm-smccc.h>
void *conduit = arm_smccc_1_1_get_conduit;
#endif

#ifdef PROBE_RESERVED_PMU_TYPES
/* No header shows that change, of 5.5. This is a later one to the same code, of 5.9. */
struct perf_event_attr poke = { .text_poke = 1 };
#endif

#ifdef PROBE_LASTING_CPU_CONTEXTS
/* Nor that one, of 4.14. This came in 4.15. */
int stamp = sizeof(((struct perf_event *)0)->tstamp);
#endif

#ifdef CONFIG_ARM_PMU
#include <linux/perf/arm_pmu.h>

#ifdef PROBE_LAYOUT_ARM_PMU_IRQ
/* From 4.12. Before, the driver requested its lines for its first event. */
int irq_field = sizeof(((struct pmu_hw_events *)0)->irq);
#endif

#ifdef PROBE_LAYOUT_ARM_PMU_HOTPLUGS_SPIS
/* From 4.16, in the series that set this name free. */
struct arm_pmu_platdata { int unused; };
#endif

#ifdef PROBE_LAYOUT_ARM_PMU_VERSION
int version_field = sizeof(((struct arm_pmu *)0)->pmuver);
#endif
#endif

#ifdef CONFIG_MIPS
#ifdef PROBE_LAYOUT_LOONGSON_NAMES
/* From 5.5, when this name was set free. */
int CPU_LOONGSON1;
#endif
#endif
