# SPDX-License-Identifier: GPL-2.0-only
"""Events by name through real perf, and against libpfm4's tables."""

import re
from dataclasses import replace

import pytest

from doctor.guest import program, steps
from lab import BOARDS
from .support import full

CPU_CYCLES = 0x11
FIRST_OWN = 0x40
ARMV7_CYCLE_COUNTER = 0xff
COMMANDS = {
    "names": "pmu=$(dirname /sys/bus/event_source/devices/*/caps/sampling); pmu=${pmu%/*}; "
             "names=$(ls $pmu/events); echo $names",
    "list": "perf list --raw-dump pmu",
    "stat": 'perf stat -vv $(printf -- "-e ${pmu##*/}/%s/ " $names) true',
}


def observe(board, cpu, pfm_pmu=None):
    """Returns {name: config} as perf opens each of the driver's names, and libpfm4's own."""
    board = replace(BOARDS[board], cpu=cpu or BOARDS[board].cpu)
    commands, added = dict(COMMANDS), []
    if pfm_pmu:
        commands["pfm"] = f"./pfm-list {pfm_pmu}"
        added = [program("pfm-list", board.arch, ("libpfm4-dev", "pfm"))]
    done = steps(board.name, commands, {"cpu": board.cpu}, add=added, exact=True, timeout=120)
    assert not {name: step.output for name, step in done.items() if step.status}

    names = done["names"].output.split()
    assert set(names) <= set(re.findall(r"\w+", done["list"].output))
    assert "not supported" not in done["stat"].output
    # perf leaves out a field that is zero.
    attrs = re.findall(r"^perf_event_attr:\n((?:  .*\n)*)", done["stat"].output, re.M)
    configs = [int((re.findall(r"^  config +(\w+)", attr, re.M) or ["0"])[0], 0) for attr in attrs]
    theirs = re.findall(r"^(\w+) (\w+)$", done["pfm"].output, re.M) if pfm_pmu else []
    return (dict(zip(names, configs, strict=True)),
            {name.lower(): int(config, 0) for name, config in theirs})


def own(events):
    return {code for code in events.values() if FIRST_OWN <= code < ARMV7_CYCLE_COUNTER}


def assert_shared_names_agree(ours, theirs):
    shared = ours.keys() & theirs.keys()
    print(f"{len(ours)} names, {len(theirs)} in libpfm4, {len(shared)} spelt alike, "
          f"{len(set(ours.values()) & set(theirs.values()))} codes in both")
    assert shared and {name: ours[name] for name in shared} == \
        {name: theirs[name] for name in shared}


# The counts are those of Arm's published lists, from 0x40 up.
@pytest.mark.parametrize("board, cpu, pfm_pmu, count", [
    full("raspi2b", None, "arm_ac7", 14),
    full("cubieboard", None, "arm_ac8", 30),
    full("vexpress-a9", None, "arm_ac9", 45),
    ("virt-a15", None, "arm_ac15", 43),
    full("virt-a53-32", None, "arm_ac53", 30),
    full("virt-a53-32", "cortex-a72", "arm_ac57", 59),
    full("virt-a53", None, "arm_ac53", 30),
    full("virt-a53", "cortex-a57", "arm_ac57", 59),
    full("virt-n2", None, "arm_n2", None),
])
def test_an_arm_cores_events_agree_with_libpfm(board, cpu, pfm_pmu, count):
    ours, theirs = observe(board, cpu, pfm_pmu)
    # On the A8 and A9 libpfm4 asks for cycles by the other number that the driver takes.
    if theirs["cpu_cycles"] == ARMV7_CYCLE_COUNTER:
        theirs["cpu_cycles"] = CPU_CYCLES
    assert_shared_names_agree(ours, theirs)
    # For newer cores, perf has tables of its own.
    if count:
        assert len(own(ours)) == count and own(theirs) <= own(ours)


@pytest.mark.full
def test_the_74ks_events_agree_with_libpfm():
    ours, theirs = observe("malta-74k", None, "mips_74k")
    assert_shared_names_agree(ours, theirs)
    assert set(ours.values()) <= set(theirs.values())


# QEMU has neither core, so these are an A15 with another ID.
@pytest.mark.full
@pytest.mark.parametrize("midr, name, code, count", [
    (0x410fc051, "read_alloc", 0xc5, 11), (0x411fc0e1, "tlb_miss", 0xeb, 61)], ids=["a5", "a17"])
def test_the_tables_of_cores_that_have_no_model(midr, name, code, count):
    ours, _ = observe("virt-a15", f"cortex-a15,midr={midr}")
    assert ours[name] == code and len(own(ours)) == count
