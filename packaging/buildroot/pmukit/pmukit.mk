# SPDX-License-Identifier: GPL-2.0-only
#
# This builds the checkout that it lies in. Buildroot names a package after its folder.

PMUKIT_SITE := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../../..)
PMUKIT_SITE_METHOD = local
PMUKIT_LICENSE = GPL-2.0
PMUKIT_LICENSE_FILES = LICENSES/GPL-2.0-only.txt

define PMUKIT_LINUX_CONFIG_FIXUPS
	$(call KCONFIG_ENABLE_OPT,CONFIG_PERF_EVENTS)
	$(call KCONFIG_ENABLE_OPT,CONFIG_HIGH_RES_TIMERS)
endef

ifeq ($(BR2_PACKAGE_PMUKIT_DOCTOR),y)
PMUKIT_DEPENDENCIES += dtc zlib

define PMUKIT_BUILD_CMDS
	$(TARGET_MAKE_ENV) $(TARGET_CONFIGURE_OPTS) $(MAKE) -C $(@D) tools
endef

define PMUKIT_INSTALL_TARGET_CMDS
	$(INSTALL) -D -m 755 $(@D)/tools/pmu-doctor/pmu-doctor $(TARGET_DIR)/usr/bin/pmu-doctor
endef
endif

ifeq ($(BR2_PACKAGE_PMUKIT_AUTOLOAD),y)
define PMUKIT_INSTALL_INIT_SYSV
	$(MAKE) -C $(@D) autoload_install DESTDIR=$(TARGET_DIR) INIT=busybox
endef

define PMUKIT_INSTALL_INIT_SYSTEMD
	$(MAKE) -C $(@D) autoload_install DESTDIR=$(TARGET_DIR) INIT=systemd PREFIX=/usr
endef
endif

$(eval $(kernel-module))
$(eval $(generic-package))
