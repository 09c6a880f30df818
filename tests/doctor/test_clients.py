# SPDX-License-Identifier: GPL-2.0-only
"""Debian's libpfm4 and PAPI count the same on pmukit as on the in-tree driver."""

import re

import pytest

from lab import BOARDS, initrd

from .guest import program, steps

PAPI_TOOLS = ("usr/bin/papi_avail", "usr/bin/papi_command_line")


def on_both_drivers(board, commands, **options):
    results = [steps(board, commands, driver=driver, exact=True, **options)
               for driver in ("intree", "pmukit")]
    assert all(step.status == 0 for result in results for step in result.values()), results
    return [{name: step.output for name, step in result.items()} for result in results]


@pytest.mark.parametrize("board, pmu, events, cycles_each, rounding", [
    ("virt-a53", "arm_ac53", "INST_RETIRED CPU_CYCLES", 1, 0),
    pytest.param("virt-a15", "arm_ac15", "INST_RETIRED CPU_CYCLES", 1, 0, marks=pytest.mark.full),
    # An instruction is 8 ns at 320 MHz, and the model rounds at each entry to the kernel and exit.
    pytest.param("malta-74k", "mips_74k", "INSTRUCTIONS CYCLES", 2.56, 3, marks=pytest.mark.full),
], ids=["armv8", "armv7", "74k"])
def test_libpfm(board, pmu, events, cycles_each, rounding):
    client = program("pfm-client", BOARDS[board].arch, ("libpfm4-dev", "pfm"))
    names = " ".join(f"{pmu}::{event}" for event in events.split())
    results = on_both_drivers(board, {"counts": f"./pfm-client {names}"}, add=[client])
    # Each event's full name and its count, the cycles last.
    (*intree, intree_cycles), (*pmukit, cycles) = (result["counts"].split() for result in results)
    assert pmukit == intree
    # The loop runs 10,000 times, each of a few instructions.
    instructions = int(pmukit[1])
    assert instructions in range(30_000, 120_000, 10_000)
    expected = pytest.approx(round(instructions * cycles_each), abs=rounding)
    assert int(cycles) == expected and int(intree_cycles) == expected


@pytest.mark.full
def test_papi():
    layer = initrd.layer(BOARDS["virt-a53"].arch, ("papi-tools",), PAPI_TOOLS)
    intree, pmukit = on_both_drivers("virt-a53", {
        # PAPI gives up at Debian's default of 3, even for root.
        "allow": "echo 2 >/proc/sys/kernel/perf_event_paranoid",
        "events": "papi_avail -a | grep -E '^(PAPI_|Number Hardware Counters)'",
        "counts": "papi_command_line PAPI_TOT_INS PAPI_TOT_CYC",
    }, layers=[layer])
    assert pmukit == intree
    assert "PAPI_TOT_INS" in pmukit["events"]
    assert int(re.search(r"PAPI_TOT_INS :\s+(\d+)", pmukit["counts"])[1]) > 1_000_000
