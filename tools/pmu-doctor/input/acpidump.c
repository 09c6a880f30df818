// SPDX-License-Identifier: GPL-2.0-only
/* Find the MADT in a hex dump from acpidump or "iasl -d". */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "input/input.h"

#define ROW_BYTES	16

struct row {
	unsigned long offset;
	unsigned char byte[ROW_BYTES];
	size_t len;
};

/* "  0010: 42 58 50 43 ...  BXPC", perhaps quoted in a mail. */
static bool parse_row(const char *line, struct row *row)
{
	const unsigned char *s = (const unsigned char *)line + strspn(line, " \t>");
	size_t digits = strspn((const char *)s, "0123456789abcdefABCDEF");

	if (digits < 4 || digits > 8 || s[digits] != ':')
		return false;
	row->offset = strtoul((const char *)s, NULL, 16);
	s += digits + 1;
	for (row->len = 0; row->len < ROW_BYTES; s += 3) {
		if (!isblank(s[0]) || !isxdigit(s[1]) || !isxdigit(s[2]) ||
		    (s[3] && !isspace(s[3])))
			break;
		row->byte[row->len++] = strtoul((const char *)s, NULL, 16);
	}
	return row->len;
}

int madt_from_dump(const char *text, struct buffer *madt)
{
	size_t size = 0;
	bool is_dump = false;
	int number = 0;

	*madt = (struct buffer){};
	for (const char *line = text; *line; line += *line == '\n') {
		struct row row;
		bool is_row = parse_row(line, &row);

		line += strcspn(line, "\n");
		number++;
		if (!is_row)
			continue;
		is_dump = true;
		if (!madt->len) {
			if (row.offset || row.len < 8 || memcmp(row.byte, "APIC", 4))
				continue;
			for (int i = 7; i >= 4; i--)
				size = size << 8 | row.byte[i];
		}
		if (row.offset != madt->len)
			return fail("line %d: the MADT's dump jumps from byte 0x%zx to 0x%lx; run acpidump again",
				    number, madt->len, row.offset);
		buffer_add(madt, row.byte, row.len);
		if (madt->len >= size)
			return 0;
	}
	if (madt->len)
		return fail("the MADT's dump ends after %zu of %zu bytes; run acpidump again",
			    madt->len, size);
	if (is_dump)
		return fail("looks like an ACPI dump with no MADT in it; run acpidump -n APIC");
	return 1;
}
