// SPDX-License-Identifier: GPL-2.0-only
/* pmu-doctor explain: keep the refusals that were not mere probing, and report them. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "explain/explain.h"
#include "lib/file.h"
#include "live/live.h"

#define MAX_REFUSALS	512
#define TRACKED_FDS	4096

/* Calls that differ only in their CPU or task are one refusal. */
struct refusal {
	struct call call;
	struct explanation explanation;
	struct cpuset cpus;
	int count;
	bool probing;
	struct refusal *next;
};

static struct refusal *refusals, **last_link = &refusals;
static int nr_refusals, nr_calls, nr_unexamined;

static struct leader {
	pid_t process;
	int fd;
	struct group group;
} leaders[TRACKED_FDS];

static struct group *group_of(const struct call *call)
{
	static struct group unknown;
	struct leader *leader = &leaders[(unsigned int)call->group % TRACKED_FDS];

	if (leader->process == call->process && leader->fd == call->group)
		return &leader->group;
	unknown.members = 0;
	return &unknown;
}

static bool same_event(const struct call *a, const struct call *b)
{
	return a->attr.f.type == b->attr.f.type && a->attr.f.config == b->attr.f.config;
}

static bool same_request(const struct call *a, const struct call *b)
{
	return !memcmp(&a->attr, &b->attr, sizeof(a->attr)) && a->flags == b->flags &&
	       (a->group == -1) == (b->group == -1) && (a->pid == -1) == (b->pid == -1);
}

/*
 * A tool that drops a feature and tries again has got what it wanted. Another
 * event that happens to follow is no retry if it lacks the mode filter, or the
 * sampling, that was asked for; nor is the same request on another CPU.
 */
static bool is_retry(const struct call *refused, const struct call *opened)
{
	const struct perf_event_attr *before = &refused->attr.f, *after = &opened->attr.f;

	if (!same_event(refused, opened) || (before->sample_period && !after->sample_period))
		return false;
	if (before->exclude_user > after->exclude_user ||
	    before->exclude_kernel > after->exclude_kernel)
		return false;
	if (!same_request(refused, opened))
		return true;
	return refused->group == -1 && (opened->cpu == refused->cpu || opened->cpu == -1 ||
					refused->cpu == -1);
}

static void on_success(const struct call *call)
{
	if (call->group == -1)
		leaders[call->fd % TRACKED_FDS] = (struct leader){
			call->process, call->fd, { 1, call->pid, call->cpu }
		};
	else
		group_of(call)->members++;

	for (struct refusal *r = refusals; r; r = r->next)
		if (r->call.process == call->process && is_retry(&r->call, call))
			r->probing = true;
}

/* A tool that tries events until one opens, and closes that unused, was only asking. */
static void on_drop(const struct call *call)
{
	for (struct refusal *r = refusals; r; r = r->next) {
		struct call other = r->call;

		other.attr.f.type = call->attr.f.type;
		other.attr.f.config = call->attr.f.config;
		if (other.thread == call->thread && !same_event(&r->call, call) &&
		    same_request(&other, call))
			r->probing = true;
	}
}

static void on_kill(uint64_t address)
{
	const char *module = target_module(&(struct target){ .arch = live_arch() });
	const char *knob = format("/sys/module/pmukit_%s/parameters/user_cycles",
				  module + strlen("pmukit-"));

	fprintf(stderr, "\npmu-doctor: it died of SIGILL at 0x%" PRIx64 ", using a PMU register from user mode\n",
		address);
	fprintf(stderr, "  why: the kernel closes those registers, and idle undoes a module that opens them once\n");
	if (!path_exists(knob))
		fprintf(stderr, "  fix: as root, modprobe %s user_cycles=1\n", module);
	else if (starts_with(read_text(knob) ?: "", "0"))
		fprintf(stderr, "  fix: as root, echo 1 > %s\n", knob);
	else
		fprintf(stderr, "  fix: user_cycles=1 lets it read the cycle counter alone, so take out its other accesses\n");

	if (path_exists("/proc/sys/kernel/perf_user_access"))
		fprintf(stderr, "  or:  set kernel.perf_user_access=1, open a perf event with rdpmc in config1, and read\n"
			"       the register while the event's mapped page has cap_user_rdpmc\n\n");
	else
		fprintf(stderr, "  or:  open a perf event for cycles, and read() it\n\n");
}

static struct refusal *new_refusal(const struct call *call)
{
	struct refusal *r = alloc(1, sizeof(*r));

	r->call = *call;
	r->explanation = explain_call(call, group_of(call));
	*last_link = r;
	last_link = &r->next;
	nr_refusals++;
	return r;
}

static void on_call(const struct call *call)
{
	struct refusal *r = refusals;

	nr_calls++;
	if (!call->error)
		return on_success(call);

	while (r && (r->probing || r->call.process != call->process ||
		     r->call.error != call->error || !same_request(&r->call, call)))
		r = r->next;
	if (!r && nr_refusals == MAX_REFUSALS) {
		nr_unexamined++;
		return;
	}
	r = r ?: new_refusal(call);
	r->count++;
	if (call->cpu >= 0 && call->cpu < MAX_CPUS)
		cpuset_add(&r->cpus, call->cpu);
}

static bool has_fields_of(const struct refusal *whole, const struct refusal *part)
{
	char *rest = format("%s", part->explanation.fields), *field;

	while ((field = strsep(&rest, ",")))
		if (!strstr(whole->explanation.fields, field + (*field == ' ')))
			return false;
	return true;
}

/* Tools strip one feature after another. Their last try shows what is left at fault. */
static bool fold_into_later(const struct refusal *earlier)
{
	for (struct refusal *r = earlier->next; r; r = r->next) {
		if (r->probing || !same_event(&r->call, &earlier->call) ||
		    r->call.error != earlier->call.error || !has_fields_of(earlier, r))
			continue;
		r->count += earlier->count;
		r->cpus = cpuset_or(&r->cpus, &earlier->cpus);
		return true;
	}
	return false;
}

static void print_refusal(const struct refusal *r)
{
	const struct call *call = &r->call;

	fprintf(stderr, "\npmu-doctor: perf_event_open refused %s with %s (%s)%s\n",
		call->attr_readable ? attr_event_name(&call->attr) : "an event",
		errno_name(call->error), strerror(call->error),
		r->count > 1 ? format(", %d times", r->count) : "");
	fprintf(stderr, "    %-18s pid %d, cpu %s, group_fd %d, flags 0x%lx\n", "arguments",
		call->pid, cpuset_count(&r->cpus) ? cpuset_list(&r->cpus) : format("%d", call->cpu),
		call->group, call->flags);
	if (call->attr_readable)
		fprintf(stderr, "%s\n", attr_dump(&call->attr));
	fprintf(stderr, "  at fault: %s\n%s", r->explanation.fields, r->explanation.reasons);
}

static void report(void)
{
	int faults = nr_unexamined, probes = 0;

	for (struct refusal *r = refusals; r; r = r->next) {
		if (r->probing) {
			probes += r->count;
		} else if (!fold_into_later(r)) {
			print_refusal(r);
			faults += r->count;
		}
	}
	if (nr_unexamined)
		fprintf(stderr, "\npmu-doctor: only the first %d kinds of refusal were examined\n",
			MAX_REFUSALS);
	fprintf(stderr, "%spmu-doctor: %d of %d perf_event_open calls failed%s\n", faults ? "\n" : "",
		faults, nr_calls,
		probes ? format(", not counting %d that only probed for features", probes) : "");
}

int command_explain(const struct options *options)
{
	static const struct watcher watcher = { on_call, on_drop, on_kill };
	int status;

	if (!options->operands[0])
		return usage_error("explain needs a command, as in: pmu-doctor explain -- perf stat true");
	if (system_require_mounts())
		return complain("this machine");
	status = watch_command(options->operands, &watcher);
	if (status < 0)
		return complain(options->operands[0]);
	report();
	return status;
}
