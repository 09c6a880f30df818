/* SPDX-License-Identifier: GPL-2.0-only */
/* Files. Failures go through fail(). */
#ifndef DOCTOR_FILE_H
#define DOCTOR_FILE_H

#include "lib/util.h"

#define MAX_FILE_SIZE	(64 << 20)

int fail_too_large(void);
int read_fd(int fd, struct buffer *out);
int read_file(const char *path, struct buffer *out);
/* A small text file less its last newline, or NULL with errno set. */
char *read_text(const char *path);
long read_number(const char *path, long fallback);
bool path_exists(const char *path);
/* The names in a folder, with "cpu2" before "cpu10"; ends with NULL. */
char **list_folder(const char *path);
/* The last part of where a symbolic link leads, or NULL. */
const char *link_name(const char *path);
const char *base_name(const char *path);

/* Returns 0, or -1 with errno set. */
int write_fd(int fd, const struct buffer *data);
/* Replace @path by all of @data, or leave it as it was. */
int write_file(const char *path, const struct buffer *data);

#endif
