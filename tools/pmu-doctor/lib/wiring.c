// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/wiring.h"

#define SPI_END		1020
#define EPPI_END	1120
#define ESPI_END	5120

static const struct {
	const char *prefix;
	uint32_t base, end;
} kinds[] = {
	{ "ppi:", INTID_PPI, INTID_SPI },
	{ "spi:", INTID_SPI, SPI_END },
	{ "gsiv:", 0, ESPI_END },
	{ "irq:" },
};

bool intid_is_ppi(uint64_t intid)
{
	return (intid >= INTID_PPI && intid < INTID_SPI) ||
	       (intid >= INTID_EPPI && intid < EPPI_END);
}

bool intid_is_valid(uint64_t intid)
{
	return intid_is_ppi(intid) || (intid >= INTID_SPI && intid < SPI_END) ||
	       (intid >= INTID_ESPI && intid < ESPI_END);
}

const char *intid_name(uint32_t intid)
{
	if (intid >= INTID_ESPI)
		return format("extended SPI %u", intid - INTID_ESPI);
	if (intid >= INTID_EPPI)
		return format("extended PPI %u", intid - INTID_EPPI);
	if (intid >= INTID_SPI)
		return format("SPI %u", intid - INTID_SPI);
	return format("PPI %u", intid - INTID_PPI);
}

static int fail_syntax(const char *text)
{
	return fail("'%s' is not an interrupt; write ppi:7, spi:60,61 (one for each CPU), gsiv:23 or none",
		    text);
}

static bool take_number(const char **text, uint32_t *number)
{
	unsigned long long value;
	char *end;

	*text += strspn(*text, " ");
	if (!isdigit((unsigned char)**text))
		return false;
	value = strtoull(*text, &end, strncasecmp(*text, "0x", 2) ? 10 : 16);
	*text = end + strspn(end, " ");
	*number = value;
	return value <= UINT32_MAX;
}

static int set_intid(struct wire *wire, size_t kind)
{
	uint64_t intid = (uint64_t)kinds[kind].base + wire->cell[0];

	if (kinds[kind].base == INTID_PPI && intid >= INTID_SPI)
		return fail("there is no PPI %u; they run from 0 to 15, and INTID 23 is ppi:7",
			    wire->cell[0]);
	if (intid >= kinds[kind].end || !intid_is_valid(intid))
		return fail("%s%u is outside the GIC's range", kinds[kind].prefix, wire->cell[0]);
	*wire = (struct wire){ .intid = intid };
	return 0;
}

static int check_list(const struct wiring *wiring)
{
	for (int i = 0; i < wiring->count; i++) {
		if (wiring->count > 1 && intid_is_ppi(wiring->wire[i].intid))
			return fail("a PPI serves every CPU, so give only one");
		for (int j = 0; j < i; j++)
			if (!memcmp(&wiring->wire[i], &wiring->wire[j], sizeof(struct wire)))
				return fail("a line is given twice; give a shared line once");
	}
	return 0;
}

int wiring_parse(const char *text, struct wiring *wiring)
{
	size_t kind = 0;
	const char *at;

	*wiring = (struct wiring){ .wire = alloc(strlen(text), sizeof(struct wire)) };
	if (!strcasecmp(text, "none"))
		return 0;
	while (strncasecmp(text, kinds[kind].prefix, strlen(kinds[kind].prefix)))
		if (++kind == ARRAY_SIZE(kinds))
			return fail_syntax(text);

	at = strchr(text, ':');
	do {
		struct wire *wire = &wiring->wire[wiring->count++];
		int most = kinds[kind].end ? 1 : ARRAY_SIZE(wire->cell);

		do {
			at++;
			if (wire->nr_cells == most ||
			    !take_number(&at, &wire->cell[wire->nr_cells++]))
				return fail_syntax(text);
		} while (*at == '.');
		if (kinds[kind].end && set_intid(wire, kind))
			return -1;
	} while (*at == ',');
	return *at ? fail_syntax(text) : check_list(wiring);
}

int wiring_fits(const struct wiring *wiring, int nr_cpus)
{
	if (wiring->count > 1 && wiring->count != nr_cpus)
		return fail("%d interrupts were given for %d CPUs; give one for each CPU, in order",
			    wiring->count, nr_cpus);
	return 0;
}

const struct wire *wiring_of_cpu(const struct wiring *wiring, int cpu)
{
	return wiring->count ? &wiring->wire[wiring->count > 1 ? cpu : 0] : NULL;
}
