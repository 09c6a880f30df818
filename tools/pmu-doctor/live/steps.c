// SPDX-License-Identifier: GPL-2.0-only
/* Choose the one best next step: an overlay for the in-tree driver, or the module. */
#include <unistd.h>

#include "lib/file.h"
#include "live/live.h"
#include "loader.h"

static bool uses_acpi(const struct live *live)
{
	return live->firmware && live->firmware->input.kind == INPUT_MADT;
}

/* Whether fix, with what it knows now, would make every CPU count and sample. */
static bool description_can_be_mended(const struct live *live)
{
	const struct firmware *fw = live->firmware;
	struct fix_request request = {};
	struct fix_result result = {};
	struct firmware after;

	if (!fw || live_proved_lines(fw, &request))
		return false;
	if (!request.irq && (live->pmukit || report_is_healthy(&fw->report)))
		return false;
	if (fix_firmware(fw, &request, &result, &after) || result.obstacle)
		return false;
	/* A locked-down kernel ignores a table in the initrd. */
	return !(uses_acpi(live) && lockdown_mode());
}

static void mend_description(struct live *live, const char *text)
{
	live->advice.next_step = text;
	advice_root_command(&live->advice,
			    format("pmu-doctor fix -o %s", loader_best_output(live->firmware)));
}

static void load_module(struct live *live, const char *text, const char *parameters)
{
	const char *lockdown = lockdown_mode();

	live->advice.next_step = text;
	module_advise_loading(live, parameters);
	advice_root_command(&live->advice, "pmu-doctor");
	if (lockdown)
		advice_warning(&live->advice, "lockdown",
			       format("the kernel is locked down (%s)", lockdown),
			       "it loads only signed modules, and ignores ACPI tables in an initrd");
}

/* Before Linux 6.2 the module stays loaded once a task has used it. */
static void reload_module(struct live *live, const char *text, const char *parameters)
{
	if (atoi(module_file(live, "refcnt"))) {
		live->advice.next_step = format("%s, load pmukit with%s after the next boot; it is in use and cannot be unloaded",
						text, parameters);
		return;
	}
	live->advice.next_step = format("%s, load pmukit again", text);
	advice_root_command(&live->advice, format("rmmod %s", live->module));
	module_advise_loading(live, parameters);
}

static void profile_by_time(struct live *live, const char *text)
{
	live->advice.next_step = text;
	advice_command(&live->advice, "perf record -e cpu-clock -- ls");
}

static void step_without_module(struct live *live)
{
	const char *cure = "give fix the line with --irq, if the SoC's manual has it";

	if (!live->firmware_at_fault || live->intree_off)
		cure = live->virtual ? "have the hypervisor pass on the whole PMU, with its interrupt" :
				       "see the kernel's log and configuration";
	profile_by_time(live, format("%s; %s. Until then, profile by time", module_obstacle(live),
				     cure));
}

static void step_without_driver(struct live *live)
{
	bool possible = !module_obstacle(live);
	/* A hypervisor's description may be telling the truth, and the module finds out. */
	bool wanted = possible && (module_is_at_hand(live) || uses_acpi(live) ||
				   report_find(&live->advice.report, "hypervisor"));
	/* Without its PMUv3 driver, a 32-bit kernel still has the ARMv7 one for a fallback name. */
	bool can_bind = !live->intree_off || (live_arch() == ARCH_ARM &&
					      path_exists("/sys/bus/platform/drivers/armv7-pmu"));

	if (!wanted && can_bind && description_can_be_mended(live))
		mend_description(live, "write the description that lets the in-tree driver bind, and boot with it");
	else if (possible)
		load_module(live, "load pmukit, which needs no description and no reboot", "");
	else
		step_without_module(live);
}

/* The module has tried to take over, and cannot. */
static void keep_the_driver_off(struct live *live)
{
	const char *argument = boot_argument(live);

	if (!argument) {
		profile_by_time(live, "pmukit cannot replace this driver, and no boot argument turns it off on this kernel; build the kernel without it. Until then, profile by time");
		return;
	}
	load_module(live, format("pmukit cannot replace this driver while it runs; add %s to the kernel's command line and reboot, then load pmukit%s",
				 argument,
				 path_exists("/dev/kvm") ? " (KVM's guests then lose their PMU, unless the kernel has pmukit's patch)" : ""),
		    "");
}

static void step_with_driver(struct live *live)
{
	const char *refusal = module_last_code(
		live, "took-over busy in-tree-works in-use unknown-driver nmi kvm-guests");
	bool cannot = has_word("unknown-driver nmi", " ", refusal);
	bool costly = !strcmp(refusal, "kvm-guests");

	if ((module_obstacle(live) || !module_is_at_hand(live) || cannot || costly) &&
	    description_can_be_mended(live))
		mend_description(live, "write the mended description, and boot with it");
	else if (module_obstacle(live))
		step_without_module(live);
	else if (cannot)
		keep_the_driver_off(live);
	else if (costly)
		load_module(live, "if KVM's guests can do without their PMU, let pmukit take over",
			    " takeover=always");
	else if (!strcmp(refusal, "in-use"))
		load_module(live, "end what the kernel's log names as using the counters, and load pmukit",
			    "");
	else if (has_word("busy in-tree-works", " ", refusal))
		load_module(live, "let pmukit take over from the in-tree driver", " takeover=always");
	else
		load_module(live, "load pmukit, which takes over from the in-tree driver with no reboot",
			    "");
}

static void step_with_pmukit(struct live *live)
{
	if (!strcmp(live->pmus->sampling, "none"))
		live->advice.next_step = "build pmukit into this kernel, which gives a module no way to deliver samples";
	else
		reload_module(live, "to sample by timer in place of the interrupt", " route=timer");
}

static bool can_search_spis(const struct live *live)
{
	return live_arch() && !strcmp(module_file(live, "parameters/route"), "auto") &&
	       !strcmp(module_file(live, "parameters/discover"), "ppi");
}

static void step_when_healthy(struct live *live)
{
	if (live->pmukit && description_can_be_mended(live)) {
		mend_description(live, "none is needed; to let the in-tree driver use the line that pmukit found, write it down");
	} else if (live->pmukit && !strcmp(live->pmus->sampling, "timer") && can_search_spis(live)) {
		reload_module(live, "none is needed, but samples come from a timer; to search the unused SPIs for the interrupt too",
			      " discover=spi");
	} else if (live->perf_command) {
		live->advice.next_step = format("every CPU counts and samples; if perf stat does not show it, %s",
						live->perf_text);
		advice_command(&live->advice, live->perf_command);
	} else {
		live->advice.next_step = "none; hardware events count and sample on every CPU tried";
	}
}

static const char *frozen_step(const struct live *live)
{
	if (live->virtual)
		return "have the hypervisor let the counters run; QEMU without KVM counts instructions only with -icount shift=0";
	if (live_arch() == ARCH_ARM)
		return "have the boot firmware allow non-invasive debug (NIDEN, SPNIDEN); where Linux runs in Secure state, as on i.MX5 and i.MX6, secure-reg-access in the PMU's node allows counting in user mode";
	return "have the boot firmware allow non-invasive debug, which the counters need";
}

void live_next_step(struct live *live)
{
	struct advice *advice = &live->advice;

	switch (live->cause) {
	case CAUSE_NONE:
		step_when_healthy(live);
		break;
	case CAUSE_UNTRIED:
		advice->next_step = "nothing could be tried in full; run this as root, outside any container";
		break;
	case CAUSE_NO_PERF:
		advice->next_step = "boot a kernel built with CONFIG_PERF_EVENTS=y; no module can add it";
		break;
	case CAUSE_NO_HARDWARE:
		profile_by_time(live, live->virtual ?
				"turn the PMU on in the hypervisor (QEMU: -cpu host,pmu=on; libvirt: <pmu state='on'/>); until then, profile by time" :
				"profile by time, which needs no PMU");
		break;
	case CAUSE_NO_DRIVER:
		step_without_driver(live);
		break;
	case CAUSE_PERMISSION:
		advice->next_step = live->remedy ? "run perf as root, or allow it for everyone" :
						   "lift that restriction, or run outside it";
		if (live->remedy)
			advice_command(advice, live->remedy);
		break;
	case CAUSE_BUSY:
		advice->next_step = "stop whatever pins the counters: another profiler, or the NMI watchdog";
		if (read_number("/proc/sys/kernel/nmi_watchdog", 0))
			advice_root_command(advice, "sysctl kernel.nmi_watchdog=0");
		break;
	case CAUSE_FROZEN:
		advice->next_step = frozen_step(live);
		break;
	case CAUSE_DRIVER:
		if (live->pmukit)
			step_with_pmukit(live);
		else
			step_with_driver(live);
		break;
	}
}
