// SPDX-License-Identifier: GPL-2.0-only
/* Rewrite a MADT's GICC entries. */
#include <string.h>

#include "fix.h"

#define REVISION_WITH_SPE	5
#define REVISION_WITH_TRBE	6

static void put_le(uint8_t *data, int bytes, uint32_t value)
{
	for (; bytes--; value >>= 8)
		*data++ = value;
}

/* Why no table can be written that lets every CPU sample, or NULL. */
static const char *find_obstacle(const struct firmware *fw, const struct fix_request *request,
				 struct fix_result *result)
{
	static const char *const need_a_line[] = {
		"zero-gsiv", "bad-gsiv", "mixed-gsiv", "gsiv-conflict",
	};
	const struct wiring *irq = request->irq;

	if (irq)
		result->shared_line = irq->count == 1 && !intid_is_ppi(irq->wire[0].intid) &&
				      fw->madt.nr_cpus > 1;
	else
		result->shared_line = report_find(&fw->report, "shared-gsiv");
	if (result->shared_line)
		return format(SHARED_LINE, irq ? intid_name(irq->wire[0].intid) : "an SPI");

	for (size_t i = 0; !irq && i < ARRAY_SIZE(need_a_line); i++) {
		const struct finding *f = report_find(&fw->report, need_a_line[i]);

		if (f)
			return format("%s, and no source gives the right interrupt", f->what);
	}
	return NULL;
}

struct changes {
	const struct wiring *pmu;
	bool make_level;
	uint32_t spe, trbe;
};

/* @cpu is -1 for a disabled entry, which takes only what all CPUs have in common. */
static void add_gicc(struct buffer *out, const uint8_t *old, int cpu, const struct changes *changes)
{
	int needed = changes->trbe ? GICC_END : changes->spe ? GICC_TRBE_GSIV : 0;
	uint8_t entry[256] = {};

	memcpy(entry, old, old[GICC_LENGTH]);
	if (entry[GICC_LENGTH] < needed)
		entry[GICC_LENGTH] = needed;
	if (changes->pmu && (cpu >= 0 || changes->pmu->count <= 1)) {
		const struct wire *wire = wiring_of_cpu(changes->pmu, cpu);

		put_le(entry + GICC_PMU_GSIV, 4, wire ? wire->intid : 0);
	}
	if (changes->pmu || changes->make_level)
		entry[GICC_FLAGS] &= ~GICC_PMU_EDGE;
	if (changes->spe)
		put_le(entry + GICC_SPE_GSIV, 2, changes->spe);
	if (changes->trbe)
		put_le(entry + GICC_TRBE_GSIV, 2, changes->trbe);
	buffer_add(out, entry, entry[GICC_LENGTH]);
}

static struct buffer rewrite(const struct madt *madt, const struct changes *changes)
{
	struct buffer out = {};
	int cpu = 0;

	buffer_add(&out, madt->data, MADT_ENTRIES);
	for (size_t at = MADT_ENTRIES; at + 2 < madt->length; at += madt->data[at + GICC_LENGTH]) {
		const uint8_t *entry = madt->data + at;
		bool usable = cpu < madt->nr_cpus && madt->cpus[cpu].offset == at;

		if (entry[GICC_TYPE] == MADT_TYPE_GICC)
			add_gicc(&out, entry, usable ? cpu++ : -1, changes);
		else
			buffer_add(&out, entry, entry[GICC_LENGTH]);
	}
	return out;
}

int madt_fix(const struct firmware *fw, const struct fix_request *request,
	     struct fix_result *result)
{
	uint32_t oem_revision = get_le(fw->madt.data + MADT_OEM_REVISION, 4);
	int revision = request->trbe ? REVISION_WITH_TRBE : request->spe ? REVISION_WITH_SPE : 0;
	struct changes changes = { .spe = request->spe, .trbe = request->trbe };
	uint8_t *table;

	if (request->irq && wiring_fits(request->irq, fw->madt.nr_cpus))
		return -1;
	if (request->irq && request->irq->count && !request->irq->wire[0].intid)
		return fail("ACPI knows only the GIC; give the line as ppi:, spi: or gsiv:");
	if (oem_revision == UINT32_MAX)
		return fail("its OEM revision cannot be raised, so Linux would ignore a replacement; mend the firmware, or load pmukit-armv8");

	result->obstacle = find_obstacle(fw, request, result);
	changes.pmu = result->obstacle ? NULL : request->irq;
	if (changes.pmu)
		buffer_printf(&result->notes, "set the performance interrupt of %d CPUs (source: %s)\n",
			      fw->madt.nr_cpus, request->irq_source);
	changes.make_level = report_find(&fw->report, "mixed-trigger");
	if (changes.make_level)
		buffer_printf(&result->notes, "made every performance interrupt level-triggered\n");
	if (request->spe)
		buffer_printf(&result->notes, "set the SPE interrupt to GSIV %u\n", request->spe);
	if (request->trbe)
		buffer_printf(&result->notes,
			      "set the TRBE interrupt to GSIV %u; trace also needs an ARMHC500 device under each processor (make acpi)\n",
			      request->trbe);
	if (!result->notes.len && !fw->report.findings)
		buffer_printf(&result->notes, "nothing needs mending, so no interrupt changes\n");
	buffer_printf(&result->notes, "raised the OEM revision to %#x, and redid the checksum\n",
		      oem_revision + 1);

	result->mended = rewrite(&fw->madt, &changes);
	table = (uint8_t *)result->mended.data;
	put_le(table + MADT_LENGTH, 4, result->mended.len);
	put_le(table + MADT_OEM_REVISION, 4, oem_revision + 1);
	if (table[MADT_REVISION] < revision)
		table[MADT_REVISION] = revision;
	table[MADT_CHECKSUM] -= acpi_sum(table, result->mended.len);
	return 0;
}
