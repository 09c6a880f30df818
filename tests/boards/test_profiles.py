# SPDX-License-Identifier: GPL-2.0-only
"""Profiles that real perf takes of awkward workloads, against a route or a core that is right."""

import re

import pytest

import lab
from .support import full, profile

TOLERANCE = 5  # percentage points
SLEEPS = {"cpu_options": ["x-wfi-stops-cycles=on"]}
RECORDINGS = {
    "forks": "-e cycles:u -c 10000 scene forks 300000",
    "execs": "-e cycles:u -c 100000 scene execs 500000",
    # Each child loses up to a period, of a length that is perf's choice, so they last several.
    "forks at a frequency": "-e cycles:u -F 4000 scene forks $two_ms",
    "forks CPU-wide": "-a -e cycles:u -c 100003 scene forks 300000",
    "sleeper": "-e cycles -c 20011 scene sleeper",
    "sleeper at a frequency": "-e cycles -F 4000 scene sleeper",
    "sleeper CPU-wide": "-a -e cycles -c 50021 scene sleeper",
    "sleeper CPU-wide at a frequency": "-a -e cycles -F 4000 scene sleeper",
    "sleeper's instructions CPU-wide": "-a -e instructions -c 20000 scene sleeper",
}
FEW = {name: RECORDINGS[name] for name in ("forks", "sleeper's instructions CPU-wide")}
SYMBOLS = ("short_tasks", "long_task", "short_burst", "between_syscalls", "getppid")


def record(board, recordings, **options):
    """{recording: {"total", "idle" or one of SYMBOLS: its weight}}, leaving out perf itself."""
    # No kernel symbol is wanted, and reading them would take most of the time.
    script = f"""set -e
        echo 2 > /proc/sys/kernel/kptr_restrict
        two_ms={2_000_000 >> lab.BOARDS[board].icount_shift}
        """ + "".join(
        f'echo "== {name}"; perf record -q -N -B --synth=no -m 1024 -o /tmp/data {arguments}\n'
        "perf report -q -i /tmp/data --stdio -t, -F period,comm,sym -c scene,swapper\n"
        for name, arguments in recordings.items())
    output = lab.run(board, script, exact=True, timeout=600, **options).check().output

    profiles = {}
    for name, report in re.findall(r"^== (.*)\n((?:(?!==).*\n)*)", output, re.M):
        weights = profiles[name] = dict.fromkeys(["total", "idle", *SYMBOLS], 0)
        for weight, comm, symbol in re.findall(r"^ *(\d+) *,(\S+) *,\[.\] (\S+)", report, re.M):
            weights["total"] += int(weight)
            key = "idle" if comm == "swapper" else symbol.lstrip("_")
            if key in weights:
                weights[key] += int(weight)
    assert list(profiles) == list(recordings)
    return profiles


def shares(weights):
    """Percentages: the idle task's of the whole, and each symbol's of the rest."""
    busy = weights["total"] - weights["idle"]
    return {"idle": round(100 * weights["idle"] / weights["total"], 1),
            **{symbol: round(100 * weights[symbol] / busy, 1) for symbol in SYMBOLS}}


@pytest.mark.parametrize("board, recordings, options", [
    pytest.param("virt-a53-chain", RECORDINGS, SLEEPS, id="arm64"),
    full("vexpress-a15", RECORDINGS, SLEEPS, id="arm"),
    pytest.param("malta-74k", FEW, {}, id="mips"),
    full("malta-74k", RECORDINGS, {}, id="mips-all")])
def test_the_timer_gives_the_profile_that_the_interrupt_does(board, recordings, options):
    by_interrupt, by_timer = (
        {name: shares(weights) for name, weights in record(
            board, recordings, params=[f"route={route}", "timer_any_event=1"], **options).items()}
        for route in ("auto", "timer"))
    for name in recordings:
        print(name, by_interrupt[name], by_timer[name], sep="\n  ")

    assert by_interrupt["forks"]["short_tasks"] == pytest.approx(50, abs=TOLERANCE)
    assert by_interrupt["sleeper's instructions CPU-wide"]["idle"] < 20
    for name in recordings:
        expected = {key: pytest.approx(share, abs=TOLERANCE)
                    for key, share in by_interrupt[name].items()}
        # Here the question is task or idle. The task's own share has the cost of hearing of
        # each switch, some 4 points, and too few samples for that to be told from 5.
        if name.startswith("sleeper") and "CPU-wide" in name:
            expected["short_burst"] = pytest.approx(by_interrupt[name]["short_burst"], abs=8)
        assert by_timer[name] == expected, name


def test_a_cpu_that_sleeps_is_left_asleep_and_its_softirqs_are_found(ktap):
    softirqs = """
        perf record -q -N -B --synth=no -a -e cycles -c 200003 -o /tmp/data sleep 3
        perf report -q -i /tmp/data --stdio --sort sym"""
    result = lab.run("virt-a53-chain", f"""set -e
        pmu-test so_does_sampling_the_kernel_too
        insmod softirq.ko {softirqs}
        echo by interrupt; rmmod $LAB_MODULE; insmod $LAB_MODULE.ko {softirqs}""",
                     exact=True, params=["route=timer"], **SLEEPS)
    assert ktap(result) == {"so_does_sampling_the_kernel_too": "passed"}
    by_timer, by_interrupt = (profile(report)["busy_in_softirq"]
                              for report in result.output.split("by interrupt\n"))
    print(by_timer, by_interrupt)
    assert by_timer == pytest.approx(by_interrupt, abs=TOLERANCE)


def test_perf_stat_outlives_a_metric_whose_leader_the_core_lacks():
    output = lab.run("virt-n2-extras", """set -e
        for options in '' -d --topdown '-M ipc,frontend_bound'; do perf stat $options true; done
        """, exact=True, perf="6.12").check().output
    assert re.search(r"<not supported> +STALL_SLOT_FRONTEND", output), output
    assert re.search(r"\d +INST_RETIRED +# +1.0 per cycle", output), output


def test_user_cycles_with_no_mode_filter_leave_out_system_calls():
    """Enough samples that chance moves the count by under 1%.

    A shorter period would measure the interrupt's own cycles, as armv7.rst explains.
    """
    recording = {"syscalls": "-e cycles:u -c 20011 scene syscalls"}
    a15, a9 = (record(board, recording)["syscalls"] for board in ("vexpress-a15", "vexpress-a9"))
    print(a15, a9)
    assert a9["total"] == pytest.approx(a15["total"], rel=0.03)
    assert shares(a9) == pytest.approx(shares(a15), abs=3)
