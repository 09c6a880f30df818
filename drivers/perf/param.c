// SPDX-License-Identifier: GPL-2.0-only
/* Module parameters that take one of a few words. */

#include <linux/moduleparam.h>
#include <linux/string.h>

#include "backend.h"

static int choice_set(const char *value, const struct kernel_param *param)
{
	struct pmukit_choice *choice = param->arg;
	int found = __sysfs_match_string(choice->words, -1, value);
	const char * const *word;
	char list[64];
	int len = 0;

	if (found >= 0) {
		choice->chosen = found;
		return 0;
	}

	for (word = choice->words; *word; word++)
		len += scnprintf(list + len, sizeof(list) - len, "%s%s", len ? ", " : "", *word);
	pr_err("%s=%.40s is not understood; choose from %s\n", param->name, value, list);
	return -EINVAL;
}

static int choice_get(char *buf, const struct kernel_param *param)
{
	const struct pmukit_choice *choice = param->arg;

	return scnprintf(buf, PAGE_SIZE, "%s\n", choice->words[choice->chosen]);
}

const struct kernel_param_ops pmukit_choice_ops = {
	.set = choice_set,
	.get = choice_get,
};
