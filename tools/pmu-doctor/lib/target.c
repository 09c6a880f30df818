// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "lib/target.h"

#define FIRST_WITH_ARM_PMUV3	604

int version_parse(const char *release)
{
	int major, minor, len;

	release += *release == 'v';
	if (sscanf(release, "%2d.%2d%n", &major, &minor, &len) != 2 || major < 2 || minor < 0 ||
	    isdigit((unsigned char)release[len]))
		return 0;
	return 100 * major + minor;
}

const char *version_name(int version)
{
	return format("%d.%d", version / 100, version % 100);
}

int target_set_version(struct target *target, const char *release)
{
	target->version = version_parse(release);
	if (!target->version)
		return fail("'%s' is not a kernel's version; write 6.1, or what uname -r prints",
			    release);
	return 0;
}

int target_set_arch(struct target *target, const char *name)
{
	if (has_word("arm64 aarch64", " ", name))
		target->arch = ARCH_ARM64;
	else if (has_word("arm armhf armv7l", " ", name))
		target->arch = ARCH_ARM;
	else
		return fail("'%s' is not an architecture; write arm for a 32-bit kernel, or arm64",
			    name);
	return 0;
}

void target_complete(struct target *target, enum arch arch)
{
	target->version = target->version ?: NEWEST_KERNEL;
	target->arch = target->arch ?: arch;
	if (target->arm_pmuv3 == MAYBE && target->version < FIRST_WITH_ARM_PMUV3)
		target->arm_pmuv3 = NO;
}

const char *arch_name(enum arch arch)
{
	return arch == ARCH_ARM ? "arm" : "arm64";
}

const char *target_module(const struct target *target)
{
	return target->arch == ARCH_ARM ? "pmukit-armv7" : "pmukit-armv8";
}

const char *module_advice(const struct target *target)
{
	if (target->version < OLDEST_MODULE_KERNEL)
		return format("move to Linux %s or later, which pmukit needs, and load %s",
			      version_name(OLDEST_MODULE_KERNEL), target_module(target));
	return format("load %s", target_module(target));
}
