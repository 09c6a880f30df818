# SPDX-License-Identifier: GPL-2.0-only
"""Two types of core in one machine."""

import re

import pytest

import lab
from .support import CAPS, caps, full, perf_counts

LITTLE, BIG = "armv8_cortex_a53", "armv8_cortex_a72"
MIGRATE = "sh -c 'taskset 1 workload 100; taskset 2 workload 100'"
CASES = ("a_generic_event_counts_on_every_type so_does_its_whole_group so_do_its_children "
         "and_it_samples_on_every_type a_named_event_stays_with_its_type_and_is_not_scaled "
         "named_events_that_take_turns_scale_to_their_own_type "
         "a_raw_event_shows_the_time_that_it_missed")


@pytest.mark.parametrize("kernel, perf", [
    ("6.12", "6.12"), ("6.12", "6.1"), ("5.10", "6.12"), full("5.10", "6.1"), full("6.1", "6.12"),
    full("7.2", "6.12")])
def test_a_plain_event_follows_its_task(ktap, kernel, perf):
    result = lab.run("virt-mixed", f"""set -e
        taskset 1 perf stat -x, -e instructions:u \\
            sh -c 'taskset 1 workload 80; taskset 2 workload 20' 2>&1 | sed 's/^/# stat /'
        pmu-test {CASES}""", kernel=kernel, perf=perf, cpus=2, exact=True, timeout=200,
                     qemu_args=["-accel", "tcg,x-turn=10000"])
    assert set(ktap(result).values()) == {"passed"}

    # perf 6.12 prints a line for each PMU, if the kernel lets it name one.
    lines = re.findall(r"^# stat (\d+),,\S+,\d+,([\d.]+),", result.output, re.M)
    assert [running for _, running in lines] == \
        ["100.00"] * (2 if perf == "6.12" and kernel != "5.10" else 1)
    assert sum(int(count) for count, _ in lines) == pytest.approx(100e6, rel=0.01)


@pytest.mark.parametrize("kernel", ["6.12", full("6.1")])
def test_a_task_that_migrates_is_counted_on_each(kernel):
    events = f"{LITTLE}/cpu_cycles/,{BIG}/cpu_cycles/"
    result = lab.run("virt-mixed", f"""set -e
        echo 0 > /sys/devices/system/cpu/cpu1/online
        taskset 1 insmod $LAB_MODULE.ko
        echo 1 > /sys/devices/system/cpu/cpu1/online
        {CAPS}
        echo one; taskset 1 perf stat -x, --no-scale -e {events} workload 100
        echo both; taskset 1 perf stat -x, --no-scale -e {events} {MIGRATE}
        perf record -a -e {events} -c 2000000 -o /tmp/data {MIGRATE}
        perf script -i /tmp/data -F cpu,event | sort -u""",
                     kernel=kernel, cpus=2, driver="none", firmware="no-pmu").check()
    assert caps(result) == {LITTLE: "0 irq ppi:7 soc-table", BIG: "1 irq ppi:7 soc-table"}

    one, both = map(perf_counts, result.output.split("both\n"))
    assert one[f"{LITTLE}/cpu_cycles/"] > 0 and not one.get(f"{BIG}/cpu_cycles/")
    assert both[f"{LITTLE}/cpu_cycles/"] > 0 and both[f"{BIG}/cpu_cycles/"] > 0
    assert re.findall(r"^\[00(\d)\] +(\w+)/", result.output, re.M) == [("0", LITTLE), ("1", BIG)]
