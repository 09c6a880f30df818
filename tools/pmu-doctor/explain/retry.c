// SPDX-License-Identifier: GPL-2.0-only
/* Repeat a refused call in this process, asking for less, until the kernel accepts it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "explain/explain.h"
#include "lib/file.h"

struct retry {
	const struct call *call;
	int group, cgroup;	/* our copies of the program's descriptors */
	struct diagnosis found;
};

static int borrow_fd(const struct call *call, int fd)
{
	int process = syscall(SYS_pidfd_open, call->process, 0);
	int copy = syscall(SYS_pidfd_getfd, process, fd, 0);

	close(process);
	/* A bad descriptor has to stay bad, and -1 would mean no group. */
	return copy < 0 ? INT32_MAX : copy;
}

static void offer(struct buffer *changes, bool applies, enum change_kind kind,
		  const struct attr_field *field)
{
	if (applies)
		buffer_add(changes, &(struct change){ kind, field }, sizeof(struct change));
}

/* The period has a change of its own, and a retry must not start what the program would not. */
static bool is_optional(const struct attr_field *field)
{
	return !has_word("sample_period sample_freq freq disabled", " ", field->name);
}

/* From the mildest to the most drastic. */
static void list_changes(const struct call *call, struct diagnosis *found)
{
	const struct perf_event_attr *attr = &call->attr.f;
	uint64_t max_rate = read_number("/proc/sys/kernel/perf_event_max_sample_rate", 1);
	struct buffer changes = {};

	offer(&changes, call->kernel_size && call->kernel_size != attr->size, CHANGE_SIZE, NULL);
	offer(&changes, attr->freq && attr->sample_freq > max_rate, CHANGE_FREQUENCY, NULL);
	for (const struct attr_field *field = attr_fields(&call->attr); field->name; field++)
		offer(&changes, is_optional(field), CHANGE_FIELD, field);
	offer(&changes, call->flags & ~(PERF_FLAG_FD_CLOEXEC | PERF_FLAG_PID_CGROUP),
	      CHANGE_OPEN_FLAGS, NULL);
	offer(&changes, attr->sample_period, CHANGE_SAMPLING, NULL);
	offer(&changes, !attr->exclude_kernel, CHANGE_USER_ONLY, NULL);
	offer(&changes, call->group != -1, CHANGE_GROUP, NULL);
	offer(&changes, call->pid || call->flags & PERF_FLAG_PID_CGROUP, CHANGE_TARGET, NULL);
	offer(&changes, call->cpu != -1, CHANGE_CPU, NULL);
	offer(&changes, attr_is_hardware(&call->attr), CHANGE_EVENT, NULL);
	offer(&changes, true, CHANGE_PMU, NULL);
	found->changes = (struct change *)changes.data;
	found->nr_changes = changes.len / sizeof(struct change);
}

static void apply(const struct change *change, struct call *call)
{
	struct perf_event_attr *attr = &call->attr.f;

	switch (change->kind) {
	case CHANGE_SIZE:
		attr->size = call->kernel_size < MAX_ATTR_SIZE ? call->kernel_size : MAX_ATTR_SIZE;
		break;
	case CHANGE_FREQUENCY:
		attr->sample_freq = 1;
		break;
	case CHANGE_FIELD:
		attr_clear(&call->attr, change->field);
		break;
	case CHANGE_OPEN_FLAGS:
		call->flags &= PERF_FLAG_PID_CGROUP;
		break;
	case CHANGE_SAMPLING:
		attr->freq = 0;
		attr->sample_period = 0;
		break;
	case CHANGE_USER_ONLY:
		attr->exclude_kernel = 1;
		break;
	case CHANGE_TARGET:
		call->flags &= ~PERF_FLAG_PID_CGROUP;
		call->pid = 0;
		break;
	case CHANGE_CPU:
		/* An event for a whole CPU must name one. */
		call->cpu = call->pid == -1 || call->flags & PERF_FLAG_PID_CGROUP ? 0 : -1;
		break;
	case CHANGE_GROUP:
		call->group = -1;
		break;
	case CHANGE_EVENT:
	case CHANGE_PMU:
		attr->type = change->kind == CHANGE_PMU ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE;
		attr->config = 0;
		break;
	}
}

/* Returns 0, or the error. The event is closed at once. */
static int attempt(const struct retry *retry)
{
	struct call call = *retry->call;
	pid_t pid;
	int fd;

	for (int i = 0; i < retry->found.nr_changes; i++)
		if (retry->found.changes[i].needed)
			apply(&retry->found.changes[i], &call);

	/* "Myself" is the program's thread, if that is what its group follows. */
	pid = call.flags & PERF_FLAG_PID_CGROUP ? retry->cgroup :
	      !call.pid && call.group != -1 ? call.thread : call.pid;
	fd = perf_open(&call.attr, pid, call.cpu, call.group == -1 ? -1 : retry->group, call.flags);
	if (fd < 0)
		return errno;
	close(fd);
	return 0;
}

static bool changes_kernel_filter(const struct change *change)
{
	return change->kind == CHANGE_USER_ONLY ||
	       (change->kind == CHANGE_FIELD && !strcmp(change->field->name, "exclude_kernel"));
}

static void choose_none(struct retry *retry)
{
	for (int i = 0; i < retry->found.nr_changes; i++)
		retry->found.changes[i].needed = false;
}

/* Search the changes up to @limit: each alone, then all together less those not needed. */
static bool search(struct retry *retry, enum change_kind limit)
{
	struct change *changes = retry->found.changes;
	int count = 0;

	while (count < retry->found.nr_changes && changes[count].kind <= limit)
		count++;
	for (int i = 0; i < count; i++) {
		choose_none(retry);
		changes[i].needed = true;
		if (!attempt(retry))
			return true;
	}

	/* Changing that filter can itself be refused, by the driver or for permission. */
	for (int keep_filter = 0; keep_filter < 2; keep_filter++) {
		int error;

		for (int i = 0; i < count; i++)
			changes[i].needed = !keep_filter || !changes_kernel_filter(&changes[i]);
		error = attempt(retry);
		if (error == EACCES && !keep_filter && retry->call->attr.f.exclude_kernel)
			retry->found.filter_untested = true;
		if (error)
			continue;
		for (int i = count - 1; i >= 0; i--) {
			if (!changes[i].needed)
				continue;
			changes[i].needed = false;
			changes[i].needed = attempt(retry);
		}
		return true;
	}
	choose_none(retry);
	return false;
}

/* If the program has given up root, do the same for a while. Returns whom to go back to, or -1. */
static uid_t act_as(const struct call *call)
{
	const char *ids = proc_field(format("/proc/%d/status", call->thread), "Uid");
	const char *effective = ids ? strchr(ids, '\t') : NULL;
	uid_t own = geteuid();

	if (!own && effective && !seteuid(strtoul(effective, NULL, 10)))
		return own;
	return -1;
}

static void act_as_self(uid_t own)
{
	if (own != (uid_t)-1 && seteuid(own))
		abort();
}

struct diagnosis find_culprits(const struct call *call)
{
	struct retry retry = {
		.call = call,
		.group = call->group == -1 ? -1 : borrow_fd(call, call->group),
		.cgroup = call->flags & PERF_FLAG_PID_CGROUP ? borrow_fd(call, call->pid) : -1,
	};
	uid_t own = act_as(call);

	list_changes(call, &retry.found);
	if (!attempt(&retry))
		retry.found.result = RETRY_WORKS_AS_IS;
	else if (!search(&retry, CHANGE_CPU) && !search(&retry, CHANGE_EVENT) &&
		 !search(&retry, CHANGE_PMU))
		retry.found.result = RETRY_HOPELESS;
	act_as_self(own);
	close(retry.group);
	close(retry.cgroup);
	return retry.found;
}

bool kernel_knows_field(const struct call *call, const struct attr_field *field)
{
	union attr plain = call->attr;
	int fd;

	for (const struct attr_field *other = attr_fields(&call->attr); other->name; other++)
		if (other->offset != field->offset || other->shift != field->shift)
			attr_clear(&plain, other);
	plain.f.type = PERF_TYPE_SOFTWARE;
	plain.f.config = PERF_COUNT_SW_CPU_CLOCK;
	plain.f.disabled = 1;
	plain.f.exclude_kernel = 1;
	fd = perf_open(&plain, 0, -1, -1, 0);
	if (fd >= 0)
		close(fd);
	return fd >= 0 || (errno != EINVAL && errno != E2BIG);
}
