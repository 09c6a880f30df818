# SPDX-License-Identifier: GPL-2.0-only
"""However the interrupt is described, every CPU samples, and one line of the log says how."""

import re

import pytest

import lab
from .support import CAPS, caps, full, log, unknown_soc

NO_NODE = "CPU0: the device tree has no PMU node; "
WRONG_PPI = "CPU0: overflow did not arrive on PPI 5 (from the device tree); "
WRONG_SPI = "CPU0: overflow did not arrive on SPI 52 (from the device tree); "
TIMER = "polling with a timer instead"
A9_SPIS = "spi:60,61,62,63"
RTC_CONTROL = 0x9010000


def pmu_node(tree):
    return next(node for node in tree.children("/") if node.startswith("/pmu"))


def set_affinity(order):
    def edit(tree):
        cpus = tree.cells(pmu_node(tree), "interrupt-affinity")
        tree.remove(pmu_node(tree), "interrupt-affinity")
        if order:
            tree.set_cells(pmu_node(tree), "interrupt-affinity", [cpus[n] for n in order])
    return edit


def set_interrupts(*cells):
    return lambda tree: tree.set_cells(pmu_node(tree), "interrupts", list(cells))


def partition(tree):
    """A node for each CPU, both on PPI 7, which takes a fourth cell in every interrupt."""
    tree.remove("/pcie@10000000")
    for node in tree.children("/"):
        if cells := tree.cells(node, "interrupts"):
            tree.set_cells(node, "interrupts", [
                cell for at in range(0, len(cells), 3) for cell in [*cells[at:at + 3], 0]])
    tree.remove("/pmu")
    tree.append("""
        &{/intc@8000000} {
            #interrupt-cells = <4>;
            ppi-partitions {
                first: interrupt-partition-0 { affinity = <&{/cpus/cpu@0}>; };
                second: interrupt-partition-1 { affinity = <&{/cpus/cpu@1}>; };
            };
        };
        / {
            pmu-0 { compatible = "arm,armv8-pmuv3"; interrupts = <1 7 4 &first>; };
            pmu-1 { compatible = "arm,armv8-pmuv3"; interrupts = <1 7 4 &second>; };
        };""")


def case(name, board, route, fault=None, quick=True, **options):
    return (pytest.param if quick else full)(board, options, route, fault, id=f"{board}-{name}")


CASES = [
    case("stock", "virt-a53", "irq ppi:7 firmware"),
    case("no-node", "virt-a53", "irq ppi:7 soc-table", NO_NODE + "found it on PPI 7",
         firmware="no-pmu"),
    case("discovery", "virt-a53", "irq ppi:7 discovery", WRONG_PPI + "found it on PPI 7",
         firmware="wrong-irq", edit_dt=unknown_soc),
    case("discovery", "virt-n2", "irq ppi:7 discovery",
         "CPU0: the device tree gives its PMU no interrupt; found it on PPI 7",
         firmware="no-irq", edit_dt=unknown_soc, kernel="6.1"),
    case("no-discovery", "virt-a53", "timer none none", NO_NODE + TIMER,
         firmware="no-pmu", edit_dt=unknown_soc, params=["discover=none"]),
    case("named", "virt-a53", "irq ppi:7 parameter", firmware="wrong-irq", params=["irq=ppi:7"]),
    case("named-wrongly", "virt-a53", "irq ppi:7 firmware",
         "CPU0: overflow did not arrive on SPI 100 (from irq=); found it on PPI 7",
         params=["irq=spi:100"], quick=False),
    case("named-beyond-the-gic", "virt-a53", "irq ppi:7 firmware",
         "CPU0: this machine has no SPI 900 (from irq=); found it on PPI 7",
         params=["irq=spi:900"], quick=False),
    case("the-timers-line", "virt-a53", "irq ppi:7 soc-table",
         "CPU0: PPI 11 (from the device tree) is held by another device; found it on PPI 7",
         edit_dt=set_interrupts(1, 11, 4)),
    case("partitions", "virt-n2", "irq ppi:7 firmware", edit_dt=partition),
    case("stock", "virt-n2-acpi", "irq ppi:7 firmware", quick=False),
    case("zero", "virt-n2-acpi", "irq ppi:7 discovery",
         "CPU0: the MADT gives the PMU no interrupt (GSIV 0); found it on PPI 7",
         firmware="no-irq"),
    case("wrong", "virt-n2-acpi", "irq ppi:7 discovery",
         "CPU0: overflow did not arrive on PPI 5 (from the MADT); found it on PPI 7",
         firmware="wrong-irq", kernel="6.1", quick=False),
    case("discovery", "virt-a15", "irq ppi:7 discovery", NO_NODE + "found it on PPI 7",
         firmware="no-pmu", edit_dt=unknown_soc),
    case("wrong", "virt-a53-32", "irq ppi:7 soc-table", WRONG_PPI + "found it on PPI 7",
         firmware="wrong-irq", quick=False),
    case("no-affinity", "vexpress-a15", "irq spi:68,69 firmware"),
    case("wrong", "vexpress-a15", "irq spi:68,69 soc-table", WRONG_SPI + "found it on SPI 68",
         firmware="wrong-irq"),
    case("affinity", "vexpress-a9", f"irq {A9_SPIS} firmware", cpus=4, quick=False),
    case("short-affinity", "vexpress-a9", f"irq {A9_SPIS} firmware", cpus=4,
         edit_dt=set_affinity([0])),
    case("reversed-affinity", "vexpress-a9", f"irq {A9_SPIS} firmware",
         "CPU0: overflow did not arrive on SPI 63 (from the device tree); found it on SPI 60",
         cpus=4, edit_dt=set_affinity([3, 2, 1, 0]), quick=False),
    case("level-low", "vexpress-a9", "irq spi:60,61 soc-table",
         "CPU0: SPI 60 (from the device tree) cannot be requested; found it on SPI 60",
         edit_dt=set_interrupts(0, 60, 8, 0, 61, 8), quick=False),
    case("unknown", "vexpress-a9", "timer none none", NO_NODE + TIMER,
         firmware="no-pmu", edit_dt=unknown_soc, quick=False),
    case("spi-discovery", "vexpress-a9", "irq spi:60,61 discovery", NO_NODE + "found it on SPI 60",
         firmware="no-pmu", edit_dt=unknown_soc, params=["discover=spi"]),
    case("behind-the-combiner", "smdkc210", "irq irq:N,N firmware"),
    case("behind-the-gpc", "sabrelite", "shared-irq spi:94 firmware", quick=False),
    case("no-node", "sabrelite", "shared-irq spi:94 soc-table", NO_NODE + "found it on SPI 94",
         firmware="no-pmu"),
]


@pytest.mark.parametrize("board, options, route, fault", CASES)
def test_route(ktap, board, options, route, fault):
    result = lab.run(board, CAPS + "pmu-test every_cpu_counts_and_samples", **options)
    assert ktap(result) == {"every_cpu_counts_and_samples": "passed"}

    (name, found), = caps(result).items()
    found = re.sub(r"irq:\d+,\d+", "irq:N,N", found)
    assert found == f"0-{options.get('cpus', lab.BOARDS[board].cpus) - 1} {route}"
    faults = [fault] if fault else []
    assert log(result)[:len(faults)] == faults
    assert log(result)[len(faults)].startswith(f"{name}: ")


def test_discovery_leaves_lines_in_use_alone():
    """The serial port still interrupts, and no other line has been requested or left mapped."""
    lines = "ls /sys/kernel/irq | wc -l; cut -d: -f1 /proc/interrupts | xargs"
    result = lab.run("vexpress-a9", f"""
        {lines}
        insmod $LAB_MODULE.ko discover=spi && {CAPS} rmmod $LAB_MODULE
        {lines}""", driver="none", firmware="no-pmu", edit_dt=unknown_soc).check()
    printed = result.output.splitlines()
    assert caps(result) == {"armv7_cortex_a9": "0-1 irq spi:60,61 discovery"}
    assert printed[:2] == printed[3:]


def test_a_line_stuck_high_is_not_taken():
    """With its driver gone, the RTC's alarm on SPI 2 has nobody to clear it."""
    result = lab.run("virt-a53", f"""
        devmem {RTC_CONTROL + 0x10} 32 1
        devmem {RTC_CONTROL + 4} 32 $(($(devmem {RTC_CONTROL}) + 1))
        until [ $(devmem {RTC_CONTROL + 0x18}) = 0x00000001 ]; do sleep 0.2; done
        insmod $LAB_MODULE.ko irq=spi:2 && {CAPS}""",
                     driver="none", edit_dt=lambda tree: tree.remove("/pl031@9010000")).check()
    assert log(result)[0] == "CPU0: SPI 2 (from irq=) fires with no overflow; found it on PPI 7"
    assert caps(result) == {"armv8_pmuv3": "0-1 irq ppi:7 firmware"}


@pytest.mark.parametrize("board, line", [("virt-a53", "PPI 7"), full("sabrelite", "SPI 94")])
def test_a_line_that_sticks_later_gives_way_to_the_timer(ktap, board, line):
    result = lab.run(board, """
        insmod badline.ko
        irq=$(grep pmukit /proc/interrupts | cut -d: -f1)
        for try in $(seq 100); do
            grep -q timer /sys/bus/event_source/devices/*/caps/sampling && break
            echo $irq > /sys/module/badline/parameters/stick
            sleep 0.2
        done
        pmu-test every_cpu_counts_and_samples cpus_work_after_hotplug && rmmod $LAB_MODULE""")
    assert ktap(result)["every_cpu_counts_and_samples"] == "passed"
    assert any(f"{line} keeps firing with no overflow" in text for text in log(result))


def test_a_line_that_is_late_during_a_rest_is_kept():
    """Each hold ends in so many samples that the storm guard rests, polling every millisecond."""
    result = lab.run("virt-a53", f"""set -e
        insmod badline.ko
        irq=$(grep pmukit /proc/interrupts | cut -d: -f1)
        perf record -q -a -g --no-period -c 100000 {'-e cycles ' * 7} -o /dev/null -- \\
            sh -c "echo $irq > /sys/module/badline/parameters/stutter"
        """ + CAPS, exact=True).check()
    assert caps(result) == {"armv8_pmuv3": "0 irq ppi:7 firmware"}


def test_a_suspend_is_not_taken_for_a_dead_line():
    result = lab.run("virt-a53-shared", """set -e
        perf record -q -a -e cycles -c 50000000 -o /dev/null -- sh -ec '
            echo +4 > /sys/class/rtc/rtc0/wakealarm
            echo freeze > /sys/power/state'
        """ + CAPS).check()
    assert "PM: suspend exit" in result.console
    assert caps(result) == {"armv8_pmuv3": "0-1 shared-irq spi:15 firmware"}


@pytest.mark.parametrize("board, line", [("virt-a53", "PPI 7"), full("vexpress-a9", "SPI 60")])
def test_a_line_that_dies_later_loses_no_count(ktap, board, line):
    result = lab.run(board, """set -e
        insmod badline.ko
        grep pmukit /proc/interrupts | cut -d: -f1 | tr -d ' ' > /sys/module/badline/parameters/kill
        pmu-test no_wrap_is_lost every_cpu_counts_and_samples
        """ + CAPS + "rmmod $LAB_MODULE", exact=True)
    assert set(ktap(result).values()) == {"passed"}
    assert f"CPU0: {line} no longer brings overflows; sampling by timer from now on" in log(result)
    assert list(caps(result).values()) == ["0 timer none none"]
