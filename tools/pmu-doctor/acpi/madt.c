// SPDX-License-Identifier: GPL-2.0-only
#include "acpi/madt.h"

uint8_t acpi_sum(const uint8_t *data, size_t length)
{
	uint8_t sum = 0;

	while (length--)
		sum += *data++;
	return sum;
}

static int fail_damaged(const char *what)
{
	return fail("a damaged MADT (%s); copy /sys/firmware/acpi/tables/APIC again", what);
}

/* Later versions of ACPI made the entry longer; a field beyond its end is 0. */
static uint32_t field(const uint8_t *entry, int offset, int bytes)
{
	return offset + bytes <= entry[GICC_LENGTH] ? get_le(entry + offset, bytes) : 0;
}

static int add_gicc(struct madt *madt, size_t offset)
{
	const uint8_t *entry = madt->data + offset;
	uint32_t flags = field(entry, GICC_FLAGS, 4);

	if (entry[GICC_LENGTH] < GICC_EFFICIENCY)
		return fail("a GICC entry of %u bytes, older than ACPI 5.1; Linux does not boot with it",
			    entry[GICC_LENGTH]);
	if (!(flags & (GICC_ENABLED | GICC_ONLINE_CAPABLE)))
		return 0;
	if (madt->nr_cpus == MAX_CPUS)
		return fail("more CPUs than the limit of %d", MAX_CPUS);
	madt->cpus[madt->nr_cpus++] = (struct gicc){
		.offset = offset,
		.length = entry[GICC_LENGTH],
		.uid = field(entry, GICC_UID, 4),
		.pmu = field(entry, GICC_PMU_GSIV, 4),
		.maintenance = field(entry, GICC_MAINTENANCE_GSIV, 4),
		.spe = field(entry, GICC_SPE_GSIV, 2),
		.trbe = field(entry, GICC_TRBE_GSIV, 2),
		.edge = flags & GICC_PMU_EDGE,
		.efficiency = field(entry, GICC_EFFICIENCY, 1),
	};
	return 0;
}

int madt_parse(struct madt *madt, const struct buffer *bytes)
{
	*madt = (struct madt){ .data = (const uint8_t *)bytes->data };
	if (bytes->len < MADT_ENTRIES)
		return fail_damaged("cut short in its header");
	madt->length = get_le(madt->data + MADT_LENGTH, 4);
	if (madt->length > bytes->len)
		return fail_damaged(
			format("cut short at %zu of %zu bytes", bytes->len, madt->length));
	if (madt->length < MADT_ENTRIES)
		return fail_damaged("its length is less than its header");

	madt->cpus = alloc(MAX_CPUS, sizeof(*madt->cpus));
	/* Like the kernel, ignore a stray byte or two at the end. */
	for (size_t at = MADT_ENTRIES, len; at + 2 < madt->length; at += len) {
		len = madt->data[at + GICC_LENGTH];
		if (len < 2 || len > madt->length - at)
			return fail_damaged(
				format("the entry at byte %zu has a length of %zu", at, len));
		if (madt->data[at + GICC_TYPE] == MADT_TYPE_GICC && add_gicc(madt, at))
			return -1;
	}
	return 0;
}
