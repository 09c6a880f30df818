// SPDX-License-Identifier: GPL-2.0-only
/*
 * Recognising an interrupt that was held off until a system call had returned.
 *
 * The counter does say how late the interrupt was. But the way out of the kernel
 * is some tens of cycles, and one cache miss on the way into the handler is more,
 * so a threshold would drop the samples of code that misses the cache.
 */

#include <linux/uaccess.h>
#include <asm/opcodes.h>

#include "backend.h"

#define ARM_SVC		0xef000000
#define ARM_SVC_MASK	0xff000000
/* Only "svc #0", since other values could be the second half of a longer instruction. */
#define THUMB_SVC_0	0xdf00

bool pmukit_hw_follows_syscall(struct pt_regs *regs)
{
	const void __user *pc = (const void __user *)instruction_pointer(regs);
	u16 thumb;
	u32 arm;

	if (thumb_mode(regs))
		return !copy_from_user_nofault(&thumb, pc - sizeof(thumb), sizeof(thumb)) &&
		       __mem_to_opcode_thumb16(thumb) == THUMB_SVC_0;
	return !copy_from_user_nofault(&arm, pc - sizeof(arm), sizeof(arm)) &&
	       (__mem_to_opcode_arm(arm) & ARM_SVC_MASK) == ARM_SVC;
}
