/* SPDX-License-Identifier: GPL-2.0-only */
/* The little of the kernel that the core's pure files use. */
#ifndef HOST_LINUX_TYPES_H
#define HOST_LINUX_TYPES_H

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint32_t u32;
typedef uint64_t u64;

#define U32_MAX			UINT32_MAX
#define U64_MAX			UINT64_MAX
#define likely(condition)	(condition)
#define unlikely(condition)	(condition)
#undef __always_inline
#define __always_inline		inline

#endif
