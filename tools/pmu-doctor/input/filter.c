// SPDX-License-Identifier: GPL-2.0-only
/* Pass bytes through another program, within limits of time and size. */
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "input/input.h"
#include "lib/file.h"

#define FILTER_SECONDS	30

static void exec_filter(const char *const argv[], const int fds[3])
{
	struct rlimit size = { MAX_FILE_SIZE, MAX_FILE_SIZE };

	for (int i = 0; i < 3; i++)
		dup2(fds[i], i);
	/* A source can include a pipe or a device that never ends. */
	setrlimit(RLIMIT_FSIZE, &size);
	alarm(FILTER_SECONDS);
	execvp(argv[0], (char *const *)argv);
	_exit(127);
}

static int filter_through(const char *const argv[], const int fds[3], struct buffer *out)
{
	pid_t pid = fork();
	int status, fd;

	if (!pid)
		exec_filter(argv, fds);
	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		return fail("cannot run %s: %m", argv[0]);
	if (WIFSIGNALED(status))
		return fail("%s gave up on it (%s)", argv[0], strsignal(WTERMSIG(status)));
	if (WEXITSTATUS(status) == 127)
		return fail("reading source needs %s, which is not installed; install it or give the .dtb",
			    argv[0]);

	fd = fds[status ? STDERR_FILENO : STDOUT_FILENO];
	lseek(fd, 0, SEEK_SET);
	if (read_fd(fd, out))
		return -1;
	if (status)
		return fail("%s refuses it: %.*s", argv[0], (int)strcspn(out->data, "\n"),
			    out->data);
	return 0;
}

int run_filter(const char *const argv[], const struct buffer *in, struct buffer *out)
{
	int fds[3], ret;

	for (int i = 0; i < 3; i++)
		fds[i] = memfd_create(argv[0], MFD_CLOEXEC);
	if (fds[0] < 0 || fds[1] < 0 || fds[2] < 0 || write_fd(fds[0], in) ||
	    lseek(fds[0], 0, SEEK_SET))
		ret = fail("cannot run %s: %m", argv[0]);
	else
		ret = filter_through(argv, fds, out);
	for (int i = 0; i < 3; i++)
		close(fds[i]);
	return ret;
}
