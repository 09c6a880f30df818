// SPDX-License-Identifier: GPL-2.0-only
/*
 * client WORD...
 *
 * Make perf_event_open calls to order. Words such as "config=1" set a field,
 * "open" makes the call and prints its errno, and "new" starts a fresh attribute.
 * After "thread", "fork" or "nobody", a thread, a child or that user does the rest.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/perf_event.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stddef.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define FLAGS_WORD	5
#define NOBODY		65534

static union {
	struct perf_event_attr f;
	unsigned long long word[64];
} attr;
static int pid, cpu = -1, group = -1, last = -1;

static void fresh(void)
{
	memset(&attr, 0, sizeof(attr));
	attr.f.size = sizeof(attr.f);
	attr.f.disabled = 1;
}

static void forbid_perf(void)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){ 4, rules }))
		abort();
}

static void set(const char *name, long long value)
{
	struct perf_event_attr *f = &attr.f;

	if (!strcmp(name, "type"))
		f->type = value;
	else if (!strcmp(name, "size"))
		f->size = value;
	else if (!strcmp(name, "config"))
		f->config = value;
	else if (!strcmp(name, "period"))
		f->sample_period = value;
	else if (!strcmp(name, "sample_type"))
		f->sample_type = value;
	else if (!strcmp(name, "flag"))
		attr.word[FLAGS_WORD] |= 1ULL << value;
	else if (!strcmp(name, "unflag"))
		attr.word[FLAGS_WORD] &= ~(1ULL << value);
	else if (!strcmp(name, "word"))
		attr.word[value] = 1;
	else if (!strcmp(name, "pid"))
		pid = value;
	else if (!strcmp(name, "cpu"))
		cpu = value;
	else if (!strcmp(name, "group"))
		group = value;
	else if (!strcmp(name, "exit"))
		exit(value);
	else
		abort();
}

static void open_event(void)
{
	last = syscall(SYS_perf_event_open, &attr, pid, cpu, group, 0);
	if (last < 0)
		printf("errno %d\n", errno);
}

/* As benchmarks do, with no event open. */
static void read_cycle_register(void)
{
#if defined(__aarch64__)
	asm volatile("mrs x0, pmccntr_el0" : : : "x0");
#elif defined(__arm__)
	asm volatile("mrc p15, 0, r0, c9, c13, 0" : : : "r0");
#endif
}

static void *obey(void *words)
{
	for (char **word = words; *word; word++) {
		char *value = strchr(*word, '=');
		pthread_t thread;

		if (value) {
			*value++ = '\0';
			set(*word, strtoll(value, NULL, 0));
		} else if (!strcmp(*word, "open")) {
			open_event();
		} else if (!strcmp(*word, "close")) {
			close(last);
		} else if (!strcmp(*word, "lead")) {
			group = last;
			attr.f.disabled = 0;
		} else if (!strcmp(*word, "new")) {
			fresh();
		} else if (!strcmp(*word, "read-register")) {
			read_cycle_register();
		} else if (!strcmp(*word, "undefined")) {
			raise(SIGILL);
		} else if (!strcmp(*word, "seccomp")) {
			forbid_perf();
		} else if (!strcmp(*word, "exec")) {
			execvp(word[1], word + 1);
			abort();
		} else if (!strcmp(*word, "thread")) {
			pthread_create(&thread, NULL, obey, word + 1);
			pthread_join(thread, NULL);
			break;
		} else if (!strcmp(*word, "fork")) {
			if (fork() && wait(NULL) > 0)
				break;
		} else if (strcmp(*word, "nobody") || setuid(NOBODY)) {
			abort();
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IONBF, 0);
	fresh();
	obey(argv + 1);
	return 0;
}
