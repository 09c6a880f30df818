# SPDX-License-Identifier: GPL-2.0-only
#
# Copy this folder into a layer as recipes-kernel/pmukit/, with the tarball from
# "make dist" in files/, and put its version in the recipes' names: pmukit_VERSION.bb.

LICENSE = "GPL-2.0-only"
LIC_FILES_CHKSUM = "file://LICENSES/GPL-2.0-only.txt;md5=b234ee4d69f5fce4486a80fdaf4a4263"

SRC_URI = "file://pmukit-${PV}.tar.gz"
S = "${@d.getVar('UNPACKDIR') or d.getVar('WORKDIR')}/pmukit-${PV}"
COMPATIBLE_HOST = "(aarch64|arm|mips).*-linux"
