/* SPDX-License-Identifier: GPL-2.0-only */
/* A device tree's CPUs and PMU nodes, and what the in-tree driver makes of them. */
#ifndef DOCTOR_DT_H
#define DOCTOR_DT_H

#include "dt/cores.h"
#include "dt/irq.h"
#include "lib/report.h"
#include "lib/wiring.h"

#define MAX_PMUS	256

struct dt_cpu {
	struct node *node;
	uint64_t mpidr;
	struct core core;
	/* From the table of known SoCs. */
	const struct line *known_line;
	const char *known_source;
	bool known_shared;		/* other cores raise that line too */
};

/* How far a node's probe gets; the failures are in the order that they strike. */
enum probe_result {
	PROBE_BOUND,
	PROBE_DISABLED,
	PROBE_UNREACHABLE,
	PROBE_NO_DRIVER,
	PROBE_WRONG_FAMILY,
	PROBE_NO_ARMV7_NAME,
	PROBE_DEFERRED,
	PROBE_MIXED_LINES,
	PROBE_SHORT_AFFINITY,
	PROBE_REPEATED_AFFINITY,
	PROBE_NO_CPU,
	PROBE_BAD_TRIGGER,
	PROBE_REPEATED_LINE,
};

struct pmu_line {
	struct line line;
	int cpu;			/* -1 if per-CPU, or given to no CPU */
	struct node *other_user;	/* an enabled device with the same line */
};

struct dt_pmu {
	struct node *node;
	const char *compatible;		/* the one that binds, else the first */
	struct pmu_line *lines;
	int nr_lines;
	const char *line_error;		/* why the next line cannot be used */
	enum probe_result result;
	int culprit;			/* the index of the line that the probe fails at */
	struct node *obstacle;		/* the ancestor that makes it unreachable */
	struct cpuset cpus;
};

struct dt {
	struct tree tree;
	struct target target;
	const char *not_applicable;
	struct dt_cpu *cpus;
	int nr_cpus;
	struct dt_pmu *pmus;
	int nr_pmus;
	struct cpuset counting, sampling;
	/* The tree names one SoC and has the lines of this one. Either may be the mistake. */
	const char *sibling_soc;
};

#define for_each_pmu(pmu, dt) \
	for (struct dt_pmu *pmu = (dt)->pmus; pmu < (dt)->pmus + (dt)->nr_pmus; pmu++)

int dt_probe(struct dt *dt, const struct buffer *fdt, const struct target *target);
void dt_check(const struct dt *dt, struct report *report);
/* The members of a JSON object: the root's compatibles, and each CPU's line. */
const char *dt_json(const struct dt *dt);

/* The logical CPU that entry @index of a list of phandles names, or -1. */
int dt_cpu_at(const struct dt *dt, struct cells list, int index);
/* The CPUs that a per-CPU line reaches. */
struct cpuset dt_line_cpus(const struct dt *dt, const struct line *line);
bool pmu_is_per_cpu(const struct dt_pmu *pmu);
/* The line on which @pmu's driver expects @cpu's overflows, or NULL. */
const struct line *pmu_line_of(const struct dt_pmu *pmu, int cpu);
bool pmu_has_name_of(const struct dt *dt, const struct dt_pmu *pmu, enum pmu_family family);
/* How to hand these cores to pmukit; NULL if it does not drive them. */
const char *dt_module_advice(const struct dt *dt);

/* Resolve @wire on the GIC, or else on @controller. NULL on failure. */
const struct line *dt_wire_line(const struct dt *dt, const struct wire *wire,
				struct node *controller);
void dt_look_up_soc(struct dt *dt);
/* Whether the table gives every CPU a line. */
bool dt_soc_is_known(const struct dt *dt);

#endif
