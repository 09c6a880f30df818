// SPDX-License-Identifier: GPL-2.0-only
/* The state that all of the core shares. */

#include "pmukit.h"

struct pmukit_cpu __percpu *pmukit_cpus __read_mostly;

HLIST_HEAD(pmukit_pmus);

/*
 * Guards the interrupt lines and each CPU's route. It nests inside the hotplug
 * lock. While it is held, a CPU that is pmukit_cpu_is_up() stays online.
 */
DEFINE_MUTEX(pmukit_lock);

/* Every PMU is registered and the load can no longer fail, so events may open. */
bool pmukit_loaded;

/* This kernel gives us a way to deliver samples. */
bool pmukit_can_sample;
