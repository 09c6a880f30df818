# SPDX-License-Identifier: GPL-2.0-only
#
# Copy this folder to package/kernel/pmukit/, and the tarball from "make dist" to dl/.

include $(TOPDIR)/rules.mk
include $(INCLUDE_DIR)/kernel.mk

PKG_NAME := pmukit
PKG_SOURCE := $(notdir $(lastword $(sort $(wildcard $(DL_DIR)/pmukit-*.tar.gz))))
PKG_VERSION := $(PKG_SOURCE:pmukit-%.tar.gz=%)
PKG_RELEASE := 1
PKG_HASH := skip
PKG_LICENSE := GPL-2.0-only

include $(INCLUDE_DIR)/package.mk

PMUKIT_MODULE := pmukit-$(if $(CONFIG_aarch64),armv8,$(if $(CONFIG_arm),armv7,mips32))

define KernelPackage/pmukit
  SUBMENU := Other modules
  TITLE := CPU performance counter drivers for perf
  DEPENDS := @KERNEL_PERF_EVENTS @(aarch64||arm_v7||mips||mipsel)
  FILES := $(PKG_BUILD_DIR)/$(PMUKIT_MODULE).ko
endef

define Package/pmu-doctor
  SECTION := devel
  CATEGORY := Development
  TITLE := Says why a PMU does not work, and writes the fix
  DEPENDS := +libfdt +zlib
endef

define Package/pmukit-autoload
  SECTION := devel
  CATEGORY := Development
  TITLE := Load pmukit at boot where it is needed
  DEPENDS := +kmod-pmukit +pmu-doctor
endef

define Build/Compile
	$(if $(CONFIG_PACKAGE_kmod-pmukit),$(KERNEL_MAKE) M="$(PKG_BUILD_DIR)" modules)
	$(if $(CONFIG_PACKAGE_pmu-doctor),$(call Build/Compile/Default,tools))
endef

define Package/pmu-doctor/install
	$(INSTALL_DIR) $(1)/usr/bin
	$(INSTALL_BIN) $(PKG_BUILD_DIR)/tools/pmu-doctor/pmu-doctor $(1)/usr/bin
endef

define Package/pmukit-autoload/install
	$(INSTALL_DIR) $(1)/usr/sbin $(1)/etc/init.d
	$(INSTALL_BIN) $(PKG_BUILD_DIR)/packaging/pmukit-load $(1)/usr/sbin
	$(INSTALL_BIN) ./pmukit.init $(1)/etc/init.d/pmukit
endef

$(eval $(call KernelPackage,pmukit))
$(eval $(call BuildPackage,pmu-doctor))
$(eval $(call BuildPackage,pmukit-autoload))
