// SPDX-License-Identifier: GPL-2.0-only
/*
 * pmu-doctor trace
 *
 * perf maps a trace buffer for every CPU, and reports any one failure as
 * "failed to mmap with 12". This narrows the CPUs down, cause by cause, to
 * those that will record.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands.h"
#include "lib/advice.h"
#include "lib/file.h"
#include "lib/system.h"

#define CS_ETM			PMU_FOLDER "/cs_etm"
#define GLOBAL_TRACE_IDS	111
/* perf's default for each CPU, and the least that TRBE takes with any page size. */
#define ROOT_BUFFER_KB		4096
#define SMALL_BUFFER_KB		128
#define ENOMEM_EFFECT		"perf record fails with \"failed to mmap with 12\" if it includes such a CPU"

struct tracer {
	const char *event;
	struct cpuset online, sources, sinks, usable;
	long buffer_kb;
	bool load_modules, mend_firmware;
	struct advice advice;
};

/* Whether firmware describes a device with one of the two names. */
static bool is_described(const char *dt_name, const char *acpi_name)
{
	static const char *const buses[] = { "platform", "amba", "acpi" };

	for (size_t i = 0; i < ARRAY_SIZE(buses); i++) {
		const char *folder = system_path("/sys/bus/%s/devices", buses[i]);

		for (char **name = list_folder(folder); *name; name++) {
			const char *alias = read_text(format("%s/%s/modalias", folder, *name)) ?: "";

			if (strstr(alias, dt_name) || strstr(alias, acpi_name))
				return true;
		}
	}
	return false;
}

static bool has_driver(const char *name)
{
	return path_exists(system_path("/sys/bus/platform/drivers/%s", name));
}

static bool uses_acpi(void)
{
	return path_exists(system_path("/sys/firmware/acpi/tables"));
}

static bool has_shared_sink(void)
{
	for (char **name = list_folder(system_path(CS_ETM "/sinks")); *name; name++)
		if (!starts_with(*name, "trbe"))
			return true;
	return false;
}

static void find_devices(struct tracer *t)
{
	bool shared_sink = has_shared_sink();

	t->online = online_cpus();
	for_each_cpu(cpu, &t->online) {
		if (path_exists(system_path(CS_ETM "/cpu%d", cpu)))
			cpuset_add(&t->sources, cpu);
		if (path_exists(system_path("/sys/bus/coresight/devices/trbe%d", cpu)) ||
		    (shared_sink &&
		     path_exists(system_path(CS_ETM "/cpu%d/connections/out:0", cpu))))
			cpuset_add(&t->sinks, cpu);
	}
	t->usable = cpuset_and(&t->sources, &t->sinks);
}

static void check_sources(struct tracer *t)
{
	struct cpuset missing = cpuset_minus(&t->online, &t->sources);
	bool none = !cpuset_count(&t->sources);

	if (!cpuset_count(&missing))
		return;
	if (none && !is_described("arm,embedded-trace-extension", "ARMHC500")) {
		advice_finding(
			&t->advice, "firmware-no-ete",
			uses_acpi() ?
				"the ACPI tables have no ARMHC500 device under any processor" :
				"the device tree has no arm,embedded-trace-extension node",
			"no CPU has a trace source, even if the cores have an ETE");
		t->mend_firmware = true;
	} else if (none && !has_driver("coresight-etm4x")) {
		advice_finding(&t->advice, "module-not-loaded", "coresight-etm4x is not loaded",
			       "perf has no cs_etm event, or no CPU to use it on");
		t->load_modules = true;
	} else {
		advice_finding(&t->advice, "no-source",
			       format("there is no cs_etm/cpuN for %s: firmware describes no ETE there, or it did not probe",
				      cpuset_name(&missing)),
			       "perf record fails with \"failed to mmap with 12\", or \"Not found on CPU\", if it includes such a CPU");
	}
}

static void check_sinks(struct tracer *t)
{
	struct cpuset missing = cpuset_minus(&t->online, &t->sinks);
	bool none = !cpuset_count(&t->sinks);

	if (!cpuset_count(&missing) || (!cpuset_count(&t->sources) && has_shared_sink()))
		return;
	if (none && uses_acpi() && kernel_version() <= 601) {
		advice_finding(&t->advice, "kernel-too-old",
			       format("Linux %s does not look for TRBE in ACPI tables; 6.12 does",
				      kernel_release()), ENOMEM_EFFECT);
	} else if (none && uses_acpi() &&
		   has_word(kernel_argument("initcall_blacklist"), ",", "arm_pmu_acpi_init")) {
		advice_finding(&t->advice, "blacklisted",
			       "initcall_blacklist names arm_pmu_acpi_init, which makes the TRBE device; take it out",
			       ENOMEM_EFFECT);
	} else if (none && !is_described("arm,trace-buffer-extension", "arm,trbe")) {
		advice_finding(
			&t->advice, "firmware-no-trbe",
			uses_acpi() ?
				"the MADT does not give every CPU the same TRBE interrupt, or the kernel lacks CONFIG_CORESIGHT_TRBE" :
				"the device tree has no arm,trace-buffer-extension node",
			"no CPU has a sink, so perf record fails with \"failed to mmap with 12\"");
		t->mend_firmware = true;
	} else if (none && !has_driver("arm_trbe")) {
		advice_finding(&t->advice, "module-not-loaded", "coresight-trbe is not loaded",
			       "no CPU has a sink, so perf record fails with \"failed to mmap with 12\"");
		t->load_modules = true;
	} else if (t->advice.log && strstr(t->advice.log, "unmapped at EL0")) {
		advice_finding(&t->advice, "kpti", "TRBE cannot work with page table isolation; boot with kpti=off",
			       ENOMEM_EFFECT);
	} else {
		advice_finding(&t->advice, "no-sink",
			       format("there is no trbeN for %s: secure firmware or a hypervisor keeps the buffer, or an erratum rules it out",
				      cpuset_name(&missing)), ENOMEM_EFFECT);
	}
}

static void check_named_sink(struct tracer *t)
{
	const char *sink = strstr(t->event, "@trbe"), *rest;
	int keep;

	if (!sink)
		return;
	advice_finding(&t->advice, "per-cpu-sink",
		       format("%.*s is one CPU's own buffer, so the others cannot reach it; name no sink",
			      (int)strcspn(sink + 1, ",/"), sink + 1),
		       "perf record fails with \"failed to mmap with 12\" on every other CPU");

	/* Take the term out, with one of the commas beside it. */
	rest = sink + strcspn(sink, ",/");
	keep = sink - t->event - (*rest != ',' && sink > t->event && sink[-1] == ',');
	t->event = format("%.*s%s", keep, t->event, rest + (*rest == ','));
}

static void check_trace_ids(struct tracer *t)
{
	int count = cpuset_count(&t->usable), kept = 0;
	struct cpuset first = {};

	if (count <= GLOBAL_TRACE_IDS || kernel_version() <= 601 || kernel_version() >= 612)
		return;
	for_each_cpu(cpu, &t->usable)
		if (kept++ < GLOBAL_TRACE_IDS)
			cpuset_add(&first, cpu);
	t->usable = first;
	advice_finding(&t->advice, "too-many-cpus",
		       format("Linux %s has %d trace IDs for %d CPUs; from 6.12 each sink has its own",
			      kernel_release(), GLOBAL_TRACE_IDS, count),
		       "perf record fails with \"failed to mmap with 12\" unless -C names few enough CPUs");
}

static void check_memory(struct tracer *t)
{
	const char *available = proc_field(system_path("/proc/meminfo"), "MemAvailable");
	long count = cpuset_count(&t->usable), kb = available ? atol(available) : 0;

	if (!available || t->buffer_kb * count <= kb)
		return;
	advice_finding(&t->advice, "no-memory",
		       format("%ld MiB are free, and perf wants %ld MiB for each of %ld CPUs",
			      kb >> 10, t->buffer_kb >> 10, count),
		       "perf record fails with \"failed to mmap with 12\"");
	while (t->buffer_kb > SMALL_BUFFER_KB && 2 * t->buffer_kb * count > kb)
		t->buffer_kb /= 2;
}

/*
 * Do what perf does. The mappings stay until we exit, so that they compete as
 * perf's do. Returns 0, mmap's errno, or perf_event_open's negated.
 */
static int map_buffer(uint32_t type, int cpu, size_t size)
{
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int fd = perf_open(&attr, 0, cpu, -1, 0), error = 0;
	size_t ring = 2 * getpagesize();
	struct perf_event_mmap_page *page;

	if (fd < 0)
		return -errno;
	page = mmap(NULL, ring, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (page != MAP_FAILED) {
		page->aux_offset = ring;
		page->aux_size = size;
		page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, ring);
	}
	if (page == MAP_FAILED)
		error = errno;
	close(fd);
	return error;
}

static void try_buffers(struct tracer *t)
{
	uint32_t type = read_number(system_path(CS_ETM "/type"), 0);
	long kb = geteuid() ? SMALL_BUFFER_KB : t->buffer_kb;
	struct cpuset failed = {};
	int error = 0;

	if (!system_is_live())
		return advice_skip(&t->advice, "mapping the buffers, which needs the running machine");
	for_each_cpu(cpu, &t->usable) {
		int result = map_buffer(type, cpu, kb << 10);

		if (is_denial(-result))
			return advice_skip(&t->advice, "mapping the buffers, which this user may not try");
		if (result == EPERM)
			return advice_finding(&t->advice, "mlock-limit",
					      "this user may not lock enough memory (kernel.perf_event_mlock_kb, ulimit -l)",
					      "perf record fails with \"Permission error mapping pages\"; root has no such limit");
		if (result) {
			error = abs(result);
			cpuset_add(&failed, cpu);
		}
	}
	if (!error)
		return;
	t->usable = cpuset_minus(&t->usable, &failed);
	advice_finding(&t->advice, "mmap-fails",
		       format("mapping a buffer fails on %s (%s): no path to a sink, no trace ID or no memory is left",
			      cpuset_name(&failed), errno_name(error)), ENOMEM_EFFECT);
}

static void advise_recording(struct tracer *t)
{
	const char *cpus = cpuset_list(&t->usable);
	bool all = cpuset_count(&t->usable) == cpuset_count(&t->online);
	struct buffer command = {};

	buffer_printf(&command, "perf record -e %s", shell_word(t->event));
	if (t->buffer_kb < ROOT_BUFFER_KB)
		buffer_printf(&command, " -m,%ldK", t->buffer_kb);
	buffer_printf(&command, "%s",
		      all ? " -- ls" : format(" -C %s -- taskset -c %s ls", cpus, cpus));
	t->advice.next_step = format("record on %s, with your program in place of ls",
				     cpuset_name(&t->usable));
	advice_root_command(&t->advice, command.data);
}

static void advise(struct tracer *t)
{
	struct advice *advice = &t->advice;

	if (cpuset_count(&t->usable)) {
		advise_recording(t);
	} else if (t->mend_firmware) {
		advice->next_step = "if the cores have ETE and TRBE (Armv9), describe them and reboot; N is TRBE's PPI, from the SoC's manual";
		advice_root_command(advice, format("pmu-doctor fix -o %s --trbe ppi:N",
						   uses_acpi() ? "madt.cpio" : "trace.dtbo"));
		if (uses_acpi())
			advice_command(advice, "make acpi    # in pmukit's source, for the SSDT");
	} else if (t->load_modules) {
		advice->next_step = "load the CoreSight drivers, and look again";
		advice_root_command(advice, "modprobe -a coresight-etm4x coresight-trbe");
		advice_root_command(advice, "pmu-doctor trace");
	} else {
		advice->next_step = "no CPU can record until that is mended";
	}
}

int command_trace(const struct options *options)
{
	static const char *const topics[] = { "trbe:", "TRBE", "coresight-etm4x", NULL };
	struct tracer t = { .event = options->event ?: "cs_etm//u", .buffer_kb = ROOT_BUFFER_KB };

	if (options->operands[0])
		return usage_error("trace takes no operand; give perf's event with -e");
	if (options->root)
		system_set_root(options->root);
	if (system_require_mounts())
		return complain(options->root ?: "this machine");
#if !defined(__aarch64__) && !defined(__arm__)
	if (system_is_live())
		return usage_error("ETE and TRBE are Arm's; run this there, or give a copy of its /proc and /sys with --root");
#endif

	t.advice.log = kernel_log(topics);
	find_devices(&t);
	check_sources(&t);
	check_sinks(&t);
	check_named_sink(&t);
	check_trace_ids(&t);
	check_memory(&t);
	if (cpuset_count(&t.usable))
		try_buffers(&t);
	advise(&t);

	if (options->json) {
		printf("{\"online\": \"%s\", \"sources\": \"%s\", \"sinks\": \"%s\", \"usable\": \"%s\", %s}\n",
		       cpuset_list(&t.online), cpuset_list(&t.sources), cpuset_list(&t.sinks),
		       cpuset_list(&t.usable), advice_json(&t.advice));
	} else {
		printf("online:        %s\n", cpuset_name(&t.online));
		printf("trace sources: %s\n", cpuset_name(&t.sources));
		printf("sinks:         %s\n", cpuset_name(&t.sinks));
		advice_print(&t.advice);
	}
	return t.advice.report.findings ? EXIT_FAULTS : EXIT_HEALTHY;
}
