/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory, text and errors. */
#ifndef DOCTOR_UTIL_H
#define DOCTOR_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))
#define __printf(a, b)	__attribute__((__format__(__printf__, a, b)))

enum exit_status {
	EXIT_HEALTHY,
	EXIT_FAULTS,
	EXIT_CANNOT_TELL,
};

/* Zeroed memory that lives until it is released. Exits if there is none. */
void *alloc(size_t count, size_t size);
const void *alloc_mark(void);
/* Free what was allocated after @mark was taken; with NULL, everything. */
void release_since(const void *mark);

/* Bytes that grow. Once anything has been added, a NUL follows them. */
struct buffer {
	char *data;
	size_t len;
	size_t room;
};

void buffer_reserve(struct buffer *buf, size_t more);
void buffer_add(struct buffer *buf, const void *data, size_t len);
void buffer_printf(struct buffer *buf, const char *fmt, ...) __printf(2, 3);
/* Add one item of a list, after @separator unless it is the first. */
void buffer_join(struct buffer *buf, const char *separator, const char *item);

char *format(const char *fmt, ...) __printf(1, 2);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
/* Whether @word is one of the items of @list, which @separators divide. */
bool has_word(const char *list, const char *separators, const char *word);

/* Other people's text, made harmless in a terminal, a shell and JSON. */
const char *printable(const char *text);
const char *shell_word(const char *text);
const char *json_string(const char *text);

uint32_t get_le(const void *data, int bytes);

/* Record why an operation failed, and return -1. */
int fail(const char *fmt, ...) __printf(1, 2);
const char *failure(void);
/* Print the recorded failure, and return EXIT_CANNOT_TELL. */
int complain(const char *subject);

#endif
