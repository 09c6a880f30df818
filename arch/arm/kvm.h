/* SPDX-License-Identifier: GPL-2.0-only */
/* What the rest of the Arm back end asks about KVM. */
#ifndef PMUKIT_ARM_KVM_H
#define PMUKIT_ARM_KVM_H

#if ARM_HAS_KVM

/* kvm.c */
int arm_kvm_init(void);
void arm_kvm_exit(void);
bool arm_kvm_hosts_guests(void);
bool arm_kvm_switches_counters(void);
bool arm_kvm_counts_guests(void);
void arm_kvm_note_evtype(struct pmukit_hw_cpu *hw, unsigned int idx, unsigned long evtype);
int arm_kvm_hooks_get(bool ctx_locked);
void arm_kvm_hooks_put(void);

/* kvm-filter.c */
int arm_kvm_filter(const struct perf_event_attr *attr, struct pmukit_config *config);

/* kvm-untraced.c */
#ifdef CONFIG_TRACEPOINTS
static inline void arm_kvm_check_for_guest(struct pmukit_hw_cpu *hw, unsigned long counters) { }
#else
void arm_kvm_check_for_guest(struct pmukit_hw_cpu *hw, unsigned long counters);
#endif

/* kvm-userenr.c */
bool arm_kvm_holds_userenr(void);
void arm_kvm_write_userenr_later(void);
int arm_kvm_keep_userenr(void);
void arm_kvm_stop_keeping_userenr(void);

/* vpmu.c */
void arm_vpmu_publish(const struct pmukit_pmu_info *info, bool in_hotplug);

#else

static inline int arm_kvm_init(void) { return 0; }
static inline void arm_kvm_exit(void) { }
static inline bool arm_kvm_hosts_guests(void) { return false; }
static inline bool arm_kvm_counts_guests(void) { return false; }
static inline void arm_kvm_note_evtype(struct pmukit_hw_cpu *hw, unsigned int idx,
				       unsigned long evtype) { }
static inline int arm_kvm_hooks_get(bool ctx_locked) { return 0; }
static inline void arm_kvm_hooks_put(void) { }
static inline int arm_kvm_filter(const struct perf_event_attr *attr, struct pmukit_config *config)
{
	return 0;
}

static inline void arm_kvm_check_for_guest(struct pmukit_hw_cpu *hw, unsigned long counters) { }
static inline bool arm_kvm_holds_userenr(void) { return false; }
static inline void arm_kvm_write_userenr_later(void) { }
static inline int arm_kvm_keep_userenr(void) { return 0; }
static inline void arm_kvm_stop_keeping_userenr(void) { }
static inline void arm_vpmu_publish(const struct pmukit_pmu_info *info, bool in_hotplug) { }

#endif

#endif
