// SPDX-License-Identifier: GPL-2.0-only
/* The findings for a MADT. Each rule also narrows who counts and samples. */
#include "acpi/madt.h"
#include "lib/wiring.h"

#define NR_INTIDS	5120
#define EFFECT_REFUSED	"the driver gives up on every CPU, so perf prints <not supported>"

static const char *mend(const struct report *report, const char *options)
{
	return format("%s%s", report_fix_command(report, "madt.cpio"), options);
}

static const char *mend_with_line(const struct report *report)
{
	return format("%s, which looks for the line; or, if it is the usual one, run: %s",
		      module_advice(&report->target), mend(report, " --irq " USUAL_LINE));
}

static bool stop_probe(struct report *report, struct finding *f)
{
	report->counting = (struct cpuset){};
	report->sampling = (struct cpuset){};
	f->effect = EFFECT_REFUSED;
	return true;
}

/* The first CPU with the same valid PMU interrupt as each CPU; it may be that CPU. */
static int *first_users(const struct madt *madt)
{
	int *by_gsiv = alloc(NR_INTIDS, sizeof(int)), *first = alloc(madt->nr_cpus, sizeof(int));

	for (int cpu = madt->nr_cpus - 1; cpu >= 0; cpu--)
		if (intid_is_valid(madt->cpus[cpu].pmu))
			by_gsiv[madt->cpus[cpu].pmu] = cpu;
	for (int cpu = 0; cpu < madt->nr_cpus; cpu++)
		first[cpu] = intid_is_valid(madt->cpus[cpu].pmu) ? by_gsiv[madt->cpus[cpu].pmu] :
								   cpu;
	return first;
}

static bool bad_checksum(const struct madt *madt, struct report *report, struct finding *f)
{
	if (!acpi_sum(madt->data, madt->length))
		return false;
	f->where = "header";
	f->what = "the checksum is wrong";
	f->effect = "Linux accepts this from firmware, but ignores such a table in an initrd";
	f->fix = mend(report, "");
	f->warning = true;
	return true;
}

static bool zero_gsiv(const struct madt *madt, struct report *report, struct finding *f)
{
	struct cpuset zero = {};

	for (int cpu = 0; cpu < madt->nr_cpus; cpu++)
		if (!madt->cpus[cpu].pmu)
			cpuset_add(&zero, cpu);
	if (!cpuset_count(&zero))
		return false;
	report->sampling = cpuset_minus(&report->sampling, &zero);
	f->what = format("the performance interrupt of %s is 0", cpuset_name(&zero));
	f->effect = "the kernel logs \"No ACPI PMU IRQ\"; perf record gets no samples there, and a count can lose 2^32 at each wrap";
	f->fix = mend_with_line(report);
	return true;
}

static bool bad_gsiv(const struct madt *madt, struct report *report, struct finding *f)
{
	for (int cpu = 0; cpu < madt->nr_cpus; cpu++) {
		uint32_t gsiv = madt->cpus[cpu].pmu;

		if (!gsiv || intid_is_valid(gsiv))
			continue;
		f->what = format("CPU %d has GSIV %u, which is neither a PPI nor an SPI%s", cpu,
				 gsiv,
				 gsiv < INTID_PPI ? " (a GSIV is the PPI's number plus 16)" : "");
		f->fix = mend_with_line(report);
		return stop_probe(report, f);
	}
	return false;
}

static bool shared_gsiv(const struct madt *madt, struct report *report, struct finding *f)
{
	const int *first = first_users(madt);

	for (int cpu = 0; cpu < madt->nr_cpus; cpu++) {
		uint32_t gsiv = madt->cpus[cpu].pmu;

		if (first[cpu] == cpu || intid_is_ppi(gsiv))
			continue;
		f->what = format("CPUs %d and %d share GSIV %u (%s)", first[cpu], cpu, gsiv,
				 intid_name(gsiv));
		f->fix = format("%s, which can pass one line round",
				module_advice(&report->target));
		return stop_probe(report, f);
	}
	return false;
}

static bool mixed_trigger(const struct madt *madt, struct report *report, struct finding *f)
{
	const int *first = first_users(madt);

	for (int cpu = 0; cpu < madt->nr_cpus; cpu++) {
		if (madt->cpus[cpu].edge == madt->cpus[first[cpu]].edge)
			continue;
		f->what = format("CPUs %d and %d disagree on whether GSIV %u is an edge or a level",
				 first[cpu], cpu, madt->cpus[cpu].pmu);
		f->fix = mend(report, "");
		return stop_probe(report, f);
	}
	return false;
}

/* Linux groups CPUs by MIDR. The nearest thing in a MADT is the efficiency class. */
static bool mixed_gsiv(const struct madt *madt, struct report *report, struct finding *f)
{
	uint32_t first[256] = {};
	struct cpuset odd = {};

	for (int cpu = 0; cpu < madt->nr_cpus; cpu++) {
		uint32_t gsiv = madt->cpus[cpu].pmu, *usual = &first[madt->cpus[cpu].efficiency];

		if (!intid_is_valid(gsiv))
			continue;
		if (!*usual)
			*usual = gsiv;
		if (gsiv == *usual || (!intid_is_ppi(gsiv) && !intid_is_ppi(*usual)))
			continue;
		if (!cpuset_count(&odd))
			f->what = format("GSIV %u where earlier cores of that kind have %u", gsiv,
					 *usual);
		cpuset_add(&odd, cpu);
	}
	if (!cpuset_count(&odd))
		return false;
	report->sampling = cpuset_minus(&report->sampling, &odd);
	f->what = format("%s: %s", cpuset_name(&odd), f->what);
	f->effect = "the kernel logs \"mismatched PPIs detected\"; perf record gets no samples there";
	f->fix = mend_with_line(report);
	return true;
}

static bool gsiv_conflict(const struct madt *madt, struct report *report, struct finding *f)
{
	for (int cpu = 0; cpu < madt->nr_cpus; cpu++) {
		const struct gicc *gicc = &madt->cpus[cpu];
		const char *other = gicc->pmu == gicc->maintenance ? "the virtual GIC" :
				    gicc->pmu == gicc->spe ? "SPE" :
				    gicc->pmu == gicc->trbe ? "TRBE" : NULL;

		if (!gicc->pmu || !other)
			continue;
		f->what = format("CPU %d gives GSIV %u to both the PMU and %s", cpu, gicc->pmu,
				 other);
		f->effect = "whichever driver asks second fails, and one of the two numbers is likely wrong";
		f->fix = mend_with_line(report);
		report->suspect = true;
		return true;
	}
	return false;
}

static uint32_t unit_gsiv(const struct gicc *gicc, int field)
{
	return field == GICC_SPE_GSIV ? gicc->spe : gicc->trbe;
}

/* SPE and TRBE each need the same PPI on every CPU. */
static const char *unit_fault(const struct madt *madt, int field)
{
	uint32_t gsiv = unit_gsiv(&madt->cpus[0], field);

	for (int cpu = 1; cpu < madt->nr_cpus; cpu++)
		if (unit_gsiv(&madt->cpus[cpu], field) != gsiv)
			return format("is GSIV %u on CPU 0, but %u on CPU %d", gsiv,
				      unit_gsiv(&madt->cpus[cpu], field), cpu);
	if (gsiv && !intid_is_ppi(gsiv))
		return format("is GSIV %u, which is not a PPI", gsiv);
	return NULL;
}

static bool spe_interrupt(const struct madt *madt, struct report *report, struct finding *f)
{
	const char *fault = unit_fault(madt, GICC_SPE_GSIV);

	if (!fault)
		return false;
	f->what = format("the SPE interrupt %s", fault);
	f->effect = "perf has no arm_spe event; the PMU is not affected";
	f->fix = mend(report, " --spe ppi:N");
	f->warning = true;
	return true;
}

static bool trbe_interrupt(const struct madt *madt, struct report *report, struct finding *f)
{
	const char *fault = unit_fault(madt, GICC_TRBE_GSIV);

	if (!fault)
		return false;
	f->what = format("the TRBE interrupt %s", fault);
	f->effect = "instruction trace has no trbeN sinks; the PMU is not affected";
	f->fix = mend(report, " --trbe ppi:N");
	f->warning = true;
	return true;
}

static const struct {
	const char *code;
	bool (*applies)(const struct madt *madt, struct report *report, struct finding *f);
} rules[] = {
	{ "bad-checksum", bad_checksum },
	{ "zero-gsiv", zero_gsiv },
	{ "bad-gsiv", bad_gsiv },
	{ "shared-gsiv", shared_gsiv },
	{ "mixed-trigger", mixed_trigger },
	{ "mixed-gsiv", mixed_gsiv },
	{ "gsiv-conflict", gsiv_conflict },
	{ "spe-interrupt", spe_interrupt },
	{ "trbe-interrupt", trbe_interrupt },
};

void madt_check(const struct madt *madt, struct report *report)
{
	if (!madt->nr_cpus) {
		report->not_applicable = "no enabled Arm CPU (GICC entry) in this MADT";
		return;
	}
	report->nr_cpus = madt->nr_cpus;
	report->counting = cpuset_first(madt->nr_cpus);
	report->sampling = report->counting;
	for (size_t i = 0; i < ARRAY_SIZE(rules); i++) {
		struct finding f = { .code = rules[i].code, .where = "GICC" };

		if (rules[i].applies(madt, report, &f))
			report_add(report, &f);
	}
}
