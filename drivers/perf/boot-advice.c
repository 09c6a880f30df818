// SPDX-License-Identifier: GPL-2.0-only
/* How to keep the in-tree driver off this very kernel, for when it cannot be parked. */

#include <linux/acpi.h>
#include <linux/cpu.h>
#include <linux/device.h>
#include <linux/kallsyms.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "boot-argument.h"
#include "takeover.h"

/* No kernel's code is longer. */
#define SEARCH_LIMIT	SZ_128M

static const char *initcalls(void)
{
	if (IS_ENABLED(CONFIG_MIPS))
		return PMUKIT_INITCALLS_MIPS;
	if (IS_ENABLED(CONFIG_ARM) && compat_arm_initcall_is_old())
		return PMUKIT_INITCALLS_ARM "," PMUKIT_INITCALL_OLD_ARM;
	if (IS_ENABLED(CONFIG_ARM))
		return PMUKIT_INITCALLS_ARM;
	if (compat_acpi_initcall_claims_pmu() && !acpi_disabled)
		return PMUKIT_INITCALLS_ARM64 "," PMUKIT_INITCALL_OLD_ACPI;
	return PMUKIT_INITCALLS_ARM64;
}

/*
 * A module cannot list the kernel's symbols, but it can ask for the one at an
 * address, with its size, and so step from each to the next. The initcalls lie
 * somewhere above the ordinary code, beyond a gap that may have no symbols.
 */
static bool find_stub(const char *initcall, char *symbol)
{
	/* A function that we name may be a wrapper or a CFI stub in the module itself. */
	unsigned long start = (unsigned long)get_cpu_device(0)->bus->match;
	unsigned long address = start, offset, size;
	char *end;

	while (address - start < SEARCH_LIMIT) {
		sprint_symbol(symbol, address);
		end = strchr(symbol, '+');
		if (!end || sscanf(end, "+%lx/%lx", &offset, &size) != 2 || offset >= size) {
			address = ALIGN(address + 1, SZ_4K);
			continue;
		}
		*end = '\0';
		if (pmukit_is_initcall_stub(symbol, initcall))
			return true;
		address += size - offset;
		cond_resched();
	}
	return false;
}

/* Write the next step, as the end of a log line. Context: process. */
void pmukit_boot_advice(char *buf, size_t size)
{
	static char symbol[KSYM_SYMBOL_LEN];
	char list[80], *rest = list, *name;
	int len;

	if (!IS_ENABLED(CONFIG_KALLSYMS) || IS_ENABLED(CONFIG_CPU_LOONGSON2EF)) {
		scnprintf(buf, size, "build the kernel without that driver to hand over");
		return;
	}

	len = scnprintf(buf, size, "to hand the counters over, boot with " PMUKIT_BOOT_ARGUMENT);
	strscpy(list, initcalls(), sizeof(list));
	while ((name = strsep(&rest, ","))) {
		if (IS_ENABLED(CONFIG_LTO_CLANG) && IS_ENABLED(CONFIG_ARM64) &&
		    find_stub(name, symbol))
			name = symbol;
		len += scnprintf(buf + len, size - len, "%s%s", name, rest ? "," : "");
	}
}
