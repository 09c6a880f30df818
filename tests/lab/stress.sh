# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
#
# The guest's side of scripts/lab stress.
set -e
: "${seed:?}" "${operations:?}" "${cycles:?}" "${seconds:?}" "${routes:?}" "${rtc_wakes:?}"
last=/sys/devices/system/cpu/cpu$(($(nproc) - 1))/online
alarm=/sys/class/rtc/rtc0/wakealarm

# repeat TIMES WHAT COMMAND
repeat() {
	end=$(($(date +%s) + seconds)) n=0
	while [ $n -lt "$1" ] && [ "$(date +%s)" -lt $end ]; do
		$3
		n=$((n + 1))
	done
	echo "# $n $2"
}

repeat_amid_abuse() {
	pmu-stress "$seed" 4000000000 86400 &
	repeat "$@"
	kill $!
	wait $!
}

load() {
	insmod "$LAB_MODULE.ko" "$@"
	if [ -e /proc/sys/kernel/perf_user_access ]; then
		echo 1 >/proc/sys/kernel/perf_user_access
	fi
}

sampling() {
	sort -u /sys/bus/event_source/devices/*/caps/sampling
}

# The timer would keep every count right, and so hide a line that was given up.
check_route() {
	[ "$(sampling)" != "$taken" ] || return 0
	echo "# the route has become $(sampling)"
	dmesg | grep pmukit:
	exit 1
}

replug() {
	echo 0 >"$last"
	echo 1 >"$last"
}

can_suspend() {
	[ "$rtc_wakes" = 1 ] && [ -e $alarm ] && grep -qs freeze /sys/power/state
}

suspend_to_idle() {
	sleep 0.2
	echo +2 >$alarm
	echo freeze >/sys/power/state
}

# An open event holds the module, so rmmod has to find a gap in the bursts.
reload() {
	load
	pmu-stress $n 100 "$seconds" >/dev/null
	until rmmod "$LAB_MODULE" 2>/dev/null; do sleep 0.05; done
}

bursts() {
	n=0
	while [ ! -e /tmp/enough ]; do
		n=$((n + 1))
		pmu-stress $n 50 "$seconds" >/dev/null
		sleep 0.5
	done
}

# A crash may not come again, so have the kernel say where it was.
echo 1 >/proc/sys/kernel/print-fatal-signals
trap '[ $? = 0 ] || dmesg | tail -n 60' EXIT

echo 2 >/proc/sys/kernel/perf_event_paranoid
if grep -q ' cpu_pm_enter$' /proc/kallsyms; then
	insmod powerdown.ko
else
	echo "# no power-downs: this kernel has no CPU power management"
fi

for route in $routes; do
	load route="$route" timer_any_event=1
	taken=$(sampling)
	echo "# route=$route: $taken"
	pmu-stress "$seed" "$operations" "$seconds"
	check_route
	su nobody -c "pmu-stress $seed $operations $seconds"
	check_route

	if [ "$(nproc)" -gt 1 ] && [ -e "$last" ]; then
		repeat_amid_abuse "$cycles" "hotplug cycles" replug
	fi
	if can_suspend; then
		repeat_amid_abuse $((cycles / 50 + 1)) "suspends to idle" suspend_to_idle
	else
		echo "# no suspend: this machine cannot, or has no alarm to wake it"
	fi

	check_route

	if ! rmmod "$LAB_MODULE" 2>/dev/null; then
		dmesg | grep -q 'stays loaded until reboot'
		echo "# this kernel keeps the module, so that is all"
		exit
	fi
done

bursts &
repeat "$cycles" "load cycles" reload
touch /tmp/enough
wait $!
