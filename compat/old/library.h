/* SPDX-License-Identifier: GPL-2.0-only */
/* Helpers that kernels before 5.10 lack. */
#ifndef PMUKIT_COMPAT_OLD_LIBRARY_H
#define PMUKIT_COMPAT_OLD_LIBRARY_H

#include <linux/interrupt.h>
#include <linux/rculist.h>
#include <linux/string.h>
#include <linux/sysctl.h>
#include <linux/uaccess.h>

#ifndef static_assert
#define static_assert(condition, ...)	_Static_assert(condition, #condition)
#endif

#ifndef fallthrough
#define fallthrough	do {} while (0)
#endif

#ifndef struct_size
#define struct_size(p, member, count)	(sizeof(*(p)) + (count) * sizeof((p)->member[0]))
#endif

#ifndef lockdep_assert_irqs_disabled
#define lockdep_assert_irqs_disabled() \
	WARN_ON_ONCE(IS_ENABLED(CONFIG_PROVE_LOCKING) && !irqs_disabled())
#endif

#ifndef SYSCTL_ZERO
static int compat_sysctl_limits[] __maybe_unused = { 0, 1 };
#define SYSCTL_ZERO	((void *)&compat_sysctl_limits[0])
#define SYSCTL_ONE	((void *)&compat_sysctl_limits[1])
#endif

#ifndef HAVE_SYSFS_EMIT
#define sysfs_emit(buf, ...)	scnprintf(buf, PAGE_SIZE, __VA_ARGS__)
#endif

#ifndef HAVE_SYSFS_MATCH_STRING
static inline int compat_sysfs_match_string(const char * const *words, size_t n, const char *text)
{
	size_t i;

	for (i = 0; i < n && words[i]; i++) {
		if (sysfs_streq(words[i], text))
			return i;
	}
	return -EINVAL;
}
#define __sysfs_match_string compat_sysfs_match_string
#endif

#ifndef HAVE_STR_HAS_PREFIX
#define str_has_prefix(text, prefix)	(strstarts(text, prefix) ? strlen(prefix) : 0)
#endif

#ifndef HAVE_COPY_NOFAULT
static inline long compat_copy_from_user_nofault(void *to, const void __user *from, size_t size)
{
	unsigned long left;

	if ((unsigned long)from > TASK_SIZE - size)
		return -EFAULT;
	pagefault_disable();
	left = __copy_from_user_inatomic(to, from, size);
	pagefault_enable();
	return left ? -EFAULT : 0;
}
#define copy_from_user_nofault compat_copy_from_user_nofault
#ifndef PMUKIT_FALLBACKS
#define copy_from_kernel_nofault probe_kernel_read
#endif
#endif

#ifndef HAVE_TASK_STATE_TO_CHAR
/* The driver asks only whether it is 'S'. */
#define task_state_to_char(task)	(READ_ONCE((task)->state) & TASK_INTERRUPTIBLE ? 'S' : '?')
#endif

#ifndef HAVE_HLIST_ADD_TAIL_RCU
static inline void compat_hlist_add_tail_rcu(struct hlist_node *node, struct hlist_head *head)
{
	struct hlist_node *last = head->first;

	if (!last)
		return hlist_add_head_rcu(node, head);
	while (last->next)
		last = last->next;
	hlist_add_behind_rcu(node, last);
}
#define hlist_add_tail_rcu compat_hlist_add_tail_rcu
#endif

#ifndef HAVE_RCU_LIST_CONDITION
#undef hlist_for_each_entry_rcu
#define hlist_for_each_entry_rcu(pos, head, member, ...) \
	for (pos = hlist_entry_safe(rcu_dereference_raw((head)->first), typeof(*pos), member); \
	     pos;									\
	     pos = hlist_entry_safe(rcu_dereference_raw(pos->member.next), typeof(*pos), member))
#endif

#ifndef HAVE_ASSIGN_BIT
#define __assign_bit(n, bits, value)	((value) ? __set_bit(n, bits) : __clear_bit(n, bits))
#endif

/* Before 4.10 a ktime_t is a union. */
#ifndef HAVE_LAYOUT_SCALAR_KTIME
#define hrtimer_start(timer, time, mode)	hrtimer_start(timer, ns_to_ktime(time), mode)
#define hrtimer_set_expires(timer, time)	hrtimer_set_expires(timer, ns_to_ktime(time))
#endif

#ifndef HAVE_HARD_HRTIMERS
#if defined(CONFIG_PREEMPT_RT_BASE) || defined(CONFIG_PREEMPT_RT)
#error "pmukit needs hard hrtimers, which this real-time kernel lacks; use 4.14-rt or later"
#endif
#define HRTIMER_MODE_ABS_PINNED_HARD	HRTIMER_MODE_ABS_PINNED
#endif

#ifndef HAVE_IRQ_IS_PERCPU_DEVID
#include <linux/irq.h>

static inline bool compat_irq_is_percpu_devid(unsigned int irq)
{
	return irq_data_to_desc(irq_get_irq_data(irq))->status_use_accessors & IRQ_PER_CPU_DEVID;
}
#define irq_is_percpu_devid compat_irq_is_percpu_devid
#endif

#ifndef HAVE_NMI_CHIPS
#include <linux/irq.h>
#define IRQCHIP_SUPPORTS_NMI	0
#endif

#endif
