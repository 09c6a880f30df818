// SPDX-License-Identifier: GPL-2.0-only
/*
 * fuzz SEED ROUNDS FILE...
 *
 * Mutate the files and pass each result through the doctor's readers, rules and
 * menders. Build it with the sanitizers; they and the alarm are the judges.
 */
#include <stdio.h>
#include <unistd.h>

#include "fix.h"
#include "lib/file.h"

#define SECONDS_FOR_ONE_INPUT	60

static uint64_t state;

static uint32_t below(uint32_t limit)
{
	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (state >> 32) % limit;
}

static size_t mutate(char *data, size_t len)
{
	static const uint32_t edges[] = {
		0, 16, 17, 0xff, 0x7fffffff, 0x80000000, 0xfffffff4, 0xfffffffc, 0xffffffff,
	};
	size_t word = below(len / 4) * 4, other = below(len / 4) * 4;
	uint32_t kind = below(32);

	if (!kind)
		return below(len - 3) + 4;
	if (kind < 6)
		data[below(len)] ^= 1 << below(8);
	else if (kind < 9)
		data[below(len)] = below(256);
	else if (kind < 13)
		fdt32_st(data + word, edges[below(ARRAY_SIZE(edges))]);
	else if (kind < 17)
		memmove(data + word, data + other, 4);
	else
		fdt32_st(data + word, below(12));	/* a tag, a count or a phandle */
	return len;
}

/* Returns how far the input got: 0 refused, 1 checked, 2 mended. */
static int exercise(struct input input)
{
	static const char *const lines[] = { "ppi:7", "spi:1,2,3,4", "irq:3", "none" };
	struct fix_request request = { .irq_source = "", .trbe = below(4) ? 0 : 31 };
	struct fix_result result = {};
	struct wiring wiring;
	struct firmware fw;
	struct report about = { "input", .target = { below(2) ? 510 : 0, below(3) } };

	if (input.error || firmware_check(&fw, &input, &about))
		return 0;
	firmware_json(&fw);
	if (fw.report.not_applicable)
		return 1;

	if (!below(3) && !wiring_parse(lines[below(ARRAY_SIZE(lines))], &wiring))
		request.irq = &wiring;
	if (input.kind == INPUT_MADT ? madt_fix(&fw, &request, &result) :
				       dt_fix(&fw, &request, &result))
		return 1;
	if (input.kind == INPUT_TREE && overlay_blob(&result.overlay, &input.bytes))
		abort();
	overlay_source(&result.overlay);
	input.bytes = result.mended;
	if (firmware_check(&fw, &input, &about))
		return 1;
	return 2;
}

static int exercise_file(struct buffer bytes)
{
	struct contents contents;
	int furthest = 0;

	if (input_decode(bytes, "input", &contents))
		return 0;
	for (int i = 0; i < contents.count; i++) {
		int reached = exercise(contents.input[i]);

		furthest = reached > furthest ? reached : furthest;
	}
	return furthest;
}

int main(int argc, char **argv)
{
	long rounds = argc > 3 ? atol(argv[2]) : 0, reached[3] = {};

	state = rounds ? atol(argv[1]) : 0;
	while (rounds--) {
		struct buffer bytes;
		char *exact;

		alarm(SECONDS_FOR_ONE_INPUT);
		if (read_file(argv[3 + below(argc - 3)], &bytes))
			return complain("a seed");
		for (int i = below(4); i >= 0; i--)
			bytes.len = mutate(bytes.data, bytes.len);

		/* With no slack after it, one byte too far is an error. */
		exact = malloc(bytes.len);
		if (!exact)
			return EXIT_FAILURE;
		memcpy(exact, bytes.data, bytes.len);
		reached[exercise_file((struct buffer){ exact, bytes.len })]++;
		free(exact);
		release_since(NULL);
	}
	printf("%ld refused, %ld checked, %ld mended\n", reached[0], reached[1], reached[2]);
	return 0;
}
