// SPDX-License-Identifier: GPL-2.0-only
/*
 * The in-tree driver's kernel.perf_user_access, which has to make way for ours.
 *
 * Registering a second one fails, and may take the first with it. The driver
 * throws its header away and never unregisters it, so it is found in the
 * directory's tree. It is there even if the driver failed to bind after probing.
 */

#include <linux/rbtree.h>
#include <linux/sysctl.h>

#include "takeover.h"

#ifdef MODULE

static struct ctl_table *displaced;

/* The tree's lock is private, but a descent is safe without it, and RCU frees the nodes. */
static struct ctl_table_header *look_up(struct ctl_dir *dir, const char *name)
{
	struct rb_node *at = READ_ONCE(dir->root.rb_node);

	while (at) {
		struct ctl_node *node = rb_entry(at, struct ctl_node, node);
		struct ctl_table_header *header = node->header;
		const struct ctl_table *table = READ_ONCE(header->ctl_table);
		int order;

		/* Freeing a header overwrites that pointer, but only after setting this one. */
		smp_rmb();
		if (READ_ONCE(header->unregistering))
			return ERR_PTR(-EAGAIN);

		order = strcmp(name, table[node - header->node].procname);
		if (!order)
			return header;
		at = order < 0 ? READ_ONCE(at->rb_left) : READ_ONCE(at->rb_right);
	}
	return NULL;
}

/**
 * pmukit_intree_take_sysctl() - unregister the in-tree driver's sysctl, if it has one
 * @value: for its value
 *
 * Return: 0, or an errno.
 */
int pmukit_intree_take_sysctl(int *value)
{
	/* Only an entry's header leads to its directory. */
	static struct ctl_table marker[] = {
		{
			.procname = "pmukit_takeover",
			.data = SYSCTL_ZERO,
			.maxlen = sizeof(int),
			.proc_handler = proc_dointvec_minmax,
		},
		{}
	};
	struct ctl_table_header *ours = register_sysctl_sz("kernel", marker, 1), *theirs;

	if (!ours)
		return -ENOMEM;
	rcu_read_lock();
	theirs = look_up(ours->parent, "perf_user_access");
	rcu_read_unlock();
	unregister_sysctl_table(ours);

	if (IS_ERR(theirs))
		return PTR_ERR(theirs);
	if (theirs) {
		displaced = (struct ctl_table *)theirs->ctl_table;
		unregister_sysctl_table(theirs);
		*value = *(int *)displaced->data;
	}
	return 0;
}

/* Register it again, with the value that the administrator has left in ours. */
void pmukit_intree_return_sysctl(int value)
{
	if (!displaced)
		return;
	*(int *)displaced->data = value;
	pmukit_retry(register_sysctl_sz("kernel", displaced, 1) ? 0 : -ENOMEM);
}

#endif
