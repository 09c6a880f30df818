/* SPDX-License-Identifier: GPL-2.0-only */
/* Interrupts as people, socs.tsv and pmukit write them: "spi:60,61". */
#ifndef DOCTOR_WIRING_H
#define DOCTOR_WIRING_H

#include "lib/util.h"

/* Where each range of a GIC's INTIDs starts. */
enum {
	INTID_PPI = 16,
	INTID_SPI = 32,
	INTID_EPPI = 1056,
	INTID_ESPI = 4096,
};

struct wire {
	uint32_t intid;		/* 0 if it is not on the GIC */
	int nr_cells;		/* then, the other controller's cells */
	uint32_t cell[4];
};

/* No wire; one for all CPUs; or one for each CPU. */
struct wiring {
	int count;
	struct wire *wire;
};

int wiring_parse(const char *text, struct wiring *wiring);
/* Fails unless @wiring has no wire, one, or one for each of @nr_cpus. */
int wiring_fits(const struct wiring *wiring, int nr_cpus);
const struct wire *wiring_of_cpu(const struct wiring *wiring, int cpu);

bool intid_is_valid(uint64_t intid);
bool intid_is_ppi(uint64_t intid);
const char *intid_name(uint32_t intid);

#endif
