#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# The guest's first process. console.py reads what it prints.

/bin/busybox mkdir -p /proc /sys /tmp /etc /root /sbin /usr/sbin
/bin/busybox mount -t proc proc /proc
/bin/busybox --install -s /bin
export PATH=/usr/local/bin:/usr/bin:/bin HOME=/root PERF_PAGER=cat

mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t tmpfs tmpfs /tmp
# A small kernel may lack these.
{
	mount -t debugfs debugfs /sys/kernel/debug
	mount -t tracefs tracefs /sys/kernel/tracing
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
} 2>/dev/null
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/tmp:/bin/sh >/etc/passwd
printf '%s\n' root:x:0: nogroup:x:65534: >/etc/group

# This sets the LAB_ variables, the mark, and the module's parameters as "$@".
mark=
# shellcheck source=/dev/null
. /lab/environment
cd /root || exit

finish() {
	echo "$mark $*"
	while :; do sleep 1000; done
}

if [ -e /lab/command ]; then
	# From here on, only the kernel's lines end in a carriage return.
	stty raw -echo
fi

if [ "$LAB_DRIVER" = pmukit ] && ! insmod "$LAB_MODULE.ko" "$@"; then
	[ -e /lab/command ] && finish insmod
fi

# After a module load, a 32-bit Arm kernel flushes 200,000 TLB entries one by one from a
# worker. QEMU stops every vCPU for each, which is bearable only while the others are idle.
if [ "$LAB_DRIVER$LAB_MODULE$LAB_EXACT" = pmukitpmukit-armv70 ]; then
	for _ in $(seq 100); do
		sleep 0.2
		grep -qs '(kworker[^)]*) [RD]' /proc/[0-9]*/stat || break
	done
fi

if [ ! -e /lab/command ]; then
	dmesg | grep pmukit:
	dmesg -n 7
	echo "This is $LAB_BOARD. Leave with 'exit', or with Ctrl-A X."
	setsid cttyhack sh
	reboot -f
fi

# The output goes straight to the terminal, since perf record would send its data down a
# pipe. These keep it plain.
export TERM=dumb LS_COLORS=none
printf '%s\n' '[tui]' 'report = off' 'annotate = off' 'top = off' \
	'[color]' 'ui = false' >/etc/perfconfig
echo "$mark begin"
sh /lab/command </dev/null 2>&1
status=$?

# kmemleak reports an object once it is five seconds old, and unchanged between two scans.
leaks=/sys/kernel/debug/kmemleak
if [ -e $leaks ]; then
	sleep 6
	# This fails if kmemleak has given up, and then it would find nothing.
	echo scan >$leaks && echo scan >$leaks && ! grep . $leaks || status=1
fi
finish exit $status
