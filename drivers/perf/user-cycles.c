// SPDX-License-Identifier: GPL-2.0-only
/*
 * user_cycles=1: a free-running cycle counter that any program can read.
 *
 * It takes counters away from perf, and an event's choice of counters is fixed when
 * it is opened. So the setting can change only while no event is open.
 */

#include <linux/delay.h>
#include <linux/module.h>
#include <linux/reboot.h>
#include <linux/workqueue.h>

#include "pmukit.h"

/* A vCPU's counter stands still while the host runs it on the wrong type of CPU. */
#define TEST_ROUNDS	6
#define TEST_US		2000
#define CHANGE_TIMEOUT	(5 * HZ)

/* The parameter. It and can_change are under kernel_param_lock(). */
static bool wanted;
/* The module is loaded far enough for a change to take effect at once. */
static bool can_change;
/* What the CPUs have been given. Changes under pmukit_lock, with no event open. */
static bool enabled;

/* The number of open events, or CHANGING. */
#define CHANGING	(-1)
static atomic_t nr_events;

/*
 * Keep the setting as it is while an event is open. A change is waited for, since KVM
 * would leave a refused event's guest with a counter that stands still. The wait has a
 * limit because the caller may hold a lock that the change needs. Return: 0 or -EBUSY.
 */
int pmukit_user_cycles_hold(void)
{
	unsigned long deadline = jiffies + CHANGE_TIMEOUT;

	while (!atomic_inc_unless_negative(&nr_events)) {
		if (time_after(jiffies, deadline))
			return pmukit_refuse(EBUSY, "user_cycles is being changed; try again");
		usleep_range(TEST_US, 2 * TEST_US);
	}
	return 0;
}

void pmukit_user_cycles_unhold(void)
{
	atomic_dec(&nr_events);
}

/* The counters that no event may use. After pmukit_user_cycles_hold(). */
unsigned long pmukit_user_cycles_taken(const struct pmukit_cpu_type *type)
{
	return enabled ? type->user_cycles_takes : 0;
}

bool pmukit_user_cycles_wanted(void)
{
	return READ_ONCE(wanted);
}

static void apply_to_this_cpu(struct pmukit_cpu *cpu)
{
	local_irq_disable();
	pmukit_cpu_save(cpu);
	cpu->hw.user_cycles = enabled;
	pmukit_cpu_restore(cpu);
	local_irq_enable();
}

static bool counter_advances(struct pmukit_cpu *cpu)
{
	unsigned int round;
	u64 before = 0, after = 0;

	for (round = 0; round < TEST_ROUNDS && before == after; round++) {
		if (round)
			usleep_range(TEST_US, 2 * TEST_US);
		local_irq_disable();
		before = pmukit_hw_save_user_cycles(&cpu->hw);
		udelay(10);
		after = pmukit_hw_save_user_cycles(&cpu->hw);
		local_irq_enable();
	}
	return before != after;
}

/* In a task and not an IPI, which could come while KVM owns PMUSERENR for a loaded vCPU. */
static long apply_and_test(void *data)
{
	struct pmukit_cpu *cpu = data;

	apply_to_this_cpu(cpu);
	if (!enabled || counter_advances(cpu))
		return 0;
	pr_err("CPU%d: the cycle counter is frozen, so user_cycles cannot work; secure firmware or the hypervisor has to allow counting [frozen]\n",
	       raw_smp_processor_id());
	return -ENODEV;
}

/* For a CPU that has just passed its self-test, which needs every counter. */
void pmukit_user_cycles_add_cpu(struct pmukit_cpu *cpu)
{
	lockdep_assert_held(&pmukit_lock);
	if (enabled)
		apply_and_test(cpu);
}

static int apply_to_all_cpus(bool on)
{
	unsigned int id;
	int err = 0;

	mutex_lock(&pmukit_lock);
	enabled = on;
	for_each_possible_cpu(id) {
		struct pmukit_cpu *cpu = per_cpu_ptr(pmukit_cpus, id);

		if (pmukit_cpu_is_up(cpu)) {
			err = work_on_cpu(id, apply_and_test, cpu);
		} else if (cpu->pmu) {
			cpu->hw.user_cycles = on;
		} else if (on && cpu_active(id)) {
			pr_err("CPU%u has no PMU, so user_cycles cannot be 1; take that CPU offline first\n",
			       id);
			err = -ENODEV;
		}
		if (err)
			break;
	}
	mutex_unlock(&pmukit_lock);
	return err;
}

static void turn_off(void)
{
	apply_to_all_cpus(false);
	pmukit_hw_release_user_cycles();
}

static int turn_on(void)
{
	int err = pmukit_hw_reserve_user_cycles();
	struct pmukit_pmu *pmu;

	if (err)
		return err;
	err = apply_to_all_cpus(true);
	if (err) {
		turn_off();
		return err;
	}

	for_each_pmukit_pmu(pmu)
		pr_notice("%s: any program can read the cycle counter%s\n", pmu->name,
			  pmu->type.counters & ~pmu->type.user_cycles_takes ? "" :
			  " and write the PMU, so perf's hardware events are refused until user_cycles=0");
	return 0;
}

static int change_setting(bool on)
{
	int err = 0;

	if (atomic_cmpxchg(&nr_events, 0, CHANGING)) {
		pr_err("user_cycles cannot change while a hardware event is open; end perf, KVM guests with a PMU and the perf watchdog, and try again\n");
		return -EBUSY;
	}
	if (on)
		err = turn_on();
	else
		turn_off();
	atomic_set_release(&nr_events, 0);
	return err;
}

static int set_user_cycles(const char *value, const struct kernel_param *param)
{
	bool on = true;
	int err;

	if (value && kstrtobool(value, &on)) {
		pr_err("user_cycles=%.40s is not understood; choose 0 or 1\n", value);
		return -EINVAL;
	}
	err = can_change && on != wanted ? change_setting(on) : 0;
	if (!err)
		WRITE_ONCE(wanted, on);
	return err;
}

static int get_user_cycles(char *buf, const struct kernel_param *param)
{
	return scnprintf(buf, PAGE_SIZE, "%d\n", wanted);
}

static const struct kernel_param_ops user_cycles_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = set_user_cycles,
	.get = get_user_cycles,
};
module_param_cb(user_cycles, &user_cycles_ops, NULL, 0644);
MODULE_PARM_DESC(user_cycles, "Let any program read the cycle counter, which is a fine clock for side channels too");

static void turn_off_for_good(void)
{
	kernel_param_lock(THIS_MODULE);
	if (enabled)
		turn_off();
	can_change = false;
	kernel_param_unlock(THIS_MODULE);
}

/* A 32-bit kernel that is started by kexec would inherit user mode's access. */
static int on_reboot(struct notifier_block *block, unsigned long action, void *unused)
{
	turn_off_for_good();
	return NOTIFY_DONE;
}

static struct notifier_block reboot_notifier = { .notifier_call = on_reboot };

/* Once the online CPUs are in their PMUs, and before any event can open. */
int pmukit_user_cycles_init(void)
{
	int err = register_reboot_notifier(&reboot_notifier);

	if (err)
		return err;
	kernel_param_lock(THIS_MODULE);
	err = wanted ? turn_on() : 0;
	can_change = !err;
	kernel_param_unlock(THIS_MODULE);
	return err;
}

/* Even if pmukit_user_cycles_init() has failed, or has not run. */
void pmukit_user_cycles_exit(void)
{
	unregister_reboot_notifier(&reboot_notifier);
	turn_off_for_good();
}
