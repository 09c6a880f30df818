// SPDX-License-Identifier: GPL-2.0-only
/* pmu-doctor with no command: gather the facts of this machine. */
#include <sys/utsname.h>

#include "commands.h"
#include "lib/file.h"
#include "live/live.h"

static bool is_virtual(void)
{
	static const char *const makers[] = {
		"QEMU", "KVM", "Xen", "VMware", "Parallels", "Cloud Hypervisor", "Virtual",
	};
	const char *dmi = format("%s %s", read_text("/sys/class/dmi/id/sys_vendor") ?: "",
				 read_text("/sys/class/dmi/id/product_name") ?: "");
	const char *board = read_text("/proc/device-tree/compatible") ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(makers); i++)
		if (strstr(dmi, makers[i]))
			return true;
	return !strcmp(board, "linux,dummy-virt") || path_exists("/proc/device-tree/hypervisor") ||
	       has_word(proc_field("/proc/cpuinfo", "flags"), " ", "hypervisor");
}

static void read_firmware(struct live *live)
{
	struct firmware *firmware = alloc(1, sizeof(*firmware));
	const char *path = live_firmware_path();
	const struct target any = {};
	struct contents contents;

	/* Only Arm's firmware describes the PMU. */
	if (!path || !live_arch())
		return;
	if (input_read(path, &contents) || firmware_judge(firmware, path, &contents, 0, &any))
		advice_skip(&live->advice,
			    format("the firmware's description, %s: %s", path, failure()));
	else if (!firmware->report.not_applicable)
		live->firmware = firmware;
}

static void gather(struct live *live)
{
	static const char *const topics[] = {
		"hw perfevents", "pmukit:", "ACPI PMU", "Performance counters", "Performance Events",
		"Flags mismatch", NULL
	};
	struct utsname name = {};

	live->online = online_cpus();
	live->pmus = live_pmus();
	live->pmukit = live->pmus && live->pmus->sampling;
	live->virtual = is_virtual();
	uname(&name);
	live->architecture = format("%s", name.machine);
	module_identify(live);
	live->trials = try_cpus(&live->online, live->pmus);
	read_firmware(live);
	live->advice.log = kernel_log(topics);
	if (!live->advice.log)
		advice_skip(&live->advice, "the kernel's log, which needs root");
}

int command_live(const struct options *options)
{
	struct live live = {};

	if (options->operands[0])
		return usage_error("put the command before its options");
	if (system_require_mounts())
		return complain("this machine");

	gather(&live);
	live_diagnose(&live);
	live_next_step(&live);
	if (options->json)
		live_print_json(&live);
	else
		live_print(&live);
	if (live.cause == CAUSE_UNTRIED)
		return EXIT_CANNOT_TELL;
	return live.cause ? EXIT_FAULTS : EXIT_HEALTHY;
}
