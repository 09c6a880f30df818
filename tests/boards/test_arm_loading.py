# SPDX-License-Identifier: GPL-2.0-only
"""Loading, failing to load, and unloading."""

import re

import pytest

import lab
from .support import CAPS, TRACES, caps, failed_load, full, log, perf_counts, unknown_soc

COUNT = "perf stat -x, -e cycles workload 10"


@pytest.mark.parametrize("board, kernel, initcall", [
    ("virt-a53", "6.12", "armv8_pmu_driver_init"),
    full("sabrelite", "6.1", "armv7_pmu_driver_init"),
    full("virt-n2-acpi", "6.1", "arm_pmu_acpi_init"),
])
def test_the_in_tree_driver_is_left_in_charge(board, kernel, initcall):
    (complaint,), result = failed_load(board, ["takeover=never"], driver="intree", kernel=kernel)
    assert complaint.endswith("Device or resource busy")
    assert re.search(rf"has the counters, .* boot with initcall_blacklist=\S*{initcall}",
                     log(result)[0])


def test_the_in_tree_driver_still_counts_after_that():
    result = lab.run("virt-a53", "insmod $LAB_MODULE.ko; perf stat -x, -e instructions:u workload",
                     driver="intree", exact=True).check()
    assert perf_counts(result.output)["instructions:u"] == pytest.approx(200e6, rel=0.01)


@pytest.mark.parametrize("board", ["virt-a53", "virt-a15", full("kvm-guest")])
def test_no_pmu_points_at_the_hypervisor(board):
    (complaint,), result = failed_load(board, driver="none", cpu_options=["pmu=off"],
                                       firmware="no-pmu")
    assert complaint.endswith("No such device")
    assert "have the hypervisor offer one" in log(result)[0]


@pytest.mark.parametrize("board", ["virt-a53", full("sabrelite")])
def test_reloading_just_after_multiplexing(board):
    events = ",".join(["cycles"] * 12)
    result = lab.run(board, f"""set -e
        {TRACES}
        for route in auto timer auto; do
            insmod $LAB_MODULE.ko route=$route
            echo 1000 | tee /sys/bus/event_source/devices/arm*/perf_event_mux_interval_ms >/dev/null
            perf stat -a -o /dev/null -e {events} sleep 0.1
            {COUNT}
            rmmod $LAB_MODULE
        done
        sleep 1.5
        {TRACES}""", driver="none", firmware="stock" if board == "sabrelite" else "no-pmu").check()
    before, *counts, after = result.output.splitlines()
    assert [perf_counts(line)["cycles"] > 0 for line in counts] == [True] * 3
    # The mapping of a line that the device tree names is there to stay.
    assert before == after or board == "sabrelite"


@pytest.mark.full
def test_the_ppis_that_discovery_maps_leak_nothing():
    """On this kernel, the lab ends each boot with a scan by kmemleak."""
    result = lab.run("virt-a53", f"{CAPS} rmmod $LAB_MODULE", kernel="6.12-debug", exact=True,
                     firmware="no-pmu", edit_dt=unknown_soc).check()
    assert list(caps(result).values()) == ["0 irq ppi:7 discovery"]


def test_unloading_is_refused_while_an_event_is_open():
    result = lab.run("virt-a53", "perf stat -a -x, -e cycles rmmod $LAB_MODULE; rmmod $LAB_MODULE")
    assert "Resource temporarily unavailable" in result.check().output
    assert perf_counts(result.output)["cycles"] > 0


def test_an_older_kernel_keeps_the_module_once_a_task_has_used_it():
    result = lab.run("virt-a53", f"""set -e
        perf stat -a -o /dev/null -e cycles true
        rmmod $LAB_MODULE
        insmod $LAB_MODULE.ko
        {COUNT}
        fails rmmod $LAB_MODULE""", kernel="6.1").check()
    assert perf_counts(result.output)["cycles"] > 0
    assert log(result)[-1].endswith("stays loaded until reboot")


@pytest.mark.parametrize("board, kernel, expected", [
    ("virt-a53", "6.1", "0-1 irq ppi:7 firmware"),
    full("sabrelite", "6.12", "0-3 shared-irq spi:94 firmware"),
])
def test_a_cpu_that_comes_later_is_proved_then(ktap, board, kernel, expected):
    result = lab.run(board, f"""set -e
        echo 0 > /sys/devices/system/cpu/cpu1/online
        insmod $LAB_MODULE.ko
        perf record -a -o /tmp/data sh -c 'echo 1 > /sys/devices/system/cpu/cpu1/online' 2>/dev/null
        {CAPS}
        pmu-test every_cpu_counts_and_samples an_event_follows_its_task""",
                     driver="none", kernel=kernel)
    assert set(ktap(result).values()) == {"passed"}
    assert list(caps(result).values()) == [expected]


def secure_reg_access(tree):
    tree.append("&{/pmu} { secure-reg-access; };")


FROZEN = ("echo 'module pmukit_armv7 +p' > /sys/kernel/debug/dynamic_debug/control; "
          "perf stat -x, -e cycles,instructions,instructions:u workload")


def test_frozen_counters_are_refused_with_the_reason():
    result = lab.run("sabrelite", FROZEN, cpu_options=["spniden=off"], exact=True).check()
    counts = perf_counts(result.output)
    assert counts.pop("cycles") == pytest.approx(200e6, rel=0.05)
    assert counts == {"instructions": None, "instructions:u": None}
    assert "6 counters are frozen" in log(result)[1]
    assert "event refused: its counters are frozen" in log(result)[-1]


def test_secure_reg_access_thaws_user_mode():
    result = lab.run("sabrelite", FROZEN, cpu_options=["spniden=off"], exact=True,
                     edit_dt=secure_reg_access).check()
    counts = perf_counts(result.output)
    assert counts["instructions"] is None
    assert counts["instructions:u"] == pytest.approx(200e6, rel=0.01)
    assert log(result)[1].endswith("so their events need :u [user-mode-only]")
