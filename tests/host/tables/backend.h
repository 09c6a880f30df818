/* SPDX-License-Identifier: GPL-2.0-only */
/* Stands in for the driver's backend.h, of which the tables of cores and events need little. */
#ifndef HOST_BACKEND_H
#define HOST_BACKEND_H

#include <stddef.h>
#include <sys/types.h>
#include <linux/bits.h>

#include "../include/linux/types.h"

struct device;
struct device_attribute;

#include "backend-events.h"
#ifdef ARM
/* Leave out the register accessors. */
#define PMUKIT_ARM_REGS_A32_H
#else
#include "hw-types.h"
#endif

#endif
