// SPDX-License-Identifier: GPL-2.0-only
/*
 * For tests: a preempt notifier that is not KVM's, in front of KVM's as a guest
 * is entered. It lies where KVM's would in a vCPU that is all zeros, and this
 * warns if anything takes that for a real one. For a host with one CPU.
 */

#include <linux/module.h>

#if defined(CONFIG_ARM64) && defined(CONFIG_KVM) && defined(CONFIG_TRACEPOINTS)

#include <linux/kvm_host.h>
#include <linux/tracepoint.h>

static struct kvm_vcpu decoy;
static struct preempt_ops ops;

static void on_entry(void *data, unsigned long pc)
{
	preempt_notifier_init(&decoy.preempt_notifier, &ops);
	preempt_notifier_register(&decoy.preempt_notifier);
}

/* Preemption has been off since the entry, so the notifier is never called. */
static void on_exit(void *data, int ret, unsigned int trap_class, unsigned long pc)
{
	preempt_notifier_unregister(&decoy.preempt_notifier);
	WARN_ON_ONCE(memchr_inv(&decoy.arch, 0, sizeof(decoy.arch)));
}

static void attach(struct tracepoint *point, void *attached)
{
	if (!strcmp(point->name, "kvm_entry"))
		*(int *)attached += !tracepoint_probe_register_prio(point, on_entry, NULL, INT_MAX);
	if (!strcmp(point->name, "kvm_exit"))
		*(int *)attached += !tracepoint_probe_register(point, on_exit, NULL);
}

static int __init stranger_init(void)
{
	int attached = 0;

	for_each_kernel_tracepoint(attach, &attached);
	WARN_ON(attached != 2);
	return 0;
}
module_init(stranger_init);

#endif

MODULE_DESCRIPTION("Put another preempt notifier in front of KVM's");
MODULE_LICENSE("GPL");
