# SPDX-License-Identifier: GPL-2.0-only
#
# A kernel configuration selects one module, which holds the core and one back end.

# Inside a kernel tree, before 6.10, $(src) is relative to $(srctree).
top := $(if $(wildcard $(src)/compat/compat.h),$(src),$(srctree)/$(src))

core := alloc backend boot-advice counter cpu event event-init event-map irq main mixed overflow
core += owner param pmu probe refuse reset route sample selftest state sysfs
core += timer timer-expiry timer-switch
ifeq ($(CONFIG_ARM64)$(CONFIG_TRACEPOINTS),yy)
core += tracepoint $(if $(CONFIG_SYSCTL),user $(if $(CONFIG_HW_PERF_EVENTS),takeover-sysctl))
endif

ifneq ($(CONFIG_ARM64)$(CONFIG_CPU_V7),)
module := $(if $(CONFIG_ARM64),armv8,armv7)
backend := arch/arm
core += user-cycles
parts := attrs control cores-v8 dt encode gic identify init lines names
tables := common cortex-a15 cortex-a53 other-v8 $(if $(CONFIG_ARM),cortex-a5 cortex-a8 cortex-a9)
parts += $(tables:%=events/%)
parts += $(if $(CONFIG_ARM64),regs-a64,cores-v7 krait syscall) $(if $(CONFIG_ACPI),madt)
ifeq ($(CONFIG_ARM64)$(CONFIG_KVM),yy)
parts += kvm kvm-filter kvm-userenr vpmu $(if $(CONFIG_TRACEPOINTS),,kvm-untraced)
endif
else ifneq ($(CONFIG_CPU_MIPS32)$(CONFIG_CPU_MIPS64)$(CONFIG_CPU_LOONGSON2EF),)
module := $(if $(CONFIG_CPU_LOONGSON2EF),loongson2,mips32)
backend := arch/mips/$(module)
tables := 24k 74k basic i6400 loongson3 octeon proaptiv
parts := pmu $(if $(CONFIG_CPU_LOONGSON2EF),events,cores lines $(tables:%=events/%))
shared := arch/mips/common.o arch/mips/irq.o
endif

# Only where there is an in-tree driver to take over from.
ifeq ($(CONFIG_HW_PERF_EVENTS),$(if $(CONFIG_CPU_LOONGSON2EF),never,y))
core += takeover takeover-holders takeover-lines takeover-parked takeover-test
parts += takeover
endif

# Cleaning reads this file with no configuration at all.
ifdef CONFIG_HZ
too-old := $(shell $(CONFIG_SHELL) $(top)/compat/baseline.sh $(srctree))
ifdef too-old
$(error $(too-old))
else ifndef module
$(error pmukit drives ARMv7, ARMv8, MIPS32 and Loongson 2 cores, and this $(ARCH) kernel is for \
	none of them: set KDIR, ARCH and CROSS_COMPILE for the board's kernel)
else ifndef CONFIG_PERF_EVENTS
$(error pmukit needs a kernel built with CONFIG_PERF_EVENTS=y)
endif
endif

objects := $(core:%=drivers/perf/%.o) $(parts:%=$(backend)/%.o) $(shared)
obj-$(if $(KBUILD_EXTMOD),m,$(CONFIG_PMUKIT)) := pmukit-$(module).o
pmukit-$(module)-y := $(objects)

ccflags-y := -I$(obj) -I$(top)/compat -I$(top)/drivers/perf -I$(top)/$(backend)
# The module is the same wherever it was built.
ccflags-y += $(call cc-option,-fmacro-prefix-map=$(top)/=)
# The 2E and 2F encode their additions to MIPS III differently, and none is needed here.
ccflags-remove-y := -march=loongson2e -march=loongson2f
ccflags-$(CONFIG_CPU_LOONGSON2EF) += -march=mips3
$(foreach o,$(objects),$(eval CFLAGS_$(o) := -include $(top)/compat/compat.h))
CFLAGS_drivers/perf/main.o += -DPMUKIT_VERSION='"$(shell cat $(top)/VERSION)"'

# Inside a kernel tree there is no list of exports yet, so ask the source.
exports := $(wildcard $(if $(KBUILD_EXTMOD),$(objtree)/Module.symvers, \
	     $(srctree)/kernel/events/core.c $(srctree)/arch/arm64/kvm/pmu*.c))

# The function tracer can itself be a perf event.
ccflags-remove-y += $(CC_FLAGS_FTRACE)

include $(top)/compat/old/kbuild.mk

quiet_cmd_probe = PROBE   $@
      cmd_probe = PMUKIT_FALLBACKS=$(PMUKIT_FALLBACKS) $(CONFIG_SHELL) $(top)/compat/probe.sh '$(exports)' \
		  $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) \
		  $(addprefix -include ,$(wildcard $(srctree)/include/linux/compiler_types.h)) \
		  $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -DKBUILD_MODNAME='"probe"' > $@
$(obj)/probed.h: $(top)/compat/probe.sh $(top)/compat/probes.c $(top)/compat/old/probes.c \
		 $(objtree)/include/config/auto.conf $(exports) FORCE
	$(call if_changed,probe)

quiet_cmd_socs = GEN     $@
      cmd_socs = $(AWK) -f $(real-prereqs) > $@
$(obj)/socs.h: $(top)/dts/module-table.awk $(top)/dts/socs.tsv FORCE
	$(call if_changed,socs)

targets += probed.h socs.h
$(addprefix $(obj)/,$(objects)): $(obj)/probed.h $(obj)/socs.h
