/* SPDX-License-Identifier: GPL-2.0-only */
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK_ULL(high, low)	((BIT_ULL(high) << 1) - BIT_ULL(low))
#define BIT			BIT_ULL
#define GENMASK			GENMASK_ULL
