/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether KVM can run guests. */
#ifndef PMUKIT_COMPAT_KVM_DEVICE_H
#define PMUKIT_COMPAT_KVM_DEVICE_H

#include <linux/cpu.h>
#include <linux/device.h>

/*
 * Whether the kernel was entered at EL2 is not exported, but KVM's device shows it.
 * Android lets no driver look up a path, so search the set that every device is in.
 */
static inline bool compat_kvm_is_available(void)
{
	struct kobject *kvm = kset_find_obj(get_cpu_device(0)->kobj.kset, "kvm");

	kobject_put(kvm);
	return kvm;
}

/* Until 5.6 a 32-bit kernel can be a host, and its world switch leaves the counters running. */
static inline bool compat_kvm_mingles_guests(void)
{
	return IS_ENABLED(CONFIG_ARM) && IS_ENABLED(CONFIG_KVM) && compat_kvm_is_available();
}

#endif
