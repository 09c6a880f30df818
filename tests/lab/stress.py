# SPDX-License-Identifier: GPL-2.0-only
"""Abuse of the driver: random operations on each route, hotplug, suspend and reloading."""

from collections.abc import Sequence
from dataclasses import replace

from . import qemu
from .boards import Board
from .host import HERE
from .setup import Setup

SCRIPT = (HERE / "stress.sh").read_text()
PHASES = 9
ROUTES = ("auto", "timer")
# Counted CPUs take turns. Short ones mix them finely, and waste little on waiting for an IPI.
TURN = 10000


def setup(board: Board, kernel: str = "", exact: bool = False, seed: int = 1,
          operations: int = 20000, cycles: int = 20, seconds: int = 60,
          cpus: int | None = None, routes: Sequence[str] = ROUTES) -> Setup:
    """Each phase ends after so many operations or cycles, or so many of the guest's seconds."""
    script = (f"seed={seed} operations={operations} cycles={cycles} seconds={seconds} "
              f"routes='{' '.join(routes)}' rtc_wakes={board.rtc_wakes:d}\n{SCRIPT}")
    # A guest's second can take several of the host's.
    run = Setup(board, script, kernel=kernel, driver="none", exact=exact, cpus=cpus,
                timeout=300 + 10 * PHASES * seconds)
    # Stock QEMU is sound only when it counts instructions for a single CPU.
    if board.host or (run.exact and run.cpus == 1):
        return run
    if board.emulator is qemu.stock:
        board = replace(board, emulator=qemu.patched, target="aarch64")
    return replace(run, board=board, qemu_args=("-accel", f"tcg,x-turn={TURN}"))
