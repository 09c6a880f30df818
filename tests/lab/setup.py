# SPDX-License-Identifier: GPL-2.0-only
"""What one boot is to look like."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .boards import BOARDS, Board
from .devicetree import Tree
from .host import LabError
from .kernels import Kernel

DRIVERS = ("pmukit", "intree", "none")
FIRMWARES = ("stock", "no-pmu", "no-irq", "wrong-irq")


@dataclass
class Setup:
    board: Board
    command: str | None = None          # None gives a shell on the terminal
    kernel: str = ""                    # by default the board's first
    own_kernel: Kernel | None = None    # one that the caller has built, to boot instead
    driver: str = "pmukit"
    firmware: str = "stock"
    dtb: Path | None = None
    cpus: int | None = None             # by default the board's, or 1 when exact
    exact: bool = False
    params: Sequence[str] = ()          # NAME=VALUE, for insmod
    add: Sequence[Path] = ()            # files for the working directory
    append: Sequence[str] = ()          # kernel arguments
    cpu_options: Sequence[str] = ()     # for QEMU's -cpu, such as pmu=off
    qemu_args: Sequence[str] = ()
    edit_dt: Callable[[Tree], object] | None = None  # runs after the firmware damage
    acpi: Sequence[Path] = ()           # tables (.aml) or an archive of them (.cpio)
    layers: Sequence[Path] = ()         # cpio archives to unpack over the root
    env: Mapping[str, str] = field(default_factory=dict)
    host: Mapping[str, Any] = field(default_factory=dict)  # for a KVM guest: its host's options
    launcher: str = ""                  # and shell text to put before QEMU's command there
    boot_files: Mapping[str, bytes] = field(default_factory=dict)  # for U-Boot: more on its disk,
    extlinux: Sequence[str] = ()        # more lines in its entry,
    prompt: Sequence[str] = ()          # and lines to type in place of its own boot
    perf: str = "6.1"
    head: bool = False                  # build from the last commit, not the working tree
    timeout: float = 300                # seconds, from QEMU's start

    def __post_init__(self) -> None:
        board = self.board
        self.kernel = self.kernel or board.kernels[0]
        if self.cpus is None:
            self.cpus = board.min_cpus if self.exact else board.cpus
        self.exact |= board.always_exact
        _choose(f"kernel for {board.name}", self.kernel, board.kernels)
        _choose("driver", self.driver, DRIVERS)
        _choose(f"firmware for {board.name}", self.firmware,
                ["stock", *board.damage] if board.tables == "none" else FIRMWARES)
        if not board.min_cpus <= self.cpus <= board.max_cpus:
            raise LabError(f"{board.name} takes {board.min_cpus} to {board.max_cpus} CPUs, "
                           f"not {self.cpus}")
        if (self.dtb or self.edit_dt) and board.tables != "dt":
            raise LabError(f"{board.name} does not boot from a device tree")
        if self.acpi and board.tables != "acpi":
            raise LabError(f"{board.name} does not boot with ACPI")
        if (self.boot_files or self.extlinux or self.prompt) and not board.uboot:
            raise LabError(f"{board.name} does not boot through U-Boot")
        if self.params and self.driver != "pmukit":
            raise LabError(f"--param needs --driver pmukit: '{self.driver}' loads no module")
        for param in self.params:
            if not re.match(r"[\w-]+=", param):
                raise LabError(f"the module parameter '{param}' is not NAME=VALUE")
        for path in [*self.add, *self.acpi, *self.layers, *filter(None, [self.dtb])]:
            if not Path(path).is_file():
                raise LabError(f"{path} is not a file")
        names = [Path(path).name for path in self.add]
        if len(set(names)) < len(names):
            raise LabError("two added files have the same name; rename one")


def _choose(what: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise LabError(f"'{value}' is no {what}; choose from {', '.join(choices)}")


def find_board(name: str) -> Board:
    _choose("board", name, list(BOARDS))
    return BOARDS[name]
