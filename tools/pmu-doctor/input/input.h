/* SPDX-License-Identifier: GPL-2.0-only */
/* Whatever form a user has, reduced to flattened trees or a binary MADT. */
#ifndef DOCTOR_INPUT_H
#define DOCTOR_INPUT_H

#include "lib/util.h"

#define FDT_MAGIC_BYTES	"\xd0\x0d\xfe\xed"
#define MAX_TREES	1024

/* The kind of file that a tree came out of, and has to go back into. */
enum container { CONTAINER_NONE, CONTAINER_ANDROID, CONTAINER_FIT, CONTAINER_ZIMAGE };

struct input {
	enum { INPUT_TREE, INPUT_MADT } kind;
	struct buffer bytes;
	enum container container;
	const char *error;	/* why this one of a file's trees cannot be had */
};

/* What one file holds: at least one input. */
struct contents {
	struct input *input;
	int count;
};

/* @path is a file, a folder or "-". */
int input_read(const char *path, struct contents *contents);
/* The same for bytes in memory; a source's includes are relative to @path. */
int input_decode(struct buffer bytes, const char *path, struct contents *contents);

bool has_magic(const struct buffer *bytes, size_t offset, const char *magic);
/* Unpack gzip or zlib data of at most @limit bytes, and leave in @in what follows it. */
int decompress(struct buffer *in, size_t limit, struct buffer *out);
/* Pass @in through a program. Its first complaint becomes the failure. */
int run_filter(const char *const argv[], const struct buffer *in, struct buffer *out);

/* The converters. */
int tree_from_folder(const char *path, struct buffer *fdt);
int tree_from_source(char *text, const char *path, struct buffer *fdt);
/* Returns 1 if @bytes are neither a flattened tree nor an image that holds some. */
int container_read(const struct buffer *bytes, struct contents *contents);
/* Returns 1 if @text holds no hex dump of an ACPI table. */
int madt_from_dump(const char *text, struct buffer *madt);

#endif
