#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
#
# fails COMMAND [ARG...]
#
# The guest's "! COMMAND", which set -e ignores. A command that cannot be run has not failed.
"$@"
case $? in
0 | 126 | 127)
	echo "fails: expected a failure of: $*" >&2
	exit 1
	;;
esac
