# SPDX-License-Identifier: GPL-2.0-only
"""One serial line carries the kernel's log and the command's output. This parts them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .host import LabError
from .setup import Setup

# The kernel writes a whole line at a time, but it may land in the middle of the command's.
KERNEL_LINE = re.compile(rb"(.*)<\d+>(\[ *\d+\.\d{6}\][^\r\n]*)\r+\n$")
# Before Linux 4.16, no argument puts the level in front.
OLD_KERNEL_LINE = re.compile(rb"(.*)(\[ *\d+\.\d{6}\][^\r\n]*)\r+\n$")
KERNEL_TROUBLE = re.compile(
    r"\] (WARNING:|BUG:|kernel BUG|Oops|Internal error|Unable to handle|Kernel panic"
    r"|Call [Tt]race:|.*Unable to handle kernel|watchdog: BUG|rcu: INFO:|INFO: task .* blocked"
    r"|irq \d+: nobody cared|UBSAN:|kmemleak: \d+ new suspected memory leaks)")


@dataclass(frozen=True)
class Result:
    status: int | None      # the command's; None if it did not finish
    data: bytes             # its stdout and stderr together
    console: str            # everything else: the firmware's, the kernel's and init's words
    problem: str | None     # a kernel warning, an oops, a hang or a failed insmod
    setup: Setup | None = field(default=None, repr=False, compare=False)

    @property
    def output(self) -> str:
        return self.data.decode(errors="replace")

    def check(self, status: int | None = 0) -> "Result":
        """Raise LabError on a problem, or on another exit status unless `status` is None."""
        if self.problem or status not in (None, self.status):
            why = self.problem or f"the command exited with {self.status}"
            log = "\n".join(self.console.splitlines()[-80:])
            raise LabError(f"{why}\n--- console\n{log}\n--- output\n{self.output}")
        return self


class Reader:
    def __init__(self, mark: str, on_output: Callable[[bytes], object] | None = None) -> None:
        self.finished = False
        self._report = re.compile(mark.encode() + rb" (begin|insmod|exit) ?(\d*)\n$")
        self._on_output = on_output
        self._unread = b""      # short of a newline
        self._line = b""        # the start of a line that the kernel broke into
        self._running = False
        self._output = bytearray()
        self._console: list[str] = []
        self._status: int | None = None
        self._problem: str | None = None

    def feed(self, data: bytes) -> None:
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if not self.finished:
                self._take(line + b"\n")

    def _take(self, line: bytes) -> None:
        if kernel := KERNEL_LINE.match(line) or OLD_KERNEL_LINE.match(line):
            self._line += kernel[1]
            text = kernel[2].decode(errors="replace")
            self._console.append(text)
            if KERNEL_TROUBLE.search(text):
                self._problem = self._problem or f"the kernel reported: {text}"
            self.finished |= "---[ end Kernel panic" in text
            return
        line, self._line = self._line + line, b""
        report = self._report.search(line)
        self._keep(line[:report.start()] if report else line)
        if not report:
            return
        self._running = report[1] == b"begin"
        self.finished = not self._running
        if report[1] == b"insmod":
            self._problem = self._problem or "insmod failed"
        elif report[1] == b"exit":
            self._status = int(report[2])

    def _keep(self, data: bytes) -> None:
        if self._running:
            self._output += data
            if self._on_output:
                self._on_output(data)
        elif data:
            self._console.append(data.decode(errors="replace").rstrip())

    def result(self, unfinished: str) -> Result:
        """`unfinished` is the problem to report if the guest never got to its end."""
        if not self.finished:
            self._keep(self._line + self._unread)
        problem = self._problem or (None if self.finished else unfinished)
        return Result(self._status, bytes(self._output), "\n".join(self._console) + "\n", problem)
