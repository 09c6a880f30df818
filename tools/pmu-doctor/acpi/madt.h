/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPUs of an ACPI MADT, and their interrupts. */
#ifndef DOCTOR_MADT_H
#define DOCTOR_MADT_H

#include "lib/report.h"

/* Offsets in the table's header. */
enum {
	MADT_LENGTH = 4,
	MADT_REVISION = 8,
	MADT_CHECKSUM = 9,
	MADT_OEM_REVISION = 24,
	MADT_ENTRIES = 44,
};

/* Offsets in a GIC CPU interface (GICC) entry; ACPI 6.5, 5.2.12.14. */
enum {
	GICC_TYPE = 0,
	GICC_LENGTH = 1,
	GICC_UID = 8,
	GICC_FLAGS = 12,
	GICC_PMU_GSIV = 20,
	GICC_MAINTENANCE_GSIV = 56,
	GICC_EFFICIENCY = 76,
	GICC_SPE_GSIV = 78,
	GICC_TRBE_GSIV = 80,
	GICC_END = 82,
};

/* What Arm's Base System Architecture recommends for the PMU. */
#define USUAL_LINE		"gsiv:23"

#define MADT_TYPE_GICC		0x0b
#define GICC_ENABLED		0x1
#define GICC_PMU_EDGE		0x2
#define GICC_ONLINE_CAPABLE	0x8

struct gicc {
	size_t offset;
	int length;
	uint32_t uid, pmu, maintenance, spe, trbe;
	bool edge;
	int efficiency;
};

struct madt {
	const uint8_t *data;
	size_t length;
	struct gicc *cpus;	/* the usable entries, in the table's order */
	int nr_cpus;
};

uint8_t acpi_sum(const uint8_t *data, size_t length);
int madt_parse(struct madt *madt, const struct buffer *bytes);
void madt_check(const struct madt *madt, struct report *report);

#endif
