# SPDX-License-Identifier: GPL-2.0-only
"""The guest tests on the Arm boards. Running them on the in-tree driver checks the tests."""

import itertools

import pytest

import lab
from .support import CPU_CASES, full, suite

BOARDS = ("virt-a53", "virt-n2", "virt-n2-acpi", "virt-a15", "virt-a53-32", "vexpress-a15",
          "vexpress-a9", "sabrelite")
KERNELS = ("6.12", "6.1")
SETUPS = {
    "stock": {},
    "no-pmu": {"firmware": "no-pmu"},
    "no-irq": {"firmware": "no-irq"},
    "wrong-irq": {"firmware": "wrong-irq"},
    "timer": {"params": ["route=timer"]},
    "intree": {"driver": "intree"},
}


def matrix(*quick):
    """Every board, kernel and set-up. make check has virt-a53's main three, and `quick`."""
    quick += tuple(("virt-a53", "6.12", setup) for setup in ("stock", "timer", "intree"))
    return pytest.mark.parametrize("board, kernel, setup", [
        case if case in quick else full(*case)
        for case in itertools.product(BOARDS, KERNELS, SETUPS)])


@matrix(("virt-a53", "6.1", "no-pmu"), ("virt-n2-acpi", "6.12", "stock"),
        ("virt-a15", "6.12", "stock"), ("virt-a53-32", "6.12", "stock"),
        ("sabrelite", "6.12", "stock"))
def test_known_loops(ktap, board, kernel, setup):
    cases = ktap(lab.run(board, suite(), kernel=kernel, exact=True, **SETUPS[setup]))
    for needed in ("a_loop_is_counted", "no_wrap_is_lost", "the_profile_is_75_to_25",
                   "counts_survive_a_power_down"):
        assert cases[needed] == "passed"


@matrix(("vexpress-a15", "6.12", "stock"), ("vexpress-a9", "6.1", "timer"),
        ("sabrelite", "6.12", "stock"))
def test_several_cpus(ktap, board, kernel, setup):
    if (board, setup) == ("sabrelite", "intree"):
        pytest.skip("the in-tree driver counts on CPU 0 alone here")
    cases = ktap(lab.run(board, f"pmu-test {CPU_CASES}", kernel=kernel, **SETUPS[setup]))
    assert cases["busy_cpus_share_the_samples"] == "passed"
    assert cases["cpus_work_after_hotplug"] == "passed" or board.startswith("vexpress")


@pytest.mark.full
def test_dropped_samples_do_not_stop_a_kernel_with_slow_interrupts(ktap):
    case = "so_does_period_one_in_an_excluded_mode"
    result = lab.run("sabrelite", f"pmu-test {case}", kernel="6.12-debug", exact=True)
    assert ktap(result) == {case: "passed"}


@pytest.mark.parametrize("board", ["virt-a53", full("virt-a15")])
def test_a_cpu_may_power_down_on_its_way_up(ktap, board):
    case = "counts_are_sound_while_a_cpu_comes_up"
    result = lab.run(board, f"insmod powerdown.ko && insmod $LAB_MODULE.ko && pmu-test {case}",
                     driver="none")
    assert ktap(result)[case] == "passed"
