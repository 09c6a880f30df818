// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/file.h"

int fail_too_large(void)
{
	return fail("larger than the limit of %d MiB; a device tree or MADT is far smaller",
		    MAX_FILE_SIZE >> 20);
}

int read_fd(int fd, struct buffer *out)
{
	struct stat st;

	*out = (struct buffer){};
	if (fstat(fd, &st))
		return fail("%m");
	if (st.st_size > MAX_FILE_SIZE)
		return fail_too_large();
	buffer_reserve(out, st.st_size + 1);
	while (out->len <= MAX_FILE_SIZE) {
		ssize_t got;

		buffer_reserve(out, 1);
		got = read(fd, out->data + out->len, out->room - out->len - 1);
		if (!got)
			return 0;
		if (got < 0 && errno != EINTR)
			return fail("%m");
		if (got > 0)
			out->len += got;
	}
	return fail_too_large();
}

int read_file(const char *path, struct buffer *out)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	int ret;

	if (fd < 0)
		return fail("%m%s", errno == EACCES && geteuid() ? "; run as root" : "");
	ret = read_fd(fd, out);
	close(fd);
	return ret;
}

char *read_text(const char *path)
{
	struct buffer text = {};

	if (read_file(path, &text))
		return NULL;
	if (text.len && text.data[text.len - 1] == '\n')
		text.data[text.len - 1] = '\0';
	return text.data;
}

long read_number(const char *path, long fallback)
{
	const char *text = read_text(path);

	return text && *text ? strtol(text, NULL, 0) : fallback;
}

bool path_exists(const char *path)
{
	return !access(path, F_OK);
}

static int is_not_dot(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}

char **list_folder(const char *path)
{
	struct dirent **entries;
	int count = scandir(path, &entries, is_not_dot, versionsort);
	char **names = alloc(count > 0 ? count + 1 : 1, sizeof(*names));

	for (int i = 0; i < count; i++) {
		names[i] = format("%s", entries[i]->d_name);
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	return names;
}

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *link_name(const char *path)
{
	char *target = alloc(PATH_MAX, 1);

	return readlink(path, target, PATH_MAX - 1) < 0 ? NULL : base_name(target);
}

int write_fd(int fd, const struct buffer *data)
{
	for (size_t done = 0; done < data->len;) {
		ssize_t put = write(fd, data->data + done, data->len - done);

		if (put < 0 && errno != EINTR)
			return -1;
		if (put > 0)
			done += put;
	}
	return 0;
}

int write_file(const char *path, const struct buffer *data)
{
	char *real = alloc(PATH_MAX, 1), *temporary;
	mode_t mask = umask(0), mode = 0666 & ~mask;
	sigset_t all, before;
	struct stat st;
	int fd, ret = 0;

	umask(mask);
	if (realpath(path, real) && !stat(real, &st)) {
		if (!S_ISREG(st.st_mode))
			return fail("exists and is not an ordinary file; choose another name");
		path = real;
		mode = st.st_mode & 0777;
	}

	/* A signal must not leave the temporary file behind. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	temporary = format("%s.XXXXXX", path);
	fd = mkstemp(temporary);
	if (fd < 0) {
		ret = fail("cannot write in its folder: %m");
	} else {
		/* A boot partition is often FAT, which has no modes. */
		fchmod(fd, mode);
		if (write_fd(fd, data) || fsync(fd) || rename(temporary, path)) {
			ret = fail("cannot write: %m");
			unlink(temporary);
		}
		close(fd);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ret;
}
