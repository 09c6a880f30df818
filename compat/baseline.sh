#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# Say so, and fail, if a kernel is older than compat/ can make up for. This reads
# the source, since a kernel that old may not even know today's compiler.
#
# usage: baseline.sh KERNEL_SOURCE

if ! grep -qs cpuhp_setup_state_multi "$1/include/linux/cpuhotplug.h"; then
	echo "this kernel is too old; pmukit needs Linux 4.9 or later"
	exit 1
fi
