# SPDX-License-Identifier: GPL-2.0-only
"""Abuse of the driver: random operations on each route, hotplug, suspend and reloading."""

from dataclasses import replace

from . import qemu
from .boards import Board
from .host import HERE
from .setup import Setup

SCRIPT = (HERE / "stress.sh").read_text()
PHASES = 9


def setup(board: Board, kernel: str = "", exact: bool = False, seed: int = 1,
          operations: int = 20000, cycles: int = 20, seconds: int = 60,
          cpus: int | None = None) -> Setup:
    """Each phase ends after so many operations or cycles, or so many of the guest's seconds."""
    script = f"seed={seed} operations={operations} cycles={cycles} seconds={seconds}\n{SCRIPT}"
    # Stock QEMU is sound only when it counts instructions for a single CPU.
    if (not exact or (cpus or 1) > 1) and board.emulator is qemu.stock and not board.host:
        board = replace(board, emulator=qemu.patched, target="aarch64")
    # A guest's second can take several of the host's.
    return Setup(board, script, kernel=kernel, driver="none", exact=exact, cpus=cpus,
                 timeout=300 + 10 * PHASES * seconds)
