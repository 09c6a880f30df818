// SPDX-License-Identifier: GPL-2.0-only
/* From what was tried and what was read, to why perf fails here. */
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/file.h"
#include "live/live.h"

#define NOT_SUPPORTED	"perf stat -e cycles prints <not supported>"

#define MIDR_PART_MASK		0xff00fff0
#define MIDR_NEOVERSE_N2	0x4100d490
#define MIDR_NEOVERSE_V2	0x4100d4f0

static void blame(struct live *live, enum cause cause, const char *code, const char *what,
		  const char *effect)
{
	advice_finding(&live->advice, code, what, effect);
	live->cause = live->cause ?: cause;
}

static struct cpuset cpus_where(const struct live *live, enum test test, enum outcome outcome)
{
	struct cpuset cpus = {};

	for_each_cpu(cpu, &live->online)
		if (live->trials[cpu].test[test].outcome == outcome)
			cpuset_add(&cpus, cpu);
	return cpus;
}

/* The other tests say nothing new of a CPU where even cycles fail. */
static struct cpuset counting_cpus_where(const struct live *live, enum test test,
					 enum outcome outcome)
{
	struct cpuset counting = cpus_where(live, TEST_CYCLES, OUTCOME_WORKS);
	struct cpuset cpus = cpus_where(live, test, outcome);

	return cpuset_and(&cpus, &counting);
}

static const struct attempt *first_attempt(const struct live *live, const struct cpuset *cpus,
					   enum test test)
{
	return &live->trials[cpuset_next(cpus, 0)].test[test];
}

static bool module_said(const struct live *live, const char *code)
{
	return *module_last_code(live, code);
}

/* The report ends with one next step, so the findings' own are left out. */
static void add_firmware_findings(struct live *live, bool to_blame)
{
	if (!live->firmware)
		return;
	for (const struct finding *f = live->firmware->report.findings; f; f = f->next) {
		struct finding copy = *f;

		/* The finding about the kernel's configuration has said that already. */
		if (f->warning || (live->intree_off && !strcmp(f->code, "no-armv7-name")))
			continue;
		copy.fix = NULL;
		copy.warning = !to_blame;
		if (!to_blame)
			copy.effect = "none while pmukit is loaded; the in-tree driver would be affected";
		report_add(&live->advice.report, &copy);
		live->firmware_at_fault |= to_blame;
	}
}

/* User mode may read PMUSERENR wherever there is a PMU. KVM makes it fault if there is none. */
static bool pmu_registers_are_absent(void)
{
	pid_t child = fork();
	int status;

	if (!child) {
		unsigned long value = 0;

		setrlimit(RLIMIT_CORE, &(struct rlimit){});
#if defined(__aarch64__)
		asm volatile("mrs %0, pmuserenr_el0" : "=r" (value));
#elif defined(__arm__) && __ARM_ARCH >= 7
		asm volatile("mrc p15, 0, %0, c9, c14, 0" : "=r" (value));
#endif
		_exit(!!value);
	}
	return child > 0 && waitpid(child, &status, 0) > 0 && WIFSIGNALED(status) &&
	       WTERMSIG(status) == SIGILL;
}

/* x86 has a flag for each vendor's counters. */
static bool x86_flags_show_no_pmu(void)
{
	const char *flags = proc_field("/proc/cpuinfo", "flags");

	return has_word(flags, " ", "hypervisor") && !has_word(flags, " ", "arch_perfmon") &&
	       !has_word(flags, " ", "perfctr_core");
}

/* False only if the kernel's configuration is at hand and leaves @option out. */
static bool may_be_configured(const char *option)
{
	struct buffer packed = {}, config = {};

	if ((read_file("/proc/config.gz", &packed) ||
	     decompress(&packed, MAX_FILE_SIZE, &config)) &&
	    read_file(format("/boot/config-%s", kernel_release()), &config))
		return true;
	return strstr(format("\n%s", config.data ?: ""), format("\n%s=y", option));
}

/* Why this kernel has no driver for the PMU, or NULL if it has or may have. */
static const char *missing_driver(const struct live *live, bool blacklisted)
{
	static const char *const drivers[] = {
		[FAMILY_ARMV7] = "armv7-pmu",
		[FAMILY_PMUV3] = "armv8-pmu",
		[FAMILY_APPLE] = "apple-m1-cpu-pmu",
	};
	enum pmu_family family;

	if (live->module && !live->initcalls)
		return "Linux has no driver for this CPU's counters";
	if (live->module && !may_be_configured("CONFIG_HW_PERF_EVENTS"))
		return "this kernel was built without CONFIG_HW_PERF_EVENTS";
	if (blacklisted || !live->firmware || !live->firmware->dt.nr_cpus)
		return NULL;

	family = live->firmware->dt.cpus[0].core.family;
	/* Before 6.4 or without the PMUv3 driver, the ARMv7 one binds a fallback name. */
	if (family == FAMILY_PMUV3 && live_arch() == ARCH_ARM &&
	    cpuset_count(&live->firmware->report.counting))
		family = FAMILY_ARMV7;
	if (path_exists(format("/sys/bus/platform/drivers/%s", drivers[family])))
		return NULL;
	if (family == FAMILY_PMUV3 && live_arch() == ARCH_ARM)
		return "these are ARMv8 cores, and this 32-bit kernel was built without their driver (CONFIG_ARM_PMUV3)";
	return format("this kernel was built without the %s driver", drivers[family]);
}

static void blame_hardware(struct live *live, const char *evidence)
{
	if (live->virtual)
		blame(live, CAUSE_NO_HARDWARE, "hypervisor",
		      format("the hypervisor gives this machine no PMU: %s", evidence),
		      "no driver or overlay in the guest can make hardware events count");
	else
		blame(live, CAUSE_NO_HARDWARE, "no-hardware",
		      format("the CPU has no PMU that Linux can use: %s", evidence), NOT_SUPPORTED);
}

static void explain_no_driver(struct live *live)
{
	bool blacklisted = boot_argument_is_given(live) && boot_argument_can_work();
	const char *missing = missing_driver(live, blacklisted);

	live->intree_off = blacklisted || missing;
	if (module_said(live, "no-pmu"))
		return blame_hardware(live, "pmukit found none");
	if (pmu_registers_are_absent())
		return blame_hardware(live, "its registers do not exist");
	if (x86_flags_show_no_pmu())
		return blame_hardware(live, "the CPU's flags show none");
	if (module_said(live, "no-counting"))
		return blame(live, CAUSE_FROZEN, "frozen", "pmukit found that no counter advances",
			     NOT_SUPPORTED);

	if (blacklisted)
		blame(live, CAUSE_NO_DRIVER, "blacklisted",
		      format("initcall_blacklist turns the in-tree driver off, and %s is not loaded",
			     live->module), NOT_SUPPORTED);
	if (missing)
		blame(live, CAUSE_NO_DRIVER, "kernel-config", missing, NOT_SUPPORTED);

	add_firmware_findings(live, true);
	/* Only the module can tell, unless the fault is one that no hypervisor would cause. */
	if (live->virtual && !live->intree_off &&
	    !report_find(&live->advice.report, "unknown-compatible"))
		advice_warning(&live->advice, "hypervisor",
			       "it looks the same when a hypervisor offers no PMU",
			       "if so, pmukit refuses to load with ENODEV, and only the host can change that");
	if (!live->cause && !live->firmware_at_fault)
		advice_finding(&live->advice, "no-driver", "no driver has registered a PMU for the CPUs",
			       NOT_SUPPORTED);
	live->cause = CAUSE_NO_DRIVER;
}

static void explain_denial(struct live *live, enum test test)
{
	struct cpuset cpus = cpus_where(live, test, OUTCOME_DENIED);
	const struct attempt *attempt;
	const char *cause;

	if (live->cause || !cpuset_count(&cpus))
		return;
	attempt = first_attempt(live, &cpus, test);
	cause = permission_cause(getpid(), attempt->needs_paranoid, &live->remedy);
	if (attempt->needs_paranoid < 2)
		cause = format("the driver refuses to %s user mode alone, so the kernel must be included: %s",
			       test == TEST_SAMPLES ? "sample" : "count", cause);
	blame(live, CAUSE_PERMISSION, "permission", cause,
	      "perf says that access is limited, or prints <not supported> for cycles:u");
}

static void explain_cycles(struct live *live)
{
	struct cpuset cpus = cpus_where(live, TEST_CYCLES, OUTCOME_REFUSED);

	if (cpuset_count(&cpus)) {
		int error = first_attempt(live, &cpus, TEST_CYCLES)->error;
		/* These are the kernel's own words, from genirq. */
		bool clash = strstr(live->advice.log ?: "", "Flags mismatch");

		if (error == ENOENT)
			blame(live, CAUSE_DRIVER, "not-counting",
			      format("no PMU counts on %s", cpuset_name(&cpus)),
			      "a task counts nothing while it runs there");
		else
			blame(live, CAUSE_DRIVER, "refused",
			      format("the driver refuses cycles on %s: %s%s", cpuset_name(&cpus),
				     strerror(error),
				     clash ? "; another device holds its interrupt" : ""),
			      "perf cannot open hardware events");
	}
	cpus = cpus_where(live, TEST_CYCLES, OUTCOME_BUSY);
	if (cpuset_count(&cpus))
		blame(live, CAUSE_BUSY, "busy",
		      format("other events hold every counter of %s", cpuset_name(&cpus)),
		      "perf stat prints <not counted>");
	cpus = cpus_where(live, TEST_CYCLES, OUTCOME_SILENT);
	if (cpuset_count(&cpus))
		blame(live, CAUSE_FROZEN, "frozen",
		      format("the cycle counter of %s does not advance", cpuset_name(&cpus)),
		      "perf stat prints 0");
}

static void explain_instructions(struct live *live)
{
	struct cpuset silent = counting_cpus_where(live, TEST_INSTRUCTIONS, OUTCOME_SILENT);
	struct cpuset refused = counting_cpus_where(live, TEST_INSTRUCTIONS, OUTCOME_REFUSED);

	if (cpuset_count(&silent))
		blame(live, CAUSE_FROZEN, "frozen",
		      format("on %s cycles advance, but instructions stay at 0",
			     cpuset_name(&silent)),
		      "every event but cycles reads 0");
	else if (cpuset_count(&refused) && live->pmukit && module_said(live, "frozen"))
		blame(live, CAUSE_FROZEN, "frozen",
		      format("the event counters of %s do not advance", cpuset_name(&refused)),
		      "pmukit refuses every event but cycles");
	else if (cpuset_count(&refused) && live->pmukit && module_said(live, "user-mode-only"))
		advice_warning(&live->advice, "user-mode-only",
			       "secure firmware lets the event counters run only in user mode",
			       "events other than cycles need :u");
	else if (cpuset_count(&refused))
		advice_warning(&live->advice, "no-instructions",
			       format("the PMU of %s does not offer the instructions event",
				      cpuset_name(&refused)),
			       "perf prints <not supported> for it; QEMU has it only with -icount");
}

static void explain_samples(struct live *live)
{
	struct cpuset silent = counting_cpus_where(live, TEST_SAMPLES, OUTCOME_SILENT);
	struct cpuset refused = counting_cpus_where(live, TEST_SAMPLES, OUTCOME_REFUSED);

	if (cpuset_count(&refused))
		blame(live, CAUSE_DRIVER, "sampling-refused",
		      format("the driver counts on %s, but refuses to sample",
			     cpuset_name(&refused)),
		      "perf record says that the PMU does not support sampling");
	if (cpuset_count(&silent))
		blame(live, CAUSE_DRIVER, "no-samples",
		      format("the overflow interrupt never arrives on %s, so the driver has the wrong line or none",
			     cpuset_name(&silent)),
		      "perf record succeeds with no samples, and a count can lose 2^32 at each wrap");
}

static void note_skipped(struct live *live)
{
	struct cpuset untried = cpus_where(live, TEST_CYCLES, OUTCOME_UNTRIED);
	struct cpuset unsampled = cpus_where(live, TEST_SAMPLES, OUTCOME_UNTRIED);
	struct cpuset denied = cpus_where(live, TEST_CYCLES, OUTCOME_DENIED);
	struct cpuset present = cpuset_parse(read_text("/sys/devices/system/cpu/present"));
	struct cpuset offline = cpuset_minus(&present, &live->online);

	if (!live->cause && cpuset_count(&unsampled) == cpuset_count(&live->online))
		live->cause = CAUSE_UNTRIED;
	unsampled = cpuset_minus(&unsampled, &untried);
	if (cpuset_count(&denied))
		advice_skip(&live->advice, format("counting on %s, which this user may not try",
						  cpuset_name(&denied)));
	if (cpuset_count(&untried))
		advice_skip(&live->advice, format("%s, where this process could not run",
						  cpuset_name(&untried)));
	if (cpuset_count(&unsampled))
		advice_skip(&live->advice, format("sampling on %s, for want of time or locked memory (ulimit -l)",
						  cpuset_name(&unsampled)));
	if (cpuset_count(&offline))
		advice_skip(&live->advice, format("%s: offline", cpuset_name(&offline)));
}

/* An older perf opens a plain event once, and the first PMU takes it. */
static void explain_several_pmus(struct live *live)
{
	struct buffer events = {};

	if (live->pmukit || !live_arch() || !live->pmus || !live->pmus->next)
		return;
	for (const struct live_pmu *pmu = live->pmus; pmu; pmu = pmu->next)
		buffer_join(&events, ",", format("%s/cpu_cycles/", pmu->name));
	advice_warning(&live->advice, "several-pmus",
		       "each kind of core has its own PMU, and a plain event goes to one of them",
		       "an older perf, such as 6.1, prints <not counted> for a task on the other cores");
	live->perf_text = "name every PMU, or load pmukit with takeover=always, whose plain events follow the task";
	live->perf_command = format("perf stat -e %s -- ls", shell_word(events.data));
}

/* The cores whose default metrics in perf divide by caps/slots. */
static bool metrics_need_slots(int cpu)
{
	const char *path = format("/sys/devices/system/cpu/cpu%d/regs/identification/midr_el1", cpu);
	unsigned long part = read_number(path, 0) & MIDR_PART_MASK;

	return part == MIDR_NEOVERSE_N2 || part == MIDR_NEOVERSE_V2;
}

static void explain_slots(struct live *live)
{
	const struct live_pmu *pmu = live->pmus;

	if (!pmu || !metrics_need_slots(cpuset_next(&pmu->cpus, 0)) ||
	    read_number(format(PMU_FOLDER "/%s/caps/slots", pmu->name), 0))
		return;
	advice_warning(&live->advice, "no-slots",
		       "caps/slots is 0, as where a hypervisor hides PMMIR_EL1, and this core's default metrics need it",
		       "a newer perf, such as 6.12, fails a plain perf stat with \"Cannot find metric or group `Default'\"");
	live->perf_text = "name the events, so that perf leaves its metrics out";
	live->perf_command = "perf stat -e task-clock,cycles,instructions -- ls";
}

static void explain_trials(struct live *live)
{
	const struct firmware *fw = live->firmware;

	explain_denial(live, TEST_CYCLES);
	explain_cycles(live);
	explain_samples(live);
	explain_instructions(live);
	explain_denial(live, TEST_SAMPLES);
	if (!live->cause) {
		explain_slots(live);
		explain_several_pmus(live);
	}

	if (live->pmukit) {
		add_firmware_findings(live, false);
	} else if (live->cause == CAUSE_DRIVER || live->cause == CAUSE_PERMISSION) {
		add_firmware_findings(live, true);
	} else if (fw && report_find(&fw->report, "overlapping-pmus")) {
		/* One event at a time does not show two drivers fighting. */
		add_firmware_findings(live, true);
		live->cause = live->cause ?: CAUSE_DRIVER;
	}
}

void live_diagnose(struct live *live)
{
	struct cpuset counting = cpus_where(live, TEST_CYCLES, OUTCOME_WORKS);

	if (perf_paranoid() == NO_PARANOID)
		blame(live, CAUSE_NO_PERF, "kernel-config", "this kernel was built without CONFIG_PERF_EVENTS",
		      "perf_event_open fails with ENOSYS, for software events too");
	else if (!live->pmus && !cpuset_count(&counting))
		explain_no_driver(live);
	else
		explain_trials(live);
	note_skipped(live);
}
