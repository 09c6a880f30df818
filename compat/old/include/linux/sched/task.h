/* SPDX-License-Identifier: GPL-2.0-only */
/* Split from <linux/sched.h> in 4.11. */
#include <linux/sched.h>
