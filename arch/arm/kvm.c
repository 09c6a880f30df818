// SPDX-License-Identifier: GPL-2.0-only
/*
 * Telling a KVM host from its guests.
 *
 * With VHE the host's kernel is at EL2 and a guest's at EL1, so only EL0 has to
 * change sides, and it can do so anywhere between the host's last user
 * instruction and the guest's first. KVM's entry and exit tracepoints serve.
 *
 * Without VHE both kernels are at EL1, and only the world switch itself is in
 * the right place. It starts and stops two sets of counters that it finds in the
 * vCPU, and the entry tracepoint is the last chance to put ours there.
 *
 * Where there are no such sets, host events exclude every mode from one tracepoint
 * to the other. That is exact for user mode, but leaves out the host kernel's part
 * in each exit, so a count that includes the kernel is withheld.
 *
 * The tracepoints are hooked only while something needs them, so that an idle
 * module adds nothing to a guest's exits.
 */

#include <linux/delay.h>
#include <linux/sched/signal.h>
#include <linux/tracepoint.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>

#include "arm.h"
#include "kvm-host.h"

/* Hooking patches the kernel's text, which is too slow to do for each of many short events. */
#define UNHOOK_DELAY	HZ

static struct tracepoint *entry_point, *exit_point;
static bool hosts_guests;

/*
 * The vCPU that has our counters in its sets, from its entry to its exit. Their events
 * keep the tracepoints hooked until the guest has left, and unhooking waits for preemption.
 */
static DEFINE_PER_CPU(struct kvm_vcpu *, switching_vcpu);

/* 0 while the tracepoints are not hooked. Otherwise one for each user, and one for unhook_work. */
static atomic_t hook_refs;
/* Taken to move hook_refs from or to 0. */
static DEFINE_MUTEX(hook_lock);
/* Why hook_work failed, until an event has been told. */
static atomic_t hook_error;

bool arm_kvm_hosts_guests(void)
{
	return hosts_guests;
}

/* Whether KVM's world switch will start and stop counters for us. */
bool arm_kvm_switches_counters(void)
{
	return !is_kernel_in_hyp_mode() && compat_kvm_switches_counters();
}

/* Whether guest and host can be counted apart, exactly. */
bool arm_kvm_counts_guests(void)
{
	return IS_ENABLED(CONFIG_TRACEPOINTS) &&
	       (is_kernel_in_hyp_mode() || arm_kvm_switches_counters());
}

/*
 * Not every kernel exports kvm_get_running_vcpu(), but a loaded vCPU has a
 * preempt notifier on its task. Any module may add one too, so KVM's is first
 * recognised by the vCPU around it, which names this task, and from then on by
 * its operations.
 */
static struct kvm_vcpu *running_vcpu(void)
{
	static struct preempt_ops *kvm_ops;
	struct preempt_notifier *notifier;

	hlist_for_each_entry(notifier, &current->preempt_notifiers, link) {
		struct kvm_vcpu *vcpu = container_of(notifier, struct kvm_vcpu, preempt_notifier);
		struct pid *pid;

		if (unlikely(!READ_ONCE(kvm_ops)) &&
		    !copy_from_kernel_nofault(&pid, &vcpu->pid, sizeof(vcpu->pid)) &&
		    pid == task_pid(current))
			WRITE_ONCE(kvm_ops, notifier->ops);
		if (notifier->ops == READ_ONCE(kvm_ops))
			return vcpu;
	}
	return NULL;
}

void arm_kvm_note_evtype(struct pmukit_hw_cpu *hw, unsigned int idx, unsigned long evtype)
{
	hw->arch.evtype[idx] = evtype;
	__assign_bit(idx, &hw->arch.to_flip, evtype & (TYPE_FLIP_EL0 | TYPE_FLIP_EL1));
}

/* Give the guest's filter to @counters, and the host's to any others that had it. */
static void set_flipped(struct pmukit_hw_cpu *hw, unsigned long counters)
{
	unsigned long rest;
	unsigned int idx;

	for_each_counter(idx, counters | hw->arch.flipped, rest) {
		unsigned long evtype = hw->arch.evtype[idx];

		if (counters & BIT(idx))
			evtype ^= (evtype & TYPE_FLIP_EL0 ? TYPE_NO_EL0 : 0) |
				  (evtype & TYPE_FLIP_EL1 ? TYPE_NO_EL1 : 0);
		pmu_write_type(idx, evtype & ~TYPE_SOFTWARE, hw->type.arch.version);
	}
	hw->arch.flipped = counters;
}

/* Interrupts are off from here until the guest has left again. */
static void on_entry(void *data, unsigned long pc)
{
	struct pmukit_hw_cpu *hw = this_cpu_ptr(arm_cpus);
	unsigned long host_only = hw->running & hw->arch.not_in_guest & ~hw->arch.not_in_host;
	unsigned long guest_only = hw->running & hw->arch.not_in_host & ~hw->arch.not_in_guest;

	if (host_only | guest_only) {
		struct kvm_vcpu *vcpu = arm_kvm_switches_counters() ? running_vcpu() : NULL;

		if (vcpu) {
			compat_kvm_switch_counters(vcpu, host_only, guest_only);
			__this_cpu_write(switching_vcpu, vcpu);
			return;
		}
		pmukit_withhold_counts(hw, host_only | guest_only);
	}
	set_flipped(hw, hw->running & hw->arch.to_flip);
}

/* Preemption has been off since the entry, but interrupts are on again. */
static void on_exit(void *data, int ret, unsigned int trap_class, unsigned long pc)
{
	struct kvm_vcpu *vcpu = __this_cpu_read(switching_vcpu);
	struct pmukit_hw_cpu *hw = this_cpu_ptr(arm_cpus);
	unsigned long flags;

	/* The vCPU's next entry may come after the tracepoints are unhooked. */
	if (vcpu) {
		compat_kvm_switch_counters(vcpu, 0, 0);
		__this_cpu_write(switching_vcpu, NULL);
	}
	if (!hw->arch.flipped && !hw->arch.userenr)
		return;

	local_irq_save(flags);
	set_flipped(hw, 0);
	/* Without VHE, an older KVM clears this register at each exit. */
	if (hw->arch.userenr && !is_kernel_in_hyp_mode())
		pmu_write(USERENR, hw->arch.userenr);
	local_irq_restore(flags);
}

/* The exit is hooked first and unhooked last, so that every entry is undone. */
static int hook(void)
{
	int err = tracepoint_probe_register(exit_point, on_exit, NULL);

	if (err)
		return err;
	err = tracepoint_probe_register(entry_point, on_entry, NULL);
	if (err)
		pmukit_tracepoint_unregister(exit_point, on_exit);
	return err;
}

static void unhook_if_unused(struct work_struct *work)
{
	mutex_lock(&hook_lock);
	if (IS_ENABLED(CONFIG_TRACEPOINTS) && atomic_cmpxchg(&hook_refs, 1, 0) == 1) {
		pmukit_tracepoint_unregister(entry_point, on_entry);
		pmukit_tracepoint_unregister(exit_point, on_exit);
	}
	mutex_unlock(&hook_lock);
}

static DECLARE_DELAYED_WORK(unhook_work, unhook_if_unused);

static void hook_for_a_while(struct work_struct *work)
{
	int err = arm_kvm_hooks_get(false);

	atomic_set(&hook_error, err);
	if (!err)
		arm_kvm_hooks_put();
}

static DECLARE_WORK(hook_work, hook_for_a_while);

static __always_inline bool uses_hooks(void)
{
	return IS_ENABLED(CONFIG_TRACEPOINTS) && hosts_guests;
}

/**
 * arm_kvm_hooks_get() - have the tracepoints hooked until arm_kvm_hooks_put()
 * @ctx_locked: the caller is in perf_event_open(), under a context's mutex
 *
 * Hooking takes the hotplug lock, which must not be taken inside that mutex. So
 * there a worker does it, and the system call starts again.
 *
 * Return: 0 or an errno.
 */
int arm_kvm_hooks_get(bool ctx_locked)
{
	int err = 0;

	if (!uses_hooks() || atomic_inc_not_zero(&hook_refs))
		return 0;

	if (ctx_locked) {
		schedule_work(&hook_work);
		/* The worker may need this CPU, and the caller may have a real-time priority. */
		usleep_range(1000, 2000);
		return atomic_xchg(&hook_error, 0) ?: restart_syscall();
	}

	mutex_lock(&hook_lock);
	if (!atomic_inc_not_zero(&hook_refs)) {
		err = hook();
		atomic_set_release(&hook_refs, err ? 0 : 2);
	}
	mutex_unlock(&hook_lock);
	return err;
}

void arm_kvm_hooks_put(void)
{
	if (uses_hooks() && atomic_dec_return(&hook_refs) == 1)
		mod_delayed_work(system_wq, &unhook_work, UNHOOK_DELAY);
}

int arm_kvm_init(void)
{
	hosts_guests = compat_kvm_is_available();
	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return 0;

	entry_point = pmukit_tracepoint_find("kvm_entry");
	exit_point = pmukit_tracepoint_find("kvm_exit");
	if (entry_point && exit_point)
		return 0;
	pr_err("KVM lacks its kvm_entry and kvm_exit tracepoints, so guests would be counted as the host; use the in-tree driver\n");
	return -ENODEV;
}

void arm_kvm_exit(void)
{
	cancel_work_sync(&hook_work);
	cancel_delayed_work_sync(&unhook_work);
	unhook_if_unused(NULL);
	WARN_ON_ONCE(atomic_read(&hook_refs));
}
