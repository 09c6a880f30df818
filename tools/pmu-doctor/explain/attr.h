/* SPDX-License-Identifier: GPL-2.0-only */
/* A perf_event_attr as bytes, since the program or kernel may be newer than our headers. */
#ifndef DOCTOR_ATTR_H
#define DOCTOR_ATTR_H

#include "lib/system.h"

/* No kernel takes more than a page. */
#define MAX_ATTR_SIZE	4096
/* The size that the tables here describe, that of Linux 6.12. */
#define KNOWN_ATTR_SIZE	136

union attr {
	struct perf_event_attr f;
	uint8_t byte[MAX_ATTR_SIZE];
};

/* A number, or some bits of one. */
struct attr_field {
	const char *name;
	const char *set;	/* the list of flags that it belongs to, if any */
	int offset, size;
	int shift, width;
};

/* The fields that are not zero, but for type, size and config. Ends with a NULL name. */
const struct attr_field *attr_fields(const union attr *attr);
void attr_clear(union attr *attr, const struct attr_field *field);
bool attr_is_hardware(const union attr *attr);
/* "cycles", "raw event 0xff" */
const char *attr_event_name(const union attr *attr);
/* One indented line for each field or list of flags. */
const char *attr_dump(const union attr *attr);

#endif
