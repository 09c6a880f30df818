/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The smallest KVM guest, on an arm64 host. Its memory is this program's own, at
 * the same addresses and with no MMU, so this program's symbols are the guest's.
 */
#ifndef VM_H
#define VM_H

#include <stdbool.h>

/* Make a guest that will call @entry(@argument), at EL0 if @user and otherwise at EL1. */
void vm_create(void (*entry)(unsigned long), unsigned long argument, bool user);
/* Run it until it calls vm_leave(). */
void vm_run(void);

/* For the guest. */
void vm_leave(void);
/* Leave for KVM, which comes straight back. */
void vm_hypercall(void);

#endif
