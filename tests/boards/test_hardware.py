# SPDX-License-Identifier: GPL-2.0-only
"""What real cores and hypervisors do that QEMU forgives, on our models of them."""

import re
import subprocess

import pytest

import lab
from .support import CAPS, CPU_CASES, caps, failed_load, full, log, suite, unknown_soc

SLEEPS = ["x-wfi-stops-cycles=on"]


@pytest.mark.parametrize("board", ["virt-n2-dead", "virt-a15-dead",
                                   full("xen-n2"), full("xen-a15")])
def test_a_pmu_that_reads_as_zero_is_refused(board):
    (complaint,), result = failed_load(board, driver="none", exact=True)
    assert "No such device" in complaint
    assert "Xen" in log(result)[0]


@pytest.mark.parametrize("board", ["virt-a53-harsh", "virt-a15-harsh"])
def test_the_guest_tests_pass_on_a_harsh_board(ktap, board):
    result = lab.run(board, f"{suite()}; {CAPS}", exact=True)
    cases = ktap(result)
    assert cases["the_profile_is_75_to_25"] == cases["no_wrap_is_lost"] == "passed"
    assert list(caps(result).values()) == ["0 irq ppi:7 firmware"]


@pytest.mark.full
@pytest.mark.parametrize("board", ["virt-a53-harsh", "virt-a15-harsh"])
def test_a_harsh_board_works_with_the_in_tree_driver(ktap, board):
    cases = "a_loop_is_counted a_sample_ends_each_period the_profile_is_75_to_25"
    result = lab.run(board, f"pmu-test {cases}", driver="intree", exact=True)
    assert set(ktap(result).values()) == {"passed"}


@pytest.mark.parametrize("board", [full("virt-a53-harsh"), full("virt-a15-harsh")])
def test_cpus_of_a_harsh_board_come_back_from_garbage(ktap, board):
    assert ktap(lab.run(board, f"pmu-test {CPU_CASES}"))["cpus_work_after_hotplug"] == "passed"


def test_a_siblings_cycles_are_left_out_and_a_missed_overflow_is_made_up(ktap):
    result = lab.run("virt-a53-harsh", """set -e
        perf stat -a -x, -e cycles sleep 1 2>&1 | sed 's/^/# idle /'
        pmu-test overflows_that_come_together_all_arrive""", exact=True, cpu_options=SLEEPS)
    assert set(ktap(result).values()) == {"passed"}
    assert 0 < int(re.findall(r"^# idle (\d+),", result.output, re.M)[0]) < 100e6


def test_one_missed_overflow_does_not_lose_the_line():
    """With no cycle counter to spare, every fourth forced overflow goes missing."""
    result = lab.run("virt-a53-harsh", f"""set -e
        for load in 1 2 3 4; do insmod $LAB_MODULE.ko; {CAPS} rmmod $LAB_MODULE; done""",
                     exact=True, driver="none", cpu_options=["x-pmu-miss=4"])
    assert result.check().output.count("0 irq ppi:7 firmware") == 4


def test_a_nohz_full_cpu_gets_no_watchdog():
    watch = ("perf record -q -C {} -e cycles -c 100000000 -o /dev/null -- "
             "sh -c 'sleep 0.3; grep -c pmukit_poll /proc/timer_list'; sleep 0.3; ")
    output = lab.run("virt-a53", watch.format(1) + watch.format(0), append=["nohz_full=1"]) \
        .check().output
    assert output.split() == ["0", "1"]


def test_a_line_that_was_tried_can_be_moved_again():
    output = lab.run("virt-a53", """set -e
        echo 9010000.pl031 > /sys/bus/amba/drivers/rtc-pl031/unbind
        insmod $LAB_MODULE.ko irq=spi:2
        echo 9010000.pl031 > /sys/bus/amba/drivers/rtc-pl031/bind
        cd /proc/irq/$(grep rtc-pl031 /proc/interrupts | cut -d: -f1 | tr -d ' ')
        cat smp_affinity_list; echo 1 > smp_affinity_list; cat smp_affinity_list""",
                     driver="none").check().output
    assert output.split() == ["0-1", "1"]


def wiring(board, name, route, quick=False, **options):
    return (pytest.param if quick else full)(board, options, route, id=f"{board}-{name}")


@pytest.mark.parametrize("board, options, route", [
    wiring("raspi2b", "stock", "irq irq:N firmware", quick=True),
    wiring("raspi2b", "missing", "irq irq:N soc-table", firmware="no-pmu"),
    wiring("raspi2b", "wrong", "irq irq:N soc-table", firmware="wrong-irq"),
    wiring("raspi2b", "in-tree", None, driver="intree"),
    wiring("cubieboard", "stock", "irq irq:N firmware", quick=True),
    wiring("cubieboard", "missing", "irq irq:N soc-table", firmware="no-pmu"),
    wiring("cubieboard", "wrong", "irq irq:N soc-table", firmware="wrong-irq"),
    wiring("cubieboard", "in-tree", None, driver="intree"),
    wiring("virt-a53-spi", "stock", "irq spi:116,117 firmware"),
    wiring("virt-a53-spi", "missing", "timer none none", firmware="no-pmu"),
    wiring("virt-a53-spi", "wrong", "irq spi:116,117 discovery", quick=True, firmware="wrong-irq",
           params=["discover=spi"], edit_dt=unknown_soc),
    wiring("virt-a53-spi", "in-tree", None, driver="intree")])
def test_wiring(ktap, board, options, route):
    result = lab.run(board, (CAPS if route else "") + "pmu-test every_cpu_counts_and_samples",
                     **options)
    assert ktap(result) == {"every_cpu_counts_and_samples": "passed"}
    found = [re.sub(r"irq:\d+", "irq:N", text.split(" ", 1)[1]) for text in caps(result).values()]
    assert found == ([route] if route else [])


@pytest.mark.full
def test_the_guest_tests_pass_on_mixed_cores_with_no_variable_of_the_labs(ktap):
    result = lab.run("virt-mixed", suite().replace("pmu-test", "env -i $(which pmu-test)"), cpus=2,
                     exact=True, qemu_args=["-accel", "tcg,x-turn=10000"], timeout=1200)
    assert ktap(result)["a_generic_event_counts_on_every_type"] == "passed"


@pytest.mark.full
@pytest.mark.parametrize("board", ["virt-a53-harsh", "virt-a15-harsh", "malta-34k"])
def test_the_guest_tests_pass_with_the_tolerances_of_hardware(ktap, board):
    cases = ktap(lab.run(board, suite("--noisy"), exact=True, timeout=900))
    assert (cases["a_loop_is_counted"], cases["a_count_is_exact"]) == ("passed", "skipped")


def test_the_report_gives_nothing_away(tmp_path):
    """With pmu-test as make builds it, on two types of core, and with no variable of the lab's."""
    subprocess.run(["make", "-s", "-C", lab.ROOT, "pmu-test", f"OUT={tmp_path}",
                    f"CROSS_COMPILE={lab.BOARDS['virt-mixed'].arch.cross_compile()}"], check=True)
    secrets = ["build-host.example", "192.0.2.7", "52:54:00:12:34:56", "A1B2C3", "ffff800012345678"]
    output = lab.run("virt-mixed", """set -e
        hostname {0}
        echo 'pmukit: on {0} at {1} {2} serialno={3} pc {4}' > /dev/kmsg
        chmod +x pmu-test
        env -i PATH=$PATH ./report out.txt a_loop_is_counted a_count_is_exact \\
            a_generic_event_counts_on_every_type the_profile_is_75_to_25
        cat out.txt  # it runs pmu-doctor""".format(*secrets), exact=True, cpus=2,
                     qemu_args=["-accel", "tcg,x-turn=10000"],
                     add=[lab.ROOT / "scripts/report", tmp_path / "pmu-test"]).check().output
    assert "4 cases passed or were skipped, and 0 failed" in output
    assert re.search(r"^ok \d a_generic_event_counts_on_every_type$", output, re.M)
    assert re.findall(r"^== (.*)", output, re.M) == \
        ["kernel", "CPUs", "PMUs", "pmu-doctor", "pmu-test", "log"]
    assert "pmukit: on [host] at [address] [address] serialno=[serial] pc [address]" in output
    assert not [secret for secret in secrets if secret in output]
