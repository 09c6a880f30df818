// SPDX-License-Identifier: GPL-2.0-only
/* Put the changes that made a refused call work into plain words. */
#include <errno.h>
#include <string.h>

#include "explain/explain.h"
#include "lib/file.h"

#define SEE_DOCTOR	"run pmu-doctor to see why"

static const char *permission(const struct call *call, const char *what, int needs_paranoid)
{
	const char *remedy, *cause = permission_cause(call->thread, needs_paranoid, &remedy);

	return format("%s is not permitted: %s%s%s", what, cause, remedy ? "; run as root, or: " : "",
		      remedy ?: "");
}

static const char *denied_field(const struct call *call, const struct attr_field *field)
{
	if (!strcmp(field->name, "REGS_INTR") && lockdown_mode())
		return format("the kernel is locked down (%s), and keeps its registers secret",
			      lockdown_mode());
	if (!strcmp(field->name, "namespaces"))
		return "namespace records need CAP_PERFMON";
	return permission(call, field->name, 1);
}

static const char *field_reason(const struct call *call, const struct attr_field *field)
{
	const char *name = field->name;

	if (is_denial(call->error))
		return denied_field(call, field);
	if (call->error == E2BIG && call->kernel_size <= (uint32_t)field->offset)
		return format("the program is from a newer kernel: %s lies beyond the %u bytes that Linux %s knows",
			      name, call->kernel_size, kernel_release());
	if (has_word("exclude_user exclude_kernel", " ", name))
		return "this PMU cannot tell user mode from kernel mode when it counts; leave out :u and :k";
	if (has_word("exclude_hv exclude_idle exclude_host exclude_guest", " ", name))
		return format("this PMU has no filter for %s; leave it 0", name);
	if (!strcmp(name, "precise_ip"))
		return "this PMU cannot sample that precisely; leave out :p";
	if (!strcmp(name, "BRANCH_STACK") || !strcmp(name, "branch_sample_type"))
		return "this PMU cannot record branches that way; leave out -b and -j";
	if (call->group != -1 && has_word("pinned exclusive", " ", name))
		return format("only a group's leader may set %s", name);
	if (call->group != -1 && !strcmp(name, "inherit"))
		return "a group's events must agree on inherit";
	if (starts_with(name, "bit") || starts_with(name, "__reserved"))
		return format("Linux %s does not know this field; the program is from a newer kernel, or did not clear the attribute",
			      kernel_release());
	if (!kernel_knows_field(call, field))
		return format("Linux %s refuses this %s on any event: it is from a newer kernel, not built in, or needs another field",
			      kernel_release(), name);
	return format("this PMU does not take this %s, or not with the other fields", name);
}

static const char *size_reason(const struct call *call)
{
	uint32_t size = call->attr.f.size;

	if (size < PERF_ATTR_SIZE_VER0 || size > MAX_ATTR_SIZE)
		return format("%u is no size of a perf_event_attr; set it to sizeof(attr)", size);
	return format("the program is from a newer kernel: it sets fields beyond the %u bytes that Linux %s knows",
		      call->kernel_size, kernel_release());
}

static const char *group_reason(const struct call *call, const struct group *group)
{
	if (call->error == EBADF)
		return "group_fd is not an open perf event";
	if (group->members && (group->pid != call->pid || group->cpu != call->cpu))
		return "a group's events must be for the same task and CPU as its leader";
	return format("the group is too large: the event works alone, but the PMU cannot count it together with the %s already there; split the group",
		      group->members ? format("%d", group->members) : "events");
}

static const char *target_reason(const struct call *call)
{
	bool denied = is_denial(call->error);

	if (call->flags & PERF_FLAG_PID_CGROUP)
		return denied ? permission(call, "watching a cgroup", 0) :
				"pid is not the descriptor of a cgroup that perf can watch";
	if (call->pid == -1 && denied)
		return permission(call, "watching a whole CPU", 0);
	if (call->pid == -1)
		return call->cpu == -1 ? "pid and cpu cannot both be -1" :
					 "this event follows a task, not a whole CPU";
	if (denied)
		return format("process %d is not this user's to watch; that needs CAP_PERFMON",
			      call->pid);
	return format("process %d does not exist, or is ending", call->pid);
}

static const char *cpu_reason(const struct call *call)
{
	struct cpuset online = online_cpus();

	if (!cpuset_has(&online, call->cpu))
		return format("that CPU is offline or does not exist; online: %s",
			      cpuset_list(&online));
	return "the event's PMU does not cover that CPU; " SEE_DOCTOR;
}

static const char *sampling_reason(const struct call *call)
{
	for (const struct live_pmu *pmu = live_pmus(); pmu; pmu = pmu->next)
		if (attr_is_hardware(&call->attr) && pmu->sampling && !strcmp(pmu->sampling, "timer"))
			return "pmukit polls with a timer here, which samples only cycles unless it is loaded with timer_any_event=1";
	if (call->error == EOPNOTSUPP)
		return "the PMU can count this, but has no overflow interrupt to sample it with; " SEE_DOCTOR;
	return "the PMU can count this, but not sample it with that period";
}

static const char *pmu_reason(const struct call *call)
{
	if (attr_is_hardware(&call->attr))
		return live_pmus() ?
			       "the PMU refuses even plain cycles; " SEE_DOCTOR :
			       "no driver has the CPU's PMU, so there are no hardware events; " SEE_DOCTOR;
	if (call->attr.f.type >= PERF_TYPE_MAX && !pmu_name_of_type(call->attr.f.type))
		return "no PMU has this type; read the number from " PMU_FOLDER "/*/type";
	if (is_denial(call->error))
		return permission(call, "this kind of event", -1);
	return "this kernel has no such event, or not for this task or CPU";
}

static const char *change_reason(const struct call *call, const struct change *change,
				 const struct group *group, const char **field)
{
	static const char *const fields[] = {
		[CHANGE_SIZE] = "size",
		[CHANGE_FREQUENCY] = "sample_freq",
		[CHANGE_OPEN_FLAGS] = "the flags argument",
		[CHANGE_SAMPLING] = "sample_period",
		[CHANGE_USER_ONLY] = "exclude_kernel=0",
		[CHANGE_GROUP] = "group_fd",
		[CHANGE_TARGET] = "pid",
		[CHANGE_CPU] = "cpu",
		[CHANGE_EVENT] = "config",
		[CHANGE_PMU] = "type, config",
	};

	*field = fields[change->kind];
	switch (change->kind) {
	case CHANGE_SIZE:
		return size_reason(call);
	case CHANGE_FREQUENCY:
		return format("the frequency is above kernel.perf_event_max_sample_rate, which is %ld",
			      read_number("/proc/sys/kernel/perf_event_max_sample_rate", 0));
	case CHANGE_FIELD:
		*field = change->field->name;
		if (change->field->set && strcmp(change->field->set, "flags"))
			*field = format("%s %s", change->field->set, *field);
		return field_reason(call, change->field);
	case CHANGE_OPEN_FLAGS:
		return format("Linux %s does not take these flags", kernel_release());
	case CHANGE_SAMPLING:
		*field = call->attr.f.freq ? "sample_freq" : *field;
		return sampling_reason(call);
	case CHANGE_USER_ONLY:
		return is_denial(call->error) ? permission(call, "counting in the kernel", 1) :
						"this PMU counts only in user mode; add :u";
	case CHANGE_GROUP:
		return group_reason(call, group);
	case CHANGE_TARGET:
		return target_reason(call);
	case CHANGE_CPU:
		return cpu_reason(call);
	case CHANGE_EVENT:
		return "the PMU counts cycles, but does not have this event; perf list shows those it has";
	default:
		return pmu_reason(call);
	}
}

/* For a call that no change to its fields explains. */
static const char *other_reason(const struct call *call, bool works_for_us)
{
	if (is_denial(call->error))
		return permission(call, "perf_event_open", 2);
	if (call->error == ENOSYS)
		return "the kernel was built without CONFIG_PERF_EVENTS, or a seccomp filter hides the call";
	if (call->error == EMFILE)
		return "the program has too many files open; raise ulimit -n";
	if (!call->attr_readable)
		return "the attribute is not in readable memory";
	return works_for_us ?
		       "the same call works for pmu-doctor, so the cause has passed, or lies in the program's own state" :
		       "no change to the request helps; " SEE_DOCTOR;
}

static bool needs(const struct diagnosis *found, enum change_kind kind)
{
	for (int i = 0; i < found->nr_changes; i++)
		if (found->changes[i].needed && found->changes[i].kind == kind)
			return true;
	return false;
}

struct explanation explain_call(const struct call *call, const struct group *group)
{
	struct diagnosis found = { .result = RETRY_HOPELESS };
	struct buffer fields = {}, reasons = {};

	if (call->attr_readable)
		found = find_culprits(call);
	if (found.result != RETRY_FOUND)
		return (struct explanation){
			"no field",
			format("  why: %s\n", other_reason(call, found.result == RETRY_WORKS_AS_IS))
		};

	if (found.filter_untested && needs(&found, CHANGE_PMU) && attr_is_hardware(&call->attr) &&
	    (call->error == EOPNOTSUPP || call->error == EINVAL) && live_pmus())
		return (struct explanation){
			"exclude_kernel (every other field was ruled out)",
			format("  why: this PMU cannot tell user mode from kernel mode when it counts, and %s\n",
			       permission(call, "counting both", 1))
		};

	for (int i = 0; i < found.nr_changes; i++) {
		const char *field, *reason;

		if (!found.changes[i].needed)
			continue;
		reason = format("  why: %s\n",
				change_reason(call, &found.changes[i], group, &field));
		buffer_join(&fields, ", ", field);
		if (!reasons.len || !strstr(reasons.data, reason))
			buffer_printf(&reasons, "%s", reason);
	}
	return (struct explanation){ fields.data ?: "no field", reasons.data ?: "" };
}
