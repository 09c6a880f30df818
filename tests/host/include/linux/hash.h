/* SPDX-License-Identifier: GPL-2.0-only */
/* Fibonacci hashing, as the kernel's is. */
#define hash_32(value, bits)	((unsigned int)(value) * 2654435769U >> (32 - (bits)))
