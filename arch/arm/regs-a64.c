// SPDX-License-Identifier: GPL-2.0-only
/* Reaching a counter's registers from AArch64, where its number is part of the instruction. */

#include <linux/bug.h>

#include "regs.h"

#define CASE(n, access)	case n: access(n); break

#define FOR_EVENT_COUNTER(idx, access)								\
	do {											\
		switch (idx) {									\
		CASE(0, access); CASE(1, access); CASE(2, access); CASE(3, access);		\
		CASE(4, access); CASE(5, access); CASE(6, access); CASE(7, access);		\
		CASE(8, access); CASE(9, access); CASE(10, access); CASE(11, access);		\
		CASE(12, access); CASE(13, access); CASE(14, access); CASE(15, access);		\
		CASE(16, access); CASE(17, access); CASE(18, access); CASE(19, access);		\
		CASE(20, access); CASE(21, access); CASE(22, access); CASE(23, access);		\
		CASE(24, access); CASE(25, access); CASE(26, access); CASE(27, access);		\
		CASE(28, access); CASE(29, access); CASE(30, access);				\
		default:									\
			WARN_ON_ONCE(1);							\
		}										\
	} while (0)

#define READ_COUNT(n)	(value = read_sysreg(pmevcntr##n##_el0))
#define WRITE_COUNT(n)	write_sysreg(value, pmevcntr##n##_el0)
#define WRITE_TYPE(n)	write_sysreg(value, pmevtyper##n##_el0)

unsigned long pmu_read_count(unsigned int idx)
{
	unsigned long value = 0;

	if (idx == INSTRUCTION_COUNTER)
		return pmu_read(ICNTR);
	FOR_EVENT_COUNTER(idx, READ_COUNT);
	return value;
}

void pmu_write_count(unsigned int idx, unsigned long value)
{
	if (idx == INSTRUCTION_COUNTER)
		pmu_write(ICNTR, value);
	else
		FOR_EVENT_COUNTER(idx, WRITE_COUNT);
}

void pmu_write_type(unsigned int idx, unsigned long value, u8 version)
{
	if (idx == CYCLE_COUNTER)
		pmu_write(CCFILTR, value);
	else if (idx == INSTRUCTION_COUNTER)
		pmu_write(ICFILTR, value);
	else
		FOR_EVENT_COUNTER(idx, WRITE_TYPE);
}
