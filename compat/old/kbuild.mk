# SPDX-License-Identifier: GPL-2.0-only
#
# What kbuild lacks before 5.10. Included once the objects have their flags.

# Stand-ins for headers that a kernel does not have at all.
ccflags-y += -idirafter $(top)/compat/old/include

real-prereqs ?= $(filter-out FORCE,$^)

# ccflags-remove-y is from 5.9. Before 5.4, an object's flags go by its name with no directory.
$(foreach o,$(objects),$(eval CFLAGS_$(notdir $(o)) := $$(CFLAGS_$(o))))
$(foreach o,$(objects) $(notdir $(objects)),$(eval CFLAGS_REMOVE_$(o) := $(ccflags-remove-y)))

# The kernel tests for this flag in a way that a hard-float GCC 11 or later fails.
ifneq ($(and $(CONFIG_CPU_32v7),$(filter -march=armv5t,$(KBUILD_CFLAGS))),)
ccflags-y += -march=armv7-a
endif

# A newer GCC finds fault with the module_init() and cmpxchg() of a kernel before 4.20.
ifeq ($(wildcard $(srctree)/include/linux/compiler_attributes.h),)
ccflags-y += $(call cc-disable-warning,missing-attributes) $(call cc-disable-warning,array-bounds)
endif
