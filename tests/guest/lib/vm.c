// SPDX-License-Identifier: GPL-2.0-only
/* Creating and running the smallest KVM guest. */

#include <stdio.h>
#include <stdlib.h>

#include "vm.h"

#ifdef __aarch64__

#include <fcntl.h>
#include <linux/kvm.h>
#include <linux/psci.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "event.h"
#include "profile.h"

#define PSTATE_MASKED	0x3c0
#define PSTATE_EL1H	5
/* Outside memory, so that a store to it comes back to us. */
#define DOORBELL	0x10000000


#define SET_REGISTER(name, value) \
	set_register(KVM_REG_ARM_CORE_REG(regs.name), (uint64_t)(value))

static char stack[16384] __attribute__((aligned(16)));
static struct kvm_run *run;
static int vcpu;

static void set_register(uint64_t index, uint64_t value)
{
	struct kvm_one_reg reg = {
		.id = KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | index,
		.addr = (uintptr_t)&value,
	};

	MUST(ioctl(vcpu, KVM_SET_ONE_REG, &reg));
}

void vm_create(void (*entry)(unsigned long), unsigned long argument, bool user)
{
	struct kvm_userspace_memory_region memory = {
		.guest_phys_addr = (uintptr_t)__executable_start,
		.userspace_addr = (uintptr_t)__executable_start,
		.memory_size = (_end - __executable_start + 0xffff) & ~0xffff,
	};
	int kvm = MUST(open("/dev/kvm", O_RDWR)), vm = MUST(ioctl(kvm, KVM_CREATE_VM, 32));
	struct kvm_vcpu_init init;

	MUST(ioctl(vm, KVM_SET_USER_MEMORY_REGION, &memory));
	MUST(ioctl(vm, KVM_ARM_PREFERRED_TARGET, &init));
	vcpu = MUST(ioctl(vm, KVM_CREATE_VCPU, 0));
	MUST(ioctl(vcpu, KVM_ARM_VCPU_INIT, &init));
	run = mmap(NULL, MUST(ioctl(kvm, KVM_GET_VCPU_MMAP_SIZE, 0)), PROT_READ, MAP_SHARED,
		   vcpu, 0);
	MUST(run == MAP_FAILED ? -1 : 0);

	SET_REGISTER(pc, entry);
	SET_REGISTER(regs[0], argument);
	SET_REGISTER(pstate, PSTATE_MASKED | (user ? 0 : PSTATE_EL1H));
	SET_REGISTER(sp, stack + sizeof(stack));
	set_register(KVM_REG_ARM_CORE_REG(sp_el1), (uintptr_t)stack + sizeof(stack));
}

void vm_run(void)
{
	MUST(ioctl(vcpu, KVM_RUN, 0));
	MUST(run->exit_reason == KVM_EXIT_MMIO && run->mmio.phys_addr == DOORBELL ? 0 : -1);
}

void vm_leave(void)
{
	asm volatile("str wzr, [%0]" : : "r" ((uintptr_t)DOORBELL) : "memory");
}

void vm_hypercall(void)
{
	asm volatile("mov w0, %w0\n hvc #0" : :
		     "r" (PSCI_0_2_FN_PSCI_VERSION) : "x0", "x1", "x2", "x3");
}

#else

static void unavailable(void)
{
	fprintf(stderr, "only an arm64 kernel hosts guests\n");
	exit(2);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
void vm_create(void (*entry)(unsigned long), unsigned long argument, bool user)
{
	unavailable();
}

void vm_run(void)
{
	unavailable();
}

void vm_leave(void)
{
	unavailable();
}

void vm_hypercall(void)
{
	unavailable();
}

#endif
