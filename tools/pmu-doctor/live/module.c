// SPDX-License-Identifier: GPL-2.0-only
/* pmukit on this machine: whether it can be had, how to load it, and what it has said. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/file.h"
#include "live/live.h"

#include "../../../compat/boot-argument.h"

void module_identify(struct live *live)
{
	struct target target = { .arch = live_arch() };

	if (target.arch == ARCH_ARM64) {
		live->module = target_module(&target);
		live->cross = "ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-";
		live->initcalls = PMUKIT_INITCALLS_ARM64;
		if (path_exists("/sys/firmware/acpi/tables") && kernel_version() < 602)
			live->initcalls = PMUKIT_INITCALLS_ARM64 "," PMUKIT_INITCALL_OLD_ACPI;
	} else if (target.arch == ARCH_ARM) {
		live->module = target_module(&target);
		live->cross = "ARCH=arm CROSS_COMPILE=arm-linux-gnueabihf-";
		live->initcalls = PMUKIT_INITCALLS_ARM;
		if (kernel_version() < 414)
			live->initcalls = PMUKIT_INITCALLS_ARM "," PMUKIT_INITCALL_OLD_ARM;
	} else if (starts_with(live->architecture, "mips")) {
		bool loongson2 = strstr(proc_field("/proc/cpuinfo", "cpu model") ?: "", "Loongson-2");

		live->module = loongson2 ? "pmukit-loongson2" : "pmukit-mips32";
		live->cross = "ARCH=mips CROSS_COMPILE=mipsel-linux-gnu-";
		live->initcalls = loongson2 ? NULL : PMUKIT_INITCALLS_MIPS;
	}
}

const char *module_obstacle(const struct live *live)
{
	if (!live->module)
		return "pmukit has no driver for this architecture";
	if (live->firmware && live->firmware->dt.nr_cpus && !dt_module_advice(&live->firmware->dt))
		return "pmukit has no driver for Apple's cores";
	if (kernel_version() < OLDEST_MODULE_KERNEL)
		return format("pmukit needs Linux %s or later", version_name(OLDEST_MODULE_KERNEL));
	if (!path_exists("/proc/modules"))
		return "this kernel loads no modules, so pmukit has to be built into it with scripts/backport";
	return NULL;
}

static bool is_installed(const struct live *live)
{
	const char *modules = read_text(format("/lib/modules/%s/modules.dep", kernel_release()));

	return modules && strstr(modules, format("/%s.ko", live->module));
}

bool module_is_at_hand(const struct live *live)
{
	return is_installed(live) || path_exists(format("%s.ko", live->module));
}

static bool has_program(const char *name)
{
	char *folders = format("%s", getenv("PATH") ?: "/usr/bin:/bin"), *folder;

	while ((folder = strsep(&folders, ":")))
		if (!access(format("%s/%s", folder, name), X_OK))
			return true;
	return false;
}

/* What this machine lacks to build a module, or NULL. */
static const char *lacks_to_build(void)
{
	if (!has_program("make") || !(has_program("gcc") || has_program("clang")))
		return "compiler";
	return path_exists(format("/lib/modules/%s/build", kernel_release())) ? NULL :
									       "kernel headers";
}

void module_advise_loading(struct live *live, const char *parameters)
{
	struct advice *advice = &live->advice;
	const char *lack = module_is_at_hand(live) ? NULL : lacks_to_build();
	bool installed = is_installed(live);

	if (lack) {
		advice->next_step = format("%s. This machine has no %s, so first build it on another, with KDIR naming this kernel's built tree, and copy %s.ko here",
					   advice->next_step, lack, live->module);
		advice_command(advice, format("# there: make modules KDIR=... %s", live->cross));
	} else if (!module_is_at_hand(live)) {
		advice_command(advice, "make modules    # in pmukit's source");
		advice_root_command(advice, "make modules_install");
		/* kbuild leaves that out where the headers have no System.map, as on Debian. */
		advice_root_command(advice, "depmod");
		installed = true;
	}
	advice_root_command(advice, format(installed ? "modprobe %s%s" : "insmod ./%s.ko%s",
					   live->module, parameters));
}

const char *module_file(const struct live *live, const char *name)
{
	return read_text(format("/sys/module/pmukit_%s/%s", live->module + strlen("pmukit-"),
				name)) ?: "";
}

/* The code in brackets that ends @line, if that is one of pmukit's. */
static const char *code_of(char *line)
{
	char *code = strrchr(line, '[');

	if (!starts_with(line, "pmukit:") || !code || !ends_with(code, "]"))
		return NULL;
	return format("%.*s", (int)strlen(code) - 2, code + 1);
}

const char *module_last_code(const struct live *live, const char *codes)
{
	char *log = format("%s", live->advice.log ?: ""), *line;
	const char *last = "";

	while ((line = strsep(&log, "\n"))) {
		const char *code = code_of(line);

		if (code && has_word(codes, " ", code))
			last = code;
	}
	return last;
}

bool boot_argument_is_given(const struct live *live)
{
	char *first = format("%s", live->initcalls ?: "");

	return *first && strstr(kernel_argument("initcall_blacklist") ?: "", strsep(&first, ","));
}

bool boot_argument_can_work(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	bool any = symbols && getc(symbols) != EOF;

	if (symbols)
		fclose(symbols);
	return any;
}

/* The name under which this kernel calls @initcall. */
static const char *symbol_of(const char *initcall)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	char name[256];

	while (symbols && fscanf(symbols, "%*s %*s %255s%*[^\n]", name) == 1) {
		if (pmukit_is_initcall_stub(name, initcall)) {
			initcall = format("%s", name);
			break;
		}
	}
	if (symbols)
		fclose(symbols);
	return initcall;
}

const char *boot_argument(const struct live *live)
{
	const char *given = kernel_argument("initcall_blacklist");
	char *rest = format("%s", live->initcalls ?: ""), *initcall;
	struct buffer names = {};
	bool news = false;

	if (!live->initcalls || !boot_argument_can_work())
		return NULL;
	while ((initcall = strsep(&rest, ","))) {
		const char *name = symbol_of(initcall);

		news |= !has_word(given, ",", name);
		buffer_join(&names, ",", name);
	}
	return news ? format(PMUKIT_BOOT_ARGUMENT "%s", names.data) : NULL;
}
