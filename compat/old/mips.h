/* SPDX-License-Identifier: GPL-2.0-only */
/* Names that MIPS kernels before 5.10 lack. */
#ifndef PMUKIT_COMPAT_OLD_MIPS_H
#define PMUKIT_COMPAT_OLD_MIPS_H

#include <asm/cpu.h>
#include <asm/mipsregs.h>

/* The PerfCtl register's fields, named from 4.11. */
#ifndef MIPS_PERFCTRL_EXL
#define MIPS_PERFCTRL_EXL	BIT(0)
#define MIPS_PERFCTRL_K		BIT(1)
#define MIPS_PERFCTRL_S		BIT(2)
#define MIPS_PERFCTRL_U		BIT(3)
#define MIPS_PERFCTRL_IE	BIT(4)
#define MIPS_PERFCTRL_EVENT_S	5
#define MIPS_PERFCTRL_VPEID_S	16
#define MIPS_PERFCTRL_MT_EN_VPE	BIT(20)
#define MIPS_PERFCTRL_W		BIT(30)
#define MIPS_PERFCTRL_M		BIT(31)
#endif

#ifndef MTI_CONF7_PTC
#define MTI_CONF7_PTC		BIT(19)
#endif

/* A kernel that does not know these cores never reports one. */
#ifndef PRID_IMP_I6500
#define CPU_I6500		CPU_LAST
#endif
#ifndef PRID_IMP_LOONGSON_64G
#define PRID_IMP_LOONGSON_64G	0xc000
#endif

#ifndef HAVE_LAYOUT_LOONGSON_NAMES
#define CPU_LOONGSON32		CPU_LOONGSON1
#define CPU_LOONGSON64		CPU_LOONGSON3
#endif

#endif
