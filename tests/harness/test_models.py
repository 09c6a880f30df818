# SPDX-License-Identifier: GPL-2.0-only
"""Each board as the in-tree driver sees it: the check on the lab's wiring and damage."""

import re

import pytest

import lab
from boards.support import full

# For each CPU, a line of what perf counted there and a line of what it sampled.
EACH_CPU = """
for cpu in $(seq 0 $(($(nproc) - 1))); do
    work="taskset -c $cpu sha256sum /bin/busybox"
    taskset -c $cpu perf stat -x, -e cycles $work 2>&1 | grep cycles
    taskset -c $cpu perf record $RECORD -N -e cycles -c 200000 $work >/dev/null
done; true
"""


def survey(board, **options):
    """Which CPUs count, and which sample."""
    output = lab.run(board, EACH_CPU, driver="intree", **options).check().output
    cpus = re.findall(r"^([^,\n]*),,cycles.*\n((?:(?!.*,,cycles).*\n)*)", output, re.M)
    return ([count.isdigit() and int(count) > 0 for count, _ in cpus],
            [bool(re.search(r"\(\d+ samples", rest)) for _, rest in cpus])


@pytest.mark.parametrize("board", [
    "vexpress-a9", "malta-74k",
    *map(full, ("vexpress-a15", "virt-a15", "virt-a53-32", "malta-24k", "malta-34k")),
])
def test_every_cpu_counts_and_samples(board):
    every = [True] * lab.BOARDS[board].cpus
    assert survey(board) == (every, every)


def test_a_shared_line_serves_only_the_first_cpu():
    first = [True, False, False, False]
    # Asked for cycles on a CPU that has none, perf would quietly use a clock on every CPU.
    assert survey("sabrelite", env={"RECORD": "--per-thread"}) == (first, first)


@pytest.mark.parametrize("board, firmware", [
    ("virt-a53", "no-irq"), ("virt-a53", "wrong-irq"), full("virt-n2-acpi", "wrong-irq"),
    full("vexpress-a9", "wrong-irq"), ("malta-24k", "no-irq"),
])
def test_a_damaged_interrupt_gives_counts_and_no_samples(board, firmware):
    assert survey(board, firmware=firmware, cpus=1) == ([True], [False])


@pytest.mark.parametrize("board", ["virt-a53", "sabrelite"])
def test_without_a_node_nothing_counts(board):
    output = lab.run(board, "perf stat -e cycles true", driver="intree", firmware="no-pmu",
                     cpus=1).check().output
    assert "<not supported>" in output


@pytest.mark.full
def test_a_74k_copies_the_right_page_under_every_asid():
    """Each round takes several of the 256, and perf writes to many pages as it starts."""
    lab.run("malta-74k", """set -eo pipefail
        for round in $(seq 60); do perf stat -a -e cpu-clock true 2>&1 | cat > /dev/null; done
        """, driver="none").check()
