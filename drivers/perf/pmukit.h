/* SPDX-License-Identifier: GPL-2.0-only */
/* The core's types, and what its files call in one another. No back end includes this. */
#ifndef PMUKIT_H
#define PMUKIT_H

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/rculist.h>
#include <linux/sched/clock.h>

#include "alloc.h"
#include "backend.h"
#include "period.h"
#include "timer.h"

struct pmukit_away;

/**
 * enum pmukit_scope - what an event does on a type of CPU other than its PMU's
 * @PMUKIT_SCOPE_NAMED: it is scheduled, and counts nothing
 * @PMUKIT_SCOPE_RAW: it is not scheduled
 * @PMUKIT_SCOPE_TASK: it counts
 */
enum pmukit_scope {
	PMUKIT_SCOPE_NAMED,
	PMUKIT_SCOPE_RAW,
	PMUKIT_SCOPE_TASK,
};

/**
 * enum pmukit_trigger - what found that a period had ended
 * @PMUKIT_BY_INTERRUPT: the overflow interrupt
 * @PMUKIT_BY_TIMER: the timer, so the interrupted code need not have caused it
 */
enum pmukit_trigger {
	PMUKIT_BY_INTERRUPT,
	PMUKIT_BY_TIMER,
};

/**
 * struct pmukit_sw_filter - for an event whose samples are filtered in software
 * @kept: its last sample was in a mode that it wants
 * @dropped_at: when it last dropped a sample
 * @latency: the fewest counts that it has seen between an overflow and the handler
 */
struct pmukit_sw_filter {
	bool kept;
	u64 dropped_at;
	u64 latency;
};

/**
 * struct pmukit_event - the driver's side of a perf event
 * @event: the perf event, whose pmu_private points here
 * @pmu: the PMU that @config is for
 * @config: how to count it; it has no counters if the CPU lacks the event
 * @cpu: the CPU whose counter it has, or NULL if it was added on another type of CPU
 * @idx: the counter that it is on, or was on last
 * @sampling: it has a period
 * @sw_filtered: its user or kernel filter works by dropping samples, and its
 *	count is the sum of the periods kept
 * @scope: where it counts
 * @period: its progress towards a sample
 * @filter: if @sw_filtered
 * @timer: for the timer route
 * @nr_configs: the length of @configs
 * @configs: if it follows its task, @config for each PMU by its index
 *
 * None of this can be in hw_perf_event, whose union is in use on kernels that
 * do not export perf_event_overflow().
 */
struct pmukit_event {
	struct perf_event *event;
	struct pmukit_pmu *pmu;
	struct pmukit_config config;
	struct pmukit_cpu *cpu;
	unsigned int idx;
	bool sampling;
	bool sw_filtered;
	enum pmukit_scope scope;
	struct pmukit_period period;
	struct pmukit_sw_filter filter;
	struct pmukit_event_timer timer;
	unsigned int nr_configs;
	struct pmukit_config configs[];
};

static __always_inline bool pmukit_is_sw_filtered(const struct pmukit_event *ev)
{
	return PMUKIT_SW_FILTER && unlikely(ev->sw_filtered);
}

/* Whether each sample sends a signal. Those merge if they come late, and carry no weight. */
static inline bool pmukit_sends_signals(const struct pmukit_event *ev)
{
	const struct perf_event *opened = ev->event->parent ?: ev->event;

	return READ_ONCE(opened->fasync) || compat_perf_has_sigtrap(opened);
}

/* With no interrupt for them, perf's wake-ups and signals would wait for the tick, and merge. */
static __always_inline void pmukit_run_irq_work(void)
{
	if (!pmukit_hw_has_self_ipi())
		irq_work_run();
}

/* Whether @attr names an event of perf's own, which each PMU maps to a code. */
static inline bool pmukit_is_generic(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE;
}

/* Count @ev with @config from now on, which is for CPUs of @pmu. It is on no counter. */
static inline void pmukit_event_set_config(struct pmukit_event *ev, struct pmukit_pmu *pmu,
					   const struct pmukit_config *config)
{
	const struct perf_event_attr *attr = &ev->event->attr;

	ev->pmu = pmu;
	ev->config = *config;
	ev->sw_filtered = config->unfiltered && (attr->exclude_user || attr->exclude_kernel);
	ev->idx = __fls(config->counters);
}

#define PMUKIT_EVTYPE_UNKNOWN	(~0UL)

/**
 * struct pmukit_counter - one counter, and the shadow of its registers
 * @event: its event, while it is allocated
 * @evtype: what it is programmed with, or PMUKIT_EVTYPE_UNKNOWN
 * @value: what was last read from it or written to it, or 0 if not known
 * @mask: its width
 */
struct pmukit_counter {
	struct pmukit_event *event;
	unsigned long evtype;
	unsigned long value;
	unsigned long mask;
};

static __always_inline unsigned long pmukit_counter_mask(const struct pmukit_counter *counter)
{
	return BITS_PER_LONG == 32 ? U32_MAX : counter->mask;
}

/**
 * struct pmukit_irq - an interrupt line that the driver has requested
 * @line: what it is
 * @node: in the list of such lines
 * @users: the CPUs that have it or are trying it, online or not
 * @cpus: the online ones
 * @spurious: interrupts in a row, on a steered line, that brought no overflow
 * @enabled: a steered line is enabled, unless it has stuck since
 */
struct pmukit_irq {
	struct pmukit_line line;
	struct hlist_node node;
	unsigned int users;
	cpumask_t cpus;
	unsigned int spurious;
	bool enabled;
};

/**
 * struct pmukit_cpu_irq - one CPU's overflow interrupt
 * @held: the line, or NULL on the timer route
 * @source: where it was found
 * @edge_triggered: the interrupt comes only as the line rises
 * @may_raise: the counters that may have an overflow pending; read by other CPUs on a shared line
 * @spurious: interrupts in a row, on a per-CPU line, that brought no overflow
 * @late: overflows that the watchdog has found since the last interrupt
 */
struct pmukit_cpu_irq {
	struct pmukit_irq *held;
	enum pmukit_source source;
	bool edge_triggered;
	unsigned long may_raise;
	unsigned int spurious;
	unsigned int late;
};

/**
 * struct pmukit_cpu_user - one CPU's state while kernel.perf_user_access is set
 * @task: the task that was switched to last
 * @allowed: it can read the counters
 */
struct pmukit_cpu_user {
	struct task_struct *task;
	bool allowed;
};

/**
 * struct pmukit_cpu - one CPU
 * @depth: nesting of perf_pmu_disable() and of the overflow handler
 * @pmu: the PMU that it belongs to, or NULL until it has passed its self-test
 * @started: the counters whose events are started; they run while @depth is 0
 * @stale: the counters that may have moved on from their shadow value
 * @alloc: the allocation of its counters
 * @counter: the counters
 * @irq: irq.c's
 * @user: user.c's
 * @timer: timer.c's; its mode says how overflows are noticed
 * @hw: the part that the back end sees
 *
 * Only the CPU itself changes this while it is online, with interrupts off.
 */
struct pmukit_cpu {
	unsigned int depth;
	struct pmukit_pmu *pmu;
	unsigned long started;
	unsigned long stale;
	struct pmukit_cpu_irq irq;
	struct pmukit_cpu_user user;
	struct pmukit_timer timer;
	struct pmukit_hw_cpu hw;
	struct pmukit_alloc alloc;
	struct pmukit_counter counter[PMUKIT_MAX_COUNTERS];
};

/* Whether the CPU is between our hotplug callbacks, so that its registers can be trusted. */
static __always_inline bool pmukit_cpu_is_up(const struct pmukit_cpu *cpu)
{
	return cpu->timer.mode != PMUKIT_MODE_OFF;
}

/**
 * struct pmukit_pmu - the CPUs of one type, as perf sees them
 * @pmu: perf's side
 * @arch: what the back end needs to follow that in memory
 * @percpu: pmukit_cpus, where a callback reaches it in one load
 * @type: the type
 * @cpus: the CPUs that are of it, online or not
 * @online: those of them that are online
 * @polled: one of them is on the timer route
 * @registered: perf knows of it
 * @index: its place in the list of PMUs
 * @node: in that list
 * @away: for its events on CPUs of other types
 * @sysfs: its attribute groups, once it is registered
 * @name: unique among PMUs
 */
struct pmukit_pmu {
	struct pmu pmu;
	struct pmukit_arch_pmu arch;
	struct pmukit_cpu __percpu *percpu;
	struct pmukit_cpu_type type;
	cpumask_t cpus;
	cpumask_t online;
	bool polled;
	bool registered;
	unsigned int index;
	struct hlist_node node;
	struct pmukit_away __percpu *away;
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

/* state.c */
extern struct pmukit_cpu __percpu *pmukit_cpus;
extern struct hlist_head pmukit_pmus;
extern struct mutex pmukit_lock;
extern bool pmukit_loaded;
extern bool pmukit_can_sample;

/* The list only grows while events can open, so it is read with no lock. */
#define for_each_pmukit_pmu(pmu)	hlist_for_each_entry_rcu(pmu, &pmukit_pmus, node, true)

/* backend.c */
void pmukit_pmu_info(const struct pmukit_pmu *pmu, struct pmukit_pmu_info *info);

/* cpu.c */
int pmukit_cpus_start(void);
void pmukit_cpus_stop(void);

/* event.c */
void pmukit_set_event_ops(struct pmu *pmu);

/* event-init.c */
int pmukit_event_init(struct perf_event *event);

/* event-map.c */
bool pmukit_has_event(const struct pmukit_cpu_type *type, u32 code);
int pmukit_map_generic_event(const struct pmukit_cpu_type *type, u32 perf_type, u64 config);

/* irq.c: under pmukit_lock, but for the last two */
struct pmukit_irq *pmukit_irq_find(unsigned int number);
struct pmukit_irq *pmukit_irq_get(const struct pmukit_line *line);
void pmukit_irq_unmap(const struct pmukit_line *line);
void pmukit_irq_put(struct pmukit_irq *irq);
void pmukit_irq_enable(struct pmukit_irq *irq);
void pmukit_irq_disable(struct pmukit_irq *irq);
void pmukit_irqs_suspend(bool suspend);
bool pmukit_irq_was_stuck(unsigned int cpu);
void pmukit_irq_note_late(struct pmukit_cpu *cpu);
void pmukit_irqs_exit(void);

/* mixed.c */
int pmukit_mixed_prepare(struct pmukit_pmu *pmu);
void pmukit_mixed_exit(void);
enum pmukit_scope pmukit_mixed_scope(struct perf_event *event);
int pmukit_mixed_match(struct perf_event *event);
bool pmukit_mixed_follow(struct pmukit_event *ev, struct pmukit_pmu *pmu);
int pmukit_mixed_add_away(struct pmukit_event *ev);
void pmukit_mixed_del_away(struct pmukit_event *ev);

/* overflow.c */
irqreturn_t pmukit_overflow_percpu(struct pmukit_cpu *cpu);
u64 pmukit_overflow_by_timer(struct pmukit_cpu *cpu);
bool pmukit_overflow_flush(struct pmukit_cpu *cpu, struct pmukit_event *ev);
bool pmukit_overflow_is_limited(struct pmukit_cpu *cpu);

/* pmu.c */
int pmukit_pmu_add_cpu(struct pmukit_cpu *cpu);
int pmukit_pmus_register(void);
void pmukit_pmus_free(void);

/* probe.c */
void pmukit_probe_irq(struct pmukit_cpu *cpu);

/* reset.c */
void pmukit_cpu_save(struct pmukit_cpu *cpu);
void pmukit_cpu_restore(struct pmukit_cpu *cpu);
void pmukit_cpu_reset(struct pmukit_cpu *cpu, enum pmukit_mode mode);

/* route.c: under pmukit_lock */
const char *pmukit_route_name(const struct pmukit_pmu *pmu);
int pmukit_route_print(const struct pmukit_pmu *pmu, char *buf, size_t size, bool prose);

/* sample.c */
int pmukit_sample_init(void);
void pmukit_sample_prepare(struct perf_event *event);
bool pmukit_sample_deliver(struct pmukit_event *ev, enum pmukit_trigger trigger);
bool pmukit_sample_flush(struct pmukit_event *ev, bool limited);
void pmukit_sample_lose(struct pmukit_event *ev);

/* selftest.c */
int pmukit_selftest_counters(struct pmukit_cpu *cpu);
u32 pmukit_selftest_cycle_time(struct pmukit_cpu *cpu);
bool pmukit_selftest_irq_arrives(struct pmukit_cpu *cpu);
bool pmukit_selftest_irq_follows(struct pmukit_cpu *cpu, unsigned int irq);

/* sysfs.c */
int pmukit_sysfs_create(struct pmukit_pmu *pmu);
void pmukit_sysfs_free(struct pmukit_pmu *pmu);

/* user.c, if PMUKIT_USER_READS */
extern bool pmukit_user_access;
int pmukit_user_init(void);
void pmukit_user_exit(void);
void pmukit_user_event_init(struct pmukit_event *ev);
int pmukit_user_event_idx(struct perf_event *event);
void pmukit_user_resume(struct pmukit_cpu *cpu);

/* user-cycles.c */
#if PMUKIT_USER_CYCLES
bool pmukit_user_cycles_wanted(void);
int pmukit_user_cycles_init(void);
void pmukit_user_cycles_exit(void);
void pmukit_user_cycles_add_cpu(struct pmukit_cpu *cpu);
int pmukit_user_cycles_hold(void);
void pmukit_user_cycles_unhold(void);
unsigned long pmukit_user_cycles_taken(const struct pmukit_cpu_type *type);
#else
static inline bool pmukit_user_cycles_wanted(void) { return false; }
static inline int pmukit_user_cycles_init(void) { return 0; }
static inline void pmukit_user_cycles_exit(void) { }
static inline void pmukit_user_cycles_add_cpu(struct pmukit_cpu *cpu) { }
static inline int pmukit_user_cycles_hold(void) { return 0; }
static inline void pmukit_user_cycles_unhold(void) { }
static inline unsigned long pmukit_user_cycles_taken(const struct pmukit_cpu_type *type)
{
	return 0;
}
#endif

#endif
