// SPDX-License-Identifier: GPL-2.0-only
/*
 * Questions for the compiler about a kernel's headers. probe.sh compiles this
 * once for each PROBE_name below, and defines HAVE_name if that succeeds.
 */

#include <linux/perf_event.h>

#ifdef PROBE_PMU_FILTER
/* 6.2 gave each task one context for all PMUs, and replaced filter_match. */
int probe = sizeof(((struct pmu *)0)->filter);
#endif

#ifdef PROBE_CPU_PMU_CONTEXT
/* From 6.2 until 6.15 made it an array of pointers. */
int probe = sizeof(((struct pmu *)0)->cpu_pmu_context->hrtimer);
#endif

#ifdef PROBE_CPU_PMU_CONTEXT_POINTERS
int probe = sizeof((*((struct pmu *)0)->cpu_pmu_context)->hrtimer);
#endif

#ifdef PROBE_PRIVATE_IRQ_SET_AFFINITY
/* Until 5.14, irq_set_affinity() was an inline call of this, which is not exported. */
#include <linux/interrupt.h>
void *probe = __irq_set_affinity;
#endif

#ifdef PROBE_HRTIMER_SETUP
/* From 6.13. */
void *probe = hrtimer_setup;
#endif

#ifdef PROBE_LOST_SAMPLES
/* From 6.0. */
int probe = sizeof(((struct perf_event *)0)->lost_samples);
#endif

#ifdef PROBE_ARM_PMU_CNTR_MASK
/* How KVM learns the number of counters, from 6.12. */
#include <linux/perf/arm_pmu.h>
int probe = sizeof(((struct arm_pmu *)0)->cntr_mask);
#endif

#ifdef PROBE_NR_USER
/* From 5.17. */
int probe = sizeof(((struct perf_event_context *)0)->nr_user);
#endif

#ifdef PROBE_CONST_CTL_TABLE
/* From 6.11. */
#include <linux/sysctl.h>
typedef int handler(const struct ctl_table *, int, void *, size_t *, loff_t *);
static_assert(__same_type(proc_dointvec_minmax, handler));
#endif

#ifdef PROBE_VCPU_PMU_EVENTS
/* From 5.19. Before, the counters that the world switch turns on and off are private to KVM. */
#include <linux/kvm_host.h>
int probe = sizeof(((struct kvm_vcpu *)0)->arch.pmu.events.events_guest);
#endif

#ifdef PROBE_PROTECTED_KVM
#include <asm/virt.h>
void *probe = is_protected_kvm_enabled;
#endif

#ifdef PROBE_SWITCH_PREV_STATE
/* From 5.18. */
#include <trace/events/sched.h>
static void probe(void)
{
	trace_sched_switch(false, NULL, NULL, 0);
}
#endif

#ifdef PROBE_PMU_EVENTS
/* From 6.16. */
int probe = sizeof(((struct pmu *)0)->events_lock);
#endif

#ifdef PROBE_PERCPU_IRQ_AFFINITY
/* From 6.19, a per-CPU line can have a handler for each set of CPUs. */
#include <linux/interrupt.h>
void *probe = request_percpu_irq_affinity;
#endif
