/* SPDX-License-Identifier: GPL-2.0-only */
/* The core's types, and what its files call in one another. */
#ifndef PMUKIT_H
#define PMUKIT_H

#include <linux/cpumask.h>
#include <linux/hrtimer.h>
#include <linux/irqreturn.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>
#include <linux/sched/clock.h>

#include "alloc.h"
#include "events.h"
#include "period.h"

struct pmukit_line;
struct tracepoint;

/**
 * struct pmukit_core - a type of core, as pmukit_hw_identify() describes it
 * @name: the PMU's name in sysfs
 * @counters: the counters that exist
 * @wide: those of them that are as wide as a long; the rest have 32 bits
 * @user_only: those that, if they stand still in the kernel, are known to
 *	count in user mode
 * @max_code: the highest event code
 * @events: its named and generic events
 * @format: the files of format/ in sysfs
 * @caps: files for caps/ beside the core's own, or NULL
 * @hw: whatever else the back end needs to know
 * @alive: set by the core: the counters that were seen to advance
 * @dead: set by the core: a bit for each generic event that was seen not to
 *
 * CPUs share a PMU if their descriptions are equal byte for byte.
 */
struct pmukit_core {
	const char *name;
	unsigned long counters;
	unsigned long wide;
	unsigned long user_only;
	u32 max_code;
	const struct pmukit_events *events;
	struct attribute **format;
	struct attribute **caps;
	struct pmukit_hw hw;
	unsigned long alive;
	unsigned long dead;
};

/**
 * struct pmukit_config - an event, as pmukit_hw_encode() gives it
 * @type: what to program a counter with; never PMUKIT_TYPE_UNKNOWN
 * @guest_flip: bits of @type to invert while a KVM guest runs
 * @counters: the counters that can take it
 * @carry_type: if it asks for 64 bits in hardware, the type with which an odd
 *	counter counts the overflows of the one below; else 0
 * @filter: what it needs of the setting that all counters share, if
 *	PMUKIT_COMMON_FILTER; events that differ in this take turns
 * @unfiltered: the hardware counts in both user and kernel mode, whatever
 *	was asked
 * @user_read: its task asks to read the counter itself
 */
struct pmukit_config {
	unsigned long type;
	unsigned long guest_flip;
	unsigned long counters;
	unsigned long carry_type;
	unsigned long filter;
	bool unfiltered;
	bool user_read;
};

#define PMUKIT_TYPE_UNKNOWN	(~0UL)

/**
 * struct pmukit_event - the driver's side of a perf event
 * @event: the perf event, whose pmu_private points here
 * @config: how to count it
 * @counter: the counter that it is on, or was on last
 * @slot: that counter's shadow
 * @plain: it has no period and is never chained, so a read is one addition
 * @sampling: it has a period
 * @sifted: its user or kernel filter works by dropping samples, and its count
 *	is the sum of the periods kept
 * @period: the samples that it is owed
 * @dropped_at: when a sifted event last dropped some
 *
 * None of this can be in hw_perf_event, whose union sample.c lends to perf.
 */
struct pmukit_event {
	struct perf_event *event;
	struct pmukit_config config;
	unsigned int counter;
	struct pmukit_counter *slot;
	bool plain;
	bool sampling;
	bool sifted;
	struct pmukit_period period;
	u64 dropped_at;
};

static __always_inline bool pmukit_is_sifted(const struct pmukit_event *ev)
{
	return PMUKIT_SIFTS && unlikely(ev->sifted);
}

/**
 * struct pmukit_counter - one counter, and the shadow of its registers
 * @owner: its event, while it is allocated
 * @type: what it is programmed with, or PMUKIT_TYPE_UNKNOWN
 * @value: what was last read from it or written to it, or 0 if not known
 * @mask: its width
 */
struct pmukit_counter {
	struct pmukit_event *owner;
	unsigned long type;
	unsigned long value;
	unsigned long mask;
};

/* Where a CPU's interrupt line was found. The sources are tried in this order. */
enum pmukit_source {
	PMUKIT_FROM_PARAMETER,
	PMUKIT_FROM_FIRMWARE,
	PMUKIT_FROM_SOC_TABLE,
	PMUKIT_FROM_DISCOVERY,
	PMUKIT_FROM_NOWHERE,
};

/**
 * struct pmukit_cpu - the counters of one CPU
 * @pmu: the PMU that it belongs to, or NULL until it has been proved
 * @depth: nesting of perf's disable bracket and of the overflow handler
 * @wanted: the counters whose events are started
 * @running: the counters that the hardware has enabled: @wanted, or none
 * @unread: the counters that may have moved on from their shadow value
 * @chained: the even counters that are joined to the next
 * @interrupts: overflows raise an interrupt
 * @polled: the timer stands in for the interrupt, for good or while @resting
 * @watched: no event need ask for the timer, as it is set to check on the line
 * @resting: the storm guard is holding samples back
 * @armed: an overflow may be pending; read by other CPUs on a shared line
 * @ready: it is between our hotplug callbacks, so the shadows can be trusted
 * @user_access: tasks may ask to read counters; set from any CPU
 * @exposed: the running task can read them
 * @turn: while @user_access, the task that was switched to last
 * @misses: interrupts in a row, on a per-CPU line, that brought no overflow
 * @unanswered: times that the timer has found an overflow since the last interrupt
 * @rests: rests in a row with hardly a break between
 * @rested: when the last one began
 * @paid: the storm guard's clock
 * @line: its overflow interrupt, or NULL on the timer route
 * @source: where @line was found
 * @poll_ns: the interval that @timer is set for, or U32_MAX if it has lapsed
 * @hw: whatever the back end keeps for each CPU
 * @counter: its counters
 * @alloc: their allocation
 * @timer: the polling timer
 * @core: what was found when it first came online
 *
 * Only the CPU itself changes this, with interrupts off.
 */
struct pmukit_cpu {
	struct pmukit_pmu *pmu;
	unsigned int depth;
	unsigned long wanted;
	unsigned long running;
	unsigned long unread;
	unsigned long chained;
	bool interrupts;
	bool polled;
	bool watched;
	bool resting;
	bool armed;
	bool ready;
	bool user_access;
	bool exposed;
	struct task_struct *turn;
	unsigned int misses;
	unsigned int unanswered;
	unsigned int rests;
	u64 rested;
	u64 paid;
	struct pmukit_line *line;
	enum pmukit_source source;
	u32 poll_ns;
	struct pmukit_hw_cpu hw;
	struct pmukit_counter counter[PMUKIT_MAX_COUNTERS];
	struct pmukit_alloc alloc;
	struct hrtimer timer;
	struct pmukit_core core;
};

/**
 * struct pmukit_pmu - the CPUs of one core type, as perf sees them
 * @pmu: perf's side
 * @core: the type
 * @cpus: the CPUs that have been proved to be of it, online or not
 * @online: those of them that are online
 * @polled: one of them is on the timer route
 * @node: in the list of PMUs
 * @sysfs: its attribute groups, once it is registered
 * @name: unique among PMUs
 */
struct pmukit_pmu {
	struct pmu pmu;
	struct pmukit_core core;
	cpumask_t cpus;
	cpumask_t online;
	bool polled;
	struct hlist_node node;
	struct pmukit_sysfs *sysfs;
	char name[32];
};

static inline struct pmukit_pmu *to_pmukit_pmu(struct pmu *pmu)
{
	return container_of(pmu, struct pmukit_pmu, pmu);
}

/* Nanoseconds for timing overflows on one CPU, as cheaply as they can be had. */
static inline u64 pmukit_clock(void)
{
	return PMUKIT_SCHED_CLOCK ? sched_clock() : ktime_get_ns();
}

/* Refuse an event: the errno is for the tool, the reason for dynamic debug. */
__printf(2, 3) int pmukit_refuse(int errno, const char *fmt, ...);

extern struct pmukit_cpu __percpu *pmukit_cpus;

/* Guards the lines and each CPU's route. Taken inside the hotplug lock. */
extern struct mutex pmukit_lock;

/* chain.c, if PMUKIT_CHAINS */
int pmukit_chain_get(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_chain_put(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_chain_load(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_chain_collect(struct pmukit_cpu *cpu, struct pmukit_event *ev);

/* counter.c */
void pmukit_switch_world(bool guest);

/* cpu.c */
int pmukit_cpus_start(void);
void pmukit_cpus_stop(void);
void pmukit_cpu_reset(struct pmukit_cpu *cpu, bool interrupts);

/* event.c */
int pmukit_event_init(struct perf_event *event);

/* events.c */
bool pmukit_core_has_event(const struct pmukit_core *core, u32 code);
int pmukit_core_generic_event(const struct pmukit_core *core, u32 type, u64 config);

/* overflow.c */
irqreturn_t pmukit_overflow(void);
irqreturn_t pmukit_own_overflow(struct pmukit_cpu *cpu);
void pmukit_poll_init(struct pmukit_cpu *cpu);
void pmukit_poll_for(struct pmukit_cpu *cpu, struct pmukit_event *ev);
void pmukit_poll_cancel(struct pmukit_cpu *cpu);

/* param.c: a module parameter that takes one of a NULL-terminated list of words. */
struct pmukit_choice {
	const char * const *words;
	int chosen;
};

extern const struct kernel_param_ops pmukit_choice_ops;

/* pmu.c */
extern bool pmukit_live;
int pmukit_check_owner(unsigned int cpu);
int pmukit_pmu_join(struct pmukit_cpu *cpu);
int pmukit_pmus_register(void);
void pmukit_pmus_free(void);

/* route.c */
void pmukit_route_find(struct pmukit_cpu *cpu);
const char *pmukit_route_name(const struct pmukit_pmu *pmu);
int pmukit_route_print(const struct pmukit_pmu *pmu, char *buf, size_t size, bool prose);

/* sample.c */
extern bool pmukit_can_sample;
int pmukit_sample_init(void);
void pmukit_sample_prepare(struct perf_event *event);
bool pmukit_sample_deliver(struct pmukit_event *ev, bool by_timer);

/* sched.c */
void pmukit_sched_init(struct pmu *pmu);

/* sysfs.c */
int pmukit_sysfs_create(struct pmukit_pmu *pmu);
void pmukit_sysfs_free(struct pmukit_pmu *pmu);

/* tracepoint.c */
struct tracepoint *pmukit_tracepoint_find(const char *name);
void pmukit_tracepoint_leave(struct tracepoint *point, void *probe);

/* trial.c */
int pmukit_trial_counters(struct pmukit_cpu *cpu);
bool pmukit_trial_arrives(struct pmukit_cpu *cpu);
bool pmukit_trial_follows(struct pmukit_cpu *cpu, unsigned int irq);

/* user.c */
#ifdef HAVE_USER_READS
#define PMUKIT_USER_READS	true
#else
#define PMUKIT_USER_READS	false
#endif
int pmukit_user_init(void);
void pmukit_user_exit(void);
void pmukit_user_grant(struct pmukit_event *ev);
int pmukit_user_index(struct perf_event *event);
void pmukit_user_resume(struct pmukit_cpu *cpu);

#endif
