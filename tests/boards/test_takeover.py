# SPDX-License-Identifier: GPL-2.0-only
"""Loading with the in-tree driver bound: taking over, refusing to, and giving it back."""

import re
from dataclasses import replace

import pytest

import lab
from lab import qemu, stress
from .support import (CAPS, IN_TREE, assert_75_to_25, caps, full, log, odd_arm64, perf_counts,
                      suite)

LOAD = "insmod $LAB_MODULE.ko"
ALWAYS = f"{LOAD} takeover=always"
COUNT = "perf stat -x, -e instructions:u workload"
PROFILE = "perf record -o /tmp/data workload 800; perf report -i /tmp/data --stdio"
# Before 6.2 a task's event would keep the module loaded, so this one is CPU-wide.
SAMPLE = "perf record -a -c 100000 -e cycles -o /tmp/data workload 20"
NAMES = "grep . /sys/bus/event_source/devices/*/type | grep -E '/(armv|cpu)'"
SOME = ("a_count_is_exact every_cpu_counts_and_samples the_profile_is_75_to_25 "
        "access_is_for_the_task_that_asked")


def run(board, *steps, **options):
    """Run each step under the in-tree driver. Returns the result, and each step's output."""
    result = lab.run(board, "set -e\n" + "\necho =====\n".join(steps), driver="intree",
                     **options).check()
    return result, result.output.split("=====\n")


def codes(result):
    """The codes that the driver logged. busybox's insmod tries a failed load twice."""
    found = [match[1] for line in log(result) if (match := re.search(r"\[([\w-]+)\]$", line))]
    return [code for at, code in enumerate(found) if found[at - 1:at] != [code]]


def samples(output):
    found = re.search(r"\((\d+) samples", output)
    return int(found[1]) if found else 0


def case(board, fault, kernel="", cases="", quick=False, **options):
    name = "-".join(filter(None, [board, kernel, options.get("firmware"), "some" * quick]))
    return (pytest.param if quick else full)(board, fault, cases, dict(options, kernel=kernel),
                                             id=name)


@pytest.mark.parametrize("board, fault, cases, options", [
    case("virt-a53", "sample on CPU0", cases=SOME, quick=True, firmware="wrong-irq", exact=True),
    *(case("virt-a53", "sample on CPU0", kernel, firmware="wrong-irq", exact=True)
      for kernel in ("5.10", "6.1", "6.12", "7.2")),
    case("virt-a53", "sample on CPU0", cases=SOME, firmware="no-irq", exact=True),
    case("virt-n2-acpi", "sample on CPU0", firmware="no-irq", exact=True),
    case("virt-n2-acpi", "sample on CPU0", "6.1", SOME, firmware="wrong-irq", exact=True),
    case("sabrelite", "count on CPU1", cases="every_cpu_counts_and_samples", quick=True, cpus=2,
         exact=True),
    case("sabrelite", "count on CPU1"),
    case("malta-24k", "sample on CPU0", cases="a_count_is_exact the_profile_is_75_to_25",
         firmware="wrong-irq"),
    case("virt-mixed", None),
    case("malta-24k", None),
    case("kvm-guest", None, cases="-no_wrap_is_lost", exact=True),
    case("kvm-host", None, exact=True),
    case("kvm-host-nvhe", None, exact=True),
])
def test_the_guest_tests_pass_after_a_takeover(ktap, board, fault, cases, options):
    result = lab.run(board, f"{LOAD if fault else ALWAYS} || exit; {CAPS}{suite(cases)}",
                     driver="intree", timeout=1200, **options)
    outcomes = ktap(result)
    assert outcomes["every_cpu_counts_and_samples" if "every" in cases or not cases
                    else "a_count_is_exact"] == "passed"
    assert cases != SOME or set(outcomes.values()) == {"passed"}
    assert caps(result) and all("irq " in route for route in caps(result).values())
    why = f"which does not {fault}" if fault else "as takeover=always asks"
    assert f"took over from the in-tree driver, {why} [took-over]" in log(result)


def a_node_for_each_type(tree):
    tree.append("""/ {
        /delete-node/ pmu;
        pmu-a53 { compatible = "arm,cortex-a53-pmu"; interrupts = <0 100 4>;
                  interrupt-affinity = <&{/cpus/cpu@0}>; };
        pmu-a72 { compatible = "arm,cortex-a72-pmu"; interrupts = <0 101 4>;
                  interrupt-affinity = <&{/cpus/cpu@1}>; };
    };""")


@pytest.mark.parametrize("board, options", [
    ("virt-a53", {}),
    ("malta-24k", {}),
    *(full("virt-a53", {"kernel": kernel}) for kernel in ("5.10", "6.1", "7.2")),
    full("virt-n2-acpi", {}), full("virt-n2-acpi", {"kernel": "7.2"}),
    full("vexpress-a9", {"cpus": 2}), full("vexpress-a9", {"cpus": 2, "kernel": "5.10"}),
    full("malta-74k", {}), full("malta-34k", {}),
], ids=lambda value: "-".join(map(str, value.values())) if isinstance(value, dict) else None)
def test_a_working_driver_is_replaced_only_when_told_and_comes_back(board, options):
    replug = ("cpu=/sys/devices/system/cpu/cpu1/online; "
              "[ ! -e $cpu ] || { echo 0 > $cpu; echo 1 > $cpu; }")
    result, (before, names, refused, ours, after, theirs) = run(
        board, IN_TREE, NAMES,
        f"fails {LOAD} 2>/dev/null; fails {LOAD} takeover=never 2>/dev/null; {IN_TREE}",
        f"{ALWAYS}; {NAMES}; {replug}; {SAMPLE}; rmmod $LAB_MODULE", IN_TREE,
        f"{replug}; {SAMPLE}", **options)
    assert codes(result) == ["in-tree-works", "busy", "took-over"]
    assert re.search(r"boot with initcall_blacklist=\S+_(init|events) \[busy\]", result.console)
    assert before == refused == after
    assert names and set(names.splitlines()) <= set(ours.splitlines())
    assert samples(ours) > 20 and samples(theirs) > 20


@pytest.mark.parametrize("kernel", ["6.12", full("6.1"), full("7.2")])
def test_the_sysctl_keeps_its_value_both_ways(ktap, kernel):
    knob = "/proc/sys/kernel/perf_user_access"
    result, (carried, returned, _) = run(
        "virt-a53", f"echo 1 > {knob}; {ALWAYS}; cat {knob}",
        f"echo 0 > {knob}; rmmod $LAB_MODULE; cat {knob}",
        "pmu-test user_reads_are_off_by_default a_task_reads_its_own_count", kernel=kernel,
        exact=True)
    assert (carried, returned) == ("1\n", "0\n")
    assert set(ktap(result).values()) == {"passed"}


@pytest.mark.parametrize("kernel", ["6.12", full("5.10"), full("6.1"), full("7.2")])
def test_an_open_event_is_named_and_left_alone(kernel):
    refuse = f"fails {ALWAYS} 2>/dev/null"
    result, (task, cpu, late, _) = run(
        "virt-a53",
        f"perf stat -x, -e instructions:u sh -ec 'workload 100; {refuse}; workload 100'",
        f"perf stat -a -x, -e instructions:u sh -ec 'workload 100; {refuse}; workload 100'",
        # This event has passed the in-tree driver's event_init, and is on no list yet.
        f"""insmod slowopen.ko; sleep 60 & victim=$!; usleep 100000
            echo $victim > /sys/module/slowopen/parameters/stall & usleep 100000
            perf stat -x, -e instructions -p $victim sleep 3 & perf=$!
            sleep 1; {refuse}; wait $perf; kill $victim; sleep 1""",
        # Newer kernels print to the console from a thread.
        f"{ALWAYS}; sleep 1", kernel=kernel, exact=True)
    for output in task, cpu:
        assert perf_counts(output)["instructions:u"] == pytest.approx(200e6, rel=0.02)
    # perf swaps the contexts of a parent and its child as it pleases.
    assert re.search(r"in use: perf \(PID \d+\) has an event open on (sh|fails|insmod) "
                     r"\(PID \d+\).*in use: perf \(PID \d+\) has an event open on CPU0;.*"
                     r"in use: [^\n]*sleep \(PID \d+\)", result.console, re.S)
    assert codes(result) == ["in-use", "took-over"]


@pytest.mark.parametrize("kernel", [full("6.1"), full("6.12"), full("7.2")])
def test_an_event_on_an_offline_cpu_is_still_open(kernel):
    result, _ = run("virt-a53", f"""perf stat -C 1 -e cycles sh -ec \
        'echo 0 > /sys/devices/system/cpu/cpu1/online; fails {ALWAYS}'""", ALWAYS, kernel=kernel)
    assert "has an event open on CPU1" in log(result)[0]


@pytest.mark.full
def test_an_older_kernel_ties_a_counted_task_to_the_driver():
    result, _ = run("virt-a53", f"""sleep 60 & victim=$!; perf stat -e cycles -p $victim true
        fails {ALWAYS}; kill $victim; sleep 1""", ALWAYS, kernel="6.1")
    assert re.search(r"sleep \(PID \d+\) has been counted, .* until it exits", log(result)[0])


@pytest.mark.parametrize("kernel", ["6.12", full("5.10"), full("7.2")])
def test_a_cluster_that_is_offline_is_parked_too(kernel):
    """Both nodes name a line that is not the PMU's."""
    online = "/sys/devices/system/cpu/cpu1/online"
    result, (before, names, _, ours, after) = run(
        "virt-mixed", IN_TREE, NAMES, f"echo 0 > {online}; {LOAD}; echo 1 > {online}",
        f"{NAMES}; {CAPS} echo 0 > {online}; rmmod $LAB_MODULE; echo 1 > {online}", IN_TREE,
        cpus=2, edit_dt=a_node_for_each_type, kernel=kernel)
    assert len(names.splitlines()) == 2 and ours.startswith(names)
    assert caps(result) == {"armv8_cortex_a53": "0 irq ppi:7 soc-table",
                            "armv8_cortex_a72": "1 irq ppi:7 soc-table"}
    assert before == after


@pytest.mark.parametrize("board, options", [
    ("virt-a53", {}), full("virt-n2-acpi", {}), full("virt-a53-32", {}), full("vexpress-a15", {}),
    full("virt-mixed", {"cpus": 2, "edit_dt": a_node_for_each_type}),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_name_is_the_one_that_the_in_tree_driver_would_have(board, options):
    theirs, ours = (lab.run(board, "cd /sys/bus/event_source/devices; echo arm*/cpus",
                            driver=driver, **options).check().output
                    for driver in ("intree", "pmukit"))
    assert "*" not in theirs and ours == theirs


@pytest.mark.full
def test_one_node_s_name_goes_to_neither_of_two_types():
    """It would count on half of the CPUs that it used to."""
    result, (before, _, after) = run("virt-mixed", IN_TREE, f"{ALWAYS}; {CAPS} rmmod $LAB_MODULE",
                                     IN_TREE, cpus=2)
    assert list(caps(result)) == ["armv8_cortex_a53", "armv8_cortex_a72"]
    assert "armv8_pmuv3" in before and before == after


@pytest.mark.full
def test_an_nmi_cannot_be_freed():
    result, (before, _, after) = run("virt-n2", IN_TREE, f"fails {ALWAYS}", IN_TREE,
                                     own_kernel=odd_arm64(), append=["irqchip.gicv3_pseudo_nmi=1"])
    assert "using NMIs" in result.console and before == after
    assert log(result)[0].endswith("boot with initcall_blacklist=armv8_pmu_driver_init [nmi]")


def test_an_unknown_driver_is_left_in_charge():
    result = lab.run("virt-a53", f"insmod foreign.ko && fails {ALWAYS}", driver="none").check()
    assert log(result)[0].startswith("CPU0: the driver of foreign has the counters")
    assert log(result)[0].endswith("initcall_blacklist=armv8_pmu_driver_init [unknown-driver]")


@pytest.mark.parametrize("board, kernel", [
    ("kvm-guest-nvhe", "6.12"), full("kvm-guest", "6.12"), full("kvm-guest", "5.10"),
    full("kvm-guest-nvhe", "6.1"), full("kvm-guest", "7.2"), full("kvm-guest-nvhe", "7.2")])
def test_guests_keep_their_pmu(board, kernel):
    """The host's interrupt is described wrongly, so until the takeover no guest could sample."""
    result = lab.run(board, f"set -e; {COUNT}; {PROFILE}", driver="intree", exact=True,
                     host={"firmware": "wrong-irq", "kernel": kernel}, timeout=900,
                     launcher=f"{LOAD} &&").check()
    assert perf_counts(result.output)["instructions:u"] == pytest.approx(200e6, rel=0.01)
    assert_75_to_25(result.output)


@pytest.mark.parametrize("board, kernel, params, reason", [
    ("kvm-host", "6.12", "route=timer", "need an overflow interrupt"),
    full("kvm-host-nvhe", "5.10", "", "lets no module count a guest apart"),
])
def test_guests_lose_their_pmu_only_when_told(board, kernel, params, reason):
    result, (before, _, after, _) = run(board, IN_TREE, f"fails {LOAD} {params}", IN_TREE,
                                        f"{ALWAYS} {params}", kernel=kernel, firmware="wrong-irq")
    assert codes(result) == ["kvm-guests", "took-over"] and before == after
    assert any(line.startswith("KVM guests lose") and reason in line for line in log(result))


@pytest.mark.parametrize("kernel", ["6.12", full("7.2")])
def test_a_guest_does_not_pass_its_vmm_s_user_access_on(kernel):
    """With VHE, KVM puts PMUSERENR back as the vCPU's task is switched out."""
    run("kvm-host", ALWAYS, "echo 1 > /proc/sys/kernel/perf_user_access", "kvm-loop 400 snoop",
        kernel=kernel, exact=True)


@pytest.mark.full
def test_a_running_guest_with_no_event_is_no_obstacle():
    result, _ = run("kvm-host", f"kvm-loop 3000 & guest=$!; sleep 0.5; {ALWAYS}; "
                    "rmmod $LAB_MODULE; kill -0 $guest; wait $guest", exact=True)
    assert codes(result) == ["took-over"]


CYCLES = """set -e
cpu=/sys/devices/system/cpu/cpu1/online
before=$({in_tree})
pmu-opener {pause} & first=$!
pmu-opener {pause} & second=$!
# Hotplug is refused while the module loads.
while [ ! -e /tmp/enough ]; do
    echo 0 > $cpu || true
    usleep {pause}
    until echo 1 > $cpu; do usleep 1000; done
    usleep {pause}
done 2>/dev/null & replug=$!
for n in $(seq {cycles}); do
    until {always} 2>/dev/null; do usleep 1000; done
    usleep {pause}
    until rmmod $LAB_MODULE 2>/dev/null; do usleep 1000; done
    usleep {pause}
done
touch /tmp/enough; kill $first $second; wait $first; wait $second; wait $replug
[ "$before" = "$({in_tree})" ]
"""


@pytest.mark.parametrize("kernel, cycles", [("6.12", 5), full("7.2", 20), full("6.12-debug", 200)])
def test_taking_over_and_handing_back_amid_opens_and_hotplug(kernel, cycles):
    # Only our QEMU counts exactly on two CPUs.
    board = replace(lab.BOARDS["virt-a53"], emulator=qemu.patched)
    script = CYCLES.format(cycles=cycles, pause=20000, in_tree=IN_TREE, always=ALWAYS)
    result = lab.boot(lab.Setup(board, script, kernel=kernel, driver="intree", exact=True, cpus=2,
                                qemu_args=("-accel", f"tcg,x-turn={stress.TURN}"),
                                timeout=300 + 20 * cycles)).check()
    totals = re.findall(r"# (\d+) exact, (\d+) refused", result.output)
    print(totals, sum(line.endswith("[in-use]") for line in log(result)), "loads refused")
    assert sum(line.endswith("[took-over]") for line in log(result)) == cycles
    assert len(totals) == 2 and all(int(exact) >= cycles / 2 for exact, _ in totals)
