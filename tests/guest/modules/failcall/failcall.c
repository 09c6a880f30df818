// SPDX-License-Identifier: GPL-2.0-only
/*
 * For tests: the kernel refuses a call that a module makes as it loads or unloads.
 *
 * For each function in calls.h this exports failcall_FUNCTION, to which a
 * module's imports can be renamed. Write N to the parameter "nth", and in each
 * load from then on, with its rmmod, the Nth such call fails; with "lasting", so do
 * all after it.
 * "error" is the errno, for the functions that return one.
 * "held" lists what has been taken through these functions and not given back.
 */

#define pr_fmt(fmt) "failcall: " fmt

#include <linux/acpi.h>
#include <linux/irq.h>
#include <linux/module.h>

enum failure { NEVER, BY_NULL, BY_ZERO, BY_ERRNO, BY_ERR_PTR, BY_ACPI_STATUS };

enum holding {
	NOTHING, MEMORY, HOTPLUG_STATE, NOTIFIER, EVENT, PMU, SYSCTL, PROBE, HANDLER, MAPPING,
	TABLE, HOLDINGS
};

/*
 * The functions' prototypes change from kernel to kernel, but each takes at most
 * six words and returns at most one, so one type can pass any call on. A kernel
 * with control-flow integrity would object.
 */
#define WORDS	long a, long b, long c, long d, long e, long f
typedef long any_function(long a, long b, long c, long d, long e, long f);

struct call {
	const char *name;
	any_function *real;
	enum failure failure;
	enum holding holding;
	const char *holding_name;
};

static unsigned int nth;
module_param(nth, uint, 0600);

static bool lasting;
module_param(lasting, bool, 0600);

static ushort error = ENOMEM;
module_param(error, ushort, 0600);

static bool loading;
static atomic_t calls;

static struct {
	const char *name;
	atomic_t count;
} held[HOLDINGS];

static long refusal(enum failure failure)
{
	if (failure == BY_ERRNO || failure == BY_ERR_PTR)
		return -(long)error;
	return failure == BY_ACPI_STATUS ? AE_NO_MEMORY : 0;
}

/* The upper half of a word that holds an int may be anything. */
static bool succeeded(enum failure failure, long result)
{
	switch (failure) {
	case BY_NULL:
		return result;
	case BY_ZERO:
		return (int)result;
	case BY_ERRNO:
		return (int)result >= 0;
	case BY_ERR_PTR:
		return !IS_ERR_VALUE(result);
	case BY_ACPI_STATUS:
		return ACPI_SUCCESS((acpi_status)result);
	default:
		return true;
	}
}

static void account(const struct call *call, int change)
{
	held[call->holding].name = call->holding_name;
	atomic_add(change, &held[call->holding].count);
}

static bool is_due(void)
{
	unsigned int n;

	if (!nth || (!READ_ONCE(loading) && strcmp(current->comm, "rmmod")))
		return false;
	n = atomic_inc_return(&calls);
	return n == nth || (lasting && n > nth);
}

static noinline long take(const struct call *call, void *caller, WORDS)
{
	long result;

	if (is_due()) {
		pr_info("refused %s to %pS\n", call->name, caller);
		return refusal(call->failure);
	}

	result = call->real(a, b, c, d, e, f);
	if (!succeeded(call->failure, result))
		return result;

	account(call, 1);
	/* The mapping of a per-CPU line comes with a mask, which disposing of it does not free. */
	if (call->holding == MAPPING && irq_is_percpu_devid(result))
		atomic_inc(&held[MEMORY].count);
	return result;
}

static noinline long give_back(const struct call *call, void *caller, WORDS)
{
	long result = call->real(a, b, c, d, e, f);

	/* Freeing NULL frees nothing. */
	if (a && succeeded(call->failure, result))
		account(call, -1);
	return result;
}

/* The reference is weak, since no kernel has all of the names. */
#define STAND_IN(how, name, failure, holding)					\
	any_function real_##name __asm__(#name) __weak;				\
	any_function failcall_##name;						\
	long failcall_##name(WORDS)						\
	{									\
		static const struct call call = {				\
			#name, real_##name, failure, holding, #holding		\
		};								\
										\
		return how(&call, (void *)_RET_IP_, a, b, c, d, e, f);		\
	}									\
	EXPORT_SYMBOL_GPL(failcall_##name)

#define FALLIBLE(name, failure, holding)	STAND_IN(take, name, failure, holding)
#define RELEASE(name, failure, holding)	STAND_IN(give_back, name, failure, holding)

#include "calls.h"

static int held_get(char *buf, const struct kernel_param *param)
{
	int holding, len = 0;

	for (holding = NOTHING + 1; holding < HOLDINGS; holding++) {
		int count = atomic_read(&held[holding].count);

		if (count)
			len += scnprintf(buf + len, PAGE_SIZE - len, "%s=%d ",
					 held[holding].name, count);
	}
	return len + scnprintf(buf + len, PAGE_SIZE - len, "\n");
}

static const struct kernel_param_ops held_ops = { .get = held_get };
module_param_cb(held, &held_ops, NULL, 0400);

/* Count from the start of each load, because busybox's insmod tries a failed one again. */
static int on_module(struct notifier_block *block, unsigned long state, void *module)
{
	if (state == MODULE_STATE_COMING)
		atomic_set(&calls, 0);
	WRITE_ONCE(loading, state == MODULE_STATE_COMING);
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = on_module };

static int __init failcall_init(void)
{
	return register_module_notifier(&module_notifier);
}

static void __exit failcall_exit(void)
{
	unregister_module_notifier(&module_notifier);
}

module_init(failcall_init);
module_exit(failcall_exit);

MODULE_DESCRIPTION("Refuse a call that a loading module makes");
MODULE_LICENSE("GPL");
