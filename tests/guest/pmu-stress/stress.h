/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef STRESS_H
#define STRESS_H

#include <stdbool.h>

/* One random operation on this process's own events. Ends the program on a wrong number. */
void abuse_once(void);

/* Follow one sampling event through random operations, and check that its books balance. */
void audit_once(void);

bool one_in(int n);
/* Fork a child that works a little and exits. */
void fork_one(void);

#endif
