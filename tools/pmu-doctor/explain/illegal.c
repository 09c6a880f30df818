// SPDX-License-Identifier: GPL-2.0-only
/* Recognise an instruction that reaches a PMU register from user mode. */
#include "explain/explain.h"

/* In both instruction sets the PMU has c9 from c12 up, and c14 from c8 up. */
static bool is_pmu_register(uint32_t crn, uint32_t crm)
{
	return (crn == 9 && crm >= 12) || (crn == 14 && crm >= 8);
}

/* MRS or MSR, with op0 and op1 both 3. */
static bool is_a64_access(uint32_t word)
{
	return (word & 0xffdf0000) == 0xd51b0000 && is_pmu_register(word >> 12 & 15, word >> 8 & 15);
}

/* MRC or MCR to coprocessor 15 with opc1 0, or MRRC or MCRR of the cycle counter. */
static bool is_a32_access(uint32_t word)
{
	if ((word & 0x0fe00fff) == 0x0c400f09)
		return true;
	return (word & 0x0fe00f10) == 0x0e000f10 && is_pmu_register(word >> 16 & 15, word & 15);
}

bool instruction_reaches_pmu(const uint8_t bytes[4], bool aarch64)
{
	uint32_t word = get_le(bytes, 4);

	/* Thumb has the same bits, with the halves the other way round. */
	return aarch64 ? is_a64_access(word) :
			 is_a32_access(word) || is_a32_access(word << 16 | word >> 16);
}
