/* SPDX-License-Identifier: GPL-2.0-only */
/* Taking the counters over from the in-tree driver, and giving them back. */
#ifndef PMUKIT_TAKEOVER_H
#define PMUKIT_TAKEOVER_H

#include "backend.h"

enum pmukit_takeover_mode {
	PMUKIT_TAKEOVER_FAULTY,
	PMUKIT_TAKEOVER_ALWAYS,
	PMUKIT_TAKEOVER_NEVER,
};

/* Room for the words that end a log line: a holder, a fault or the boot argument. */
#define PMUKIT_REASON_SIZE	256

/**
 * struct pmukit_parked - one PMU of the in-tree driver
 * @pmu: perf's side of it, which the driver never frees
 * @event_init: its own callback, while ours stands in for it
 * @type: its number, while it is unregistered
 * @unregistered: perf has let go of it
 * @node: in pmukit_parked_pmus, in the order in which they were registered
 */
struct pmukit_parked {
	struct pmu *pmu;
	int (*event_init)(struct perf_event *event);
	int type;
	bool unregistered;
	struct list_head node;
};

/* boot-advice.c */
void pmukit_boot_advice(char *buf, size_t size);

/* owner.c */
enum pmukit_takeover_mode pmukit_takeover_mode(void);
int pmukit_check_owner(unsigned int cpu);

/* takeover.c, in the order of a module's life. */
#if PMUKIT_TAKES_OVER
int pmukit_takeover_begin(bool for_user_cycles);
int pmukit_takeover_commit(void);
int pmukit_takeover_register(struct pmu *pmu, const char *name);
void pmukit_takeover_announce(void);
void pmukit_takeover_end(void);
#else
static inline int pmukit_takeover_begin(bool for_user_cycles) { return 0; }
static inline int pmukit_takeover_commit(void) { return 0; }
static inline void pmukit_takeover_announce(void) { }
static inline void pmukit_takeover_end(void) { }
static inline int pmukit_takeover_register(struct pmu *pmu, const char *name)
{
	return perf_pmu_register(pmu, name, -1);
}
#endif

/* takeover-holders.c */
int pmukit_intree_check_unused(struct pmu *pmu);
int pmukit_intree_await_opens(void);
void pmukit_intree_open_refused(void);

/* takeover-parked.c */
extern struct list_head pmukit_parked_pmus;
struct pmukit_parked *pmukit_parked_of(const struct pmu *pmu);
bool pmukit_intree_is_ours(const struct perf_event *event);
int pmukit_intree_samples(void);

/* takeover-sysctl.c */
#if PMUKIT_TAKES_OVER && defined(MODULE)
int pmukit_intree_take_sysctl(int *value);
void pmukit_intree_return_sysctl(int value);
#else
static inline int pmukit_intree_take_sysctl(int *value) { return 0; }
static inline void pmukit_intree_return_sysctl(int value) { }
#endif

/* takeover-test.c */
int pmukit_intree_test(char *fault, size_t size);

#endif
