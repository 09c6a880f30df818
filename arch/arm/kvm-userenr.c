// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sharing PMUSERENR with KVM, which needs a value of its own there while a guest runs.
 *
 * Without VHE, KVM has the register only inside its world switch. With VHE it has it
 * for as long as a vCPU is loaded. Afterwards it writes back the value that it found,
 * or, on older kernels, zero.
 */

#include <linux/sched.h>
#include <linux/tracepoint.h>
#include <asm/virt.h>

#include "arm.h"

static struct tracepoint *switch_point, *return_point;

bool arm_kvm_holds_userenr(void)
{
	return is_kernel_in_hyp_mode() && !hlist_empty(&current->preempt_notifiers);
}

static void write_userenr(void)
{
	unsigned long flags;

	local_irq_save(flags);
	pmu_write(USERENR, this_cpu_ptr(arm_cpus)->arch.userenr);
	local_irq_restore(flags);
}

static void after_vcpu_put(struct preempt_notifier *notifier, struct task_struct *next)
{
	write_userenr();
	hlist_del_init(&notifier->link);
}

/* The scheduler calls this without a check, and the notifier can be added during a switch. */
static void ignore_sched_in(struct preempt_notifier *notifier, int cpu)
{
}

static struct preempt_ops after_vcpu_put_ops = {
	.sched_in = ignore_sched_in,
	.sched_out = after_vcpu_put,
};

static DEFINE_PER_CPU(struct preempt_notifier, last_notifier);

/*
 * Write PMUSERENR as this task leaves the CPU, once KVM has let go of it. Notifiers
 * run in order and new ones go in front, so ours stays last and may unlink itself.
 * Context: interrupts off, with arm_kvm_holds_userenr().
 */
void arm_kvm_write_userenr_later(void)
{
	struct preempt_notifier *ours = this_cpu_ptr(&last_notifier);
	struct hlist_node *last = current->preempt_notifiers.first;

	if (!hlist_unhashed(&ours->link))
		return;
	while (last->next)
		last = last->next;
	ours->ops = &after_vcpu_put_ops;
	hlist_add_behind(&ours->link, last);
}

static void on_switch(void *data, compat_sched_switch_proto)
{
	if (arm_kvm_holds_userenr())
		return arm_kvm_write_userenr_later();
	/* The task may have put its vCPU, and been preempted before on_return(). */
	write_userenr();
}

/* KVM_RUN is returning to user mode. */
static void on_return(void *data, u32 reason, int errno)
{
	write_userenr();
}

/* Put PMUSERENR back whenever KVM lets go of it. Return: 0, or an errno. */
int arm_kvm_keep_userenr(void)
{
	int err;

	if (!IS_ENABLED(CONFIG_TRACEPOINTS)) {
		if (!arm_kvm_hosts_guests())
			return 0;
		pr_err("on a KVM host user_cycles needs a kernel with tracepoints, or running a guest could undo it\n");
		return -ENODEV;
	}
	if (!is_kernel_in_hyp_mode())
		return arm_kvm_hooks_get(false);

	switch_point = pmukit_tracepoint_find("sched_switch");
	return_point = pmukit_tracepoint_find("kvm_userspace_exit");
	if (WARN_ON_ONCE(!switch_point || !return_point))
		return -ENODEV;

	err = tracepoint_probe_register(switch_point, on_switch, NULL);
	if (err)
		return err;
	err = tracepoint_probe_register(return_point, on_return, NULL);
	if (err)
		pmukit_tracepoint_unregister(switch_point, on_switch);
	return err;
}

void arm_kvm_stop_keeping_userenr(void)
{
	if (!IS_ENABLED(CONFIG_TRACEPOINTS))
		return;
	if (!is_kernel_in_hyp_mode())
		return arm_kvm_hooks_put();

	pmukit_tracepoint_unregister(return_point, on_return);
	pmukit_tracepoint_unregister(switch_point, on_switch);
}
