# SPDX-License-Identifier: GPL-2.0-only
"""What fix says to do in U-Boot, done word for word in a real one."""

import re

import pytest

import lab
from lab import machine

full = pytest.mark.full

SAMPLE = """
perf record -B -N --no-bpf-event --synth=no -e cycles -c 2000000 -o data -- \\
    sh -c 'i=0; while [ $i -lt 6000 ]; do i=$((i + 1)); done' >/dev/null 2>&1 &&
    perf script -i data -F event 2>/dev/null | sort -u
true
"""


def pastes(said, heading):
    """Under a heading, each run of lines to paste."""
    section = re.search(rf"^  {re.escape(heading)}\n((?:    .*\n)+)", said, re.M)[1]
    return [[line.strip() for line in block.splitlines()]
            for block in re.findall(r"(?:^ {8}.*\n)+", section, re.M)]


@pytest.fixture
def mend(doctor, tmp_path):
    """Mend the board's tree. Returns the tree as it was, what fix wrote, and what it said."""
    def run(name):
        setup = lab.Setup(lab.BOARDS["virt-uboot"], firmware="no-pmu", cpus=1)
        base = machine.device_tree(setup, tmp_path / "board.dtb").path
        said = doctor.fix(base, tmp_path / name)
        return base.read_bytes(), (tmp_path / name).read_bytes(), said

    return run


def samples(board, **options):
    result = lab.run(board, SAMPLE, driver="intree", firmware="no-pmu", cpus=1, **options)
    return "cycles" in result.check().output


def test_overlay_at_the_prompt(mend):
    _, overlay, said = mend("pmu.dtbo")
    typed, = pastes(said, "U-Boot's prompt, or boot.cmd")
    assert samples("virt-uboot", boot_files={"pmu.dtbo": overlay}, prompt=[*typed, "boot"])


@full
@pytest.mark.parametrize("board, works", [("virt-uboot", True), ("virt-uboot-plain", False)])
def test_overlay_through_extlinux(mend, board, works):
    base, overlay, said = mend("pmu.dtbo")
    entry, typed = pastes(said, "U-Boot with extlinux.conf")
    assert samples(board, boot_files={"board.dtb": base, "extlinux/pmu.dtbo": overlay},
                   extlinux=["fdt /board.dtb", *entry], prompt=[*typed, "boot"]) == works
    assert "ignores fdtoverlays" in said and "-o pmu.dtb." in said


def test_whole_tree_through_extlinux(mend):
    _, tree, said = mend("pmu.dtb")
    entry, typed = pastes(said, "U-Boot with extlinux.conf")
    assert samples("virt-uboot-plain", boot_files={"extlinux/pmu.dtb": tree}, extlinux=entry,
                   prompt=[*typed, "boot"])


@full
def test_whole_tree_at_the_prompt(mend):
    _, tree, said = mend("pmu.dtb")
    typed, = pastes(said, "U-Boot's prompt")
    assert samples("virt-uboot-plain", boot_files={"dtbs/pmu.dtb": tree},
                   extlinux=["fdtdir /dtbs"], prompt=typed)


@full
def test_without_the_advice_nothing_samples():
    assert not samples("virt-uboot")
