# SPDX-License-Identifier: GPL-2.0-only
"""Where each of pmu-test's skips is expected.

pmu-test finds out what a machine can do by trying, and skips the rest. So a feature that the
driver has lost would only be skipped. These rules go by the lab's own description of the boot
instead, and any other skip fails its test.
"""

import re
from collections.abc import Callable
from typing import Any

from lab import Result, Setup
from lab.arches import ARM64

NO_MODE_FILTERS = ("cortex-a8", "cortex-a9")
NO_HOTPLUG = ("vexpress-a15", "vexpress-a9", "raspi2b", "malta-34k", "malta-be")
# A thread's cycles take an event counter; and beside PMCCNTR there is one for instructions.
NO_SPARE_CYCLE_COUNTER = ("virt-a53-harsh", "virt-n2-extras")


class Boot:
    def __init__(self, result: Result) -> None:
        assert result.setup
        self.setup: Setup = result.setup
        self.board = self.setup.board
        self.command = self.setup.command or ""
        self.core = self.board.cpu.partition(",")[0]
        self.mips = self.board.arch.kernel == "mips"
        self.arm64 = self.board.arch == ARM64
        self.in_tree = self.setup.driver == "intree" and "[took-over]" not in result.console
        # A KVM guest's banner follows its host's.
        banner = re.findall(r"Linux version (\d+)\.(\d+)", result.console)[-1]
        self.linux = tuple(map(int, banner))


EXPECTED: dict[str, Callable[[Boot], Any]] = {
    # How the test asked to boot
    "the in-tree driver does not promise this": lambda boot: boot.in_tree,
    "the in-tree driver chains even with no CHAIN event; set CAN_CHAIN": lambda boot: boot.in_tree,
    "there is one CPU": lambda boot: boot.setup.cpus == 1,
    "emulated time is steady only with --exact": lambda boot: not boot.setup.exact,
    "the PMU does not count instructions": lambda boot: not boot.setup.exact,
    "only an emulator repeats a count exactly": lambda boot: "--noisy" in boot.command,
    "cycles run on while the CPU is idle":
        lambda boot: "x-wfi-stops-cycles=on" not in boot.setup.cpu_options,
    "kernel.perf_event_paranoid is above 2": lambda boot: "paranoid" not in boot.command,

    # The board
    "the core has no mode filters": lambda boot: boot.core in NO_MODE_FILTERS,
    "the core has no counter for cycles alone":
        lambda boot: boot.mips or boot.board.name in NO_SPARE_CYCLE_COUNTER,
    "only one counter counts cycles": lambda boot: boot.board.name == "fuloong2e",
    "each counter has its own filter": lambda boot: boot.board.machine == "malta",
    "CPUs 0 and 1 are of one type": lambda boot: boot.board.name != "virt-mixed",
    "every threshold is possible": lambda boot: boot.board.name == "virt-n2-extras",
    "event 0xff means cycles only on ARMv7": lambda boot: boot.arm64 or boot.core == "cortex-a53",
    "the PMU has no long events": lambda boot: not boot.arm64,
    "this machine cannot take a CPU offline": lambda boot: boot.board.name in NO_HOTPLUG,
    "QEMU does not trap a nested guest's user-mode reads to its KVM": lambda boot: boot.board.host,

    # Its kernel
    "even a software event cannot watch a cgroup2 group, as before Linux 4.11":
        lambda boot: boot.linux < (4, 11),
    "this kernel has no sigtrap": lambda boot: boot.linux < (5, 13),
    "this kernel has no count of lost samples": lambda boot: boot.linux < (6, 0),
    # That takes tracepoints, which the kernel with CFI goes without.
    "user mode cannot be allowed to read counters here":
        lambda boot: not boot.arm64 or boot.linux < (5, 17) or boot.setup.kernel == "6.12-cfi",
    "perf's clock moves only at the tick, so no driver can meet a frequency":
        lambda boot: boot.mips,
    # Debian's kernel for the Malta has no CPU_PM, which that module needs.
    "powerdown.ko is not loaded":
        lambda boot: "powerdown.ko" not in boot.command or (boot.mips and boot.linux == (6, 1)),
}


def is_expected(reason: str, result: Result) -> bool:
    return reason in EXPECTED and bool(EXPECTED[reason](Boot(result)))
