# SPDX-License-Identifier: GPL-2.0-only

SUMMARY = "CPU performance counter drivers for perf"

require pmukit.inc
inherit module

EXTRA_OEMAKE += "KDIR=${STAGING_KERNEL_DIR}"
MAKE_TARGETS = "modules"
