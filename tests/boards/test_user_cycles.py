# SPDX-License-Identifier: GPL-2.0-only
"""user_cycles=1. QEMU's cycles are nanoseconds, and with --exact they are instructions too."""

import re

import pytest

import lab
from lab import initrd
from .support import CAPS, assert_75_to_25, caps, full, log, odd_arm64, on_our_qemu, perf_counts

ON = ["user_cycles=1"]
KNOB = "$(echo /sys/module/pmukit_*/parameters/user_cycles)"
LOOP = 10e6
POWER_DOWN = "taskset -c $(($(nproc) - 1)) sh -c 'echo 1 > /sys/module/powerdown/parameters/now'"
HOTPLUG = "cd /sys/devices/system/cpu/cpu1; echo 0 > online; echo 1 > online"
SUSPEND = "echo +2 > /sys/class/rtc/rtc0/wakealarm; echo freeze > /sys/power/state"
EVERYTHING = "read-cycles read-events read-control write-cycles write-enables"


def loops(output):
    return [int(cycles) for cycles in re.findall(r"^loop \d+ (\d+)$", output, re.M)]


def rights(output):
    return re.findall(r"^rights ?(.*)$", output, re.M)


def around(*commands):
    """A script that reads the counter before and after each command."""
    return "".join(f"cat > /tmp/{n} <<'END'\n{command}\nEND\ncycle-reader around 'sh -e /tmp/{n}'\n"
                   for n, command in enumerate(commands))


def assert_only_forwards(output, times):
    """A step back shows as a gain of nearly the counter's whole range."""
    spans = re.findall(r"^around (\d+) (\d+)\nloop \d+ (\d+)$", output, re.M)
    assert len(spans) == times, output
    for gain, ns, loop in spans:
        assert 0 < int(gain) <= int(ns) and int(loop) > 0, output


def like_silicon(board):
    """Stock QEMU has no instruction for all of the counter in AArch32, and a guest there
    reads its host's counter."""
    return on_our_qemu(lab.BOARDS[board], "x-pmu-cache=1")


def run(board, command, **options):
    return lab.boot(lab.Setup(board, command, **options)).check()


@pytest.mark.parametrize("board, wide", [
    (lab.BOARDS["virt-a53"], True), (lab.BOARDS["virt-a53-32"], False),
    full(like_silicon("virt-a53-32"), True), full(lab.BOARDS["virt-n2"], True),
    full(lab.BOARDS["virt-a53-harsh"], True)], ids=lambda value: getattr(value, "name", None))
def test_pmuv3_grants_one_read_and_perf_works_beside_it(board, wide):
    busy = "perf stat -o /dev/null -a -e cycles -- sh -c"
    result = run(board, f"""set -e
        {"export WIDE=1" if wide else ""}
        insmod powerdown.ko
        cycle-reader rights
        {busy} 'echo 1 > {KNOB}; cat {KNOB}' 2> /dev/null | grep -qx 0
        echo 1 > {KNOB}
        {busy} 'echo 0 > {KNOB}; cat {KNOB}' 2> /dev/null | grep -qx 1
        cycle-reader rights
        cycle-reader loop
        {around("sleep 5", POWER_DOWN, "perf stat -x, -e cycles:u,instructions:u workload",
                "perf record -q -c 250000 -o /tmp/data workload 400")}
        perf report -i /tmp/data --stdio
        echo 0 > {KNOB}
        cycle-reader rights
        echo 1 > {KNOB}
        rmmod $LAB_MODULE
        cycle-reader rights""", exact=True)
    assert rights(result.output) == ["", "read-cycles", "", ""]
    assert loops(result.output) == [pytest.approx(LOOP, rel=0.02)] * 5
    assert_only_forwards(result.output, 4)
    assert (int(re.search(r"^around (\d+)", result.output, re.M)[1]) > 2**32) == wide
    assert list(perf_counts(result.output).values()) == [pytest.approx(200e6, rel=0.01)] * 2
    assert_75_to_25(result.output)
    assert sum("cannot change while a hardware event is open" in line for line in log(result)) == 2


@pytest.mark.parametrize("board", ["virt-a15", full("vexpress-a9"), full("virt-a15-harsh")])
def test_armv7_lets_programs_write_and_refuses_perf(board):
    stat = "perf stat -x, -e instructions,cycles"
    result = lab.run(board, f"""set -e
        insmod powerdown.ko
        cycle-reader rights
        cycle-reader loop
        {stat} cycle-reader set-up
        cycle-reader set-up slow
        {around(POWER_DOWN)}
        echo 0 > {KNOB}
        cycle-reader rights
        echo ===
        {stat} workload""", exact=True, params=ON).check()
    while_on, after = result.output.split("===")
    assert rights(while_on) == [EVERYTHING, ""]
    assert loops(while_on) == [pytest.approx(n, rel=0.02) for n in (LOOP, LOOP, *[LOOP / 64] * 2)]
    assert_only_forwards(while_on, 1)
    assert list(perf_counts(while_on).values()) == [None, None]
    assert list(perf_counts(after).values()) == [pytest.approx(200e6, rel=0.03)] * 2


@pytest.mark.parametrize("board", ["virt-a53", full("virt-a53-32"), full("virt-n2")])
def test_it_lasts_through_hotplug_and_suspend_and_reaches_a_late_cpu(board):
    result = run(like_silicon(board), f"""set -e
        export WIDE=1
        insmod powerdown.ko
        echo 0 > /sys/devices/system/cpu/cpu1/online
        insmod $LAB_MODULE.ko user_cycles=1
        echo 1 > /sys/devices/system/cpu/cpu1/online
        cycle-reader loop
        {around(HOTPLUG, SUSPEND)}""", driver="none", cpus=2)
    assert len(loops(result.output)) == 4 and all(loops(result.output))
    assert_only_forwards(result.output, 2)


# Before 6.4, KVM clears the register that grants access.
@pytest.mark.parametrize("board, kernel", [
    ("kvm-host", "5.10"), ("kvm-host-nvhe", "5.10"), full("kvm-host", "6.12"),
    full("kvm-host-nvhe", "6.12"), full("kvm-host", "7.2")])
def test_it_lasts_through_a_guest(board, kernel):
    result = lab.run(board, "set -e\n" + around("kvm-loop 400 cycles") + "cycle-reader rights",
                     kernel=kernel, exact=True, params=ON).check()
    assert_only_forwards(result.output, 1)
    assert rights(result.output) == ["read-cycles"]


@pytest.mark.full
@pytest.mark.parametrize("board", ["kvm-guest", "kvm-guest-32"])
def test_it_works_in_a_guest(board):
    result = run(like_silicon(board), "set -e; cycle-reader loop\n" +
                 around("sleep 1", "perf stat -x, -e cycles:u workload"), exact=True, params=ON)
    assert loops(result.output) == [pytest.approx(LOOP, rel=0.02)] * 3
    assert_only_forwards(result.output, 2)
    assert perf_counts(result.output)["cycles:u"] == pytest.approx(200e6, rel=0.01)


def test_asking_for_it_takes_over_unless_that_loses_something():
    result = lab.run("virt-a53", f"""set -e
        fails insmod $LAB_MODULE.ko user_cycles=1 route=timer
        fails insmod $LAB_MODULE.ko user_cycles=maybe
        cycle-reader rights
        insmod $LAB_MODULE.ko user_cycles=1
        cycle-reader rights
        {CAPS}
        rmmod $LAB_MODULE
        cycle-reader rights
        perf stat -x, -e cycles:u workload""", driver="intree", exact=True).check()
    assert rights(result.output) == ["", "read-cycles", ""]
    assert caps(result) == {"armv8_pmuv3": "0 irq ppi:7 firmware"}
    assert perf_counts(result.output)["cycles:u"] == pytest.approx(200e6, rel=0.01)
    for words in ("would lose sampling by interrupt", "user_cycles=maybe is not understood",
                  "as user_cycles=1 asks"):
        assert any(words in line for line in log(result)), words


@pytest.mark.full
def test_a_kvm_host_without_tracepoints_refuses():
    result = lab.run("kvm-host", f"echo 1 > {KNOB}; cat {KNOB}; cycle-reader rights",
                     own_kernel=odd_arm64(), exact=True).check()
    assert result.output.splitlines()[-2:] == ["0", "rights"]
    assert "needs a kernel with tracepoints" in log(result)[-1]


@pytest.mark.full
def test_debians_libcpucycles_finds_the_counter():
    """Debian's 32-bit build of it has no code that reads the register."""
    layer = initrd.layer(lab.BOARDS["virt-a53"].arch, ("cpucycles",), ("usr/bin/cpucycles-info",),
                         "trixie")
    result = lab.run("virt-a53", f"cpucycles-info; echo ===; echo 1 > {KNOB}; cpucycles-info",
                     layers=[layer], exact=True).check()
    before, after = (re.search(r"^cpucycles implementation (\S+)", output, re.M)[1]
                     for output in result.output.split("==="))
    assert before != "arm64-pmc" and after == "arm64-pmc"
