// SPDX-License-Identifier: GPL-2.0-only
/* The findings for a device tree: one function, and one code, for each rule. */
#include "dt/dt.h"

#define EFFECT_UNBOUND	"no driver binds to the node, so perf prints <not supported>"
#define EFFECT_REFUSED	"the driver's probe fails, so perf prints <not supported>"
#define EFFECT_SILENT	"perf record gets no samples, and a count can lose 2^32 at each wrap"

struct subject {
	const struct dt *dt;
	const struct dt_pmu *pmu;	/* NULL in a rule for the whole tree */
	struct report *report;
	struct cpuset uncovered;
};

static const char *mend(const struct subject *s)
{
	return report_fix_command(s->report, s->report->in_image ? "pmu.dtb" : "pmu.dtbo");
}

static const char *edit_or_mend(const struct subject *s, const char *edit)
{
	return format("%s, or run: %s", edit, mend(s));
}

/* The line that this SoC's cores are known to share, or NULL. */
static const struct line *known_shared_line(const struct subject *s)
{
	for (int cpu = 0; cpu < s->dt->nr_cpus; cpu++)
		if (s->dt->cpus[cpu].known_shared)
			return s->dt->cpus[cpu].known_line;
	return NULL;
}

/* For a fault that only the right interrupt mends. */
static const char *mend_with_line(const struct subject *s)
{
	const struct line *shared = known_shared_line(s);
	const char *module = dt_module_advice(s->dt);

	if (module && shared)
		return format("%s; this SoC's cores share %s, which no node can describe", module,
			      line_name(shared));
	if (dt_soc_is_known(s->dt))
		return mend(s);
	if (!module)
		return format("%s --irq LINE", mend(s));
	return format("%s, which looks for the line; to keep what it finds, then run there: %s",
		      module, mend(s));
}

static const struct line *culprit(const struct subject *s)
{
	return &s->pmu->lines[s->pmu->culprit].line;
}

static bool is_bound(const struct subject *s)
{
	return s->pmu->result == PROBE_BOUND;
}

static bool is_used(const struct dt_pmu *pmu, int index)
{
	return pmu_is_per_cpu(pmu) || pmu->lines[index].cpu >= 0;
}

static bool disabled_node(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_DISABLED || !cpuset_count(&s->uncovered))
		return false;
	/* An overlay leaves behind the node that it replaces. */
	for_each_pmu(other, s->dt)
		if (other->result == PROBE_BOUND && !strcmp(other->compatible, s->pmu->compatible))
			return false;
	f->what = "the node is disabled";
	f->effect = EFFECT_UNBOUND;
	f->fix = edit_or_mend(s, "unless the board's secure firmware locks the PMU, set status = \"okay\"");
	return true;
}

static bool unreachable_node(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_UNREACHABLE)
		return false;
	f->what = format("it lies below %s, which is %s", node_path(s->pmu->obstacle),
			 s->pmu->obstacle->enabled ? "not a bus" : "disabled");
	f->effect = EFFECT_UNBOUND;
	f->fix = edit_or_mend(s, "move the node to the root");
	return true;
}

static bool unknown_compatible(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_NO_DRIVER)
		return false;
	if (pmu_driver(s->pmu->compatible))
		f->what = format("Linux %s does not know the name \"%s\", which came in %s",
				 version_name(s->dt->target.version), s->pmu->compatible,
				 version_name(pmu_since(s->pmu->compatible)));
	else
		f->what = format("no driver for these cores knows \"%s\"", s->pmu->compatible);
	f->effect = EFFECT_UNBOUND;
	f->fix = mend(s);
	return true;
}

static bool no_armv7_name(const struct subject *s, struct finding *f)
{
	const struct target *target = &s->dt->target;

	if (s->pmu->result == PROBE_NO_ARMV7_NAME) {
		f->effect = format("this 32-bit Linux %s has no driver for such a name, so perf prints <not supported>",
				   version_name(target->version));
	} else if (is_bound(s) && target->arch == ARCH_ARM && target->arm_pmuv3 == MAYBE &&
		   !pmu_has_name_of(s->dt, s->pmu, FAMILY_ARMV7)) {
		f->effect = "a 32-bit kernel binds it only with CONFIG_ARM_PMUV3, which is off by default";
		f->warning = true;
	} else {
		return false;
	}
	f->what = format("\"%s\" has no ARMv7 name to fall back on", s->pmu->compatible);
	f->fix = edit_or_mend(s, "add \"" ARMV7_FALLBACK "\" to the compatible");
	return true;
}

static bool wrong_core(const struct subject *s, struct finding *f)
{
	struct cpuset misfits = {};

	if (s->pmu->result == PROBE_WRONG_FAMILY) {
		misfits = cpuset_first(s->dt->nr_cpus);
		f->effect = pmu_driver(s->pmu->compatible) == FAMILY_ARMV7 ?
			"a 64-bit kernel has no such driver, so perf prints <not supported>; for a 32-bit kernel, which has, give --arch arm" :
			"that driver is for another architecture, so perf prints <not supported>";
	} else if (is_bound(s)) {
		for_each_cpu(cpu, &s->pmu->cpus) {
			const struct core *core = &s->dt->cpus[cpu].core;

			/* Across families it is the fallback name, under a 32-bit kernel. */
			if (core->family == pmu_driver(s->pmu->compatible) &&
			    !pmu_suits(s->pmu->compatible, core))
				cpuset_add(&misfits, cpu);
		}
		f->effect = "the driver takes event numbers from another core's table; some may count the wrong thing";
		f->warning = true;
	}
	if (!cpuset_count(&misfits))
		return false;
	f->what = format("\"%s\" does not suit the core of %s", s->pmu->compatible,
			 cpuset_name(&misfits));
	f->fix = mend(s);
	return true;
}

static bool no_interrupts(const struct subject *s, struct finding *f)
{
	if (!is_bound(s) || s->pmu->nr_lines || s->pmu->line_error)
		return false;
	f->what = "the node has no interrupt";
	f->effect = "perf record cannot sample hardware events, and a count can lose 2^32 at each wrap";
	f->fix = mend_with_line(s);
	return true;
}

static bool bad_interrupt(const struct subject *s, struct finding *f)
{
	if (s->pmu->result == PROBE_DEFERRED) {
		f->what = format("the controller of %s is disabled", line_name(culprit(s)));
		f->effect = "the probe waits for ever, so perf prints <not supported>";
	} else if (is_bound(s) && s->pmu->line_error) {
		f->what = format("interrupt %d cannot be used: %s", s->pmu->nr_lines,
				 s->pmu->line_error);
		f->effect = "the driver sees only the interrupts before it";
	} else {
		return false;
	}
	f->fix = mend_with_line(s);
	return true;
}

static bool ppi_out_of_range(const struct subject *s, struct finding *f)
{
	const struct line *line = s->pmu->nr_lines ? &s->pmu->lines[0].line : NULL;

	if (!is_bound(s) || !line || !line_is_miscounted_ppi(line))
		return false;
	f->what = format("there is no PPI %u; a device tree counts PPIs from 0, not from INTID 16",
			 line->written.cell[1]);
	f->effect = format("the kernel takes it for %s; %s", line_name(line), EFFECT_SILENT);
	f->fix = mend_with_line(s);
	s->report->suspect = true;
	return true;
}

static bool mixed_interrupts(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_MIXED_LINES)
		return false;
	f->what = format("%s is per-CPU, so it must be the only interrupt, not one of %d",
			 line_name(culprit(s)), s->pmu->nr_lines);
	f->effect = EFFECT_REFUSED;
	f->fix = edit_or_mend(s, "give one PPI, or one SPI for each CPU");
	return true;
}

static bool shared_single_spi(const struct subject *s, struct finding *f)
{
	if (!is_bound(s) || s->pmu->nr_lines != 1 || pmu_is_per_cpu(s->pmu) ||
	    s->pmu->node->prop[PROP_INTERRUPT_AFFINITY] || !cpuset_count(&s->uncovered))
		return false;
	f->what = format("one interrupt (%s) for %d CPUs", line_name(&s->pmu->lines[0].line),
			 cpuset_count(&s->uncovered) + 1);
	f->effect = format("the in-tree driver counts on CPU 0 only; tasks on %s read zero",
			   cpuset_name(&s->uncovered));
	f->fix = dt_module_advice(s->dt) ?: mend_with_line(s);
	if (dt_soc_is_known(s->dt) && !known_shared_line(s))
		f->fix = mend(s);
	return true;
}

static bool no_affinity(const struct subject *s, struct finding *f)
{
	if (!is_bound(s) || s->pmu->nr_lines < 2 || s->dt->nr_cpus == 1 ||
	    s->pmu->node->prop[PROP_INTERRUPT_AFFINITY])
		return false;
	f->what = format("%d interrupts and no interrupt-affinity", s->pmu->nr_lines);
	f->effect = "the driver gives them to CPU 0, 1 and so on, which is wrong if Linux boots on another core";
	f->fix = mend(s);
	f->warning = true;
	return true;
}

static bool short_affinity(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_SHORT_AFFINITY)
		return false;
	f->what = format("%d interrupts, but interrupt-affinity names no node for %s",
			 s->pmu->nr_lines, line_name(culprit(s)));
	f->effect = EFFECT_REFUSED;
	f->fix = edit_or_mend(s, "list one CPU for each interrupt");
	return true;
}

static bool repeated_affinity(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_REPEATED_AFFINITY)
		return false;
	f->what =
		format("interrupt-affinity names CPU %d twice", s->pmu->lines[s->pmu->culprit].cpu);
	f->effect = EFFECT_REFUSED;
	f->fix = edit_or_mend(s, "list each CPU once");
	return true;
}

static bool empty_affinity(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_NO_CPU || !cpuset_count(&s->uncovered))
		return false;
	f->what = "its affinity, or its PPI's partition, names no CPU";
	f->effect = EFFECT_REFUSED;
	f->fix = edit_or_mend(s, "name nodes of /cpus");
	return true;
}

static bool bad_trigger(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_BAD_TRIGGER)
		return false;
	f->what = format("%s is low or falling, and a GIC takes an SPI only high or rising",
			 line_name(culprit(s)));
	f->effect = EFFECT_REFUSED;
	f->fix = edit_or_mend(s, "use IRQ_TYPE_LEVEL_HIGH");
	return true;
}

static bool repeated_interrupt(const struct subject *s, struct finding *f)
{
	if (s->pmu->result != PROBE_REPEATED_LINE)
		return false;
	f->what =
		format("%s is already another CPU's, or another PMU node's", line_name(culprit(s)));
	f->effect = EFFECT_REFUSED;
	f->fix = mend_with_line(s);
	return true;
}

static bool overlapping_pmus(const struct subject *s, struct finding *f)
{
	for (const struct dt_pmu *other = s->dt->pmus; is_bound(s) && other < s->pmu; other++) {
		struct cpuset both = cpuset_and(&other->cpus, &s->pmu->cpus);

		if (other->result != PROBE_BOUND || !cpuset_count(&both))
			continue;
		f->what = format("it and %s both claim %s", node_path(other->node),
				 cpuset_name(&both));
		f->effect = "two drivers program the same counters, and only one gets the interrupt; samples are lost and counts can be wrong";
		f->fix = edit_or_mend(s, "give each node its own CPUs, by ppi-partitions or interrupt-affinity");
		s->report->suspect = true;
		return true;
	}
	return false;
}

static bool interrupt_conflict(const struct subject *s, struct finding *f)
{
	for (int i = 0; is_bound(s) && i < s->pmu->nr_lines; i++) {
		const struct pmu_line *entry = &s->pmu->lines[i];

		if (!entry->other_user || !is_used(s->pmu, i))
			continue;
		f->what = format("%s is also the interrupt of %s", line_name(&entry->line),
				 node_path(entry->other_user));
		f->effect = "whichever driver asks second fails, and one of the two numbers is likely wrong";
		f->fix = mend_with_line(s);
		s->report->suspect = true;
		return true;
	}
	return false;
}

static bool differs_from_table(const struct subject *s, const struct line *line, int cpu,
			       struct finding *f)
{
	const struct dt_cpu *known = &s->dt->cpus[cpu];

	if (!line || !known->known_line || !line_contradicts(line, known->known_line))
		return false;
	f->what = format("CPU %d has %s, but this SoC uses %s (source: %s)", cpu, line_name(line),
			 line_name(known->known_line), known->known_source);
	f->effect = EFFECT_SILENT;
	f->fix = mend_with_line(s);
	if (s->dt->sibling_soc)
		f->fix = format("these are the lines of %s; if that is the SoC, correct the root's compatible, and otherwise run: %s --irq LINE",
				s->dt->sibling_soc, mend(s));
	s->report->suspect = true;
	return true;
}

static bool wrong_interrupt(const struct subject *s, struct finding *f)
{
	for_each_cpu(cpu, &s->pmu->cpus)
		if (differs_from_table(s, pmu_line_of(s->pmu, cpu), cpu, f))
			return true;
	return false;
}

static bool no_pmu_node(const struct subject *s, struct finding *f)
{
	if (s->dt->nr_pmus)
		return false;
	f->what = "no node describes the CPUs' PMU";
	f->effect = "perf stat -e cycles prints <not supported>";
	f->fix = mend_with_line(s);
	if (dt_module_advice(s->dt) && dt_soc_is_known(s->dt) && !known_shared_line(s))
		f->fix = edit_or_mend(s, dt_module_advice(s->dt));
	return true;
}

static bool cpu_uncovered(const struct subject *s, struct finding *f)
{
	if (!cpuset_count(&s->dt->counting) || !cpuset_count(&s->uncovered))
		return false;
	/* The finding for a shared line has named them already. */
	if (report_find(s->report, "shared-single-spi"))
		return false;
	f->what = format("no working PMU node covers %s", cpuset_name(&s->uncovered));
	f->effect = "a task counts nothing while it runs there";
	f->fix = mend_with_line(s);
	return true;
}

static bool split_phandle(const struct subject *s, struct finding *f)
{
	for_each_node(node, &s->dt->tree) {
		if (!node->split_phandle)
			continue;
		f->where = node_path(node);
		f->what = "its phandle and linux,phandle differ";
		f->effect = "the kernel takes the first, and references to the other lead nowhere";
		f->fix = "apply NAME-pmu-2.dtbo after NAME-pmu-1.dtbo, or neither";
		s->report->suspect = true;
		return true;
	}
	return false;
}

struct rule {
	const char *code;
	bool (*applies)(const struct subject *s, struct finding *f);
};

static const struct rule node_rules[] = {
	{ "disabled-node", disabled_node },
	{ "unreachable-node", unreachable_node },
	{ "unknown-compatible", unknown_compatible },
	{ "no-armv7-name", no_armv7_name },
	{ "wrong-core", wrong_core },
	{ "no-interrupts", no_interrupts },
	{ "bad-interrupt", bad_interrupt },
	{ "ppi-out-of-range", ppi_out_of_range },
	{ "mixed-interrupts", mixed_interrupts },
	{ "shared-single-spi", shared_single_spi },
	{ "no-affinity", no_affinity },
	{ "short-affinity", short_affinity },
	{ "repeated-affinity", repeated_affinity },
	{ "empty-affinity", empty_affinity },
	{ "bad-trigger", bad_trigger },
	{ "repeated-interrupt", repeated_interrupt },
	{ "overlapping-pmus", overlapping_pmus },
	{ "interrupt-conflict", interrupt_conflict },
	{ "wrong-interrupt", wrong_interrupt },
};

static const struct rule tree_rules[] = {
	{ "no-pmu-node", no_pmu_node },
	{ "cpu-uncovered", cpu_uncovered },
	{ "split-phandle", split_phandle },
};

static void apply_rules(const struct subject *s, const struct rule *rules, size_t count)
{
	const char *where = s->pmu ? node_path(s->pmu->node) : "/";

	for (size_t i = 0; i < count; i++) {
		struct finding f = { .code = rules[i].code, .where = where };

		if (rules[i].applies(s, &f))
			report_add(s->report, &f);
	}
}

void dt_check(const struct dt *dt, struct report *report)
{
	struct cpuset all = cpuset_first(dt->nr_cpus);
	struct subject s = { dt, NULL, report, cpuset_minus(&all, &dt->counting) };

	report->target = dt->target;
	report->not_applicable = dt->not_applicable;
	if (dt->not_applicable)
		return;
	report->nr_cpus = dt->nr_cpus;
	report->counting = dt->counting;
	report->sampling = dt->sampling;

	for_each_pmu(pmu, dt) {
		s.pmu = pmu;
		apply_rules(&s, node_rules, ARRAY_SIZE(node_rules));
	}
	s.pmu = NULL;
	apply_rules(&s, tree_rules, ARRAY_SIZE(tree_rules));
}
