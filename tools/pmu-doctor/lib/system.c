// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/system.h"
#include "lib/target.h"

#ifndef CAP_PERFMON
#define CAP_PERFMON		38
#endif
#define SYSLOG_READ_ALL		3
#define SYSLOG_SIZE_BUFFER	10

static const char *root = "";

void system_set_root(const char *folder)
{
	root = folder;
}

bool system_is_live(void)
{
	return !*root;
}

const char *system_path(const char *fmt, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, fmt);
	vsnprintf(path, sizeof(path), fmt, args);
	va_end(args);
	return format("%s%s", root, path);
}

int system_require_mounts(void)
{
	if (path_exists(system_path("/proc/sys/kernel")) && path_exists(system_path("/sys/devices")))
		return 0;
	if (!system_is_live())
		return fail("it has no proc/sys/kernel and sys/devices; name a copy of a machine's /proc and /sys");
	return fail("/proc or /sys is not mounted; run: mount -t proc none /proc; mount -t sysfs none /sys");
}

const char *proc_field(const char *path, const char *key)
{
	for (const char *line = read_text(path); line; line = strchr(line, '\n')) {
		line += *line == '\n';
		if (starts_with(line, key) &&
		    line[strlen(key) + strspn(line + strlen(key), " \t")] == ':') {
			line = strchr(line, ':') + 1;
			line += strspn(line, " \t");
			return format("%.*s", (int)strcspn(line, "\n"), line);
		}
	}
	return NULL;
}

const char *kernel_release(void)
{
	return read_text(system_path("/proc/sys/kernel/osrelease")) ?: "unknown";
}

int kernel_version(void)
{
	return version_parse(kernel_release());
}

const char *kernel_argument(const char *name)
{
	char *line = read_text(system_path("/proc/cmdline"));
	const char *prefix = format("%s=", name), *word;
	struct buffer values = {};

	while ((word = strsep(&line, " ")) && strcmp(word, "--"))
		if (starts_with(word, prefix))
			buffer_join(&values, ",", word + strlen(prefix));
	return values.data;
}

const char *kernel_log(const char *const needles[])
{
	int size = system_is_live() ? klogctl(SYSLOG_SIZE_BUFFER, NULL, 0) : -1;
	struct buffer found = {};
	char *log, *line;

	if (size <= 0)
		return NULL;
	log = alloc(size + 1, 1);
	if (klogctl(SYSLOG_READ_ALL, log, size) < 0)
		return NULL;

	while ((line = strsep(&log, "\n"))) {
		/* Each starts "<6>[    1.234567] ". */
		line += strspn(line, "<0123456789>");
		if (*line == '[' && strstr(line, "] "))
			line = strstr(line, "] ") + 2;
		for (const char *const *needle = needles; *needle; needle++) {
			if (strstr(line, *needle)) {
				buffer_printf(&found, "%s\n", line);
				break;
			}
		}
	}
	return found.data ?: "";
}

const char *lockdown_mode(void)
{
	const char *modes = read_text(system_path("/sys/kernel/security/lockdown"));
	const char *chosen = modes ? strchr(modes, '[') : NULL;
	const char *mode = chosen ? format("%.*s", (int)strcspn(chosen + 1, "]"), chosen + 1) :
				    kernel_argument("lockdown");

	return mode && strcmp(mode, "none") ? mode : NULL;
}

bool is_android(void)
{
	return path_exists(system_path("/system/build.prop"));
}

const char *as_root(const char *command)
{
	return format("%s %s", is_android() ? "su 0" : "sudo", command);
}

struct cpuset online_cpus(void)
{
	return cpuset_parse(read_text(system_path("/sys/devices/system/cpu/online")) ?: "0");
}

static const char *pmu_file(const char *pmu, const char *name)
{
	return read_text(system_path(PMU_FOLDER "/%s/%s", pmu, name));
}

struct live_pmu *live_pmus(void)
{
	struct live_pmu *first = NULL, **link = &first;

	for (char **name = list_folder(system_path(PMU_FOLDER)); *name; name++) {
		const char *cpus = pmu_file(*name, "cpus");
		struct live_pmu *pmu;

		if (!cpus && strcmp(*name, "cpu"))
			continue;
		pmu = alloc(1, sizeof(*pmu));
		*pmu = (struct live_pmu){
			.name = *name,
			.type = atol(pmu_file(*name, "type") ?: "0"),
			.cpus = cpus ? cpuset_parse(cpus) : online_cpus(),
			.sampling = pmu_file(*name, "caps/sampling"),
			.interrupt = pmu_file(*name, "caps/interrupt") ?: "none",
			.interrupt_source = pmu_file(*name, "caps/interrupt_source") ?: "none",
		};
		*link = pmu;
		link = &pmu->next;
	}
	return first;
}

const char *pmu_name_of_type(uint32_t type)
{
	for (char **name = list_folder(system_path(PMU_FOLDER)); *name; name++)
		if (!strcmp(pmu_file(*name, "type") ?: "", format("%u", type)))
			return *name;
	return NULL;
}

int perf_paranoid(void)
{
	return read_number(system_path("/proc/sys/kernel/perf_event_paranoid"), NO_PARANOID);
}

bool is_denial(int error)
{
	return error == EACCES || error == EPERM;
}

const char *permission_cause(pid_t pid, int needs_paranoid, const char **remedy)
{
	const char *status = format("/proc/%d/status", pid);
	uint64_t caps = strtoull(proc_field(status, "CapEff") ?: "0", NULL, 16);
	const char *uid_map = read_text(format("/proc/%d/uid_map", pid));
	/* Capabilities count only in the first user namespace, which maps every ID. */
	bool first_namespace = !uid_map || strstr(uid_map, "4294967295");
	int paranoid = perf_paranoid();
	/* Level 3 is Debian's and Android's, and Debian's yields only to CAP_SYS_ADMIN. */
	bool capable = caps >> CAP_SYS_ADMIN & 1 || (paranoid < 3 && caps >> CAP_PERFMON & 1);

	if (paranoid > needs_paranoid && !(capable && first_namespace)) {
		/* Android's init sets the level from this property, which its shell may change. */
		*remedy = is_android() ? "setprop security.perf_harden 0" :
			  as_root(format("sysctl kernel.perf_event_paranoid=%d", needs_paranoid));
		return format("perf_event_paranoid is %d, and without %s this needs %d or less",
			      paranoid, paranoid < 3 ? "CAP_PERFMON" : "CAP_SYS_ADMIN",
			      needs_paranoid);
	}
	*remedy = NULL;
	if (atoi(proc_field(status, "Seccomp") ?: "0"))
		return "perf_event_paranoid allows it, but a seccomp filter is in force, as in most containers; allow perf_event_open in its profile";
	return "perf_event_paranoid allows it, so a security module (SELinux, AppArmor) or the PMU's driver refuses; see the audit log, or try as root";
}

int perf_open(void *attr, pid_t pid, int cpu, int group, unsigned long flags)
{
	return syscall(SYS_perf_event_open, attr, pid, cpu, group, flags);
}

const char *errno_name(int error)
{
	const char *name = NULL;

	/* Only glibc has the names, and only from 2.32. */
#if defined(__GLIBC__) && 100 * __GLIBC__ + __GLIBC_MINOR__ >= 232
	name = strerrorname_np(error);
#endif
	return name ?: format("errno %d", error);
}
