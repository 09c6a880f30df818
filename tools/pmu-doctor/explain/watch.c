// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follow a command and its children with ptrace. A seccomp filter would stop
 * them less often, but a container's own filter would hide the call from it.
 */
#include <errno.h>
#include <linux/audit.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "explain/explain.h"

#define SYSCALL_STOP	(SIGTRAP | 0x80)
#define FOLLOW_ALL	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | \
			 PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC)

/* A 64-bit kernel also runs 32-bit programs, which number their calls differently. */
static const struct abi {
	uint32_t arch;
	uint64_t perf_event_open, close;
} abis[] = {
	{ AUDIT_ARCH_X86_64, 298, 3 },
	{ AUDIT_ARCH_I386, 336, 6 },
	{ AUDIT_ARCH_AARCH64, 241, 57 },
	{ AUDIT_ARCH_ARM, 364, 6 },
	{ AUDIT_ARCH_MIPS, 4333, 4006 },
	{ AUDIT_ARCH_MIPSEL, 4333, 4006 },
	{ AUDIT_ARCH_MIPS64, 5292, 5003 },
	{ AUDIT_ARCH_MIPSEL64, 5292, 5003 },
	{ 0, SYS_perf_event_open, SYS_close },
};

/* A thread that is inside perf_event_open, or has made no other call since. */
struct pending {
	struct pending *next;
	enum { SLOT_FREE, SLOT_INSIDE, SLOT_JUST_OPENED } state;
	uint64_t address;
	struct call call;
};

static struct pending *pendings;
static volatile pid_t command;

static struct pending *pending_of(pid_t thread)
{
	struct pending *p = pendings;

	while (p && (p->state == SLOT_FREE || p->call.thread != thread))
		p = p->next;
	return p;
}

static struct pending *free_slot(void)
{
	struct pending *p = pendings;

	while (p && p->state != SLOT_FREE)
		p = p->next;
	if (!p) {
		p = alloc(1, sizeof(*p));
		p->next = pendings;
		pendings = p;
	}
	return p;
}

static bool read_memory(pid_t thread, uint64_t address, uint8_t *into, size_t size)
{
	for (size_t done = 0; done < size; done += sizeof(long)) {
		long word;

		errno = 0;
		word = ptrace(PTRACE_PEEKDATA, thread, (void *)(uintptr_t)(address + done), NULL);
		if (errno)
			return false;
		memcpy(into + done, &word, size - done < sizeof(word) ? size - done : sizeof(word));
	}
	return true;
}

static bool read_attr(pid_t thread, uint64_t address, union attr *attr)
{
	if (!read_memory(thread, address, attr->byte, PERF_ATTR_SIZE_VER0))
		return false;
	return attr->f.size > MAX_ATTR_SIZE ||
	       read_memory(thread, address, attr->byte, attr->f.size);
}

/* This runs for every call, so it must take nothing from alloc(), which never gives back. */
static pid_t process_of(pid_t thread)
{
	pid_t process = thread;
	char line[64];
	FILE *status;

	snprintf(line, sizeof(line), "/proc/%d/status", thread);
	status = fopen(line, "re");
	if (!status)
		return thread;
	while (fgets(line, sizeof(line), status) && sscanf(line, "Tgid: %d", &process) != 1)
		;
	fclose(status);
	return process;
}

static void on_entry(pid_t thread, const struct __ptrace_syscall_info *info,
		     const struct watcher *watcher)
{
	struct pending *p = pending_of(thread);
	const struct abi *abi = abis;

	while (abi->arch && abi->arch != info->arch)
		abi++;
	if (p) {
		if (p->state == SLOT_JUST_OPENED && info->entry.nr == abi->close &&
		    (int)info->entry.args[0] == p->call.fd)
			watcher->dropped(&p->call);
		p->state = SLOT_FREE;
	}
	if (info->entry.nr != abi->perf_event_open)
		return;

	p = free_slot();
	p->state = SLOT_INSIDE;
	p->address = info->entry.args[0];
	p->call = (struct call){
		.thread = thread,
		.process = process_of(thread),
		.pid = info->entry.args[1],
		.cpu = info->entry.args[2],
		.group = info->entry.args[3],
		.flags = info->entry.args[4],
	};
	p->call.attr_readable = read_attr(thread, p->address, &p->call.attr);
}

static void on_exit_stop(pid_t thread, const struct __ptrace_syscall_info *info,
			 const struct watcher *watcher)
{
	struct pending *p = pending_of(thread);
	struct call *call;

	if (!p || p->state != SLOT_INSIDE)
		return;
	call = &p->call;
	call->fd = info->exit.is_error ? -1 : info->exit.rval;
	call->error = info->exit.is_error ? abs((int)info->exit.rval) : 0;
	if (call->error == E2BIG)
		read_memory(thread, p->address + offsetof(struct perf_event_attr, size),
			    (uint8_t *)&call->kernel_size, sizeof(call->kernel_size));
	p->state = call->error ? SLOT_FREE : SLOT_JUST_OPENED;
	watcher->opened(call);
}

static int on_syscall(pid_t thread, const struct watcher *watcher)
{
	struct __ptrace_syscall_info info = {};

	if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, (void *)sizeof(info), &info) < 0)
		return errno == ESRCH ? 0 : fail("cannot see its system calls (%m); this needs Linux 5.3");
	if (info.op == PTRACE_SYSCALL_INFO_ENTRY)
		on_entry(thread, &info, watcher);
	else if (info.op == PTRACE_SYSCALL_INFO_EXIT)
		on_exit_stop(thread, &info, watcher);
	return 0;
}

/* Libraries try such instructions under a handler, so it matters only if the process dies. */
static struct {
	pid_t thread;
	uint64_t address;
} illegal;

static void on_sigill(pid_t thread)
{
	struct __ptrace_syscall_info info = {};
	uint8_t bytes[4];

	illegal.thread = 0;
	if (ptrace(PTRACE_GET_SYSCALL_INFO, thread, (void *)sizeof(info), &info) < 0 ||
	    (info.arch != AUDIT_ARCH_AARCH64 && info.arch != AUDIT_ARCH_ARM) ||
	    !read_memory(thread, info.instruction_pointer, bytes, sizeof(bytes)) ||
	    !instruction_reaches_pmu(bytes, info.arch == AUDIT_ARCH_AARCH64))
		return;
	illegal.thread = thread;
	illegal.address = info.instruction_pointer;
}

static void resume(pid_t thread, int status)
{
	int event = status >> 16, sig = WSTOPSIG(status);

	/* Job control has stopped it; it stays so until a SIGCONT. */
	if (event == PTRACE_EVENT_STOP && sig != SIGTRAP)
		ptrace(PTRACE_LISTEN, thread, NULL, NULL);
	else
		ptrace(PTRACE_SYSCALL, thread, NULL,
		       (void *)(long)(event || sig == SYSCALL_STOP ? 0 : sig));
}

/* Children that outlive the command are let go when this process ends. */
static int follow(const struct watcher *watcher)
{
	for (;;) {
		int status;
		pid_t thread = waitpid(-1, &status, __WALL);

		if (thread < 0 && errno != EINTR)
			return fail("lost track of it: %m");
		if (thread < 0)
			continue;
		if (WIFSTOPPED(status)) {
			if (WSTOPSIG(status) == SYSCALL_STOP && on_syscall(thread, watcher))
				return -1;
			if (WSTOPSIG(status) == SIGILL)
				on_sigill(thread);
			resume(thread, status);
			continue;
		}
		if (thread == illegal.thread && WIFSIGNALED(status) && WTERMSIG(status) == SIGILL)
			watcher->killed(illegal.address);
		if (thread == command)
			return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	}
}

static void pass_on(int sig)
{
	kill(command, sig);
}

static void start(char **argv, const int gate[2])
{
	bool absent;
	char go;

	close(gate[1]);
	if (read(gate[0], &go, 1) != 1)
		_exit(EXIT_CANNOT_TELL);
	close(gate[0]);
	execvp(argv[0], argv);
	absent = errno == ENOENT;
	fail("cannot run it: %m");
	complain(argv[0]);
	_exit(absent ? 127 : 126);
}

int watch_command(char **argv, const struct watcher *watcher)
{
	int gate[2], ret = 0;

	if (pipe(gate))
		return fail("%m");
	command = fork();
	if (!command)
		start(argv, gate);

	/* The terminal sends its signals to the command as well. */
	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	if (command < 0 || ptrace(PTRACE_SEIZE, command, NULL, (void *)FOLLOW_ALL) ||
	    write(gate[1], "", 1) != 1)
		ret = fail("cannot trace it (%m); kernel.yama.ptrace_scope or a container may forbid ptrace");
	close(gate[0]);
	close(gate[1]);
	if (ret)
		return ret;

	signal(SIGTERM, pass_on);
	signal(SIGHUP, pass_on);
	return follow(watcher);
}
