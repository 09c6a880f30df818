/* SPDX-License-Identifier: GPL-2.0-only */
/* Mend a device tree or a MADT. */
#ifndef DOCTOR_FIX_H
#define DOCTOR_FIX_H

#include "dt/overlay.h"
#include "firmware.h"

enum form { FORM_DTSO, FORM_DTBO, FORM_DTB, FORM_AML, FORM_CPIO, NR_FORMS };

#define SHARED_LINE	"the cores share %s, which the in-tree driver can use on one CPU only"

struct fix_request {
	const struct wiring *irq;	/* NULL: use what is known */
	const char *irq_source;
	uint32_t spe, trbe;		/* INTIDs to add, or 0 */
};

struct fix_result {
	struct buffer notes;		/* lines that say what was done, and why */
	struct buffer mended;		/* the whole tree or table */
	struct overlay overlay;		/* for a tree */
	const char *obstacle;		/* why the PMU's description is left as it was */
	bool shared_line;		/* it is that the cores share one line */
};

static inline bool fix_wants_no_line(const struct fix_request *request)
{
	return request->irq && !request->irq->count;
}

/* Mend @fw, check the result into @after, and fail if a mended PMU is still at fault. */
int fix_firmware(const struct firmware *fw, const struct fix_request *request,
		 struct fix_result *result, struct firmware *after);
int dt_fix(const struct firmware *fw, const struct fix_request *request, struct fix_result *result);
int madt_fix(const struct firmware *fw, const struct fix_request *request,
	     struct fix_result *result);
/* The archive from which Linux takes a table in place of the firmware's. */
struct buffer madt_cpio(const struct buffer *table);

/* Each CPU's line, and where it comes from; NULL where none is known. */
struct choice {
	const struct line *line;
	const char *source;
	const struct dt_pmu *pmu;	/* the old node that gave this CPU a line, if any */
};

struct choice *dt_choose_lines(const struct dt *dt, const struct fix_request *request);
/* False if the CPU nodes may stand in another order than the one that Linux sees. */
bool dt_cpu_order_is_sure(const struct dt *dt);
/* The one compatible that suits all of @cpus best; NULL on failure. */
const char *dt_best_compatible(const struct dt *dt, const struct cpuset *cpus);
/* @best among the names that other kernels need of a node that replaces @old; ends with NULL. */
const char **dt_compatibles(const struct dt *dt, const char *best, const struct dt_pmu *old);

#endif
