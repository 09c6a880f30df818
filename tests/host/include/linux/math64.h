/* SPDX-License-Identifier: GPL-2.0-only */
#define div64_u64(dividend, divisor)	((dividend) / (divisor))
#define div_u64(dividend, divisor)	((dividend) / (divisor))
