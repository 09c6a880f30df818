# SPDX-License-Identifier: GPL-2.0-only
"""In a KVM guest, and on its host. The KVM is real, and runs on an emulated CPU."""

import re
import subprocess
from dataclasses import replace

import pytest

import lab
from lab import build
from .support import (CAPS, CPU_CASES, assert_75_to_25, caps, full, log, odd_arm64, on_our_qemu,
                      perf_counts, suite)

LOOP = 200e6
# A guest's cycles stop while it sleeps, so this one takes 2^33 real instructions.
ALL_BUT_THE_WRAP = "-no_wrap_is_lost"
SOME = ("a_count_is_exact tasks_take_turns_on_a_counter too_many_events_share_the_counters "
        "recorded_periods_add_up_to_the_count the_profile_is_75_to_25")


def limited(**limits):
    return " ".join(["LD_PRELOAD=./kvm-limits.so", *(f"{k}={v}" for k, v in limits.items())])


def patched(host):
    return replace(host, flavour="arm64-kvm", kernels=("6.12-patched",))


def case(board, firmware, cases, chain=False, quick=False):
    """With two cycles events in a guest, an A53 host needs CHAIN, which stock QEMU lacks."""
    return (pytest.param if quick else full)(
        on_our_qemu(lab.BOARDS[board], "x-pmu-extras=on") if chain else lab.BOARDS[board],
        firmware, {"some": SOME, "most": ALL_BUT_THE_WRAP, "all": ""}[cases],
        id=f"{board}-{firmware}-{cases}")


@pytest.mark.parametrize("board, firmware, cases", [
    case("kvm-guest", "no-pmu", "most", quick=True),
    case("kvm-guest", "stock", "all"),
    case("kvm-guest", "no-irq", "most"),
    case("kvm-guest-32", "no-pmu", "some", quick=True),
    case("kvm-guest-32", "stock", "all", chain=True),
    case("kvm-guest-nvhe", "wrong-irq", "most", chain=True),
    case("kvm-guest-acpi", "stock", "most"),
    case("kvm-guest-acpi", "no-irq", "most"),
])
def test_guest(ktap, board, firmware, cases):
    result = lab.boot(lab.Setup(board, CAPS + suite(cases), firmware=firmware, exact=True,
                                timeout=900))
    assert ktap(result)["a_count_is_exact"] == "passed"
    assert " irq ppi:7 " in "".join(caps(result).values())


@pytest.mark.parametrize("board, accepted", [("kvm-guest", True), ("virt-n2", False)])
def test_stall_slot_is_accepted_where_kvm_hides_it(board, accepted):
    """QEMU counts none of the three, so this shows only that they open and are scheduled."""
    result = lab.run(board, "perf stat -x, -e r3d,r3e,r3f true", exact=True).check()
    assert [count is not None for count in perf_counts(result.output).values()] == [accepted] * 3


@pytest.mark.full
def test_guest_with_two_vcpus_on_one_cpu(ktap):
    cases = ktap(lab.run("kvm-guest", suite(CPU_CASES), cpus=2, exact=True, timeout=900))
    assert [name for name in cases if cases[name] != "passed"] == ["user_reads_outlast_hotplug"]


@pytest.mark.full
def test_guest_with_fewer_counters(ktap):
    result = lab.run("kvm-guest", suite(SOME), exact=True, launcher=limited(GUEST_COUNTERS=2))
    assert set(ktap(result).values()) == {"passed"}
    assert ": 3 counters on CPUs 0," in log(result)[0]


@pytest.mark.full
@pytest.mark.parametrize("denied, refused, counted", [
    (0x08, "instructions:u", "cycles:u"), (0x11, "cycles:u", "instructions:u")])
def test_guest_with_a_filtered_event(denied, refused, counted):
    result = lab.run("kvm-guest", CAPS + f"perf stat -x, -e {refused},{counted} workload",
                     exact=True, launcher=limited(GUEST_DENY=denied)).check()
    assert perf_counts(result.output) == {refused: None, counted: pytest.approx(LOOP, rel=0.01)}
    assert list(caps(result).values()) == ["0 irq ppi:7 firmware"]


@pytest.mark.full
def test_guest_that_keeps_losing_its_cpu():
    """A host task takes it every 5 ms, wherever the guest is, so overflows come late too."""
    thief = "chrt -f 1 sh -c 'while :; do workload 3; usleep 5000; done' & sleep 1;"
    result = lab.run("kvm-guest", """set -e
        perf stat -x, -e instructions:u workload
        perf record -e cycles:u -c 250000 -o /tmp/data workload 800
        perf report -i /tmp/data --stdio""", exact=True, launcher=thief, timeout=900).check()
    assert perf_counts(result.output)["instructions:u"] == pytest.approx(LOOP, rel=0.01)
    events = int(result.output.split("Event count (approx.): ")[1].split()[0])
    assert events == pytest.approx(800e6, rel=0.01)
    assert_75_to_25(result.output)


def split(board, mode=""):
    events = "instructions:G,instructions:H,instructions:GH,cycles"
    result = lab.boot(lab.Setup(board, f"perf stat -x, -e {events} sh -c "
                                       f"'kvm-loop 200 {mode}; workload 100'", exact=True)).check()
    return perf_counts(result.output).values(), log(result)


VHE, NVHE = lab.BOARDS["kvm-host"], lab.BOARDS["kvm-host-nvhe"]


@pytest.mark.parametrize("board, mode, first_words", [
    pytest.param(VHE, "kernel", "KVM guests will get no virtual PMU", id="vhe-kernel"),
    pytest.param(VHE, "user", "KVM guests will get no virtual PMU", id="vhe-user"),
    full(replace(VHE, kernels=("6.1",)), "user", "KVM guests will get no", id="vhe-6.1"),
    full(NVHE, "user", "KVM guests will get no virtual PMU", id="nvhe-user"),
    full(patched(VHE), "user", "KVM guests get their virtual PMU", id="vhe-patched"),
    full(patched(NVHE), "kernel", "KVM guests get their virtual PMU", id="nvhe-patched"),
])
def test_host_tells_guest_from_host(board, mode, first_words):
    (guest, host, both, plain), lines = split(board, mode)
    assert guest == pytest.approx(LOOP, rel=0.01)
    assert 100e6 < host < 110e6
    assert guest + host == pytest.approx(both, rel=0.001)
    assert plain == pytest.approx(host, rel=0.001)
    assert sum(line.startswith(first_words) for line in lines) == 1


@pytest.mark.parametrize("board", ["kvm-host", full("kvm-host-nvhe")])
def test_a_guests_exits_pass_through_the_module_only_while_an_event_needs_it(board):
    """The group's leader needs no hook, and its member is opened under a lock of perf's."""
    result = lab.run(board, """set -e
        bench --guest-exit
        perf stat -x, -e '{instructions:GH,instructions:G}' kvm-loop 200 user
        perf stat -o /dev/null -e instructions:H bench --guest-exit
        sleep 2
        bench --guest-exit""", exact=True).check()
    before, during, after = map(int, re.findall(r"^cost guest_exit (\d+)", result.output, re.M))
    assert before == pytest.approx(after, abs=1) and during > after + 10
    assert perf_counts(result.output)["instructions:G"] == pytest.approx(LOOP, rel=0.01)


@pytest.mark.parametrize("kernel", ["6.12", full("6.1"), full("7.2")])
def test_host_without_vhe_counts_as_the_in_tree_driver_does(kernel):
    """Nearly all that this host does is to enter and leave its guest."""
    def run(command, driver):
        return lab.run("kvm-host-nvhe", command, kernel=kernel, driver=driver,
                       exact=True).check().output

    stat = "perf stat -x, -e instructions:G,instructions kvm-loop 1000"
    # On 7.2 the first two runs after a boot cost the host up to a fifth more, with either driver.
    warm_up = f"for run in 1 2; do {stat} 2> /dev/null; done"
    theirs = perf_counts(run(f"{warm_up}; {stat}", "intree"))
    ours, beside_a_stranger = map(perf_counts, run(
        f"{warm_up}; {stat}; echo ===; insmod stranger.ko && {stat}", "pmukit").split("==="))
    assert ours["instructions"] == pytest.approx(theirs["instructions"], rel=0.05)
    for counts in ours, beside_a_stranger:
        assert counts["instructions:G"] == pytest.approx(theirs["instructions:G"], rel=0.0001)


@pytest.mark.parametrize("board, kernel, user_mode_is_exact", [
    ("kvm-host-nvhe", "5.10", True),
    full("kvm-host-nvhe", odd_arm64, False),
    full("kvm-host", odd_arm64, False),
])
def test_a_count_that_a_guest_has_upset_is_withheld(board, kernel, user_mode_is_exact):
    stat = "perf stat -x, -e instructions,instructions:G,instructions:GH,instructions:uH"
    result = lab.run(board, f"""set -e
        {stat} sh -c 'kvm-loop 1 user; workload 100'; echo ===
        {stat} -a sh -c 'kvm-loop 1 user; workload 100'; echo ===
        {stat} workload 100""", exact=True,
                     **({"own_kernel": kernel()} if callable(kernel) else {"kernel": kernel}))
    task, cpu, no_guest = result.check().output.split("===")
    for output in task, cpu:
        counts = perf_counts(output)
        assert "<not counted>,,instructions," in output
        assert counts["instructions:G"] is None
        assert 101e6 < counts["instructions:GH"] < 110e6
        if user_mode_is_exact:
            assert 100e6 < counts["instructions:uH"] < 100.9e6
        else:
            assert "<not counted>,,instructions:uH," in output
    assert perf_counts(no_guest)["instructions"] == pytest.approx(100e6, rel=0.02)


@pytest.mark.parametrize("board, kernel", [
    ("virt-a53", "6.12"), ("vexpress-a9", "6.12"), ("malta-24k", "6.1"),
    full("virt-a53", "5.10"), full("virt-a15", "6.12"), full("fuloong2e", "6.12")])
def test_with_no_kvm_guests_count_nothing(board, kernel):
    result = lab.run(board, "for side in G H; do perf stat -x, -e cycles:$side workload 10; done",
                     kernel=kernel, exact=True).check()
    counts = perf_counts(result.output)
    assert counts["cycles:G"] == 0
    assert counts["cycles:H"] > 10e6


@pytest.mark.parametrize("board, params", [
    ("kvm-host", []), full("kvm-host", ["route=timer"]), full("kvm-host-nvhe", [])])
def test_host_profiles_a_guest_by_symbol(tmp_path, board, params):
    """kvm-loop's guest has kvm-loop's symbols."""
    program = tmp_path / "program"
    program.write_bytes(build.program("kvm-loop", VHE.arch)["kvm-loop"])
    symbols = tmp_path / "symbols"
    listed = subprocess.check_output([VHE.arch.cross_compile() + "nm", "-n", "--defined-only",
                                      program], text=True)
    # perf takes a kernel to begin at _text.
    symbols.write_text(listed.replace(" _init\n", " _text\n"))

    kvm = "perf kvm --guest --guestkallsyms=symbols --guestmodules=/dev/null"
    result = lab.run(board, f"""set -e
        {kvm} record -o /tmp/data kvm-loop 800
        {kvm} report -i /tmp/data --stdio""", exact=True, add=[symbols], params=params).check()
    assert_75_to_25(result.output)


@pytest.mark.parametrize("board", ["kvm-host", full("kvm-host-nvhe")])
def test_host_passes_the_guest_tests(ktap, board):
    assert ktap(lab.run(board, suite(), exact=True))["modes_add_up"] == "passed"


@pytest.mark.full
@pytest.mark.parametrize("board", ["kvm-guest", "kvm-guest-nvhe"])
def test_patched_host_with_no_pmu_node_gives_a_stock_guest_its_pmu(board):
    guest = lab.BOARDS[board]
    result = lab.boot(lab.Setup(
        replace(guest, host=patched(guest.host)), """set -e
        perf stat -x, -e instructions:u,cycles:u workload
        perf record -o /tmp/data workload 800
        perf report -i /tmp/data --stdio""", driver="intree", exact=True, timeout=900,
        host={"driver": "pmukit", "firmware": "no-pmu"})).check()
    assert list(perf_counts(result.output).values()) == [pytest.approx(LOOP, rel=0.01)] * 2
    assert_75_to_25(result.output)
