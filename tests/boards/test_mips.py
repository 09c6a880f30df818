# SPDX-License-Identifier: GPL-2.0-only
"""The MIPS32 and Loongson 2 modules, on the lab's counter models."""

import dataclasses
import re
import subprocess

import pytest

import lab
from lab import build, kernels

from .support import assert_75_to_25, log, perf_counts, suite

PMU = "/sys/bus/event_source/devices/cpu"
ROUTE = f"cd {PMU}/caps; echo route $(cat sampling interrupt interrupt_source); cd"
# Enough to show that a route counts and samples.
BRIEF = "pmu-test a_count_is_exact every_cpu_counts_and_samples"
REAL_PERF = """
perf stat -x, -e instructions:u,cycles:u workload 100
perf record -B -N -e cycles:u -c 500000 workload 400
perf report --stdio --sort sym
"""
full = pytest.mark.full


def route(result):
    return re.search(r"^route (.*)", result.output, re.M)[1]


@pytest.mark.parametrize("board, kernel, name, counters, expected", [
    ("malta-24k", "6.1", "24K", 2, "irq ip:7 firmware"),
    ("malta-34k", "6.1", "34K", 2, "irq ip:7 firmware"),
    pytest.param("malta-74k", "6.1", "74K", 4, "irq ip:6 firmware", marks=full),
    ("fuloong2e", "6.12", "Loongson2", 2, "timer none none"),
    ("fuloong2e", "6.12-patched", "Loongson2", 2, "irq ip:6 firmware"),
])
def test_guest_tests_and_real_perf(ktap, board, kernel, name, counters, expected):
    result = lab.run(board, f"""set -e; {ROUTE}; echo name $(cat {PMU}/caps/pmu_name)
        {REAL_PERF}
        echo 2 >/proc/sys/kernel/perf_event_paranoid; pmu-test""", kernel=kernel, timeout=900)
    ktap(result)
    assert route(result) == expected
    assert f"name {name}\n" in result.output
    assert f"cpu: {counters} counters" in result.console

    instructions = perf_counts(result.output)["instructions:u"]
    assert 100e6 < instructions < 101e6
    assert_75_to_25(result.output)


@pytest.mark.parametrize("board", [
    "malta-34k", pytest.param("malta-24k", marks=full), pytest.param("malta-74k", marks=full)])
def test_the_in_tree_driver_agrees_with_the_model(ktap, board):
    # It drops the sample of a period that ends during a context switch.
    ktap(lab.run(board, "pmu-test -periods_outlast_a_switch", driver="intree", timeout=900))


@pytest.mark.parametrize("board, options, expected, message", [
    ("malta-24k", {"firmware": "no-irq"}, "timer none none", "polling with a timer instead"),
    ("malta-24k", {"firmware": "wrong-irq"}, "irq ip:7 discovery",
     "overflow did not arrive on IP 4 (from the platform); found it on IP 7"),
    # The system controller's error interrupt has IP 5.
    ("malta-24k", {"cpu_options": ["pmu-irq=5"]}, "timer none none", "held by another device"),
    ("malta-74k", {"cpu_options": ["pmu-ippci=4"]}, "timer none none", "so try irq=ip:6"),
    ("malta-74k", {"cpu_options": ["pmu-ippci=4"], "params": ["irq=ip:6"]}, "irq ip:6 parameter",
     "sampling by IP 6"),
    ("malta-34k", {"cpu_options": ["pmu-irq=4"]}, "irq ip:4 firmware", "CPUs 0-1"),
    ("malta-34k", {"params": ["route=timer"]}, "timer none none", "sampling by timer"),
    pytest.param("malta-be", {"firmware": "no-irq"}, "timer none none", "timer", marks=full),
    pytest.param("malta-be", {"firmware": "wrong-irq"}, "irq ip:7 discovery", "found it on IP 7",
                 marks=full),
], ids=["absent", "wrong", "held", "unknown", "named", "own-on-each-vpe", "forced-timer",
        "big-endian-absent", "big-endian-wrong"])
def test_routes(ktap, board, options, expected, message):
    result = lab.run(board, f"{ROUTE}; {BRIEF}", **options)
    ktap(result)
    assert route(result) == expected
    assert any(message in line for line in log(result))


@pytest.mark.parametrize("options, counters", [
    ({"cpu_options": ["pmu-per-tc=on"]}, 2), ({"cpus": 1}, 4)], ids=["per-tc", "one-vpe"])
def test_a_34k_whose_counters_are_not_shared(ktap, options, counters):
    result = lab.run("malta-34k", f"{BRIEF} threads_of_a_core_count_apart", **options)
    ktap(result)
    assert f"cpu: {counters} counters" in result.console


@full
@pytest.mark.parametrize("driver", ["pmukit", "intree"])
def test_a_p5600_samples_through_its_gic(ktap, driver):
    result = lab.run("malta-p5600", f"set -e; {REAL_PERF} {BRIEF}", driver=driver)
    assert set(ktap(result).values()) == {"passed"}
    assert_75_to_25(result.output)
    assert ("cpu: 4 counters on CPUs 0, sampling by IRQ" in result.console) == (driver == "pmukit")


@full
@pytest.mark.parametrize("wiring, driver, line", [
    ("pmu-irq=0", "none", r"irq:\d+"), ("pmu-irq=0", "intree", r"irq:\d+"),
    ("pmu-irq=7", "none", "ip:7")], ids=["gic", "gic-takeover", "past-the-gic"])
def test_a_kernel_that_does_not_export_the_interrupt(ktap, tmp_path, wiring, driver, line):
    """As MIPS_GENERIC does not. The import is weak, so under another name it stays unresolved."""
    module = tmp_path / "generic.ko"
    module.write_bytes(build.module(kernels.get("4kc-malta", "6.1"))["pmukit-mips32.ko"])
    subprocess.run(["mipsel-linux-gnu-objcopy", "--redefine-sym",
                    "get_c0_perfcount_int=not_exported", module], check=True)
    result = lab.run("malta-p5600", f"""set -e
        insmod generic.ko takeover=always; {ROUTE}; {BRIEF}
        echo nine bits $(cat {PMU}/format/event {PMU}/events/branch_mispredict)
        """, driver=driver, cpu_options=[wiring], add=[module])
    assert set(ktap(result).values()) == {"passed"}
    assert re.fullmatch(f"irq {line} firmware", route(result))
    assert re.search(r"nine bits config:0-8 event=0x0*127\n", result.output)


def test_perf_irq_is_used_and_put_back():
    result = lab.run("malta-24k", """set -e
        hook() { echo hook $(cat /sys/module/mips_r1/parameters/perf_irq); }
        insmod mips-r1.ko; hook
        insmod pmukit-mips32.ko; hook
        perf record -N -a -e cycles -c 100000 workload 50
        rmmod pmukit-mips32; hook; sleep 1""", driver="none").check()
    assert re.findall(r"^hook (\S+)", result.output, re.M) == \
        ["null_perf_irq", "timer_hook", "null_perf_irq"]
    # 50 million instructions are 128 million cycles. The tick alone would give 100 samples.
    assert int(re.search(r"\((\d+) samples", result.output)[1]) > 1200


@pytest.mark.parametrize("options, error, message", [
    ({"driver": "none", "cpu_options": ["pmu=off"]}, "No such device", "built without counters"),
    ({"driver": "intree"}, "Device or resource busy", "[in-tree-works]"),
], ids=["no-counters", "in-tree-driver"])
def test_a_refused_load_leaves_nothing(options, error, message):
    result = lab.run("malta-24k", "insmod pmukit-mips32.ko; "
                     "fails grep pmukit /proc/modules /proc/interrupts", **options).check()
    assert error in result.output
    assert message in log(result)[0]


def test_loongson2_names_every_event_and_reloads():
    result = lab.run("fuloong2e", f"""set -e
        perf stat -e cycles true 2>/dev/null
        grep -q pmukit /proc/interrupts; rmmod pmukit-loongson2; fails grep pmukit /proc/interrupts
        insmod pmukit-loongson2.ko
        cat {PMU}/events/*; perf stat -x, -e cpu/any_exception/ true
        """, kernel="6.12-patched").check()
    codes = re.findall(r"^event=(\S+)", result.output, re.M)
    assert sorted(int(code, 16) for code in codes) == list(range(32))
    assert re.search(r"^[1-9]\d*,,cpu/any_exception/", result.output, re.M)


@pytest.mark.parametrize("kernel", ["6.12", "6.12-patched"])
def test_the_loongson2_module_is_all_mips_iii(kernel, tmp_path):
    module = tmp_path / "module.ko"
    module.write_bytes(build.module(kernels.get("fuloong2e", kernel))["pmukit-loongson2.ko"])
    # Told that this is an R4000, objdump prints anything else as a bare number.
    listing = subprocess.check_output(
        ["mipsel-linux-gnu-objdump", "-d", "-m", "mips:4000", "--no-show-raw-insn", module],
        text=True)
    mnemonics = set(re.findall(r"^ +[0-9a-f]+:\t(\S+)", listing, re.M))
    assert {"dmfc0", "dmtc0"} <= mnemonics
    assert not [word for word in mnemonics if not re.fullmatch(r"[a-z]+(32|0)?", word)
                or word == "c0"]


def test_the_mips32_module_builds_big_endian():
    recipe = dataclasses.replace(kernels.RECIPES["malta"], name="malta-big-endian", image="",
                                 options=("CPU_LITTLE_ENDIAN=n", "CPU_BIG_ENDIAN=y"))
    module = build.module(kernels.built(recipe, "6.12"))["pmukit-mips32.ko"]
    assert module[:6] == b"\x7fELF\x01\x02"


@full
def test_a_big_endian_board(ktap):
    result = lab.run("malta-be", f"""set -e
        echo magic $(head -c 6 /bin/busybox | od -An -tx1)
        perf stat -x, -e instructions:u workload 100
        perf record -N -e instructions:u -c 500000 workload 100
        {suite()}""", timeout=900)
    assert ktap(result)["threads_of_a_core_count_apart"] == "passed"
    assert "magic 7f 45 4c 46 01 02\n" in result.output
    assert 100e6 < perf_counts(result.output)["instructions:u"] < 101e6
    assert int(re.search(r"\((\d+) samples", result.output)[1]) == pytest.approx(201, abs=2)


# OProfile's buffer needs a hotplug state that only a kernel with tracing sets up.
RING_BUFFER_STATE = b"""#include <linux/cpuhotplug.h>
#include <linux/module.h>
int init_module(void) { return cpuhp_setup_state_multi(CPUHP_TRACE_RB_PREPARE, "rb", NULL, NULL); }
MODULE_LICENSE("GPL");
"""


@full
def test_oprofile_agrees_with_the_loongson2_model(ktap, tmp_path):
    """Linux 5.10's OProfile is the one driver for these counters that we did not write."""
    kernel = kernels.built(dataclasses.replace(
        kernels.RECIPES["fuloong2e"], options=("PROFILING=y", "OPROFILE=m")), "5.10")
    build.mirror({"Kbuild": b"obj-m := state.o\n", "state.c": RING_BUFFER_STATE}, tmp_path)
    subprocess.run([*kernel.make(), f"M={tmp_path}", "modules"], check=True)
    result = lab.run("fuloong2e", """set -e
        insmod state.ko; insmod oprofile.ko; mkdir /op; mount -t oprofilefs none /op; cd /op
        for counter in 0 1; do
            for n in 0 1; do
                echo $((n == counter)) >$n/enabled
                echo 1 >$n/user; echo 0 >$n/kernel; echo 0 >$n/event; echo 100000 >$n/count
            done
            exec 3<buffer; echo 1 >enable; workload 100; echo 0 >enable; exec 3<&-
            echo samples $(cat stats/cpu0/sample_received)
        done
        cd; umount /op; rmmod oprofile; insmod pmukit-loongson2.ko; pmu-test
        """, own_kernel=kernel, driver="none", timeout=900,
                     add=[kernel.tree / "oprofile.ko", tmp_path / "state.ko"])
    ktap(result)
    # The workload rounds up to 100.45 million instructions, of 8 ns each at 533 MHz.
    cycles, instructions = map(int, re.findall(r"^samples (\d+)", result.output, re.M))
    assert (cycles, instructions) == pytest.approx((4284, 1005), rel=0.01)
    assert "sampling by IP 6" in result.console


@full
@pytest.mark.parametrize("board, kernel", [
    ("malta-24k", "6.12"), ("malta-34k", "6.12"), ("malta-74k", "6.12"), ("fuloong2e", "6.1")])
def test_other_kernels(ktap, board, kernel):
    # Unlike Debian's, the lab's Malta kernel tells drivers of a power-down.
    command = "insmod powerdown.ko; " * board.startswith("malta") + "pmu-test"
    ktap(lab.run(board, command, kernel=kernel, timeout=900))


@full
def test_the_mips32_module_builds_on_5_10():
    recipe = dataclasses.replace(kernels.RECIPES["malta"], name="malta-headers", image="")
    assert "pmukit-mips32.ko" in build.module(kernels.built(recipe, "5.10"))
