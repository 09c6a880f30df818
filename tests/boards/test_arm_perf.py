# SPDX-License-Identifier: GPL-2.0-only
"""The real perf tool."""

import re

import pytest

import lab
from .support import assert_75_to_25, full, perf_counts, profile

NAMES = {
    "virt-a53": "armv8_cortex_a53", "virt-n2": "armv9_neoverse_n2",
    "virt-n2-acpi": "armv8_pmuv3_0", "virt-a15": "armv7_cortex_a15",
    "virt-a53-32": "armv8_cortex_a53", "vexpress-a15": "armv7_cortex_a15",
    "vexpress-a9": "armv7_cortex_a9", "sabrelite": "armv7_cortex_a9",
}
REPORT = "perf report -i /tmp/data --stdio --no-children -g none"


def test_perf_fails_until_the_module_is_loaded():
    stat = "perf stat -x, -e cycles ls /dev/null"
    result = lab.run("virt-a53", f"{stat}; insmod $LAB_MODULE.ko; echo loaded; {stat}",
                     driver="none", firmware="no-pmu").check()
    before, after = result.output.split("loaded")
    assert perf_counts(before) == {"cycles": None}
    assert perf_counts(after)["cycles"] > 0


@pytest.mark.parametrize("board, perf, params", [
    ("virt-a53", "6.1", []), ("virt-a53", "6.1", ["route=timer"]), ("virt-n2", "6.12", []),
    ("vexpress-a9", "6.1", []),
    *(full(board, "6.1", []) for board in NAMES if board not in ("virt-a53", "vexpress-a9")),
])
def test_stat_record_report_and_list(board, perf, params):
    pmu = NAMES[board]
    named = f"{pmu}/{'inst_renamed' if 'a9' in pmu else 'inst_retired'}/"
    result = lab.run(board, f"""set -e
        perf stat -x, -e cycles,instructions,r11,{named},iTLB-load-misses,ref-cycles workload
        perf record -g -o /tmp/data workload 800
        {REPORT}
        perf list --raw-dump pmu""", firmware="no-pmu", exact=True, perf=perf,
                     params=params).check()
    counts = perf_counts(result.output)
    for event in ("cycles", "instructions", "r11", named):
        assert counts[event] == pytest.approx(200e6, rel=0.02)
    assert counts["ref-cycles"] is None
    assert_75_to_25(result.output)
    assert re.search(r"\bcpu_cycles\b", result.output.splitlines()[-1])


def test_the_timer_samples_other_events_only_when_allowed():
    record = "perf record -e instructions -o /tmp/data workload 800"
    result = lab.run("virt-a53", f"""set -e
        fails {record}
        echo 1 > /sys/module/pmukit_armv8/parameters/timer_any_event
        {record}
        {REPORT}""", exact=True, params=["route=timer"]).check()
    assert "doesn't support sampling" in result.output
    assert_75_to_25(result.output)


def test_an_ordinary_user_profiles_a_core_with_no_filter():
    result = lab.run("vexpress-a9", f"""set -e
        echo 2 > /proc/sys/kernel/perf_event_paranoid
        su nobody -c 'perf stat -x, -e cycles:u true
            perf record -e cycles:u -o /tmp/data sh -c "ls -R /sys/bus >/dev/null; workload 2000"'
        {REPORT} -f""", exact=True).check()
    assert perf_counts(result.output) == {"cycles:u": None}
    assert "[k]" not in result.output
    assert profile(result.output)["work_75"] == pytest.approx(75, abs=4)
