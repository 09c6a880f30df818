/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counter allocation. No kernel calls: the host tests compile this and alloc.c.
 *
 * Sets of counters are bit masks. Where there is a choice the highest counter
 * is taken, so a back end numbers its single-purpose counters last.
 */
#ifndef PMUKIT_ALLOC_H
#define PMUKIT_ALLOC_H

#include <linux/bitops.h>
#include <linux/types.h>

#include "hw-types.h"

/**
 * struct pmukit_alloc - which counters are taken, and by what kind of event
 * @used: the counters that have an event
 * @filter: the setting common to all counters, while any is used
 * @allowed: for each used counter, all the counters that its event can run on
 */
struct pmukit_alloc {
	unsigned long used;
	unsigned long filter;
	unsigned long allowed[PMUKIT_MAX_COUNTERS];
};

typedef void pmukit_move_fn(void *data, unsigned int from, unsigned int to);

int pmukit_alloc_make_room(struct pmukit_alloc *alloc, unsigned long allowed,
			   pmukit_move_fn *move, void *data);

static __always_inline void pmukit_alloc_take(struct pmukit_alloc *alloc, unsigned int counter,
					      unsigned long allowed)
{
	alloc->used |= BIT(counter);
	alloc->allowed[counter] = allowed;
}

static __always_inline bool pmukit_alloc_filter_suits(const struct pmukit_alloc *alloc,
						      unsigned long filter)
{
	return !PMUKIT_COMMON_FILTER || !alloc->used || alloc->filter == filter;
}

/* Take one counter in particular, if it is free and suits the event. Return: whether it did. */
static __always_inline bool pmukit_alloc_try(struct pmukit_alloc *alloc, unsigned int counter,
					     unsigned long allowed, unsigned long filter)
{
	if (unlikely(!(allowed & ~alloc->used & BIT(counter))) ||
	    !pmukit_alloc_filter_suits(alloc, filter))
		return false;

	if (PMUKIT_COMMON_FILTER)
		alloc->filter = filter;
	pmukit_alloc_take(alloc, counter, allowed);
	return true;
}

/**
 * pmukit_alloc_get() - find a counter for one more event
 * @alloc: the counters
 * @allowed: those that the event can run on
 * @filter: the common setting that it needs
 * @preferred: the counter to take if it is free
 * @move: called for each event that has to move aside, or NULL
 * @data: passed to @move
 *
 * This succeeds whenever any arrangement of the events would.
 *
 * Return: the counter, or -1 with nothing changed.
 */
static inline int pmukit_alloc_get(struct pmukit_alloc *alloc, unsigned long allowed,
				   unsigned long filter, unsigned int preferred,
				   pmukit_move_fn *move, void *data)
{
	unsigned long unused = allowed & ~alloc->used;
	int counter;

	if (!pmukit_alloc_filter_suits(alloc, filter))
		return -1;

	if (unused)
		counter = unused & BIT(preferred) ? preferred : __fls(unused);
	else
		counter = pmukit_alloc_make_room(alloc, allowed, move, data);
	return counter >= 0 && pmukit_alloc_try(alloc, counter, allowed, filter) ? counter : -1;
}

static inline void pmukit_alloc_put(struct pmukit_alloc *alloc, unsigned int counter)
{
	alloc->used &= ~BIT(counter);
}

#endif
