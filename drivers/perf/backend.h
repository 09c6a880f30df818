/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The back-end interface: all that the core knows of the hardware, and the only
 * header of the core that a back end may include.
 *
 * A kernel has one back end, which is bound at compile time through two headers
 * on the include path. hw-ops.h defines the inline operations below. hw-types.h
 * defines struct pmukit_arch_type, struct pmukit_arch_cpu and struct
 * pmukit_arch_pmu, which are the back end's own, and these constants:
 *
 *   PMUKIT_MAX_COUNTERS   the most counters on a CPU; at most BITS_PER_LONG
 *   PMUKIT_COMMON_FILTER  all counters share one user/kernel filter
 *   PMUKIT_COMMON_ENABLE  starting one counter sets the others moving too
 *   PMUKIT_CHAINS         two 32-bit counters can be joined into one
 *   PMUKIT_SW_FILTER      some CPUs have no user/kernel filter
 *   PMUKIT_USER_READS     a task can be allowed to read its own counters
 *   PMUKIT_USER_CYCLES    every task can be allowed to read a cycle counter
 *   PMUKIT_SCHED_CLOCK    sched_clock() is fine enough to time an interrupt
 *
 * An operation marked "if PMUKIT_X" need not be defined where that is false.
 *
 * A set of counters is a bit mask. To the core, a counter counts up and overflows
 * when it wraps to zero. Hardware that overflows on reaching its top bit inverts
 * that bit in pmukit_hw_read() and pmukit_hw_write().
 */
#ifndef PMUKIT_BACKEND_H
#define PMUKIT_BACKEND_H

#include <linux/cpumask.h>
#include <linux/percpu.h>
#include <linux/perf_event.h>

#include "backend-events.h"
#include "backend-irq.h"
#include "backend-takeover.h"
#include "hw-types.h"

struct tracepoint;

/**
 * struct pmukit_cpu_type - a type of CPU, as pmukit_hw_identify() describes it
 * @name: the PMU's name in sysfs, if it cannot have @in_tree_name
 * @in_tree_name: what the in-tree driver calls it or would, or empty
 * @counters: the counters that exist
 * @wide: those of them that are as wide as a long; the rest have 32 bits
 * @user_only: those that, if they stand still in the kernel, are known to
 *	count in user mode
 * @user_cycles_takes: those that perf cannot use while user mode has the cycle counter
 * @max_code: the highest event code
 * @events: its named and generic events
 * @format: the files of format/ in sysfs
 * @caps: more files for caps/, or NULL
 * @arch: whatever else the back end needs to know
 * @alive: set by the self-test: the counters that were seen to advance
 * @dead: set by the self-test: a bit for each generic event that was seen not to
 *
 * CPUs share a PMU if their descriptions are equal byte for byte.
 */
struct pmukit_cpu_type {
	const char *name;
	char in_tree_name[32];
	unsigned long counters;
	unsigned long wide;
	unsigned long user_only;
	unsigned long user_cycles_takes;
	u32 max_code;
	const struct pmukit_events *events;
	struct attribute **format;
	struct attribute **caps;
	struct pmukit_arch_type arch;
	unsigned long alive;
	unsigned long dead;
};

/**
 * struct pmukit_hw_cpu - one CPU's PMU hardware
 * @running: the counters that have been started, and not stopped since
 * @counters: those that are the driver's to program
 * @chained: the even counters that are joined to the next
 * @interrupts: overflows are to raise an interrupt
 * @user_cycles: user mode has the cycle counter
 * @arch: the back end's own state, zeroed at load
 * @type: what was found when the CPU first came online
 *
 * The back end writes only @arch. @counters, @interrupts and @user_cycles change
 * only just before pmukit_hw_reset().
 */
struct pmukit_hw_cpu {
	unsigned long running;
	unsigned long counters;
	unsigned long chained;
	bool interrupts;
	bool user_cycles;
	struct pmukit_arch_cpu arch;
	struct pmukit_cpu_type type;
};

/**
 * struct pmukit_config - how to count an event, as pmukit_hw_encode() gives it
 * @evtype: what to program a counter with; never all ones
 * @counters: the counters that can take it
 * @filter: if PMUKIT_COMMON_FILTER, the setting that it needs; events that
 *	differ in this take turns
 * @chain: it asks for 64 bits in hardware, and a pair of counters would serve
 * @unfiltered: the hardware counts in both user and kernel mode, whatever was asked
 * @user_read: its task asks to read the counter itself
 */
struct pmukit_config {
	unsigned long evtype;
	unsigned long counters;
	unsigned long filter;
	bool chain;
	bool unfiltered;
	bool user_read;
};

/**
 * struct pmukit_pmu_info - what a back end may know of one of our PMUs
 * @name: its name in sysfs
 * @perf_type: its number in perf_event_attr.type, once it is registered
 * @type: the type of its CPUs
 * @cpus: those CPUs, online or not
 * @interrupts: all of them sample by an overflow interrupt
 */
struct pmukit_pmu_info {
	const char *name;
	int perf_type;
	const struct pmukit_cpu_type *type;
	const struct cpumask *cpus;
	bool interrupts;
};

/* A module parameter that takes one of a NULL-terminated list of words. */
struct pmukit_choice {
	const char * const *words;
	int chosen;
};

extern const struct kernel_param_ops pmukit_choice_ops;

/* What the core offers to a back end. */
bool pmukit_cpu_pmu_info(unsigned int cpu, struct pmukit_pmu_info *info);
const struct pmukit_cpu_type *pmukit_dev_cpu_type(struct device *dev);
__printf(2, 3) int pmukit_refuse(int errno, const char *fmt, ...);
void pmukit_withhold_counts(struct pmukit_hw_cpu *hw, unsigned long counters);
struct tracepoint *pmukit_tracepoint_find(const char *name);
void pmukit_tracepoint_unregister(struct tracepoint *point, void *probe);

/* Walk @idx through a set of counters, with @rest as scratch. */
#define for_each_counter(idx, set, rest) \
	for ((rest) = (set); (rest) && ((idx) = __ffs(rest), true); (rest) &= (rest) - 1)

/* The inline operations. Each is called with interrupts off, on the CPU that @hw describes. */

/**
 * pmukit_hw_start() - start counters, as nearly together as the hardware can
 * @hw: this CPU, with every counter stopped
 * @counters: those to start; not empty
 */
static inline void pmukit_hw_start(struct pmukit_hw_cpu *hw, unsigned long counters);

/**
 * pmukit_hw_stop() - stop every running counter, keeping its value
 * @hw: this CPU
 * @counters: those that are running; not empty
 */
static inline void pmukit_hw_stop(struct pmukit_hw_cpu *hw, unsigned long counters);

/**
 * pmukit_hw_read() - read a counter, running or not
 * @hw: this CPU
 * @idx: the counter; if it is chained, the pair is read
 *
 * Return: its value, with no bit set beyond its width.
 */
static inline unsigned long pmukit_hw_read(struct pmukit_hw_cpu *hw, unsigned int idx);

/**
 * pmukit_hw_write() - set a counter's value, leaving the others as they are
 * @hw: this CPU, with every counter stopped
 * @idx: the counter; if it is chained, the pair is written
 * @value: the value
 */
static inline void pmukit_hw_write(struct pmukit_hw_cpu *hw, unsigned int idx,
				   unsigned long value);

/**
 * pmukit_hw_set_evtype() - choose what a counter counts, without starting it
 * @hw: this CPU, with every counter stopped
 * @idx: the counter
 * @evtype: from pmukit_hw_encode(); it holds until the next reset
 */
static inline void pmukit_hw_set_evtype(struct pmukit_hw_cpu *hw, unsigned int idx,
					unsigned long evtype);

/**
 * pmukit_hw_overflowed() - ask which counters are raising the interrupt
 * @hw: this CPU
 *
 * Return: those counters, which may include stopped ones.
 */
static inline unsigned long pmukit_hw_overflowed(struct pmukit_hw_cpu *hw);

/**
 * pmukit_hw_ack() - clear overflow flags
 * @hw: this CPU, with every counter stopped
 * @counters: whose flags to clear
 *
 * A counter that has overflowed is written before it is started again, so
 * hardware whose flag is a bit of the count has nothing to do.
 */
static inline void pmukit_hw_ack(struct pmukit_hw_cpu *hw, unsigned long counters);

/**
 * pmukit_hw_has_self_ipi() - say whether irq_work gets an interrupt of its own
 *
 * Return: what arch_irq_work_has_interrupt() does, which a module cannot always call.
 */
static inline bool pmukit_hw_has_self_ipi(void);

#include "hw-ops.h"

/**
 * pmukit_hw_init() - check the back end's parameters and set it up
 * @cpus: each CPU's state, for the back end's own hooks into the kernel
 *
 * Context: process, at load, before any other call.
 * Return: 0, or an errno after logging the cause.
 */
int pmukit_hw_init(struct pmukit_hw_cpu __percpu *cpus);

/**
 * pmukit_hw_publish() - tell the rest of the kernel about a PMU, if it needs to know
 * @info: a registered PMU, which may have been seen before with fewer CPUs
 * @in_hotplug: this is inside a hotplug callback
 *
 * Context: process, once the load can no longer fail.
 */
void pmukit_hw_publish(const struct pmukit_pmu_info *info, bool in_hotplug);

/**
 * pmukit_hw_exit() - undo pmukit_hw_init()
 *
 * Context: process, after every other call.
 */
void pmukit_hw_exit(void);

/**
 * pmukit_hw_identify() - describe this CPU's counters, changing nothing
 * @type: zeroed; to be filled in
 *
 * Context: process, bound to the CPU, when it is first seen online.
 * Return: NULL, or why there is no PMU and what to do, as the end of a log line.
 */
const char *pmukit_hw_identify(struct pmukit_cpu_type *type);

/**
 * pmukit_hw_reset() - bring the hardware from any state to the one that @hw describes
 * @hw: this CPU
 * @enable: false if the driver is letting go, and the PMU should be left switched off
 *
 * Leaves all of @hw->counters stopped, and no overflow pending.
 *
 * Context: interrupts off, on the CPU; perhaps from idle, where RCU is not watching.
 */
void pmukit_hw_reset(struct pmukit_hw_cpu *hw, bool enable);

/**
 * pmukit_hw_has_event() - say whether a type of CPU may count an event
 * @type: the type
 * @code: the event, at most @type->max_code
 *
 * Context: any CPU.
 * Return: false if it is known not to.
 */
bool pmukit_hw_has_event(const struct pmukit_cpu_type *type, u32 code);

/**
 * pmukit_hw_encode() - work out how to count an event
 * @type: the type of CPU
 * @code: an event that it has
 * @attr: the request, for its filters and config1
 * @config: zeroed; to be filled in
 *
 * A request to exclude a mode that the CPU lacks is accepted.
 *
 * Context: process, on any CPU.
 * Return: 0, or the result of pmukit_refuse().
 */
int pmukit_hw_encode(const struct pmukit_cpu_type *type, u32 code,
		     const struct perf_event_attr *attr, struct pmukit_config *config);

/**
 * pmukit_hw_reserve() - get whatever an event needs besides a counter
 * @attr: a request that has been encoded
 * @ctx_locked: perf holds a context's mutex, so the hotplug lock must not be taken
 *
 * Context: process, on any CPU.
 * Return: 0, or an errno.
 */
int pmukit_hw_reserve(const struct perf_event_attr *attr, bool ctx_locked);

/**
 * pmukit_hw_release() - undo pmukit_hw_reserve()
 * @attr: the request
 *
 * Context: process, on any CPU, with any of perf's mutexes held.
 */
void pmukit_hw_release(const struct perf_event_attr *attr);

/**
 * pmukit_hw_chain() - join a counter to the next, or part them; if PMUKIT_CHAINS
 * @hw: this CPU, with every counter stopped
 * @idx: an even counter, whose bit in @hw->chained has just changed
 *
 * The core treats a pair as one counter of 64 bits, with the even one's number.
 *
 * Context: interrupts off, on the CPU.
 */
void pmukit_hw_chain(struct pmukit_hw_cpu *hw, unsigned int idx);

/**
 * pmukit_hw_follows_syscall() - recognise a return from a system call; if PMUKIT_SW_FILTER
 * @regs: the current task's, interrupted in user mode
 *
 * Context: hard interrupt.
 * Return: whether the last instruction that the task ran was a system call.
 */
bool pmukit_hw_follows_syscall(struct pt_regs *regs);

/**
 * pmukit_hw_can_allow_user() - say whether access can be granted now; if PMUKIT_USER_READS
 *
 * Context: interrupts off, on the CPU.
 * Return: false if something else has the register for the moment.
 */
bool pmukit_hw_can_allow_user(void);

/**
 * pmukit_hw_allow_user() - let user mode read every counter, or stop it; if PMUKIT_USER_READS
 * @hw: this CPU
 * @allowed: which; a reset leaves it false
 *
 * Unless pmukit_hw_can_allow_user(), access may last until the task leaves the CPU.
 *
 * Context: interrupts off, on the CPU.
 */
void pmukit_hw_allow_user(struct pmukit_hw_cpu *hw, bool allowed);

/**
 * pmukit_hw_reserve_user_cycles() - get ready to keep user access on; if PMUKIT_USER_CYCLES
 *
 * Context: process, with no lock of perf's or of hotplug's held.
 * Return: 0, or an errno after logging the cause.
 */
int pmukit_hw_reserve_user_cycles(void);

/**
 * pmukit_hw_release_user_cycles() - undo that; if PMUKIT_USER_CYCLES
 *
 * Context: the same, once no CPU has user_cycles set.
 */
void pmukit_hw_release_user_cycles(void);

/**
 * pmukit_hw_save_user_cycles() - save user mode's cycle counter; if PMUKIT_USER_CYCLES
 * @hw: this CPU, with @hw->user_cycles set; the next reset restores what is saved
 *
 * Context: as for pmukit_hw_reset().
 * Return: the counter's value.
 */
u64 pmukit_hw_save_user_cycles(struct pmukit_hw_cpu *hw);

#endif
