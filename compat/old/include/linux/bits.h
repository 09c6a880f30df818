/* SPDX-License-Identifier: GPL-2.0-only */
/* Split from <linux/bitops.h> in 4.19. */
#include <linux/bitops.h>
