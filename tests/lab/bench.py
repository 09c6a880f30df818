# SPDX-License-Identifier: GPL-2.0-only
"""What pmukit, the in-tree driver and a driver that does nothing cost, by one instrument."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from . import machine
from .boards import BOARDS, Board
from .host import LabError, progress
from .setup import Setup

Costs = dict[str, float]
Results = dict[str, dict[str, float | None]]

DRIVERS = ("intree", "pmukit", "floor")
# The same load with no events, and under perf stat with four.
LOADS = ("bench --load; "
         "perf stat -o /dev/null -e cycles,instructions,instructions,instructions bench --load")
# The driver lets go of KVM's tracepoints a second after its last event has closed.
GUEST_EXIT = "sleep 2; bench --guest-exit"


def _costs(output: str) -> list[tuple[str, str]]:
    return re.findall(r"^cost (\w+) (\d+)$", output, re.M)


def _instructions(output: str) -> Costs:
    costs = _costs(output)
    bare, watched = (int(cost) for case, cost in costs if case == "load")
    return {**{case: int(cost) for case, cost in costs if case != "load"},
            "perf_stat4": watched - bare}


def _accesses(output: str) -> Costs:
    """count-traps adds the traps since the last mark to each mark that passes through it."""
    marks = re.findall(r"^mark (\w+) (\d+) (\d+)$", output, re.M)
    each = {f"{case}_regs": round(int(traps) / int(times), 1) for case, times, traps in marks}
    return {case: int(value) if value.is_integer() else value for case, value in each.items()}


def _guest_like(board: Board) -> Board | None:
    """A KVM guest with the same core and kernel, whose register accesses all trap."""
    return next((guest for guest in BOARDS.values()
                 if guest.host and (guest.cpu, guest.flavour) == (board.cpu, board.flavour)), None)


def output_of(board: Board, kernel: str, driver: str, command: str, cpus: int = 1,
              params: Sequence[str] = ()) -> str:
    """Run a command where the clock counts instructions."""
    setup = Setup(board, command, kernel=kernel, driver=driver, exact=True, cpus=cpus,
                  params=params, timeout=900, launcher="count-traps" if board.host else "")
    return machine.boot(setup).check().output


def on_floor(board: Board, kernel: str, command: str, counters: int = 0) -> str:
    """The same with the driver that does nothing. By default it has room for every event."""
    return output_of(board, kernel, "none",
                     f"set -e; insmod floor.ko counters={counters}; {command}")


def need_intree(board: Board) -> None:
    if not board.intree_initcalls:
        raise LabError(f"{board.name} has no in-tree driver to compare with; choose another board")


def _measure(board: Board, kernel: str, driver: str) -> Costs:
    rest = f"{LOADS}; {GUEST_EXIT}" if board.hosts_guests else LOADS
    if driver == "floor":
        return _instructions(on_floor(board, kernel, f"bench --no-sample; {rest}"))
    output = output_of(board, kernel, driver, f"bench{' --marks' if board.host else ''}; {rest}")
    guest = None if board.host or kernel.endswith("-patched") else _guest_like(board)
    marks = output_of(guest, kernel, driver, "bench --marks") if guest else output
    return _instructions(output) | _accesses(marks)


def _timer_route(board: Board, kernel: str) -> Results:
    """The timer beside both drivers' interrupt. The in-tree driver has no timer."""
    def costs(driver: str, *params: str) -> dict[str, str]:
        return dict(_costs(output_of(board, kernel, driver, "bench --sampling", params=params)))

    theirs, by_interrupt = costs("intree"), costs("pmukit")
    by_timer = costs("pmukit", "route=timer")
    return {f"timer_{case}": {"intree": int(theirs[case]), "pmukit": int(cost), "floor": None,
                              "interrupt": int(by_interrupt[case])}
            for case, cost in by_timer.items()}


def run(board: Board, kernel: str = "") -> Results:
    """{case: {driver: cost}}. The floor's is None where it has none."""
    need_intree(board)
    with progress(f"measuring both drivers and the floor on {board.name}", quiet_for=1), \
            ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        timer = pool.submit(_timer_route, board, kernel)
        theirs, ours, floor = pool.map(lambda driver: _measure(board, kernel, driver), DRIVERS)
    return {case: {"intree": cost, "pmukit": ours[case], "floor": floor.get(case)}
            for case, cost in theirs.items() if case in ours} | timer.result()


def table(results: Results) -> str:
    rows = [f"{'case':<14}{'in-tree':>9}{'pmukit':>9}{'ratio':>7}{'floor':>9}"]
    for case, cost in results.items():
        theirs, ours, floor = (cost[driver] for driver in DRIVERS)
        assert theirs and ours is not None
        rows.append(f"{case:<14}{theirs:>9}{ours:>9}{ours / theirs:>7.2f}"
                    f"{'-' if floor is None else floor:>9}")
        if (by_interrupt := cost.get("interrupt")):
            rows[-1] += f"  {ours / by_interrupt:.2f} times pmukit's {by_interrupt} by interrupt"
    return "\n".join([
        *rows, "", "Instructions for each operation; *_regs: PMU register accesses.",
        "The floor is a driver that does nothing. '-': it has no interrupt and no registers."])
