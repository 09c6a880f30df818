/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The back-end interface: all that the core knows of hardware.
 *
 * A kernel has one back end, bound at compile time through two headers on the
 * include path:
 *
 * hw-types.h defines struct pmukit_hw (for a type of core), struct
 * pmukit_hw_cpu (for one CPU), PMUKIT_MAX_COUNTERS (at most BITS_PER_LONG),
 * PMUKIT_COMMON_FILTER (whether all counters share one mode filter),
 * PMUKIT_CHAINS (whether an event can have a carry_type),
 * PMUKIT_SIFTS (whether an event can be unfiltered),
 * PMUKIT_SELF_IPI (whether irq_work gets an interrupt of its own),
 * PMUKIT_SCHED_CLOCK (whether sched_clock() is fine enough to time an interrupt), and
 * PMUKIT_HANDOVER (the kernel argument that keeps the in-tree driver away).
 *
 * hw-ops.h defines the inline functions below. Each is called with interrupts
 * off, on the CPU that @cpu describes.
 *
 * To the core, a counter counts up and overflows when it wraps to zero.
 * Hardware that overflows on reaching its top bit inverts that bit in
 * pmukit_hw_read() and pmukit_hw_write().
 */
#ifndef PMUKIT_BACKEND_H
#define PMUKIT_BACKEND_H

#include "line.h"
#include "pmukit.h"

/**
 * pmukit_hw_start() - start counters, as nearly together as the hardware can
 * @cpu: this CPU, with every counter stopped
 * @counters: those to start; not empty
 *
 * Hardware with no enable register starts each one from its shadow type, with
 * its interrupt on if @cpu->interrupts. If that sets other counters moving too,
 * zero their shadow values.
 */
static inline void pmukit_hw_start(struct pmukit_cpu *cpu, unsigned long counters);

/**
 * pmukit_hw_stop() - stop every running counter, keeping its value
 * @cpu: this CPU
 * @counters: those that are running; not empty
 */
static inline void pmukit_hw_stop(struct pmukit_cpu *cpu, unsigned long counters);

/**
 * pmukit_hw_read() - read a counter, running or not
 * @cpu: this CPU
 * @counter: its number
 *
 * Return: its value, with no bit set beyond its width.
 */
static inline unsigned long pmukit_hw_read(struct pmukit_cpu *cpu, unsigned int counter);

/**
 * pmukit_hw_write() - set a counter's value, leaving the others as they are
 * @cpu: this CPU, with every counter stopped
 * @counter: its number
 * @value: the value
 */
static inline void pmukit_hw_write(struct pmukit_cpu *cpu, unsigned int counter,
				   unsigned long value);

/**
 * pmukit_hw_set_type() - choose what a counter counts, without starting it
 * @cpu: this CPU, with every counter stopped, unless from pmukit_switch_world()
 * @counter: its number
 * @type: from pmukit_hw_encode()
 */
static inline void pmukit_hw_set_type(struct pmukit_cpu *cpu, unsigned int counter,
				      unsigned long type);

/**
 * pmukit_hw_overflowed() - ask which counters are raising the interrupt
 * @cpu: this CPU
 *
 * Return: those counters, which may include stopped ones.
 */
static inline unsigned long pmukit_hw_overflowed(struct pmukit_cpu *cpu);

/**
 * pmukit_hw_ack() - clear overflow flags
 * @cpu: this CPU, with every counter stopped
 * @counters: whose flags to clear
 *
 * A counter that has overflowed is written before it runs again, so hardware
 * whose flag is a bit of the count has nothing to do.
 */
static inline void pmukit_hw_ack(struct pmukit_cpu *cpu, unsigned long counters);

#include "hw-ops.h"

/**
 * pmukit_hw_init() - check the back end's parameters and set it up
 *
 * Context: process, at load, before any other call.
 * Return: 0, or an errno after logging the cause.
 */
int pmukit_hw_init(void);

/**
 * pmukit_hw_publish() - tell the rest of the kernel about a PMU, if it needs to know
 * @pmu: a registered PMU, which may have been seen before with fewer CPUs
 *
 * Context: process, once the load can no longer fail. If pmukit_live is already
 * set, this is inside a hotplug callback.
 */
void pmukit_hw_publish(struct pmukit_pmu *pmu);

/**
 * pmukit_hw_exit() - undo pmukit_hw_init()
 *
 * Context: process, after every other call.
 */
void pmukit_hw_exit(void);

/**
 * pmukit_hw_identify() - describe this CPU's counters, changing nothing
 * @core: zeroed; to be filled in
 *
 * Context: process, bound to the CPU, when it is first seen online.
 * Return: NULL, or why there is no PMU and what to do, as the end of a log line.
 */
const char *pmukit_hw_identify(struct pmukit_core *core);

/**
 * pmukit_hw_reset() - bring the hardware to order from any state
 * @cpu: this CPU, with @cpu->core filled in
 *
 * Leaves every counter stopped and no overflow pending. From here on overflows
 * interrupt only if @cpu->interrupts. Unless @cpu->ready, the driver is letting
 * go, and the PMU should be left switched off.
 *
 * Context: interrupts off, on the CPU; perhaps from idle, where RCU is not watching.
 */
void pmukit_hw_reset(struct pmukit_cpu *cpu);

/**
 * pmukit_hw_chain() - join a counter to the next, or part them; if PMUKIT_CHAINS
 * @cpu: this CPU, with every counter stopped
 * @counter: an even one
 * @joined: enable the next counter, and keep this one from interrupting; or undo that
 *
 * Context: interrupts off, on the CPU.
 */
void pmukit_hw_chain(struct pmukit_cpu *cpu, unsigned int counter, bool joined);

/**
 * pmukit_hw_controls_user() - say whether user mode can be let in; if PMUKIT_USER_READS
 *
 * Context: process, at load.
 * Return: false if something else could undo pmukit_hw_allow_user().
 */
bool pmukit_hw_controls_user(void);

/**
 * pmukit_hw_allow_user() - let user mode read the counters, or stop it; if PMUKIT_USER_READS
 * @allowed: which; a reset leaves it false
 *
 * Context: interrupts off, on the CPU.
 */
void pmukit_hw_allow_user(bool allowed);

/**
 * pmukit_hw_has_event() - say whether a core may count an event
 * @core: the core
 * @code: the event, at most @core->max_code
 *
 * Context: any CPU.
 * Return: false if it is known not to.
 */
bool pmukit_hw_has_event(const struct pmukit_core *core, u32 code);

/**
 * pmukit_hw_encode() - work out how to count an event
 * @core: the core
 * @code: an event that it has
 * @attr: the request, for its filters and config1
 * @config: zeroed; to be filled in
 *
 * A filter for a mode that the core lacks is already true, and is accepted.
 *
 * Context: process, on any CPU.
 * Return: 0, or the result of pmukit_refuse().
 */
int pmukit_hw_encode(const struct pmukit_core *core, u32 code,
		     const struct perf_event_attr *attr, struct pmukit_config *config);

/**
 * pmukit_hw_offer_lines() - suggest where this CPU's overflows may arrive
 * @search: to pass to pmukit_try_line() and pmukit_search_fault()
 * @source: where to look
 *
 * Offers each candidate, likeliest first, until one is taken. Never offers a
 * line that the kernel does not dispatch.
 *
 * Context: process, bound to the CPU.
 * Return: whether one was taken.
 */
bool pmukit_hw_offer_lines(struct pmukit_search *search, enum pmukit_source source);

#endif
