// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"

struct block {
	struct block *next;
	max_align_t data[];
};

static struct block *blocks;
static char last_failure[2048];

static _Noreturn void out_of_memory(void)
{
	fputs("pmu-doctor: out of memory\n", stderr);
	exit(EXIT_CANNOT_TELL);
}

void *alloc(size_t count, size_t size)
{
	struct block *block = NULL;

	if (!size || count <= (SIZE_MAX - sizeof(*block)) / size)
		block = calloc(1, sizeof(*block) + count * size);
	if (!block)
		out_of_memory();
	block->next = blocks;
	blocks = block;
	return block->data;
}

const void *alloc_mark(void)
{
	return blocks;
}

void release_since(const void *mark)
{
	while (blocks != mark) {
		struct block *next = blocks->next;

		free(blocks);
		blocks = next;
	}
}

void buffer_reserve(struct buffer *buf, size_t more)
{
	char *data;

	if (buf->len + more < buf->room)
		return;
	buf->room = 2 * buf->len + more + 64;
	data = alloc(buf->room, 1);
	if (buf->len)
		memcpy(data, buf->data, buf->len);
	buf->data = data;
}

void buffer_add(struct buffer *buf, const void *data, size_t len)
{
	buffer_reserve(buf, len);
	if (len)
		memcpy(buf->data + buf->len, data, len);
	buf->len += len;
	buf->data[buf->len] = '\0';
}

static __printf(2, 0) void buffer_vprintf(struct buffer *buf, const char *fmt, va_list args)
{
	char *text;
	int len = vasprintf(&text, fmt, args);

	if (len < 0)
		out_of_memory();
	buffer_add(buf, text, len);
	free(text);
}

void buffer_printf(struct buffer *buf, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	buffer_vprintf(buf, fmt, args);
	va_end(args);
}

void buffer_join(struct buffer *buf, const char *separator, const char *item)
{
	buffer_printf(buf, "%s%s", buf->len ? separator : "", item);
}

char *format(const char *fmt, ...)
{
	struct buffer buf = {};
	va_list args;

	va_start(args, fmt);
	buffer_vprintf(&buf, fmt, args);
	va_end(args);
	return buf.data;
}

uint32_t get_le(const void *data, int bytes)
{
	uint32_t value = 0;

	memcpy(&value, data, bytes);
	return le32toh(value);
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool ends_with(const char *text, const char *suffix)
{
	size_t len = strlen(text), tail = strlen(suffix);

	return len >= tail && !strcmp(text + len - tail, suffix);
}

bool has_word(const char *list, const char *separators, const char *word)
{
	while (list && *list) {
		size_t len = strcspn(list, separators);

		if (len == strlen(word) && !memcmp(list, word, len))
			return true;
		list += len + !!list[len];
	}
	return false;
}

/* The length of the well-formed UTF-8 character at @s, or 0. */
static size_t utf8_length(const unsigned char *s)
{
	size_t len = s[0] < 0x80 ? 1 : s[0] < 0xe0 ? 2 : s[0] < 0xf0 ? 3 : 4;

	if (len > 1 && (s[0] < 0xc2 || s[0] > 0xf4))
		return 0;
	for (size_t i = 1; i < len; i++)
		if ((s[i] & 0xc0) != 0x80)
			return 0;
	/* Overlong forms, surrogates, and what lies beyond U+10FFFF. */
	if ((s[0] == 0xe0 && s[1] < 0xa0) || (s[0] == 0xed && s[1] > 0x9f) ||
	    (s[0] == 0xf0 && s[1] < 0x90) || (s[0] == 0xf4 && s[1] > 0x8f))
		return 0;
	return len;
}

static bool is_control(const unsigned char *s)
{
	return s[0] < ' ' || s[0] == 0x7f || (s[0] == 0xc2 && s[1] < 0xa0);
}

const char *printable(const char *text)
{
	const unsigned char *s = (const unsigned char *)text;
	struct buffer out = {};

	buffer_reserve(&out, strlen(text));
	while (*s) {
		size_t len = utf8_length(s);

		if (!len || is_control(s))
			buffer_add(&out, "?", 1);
		else
			buffer_add(&out, s, len);
		s += len ?: 1;
	}
	return out.data;
}

const char *shell_word(const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@";
	struct buffer out = {};

	if (*text && !text[strspn(text, plain)])
		return text;
	buffer_add(&out, "'", 1);
	for (; *text; text++) {
		if (*text == '\'')
			buffer_printf(&out, "'\\''");
		else
			buffer_add(&out, text, 1);
	}
	buffer_add(&out, "'", 1);
	return out.data;
}

const char *json_string(const char *text)
{
	const unsigned char *s = (const unsigned char *)text;
	struct buffer out = {};

	if (!text)
		return "null";
	buffer_add(&out, "\"", 1);
	while (*s) {
		size_t len = utf8_length(s);

		if (!len)
			buffer_printf(&out, "\\ufffd");
		else if (is_control(s))
			buffer_printf(&out, "\\u%04x", s[len - 1]);
		else if (*s == '"' || *s == '\\')
			buffer_printf(&out, "\\%c", *s);
		else
			buffer_add(&out, s, len);
		s += len ?: 1;
	}
	buffer_add(&out, "\"", 1);
	return out.data;
}

int fail(const char *fmt, ...)
{
	struct buffer buf = {};
	va_list args;

	va_start(args, fmt);
	buffer_vprintf(&buf, fmt, args);
	va_end(args);
	snprintf(last_failure, sizeof(last_failure), "%s", buf.data);
	return -1;
}

const char *failure(void)
{
	return format("%s", last_failure);
}

int complain(const char *subject)
{
	fflush(stdout);
	fprintf(stderr, "pmu-doctor: %s: %s\n", printable(subject), printable(last_failure));
	return EXIT_CANNOT_TELL;
}
