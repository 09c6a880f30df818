# SPDX-License-Identifier: GPL-2.0-only
"""A record of the tests that have passed, so that a long run can be stopped and taken up."""

import json
from collections import Counter
from pathlib import Path


class Record:
    """One line for each test that has passed: its name and its counts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        # A run that was killed may have left half a line, so each entry begins with a newline.
        lines = path.read_text().splitlines() if path.exists() else []
        self.passed: dict[str, Counter[str]] = {
            name: Counter(counts)
            for name, counts in (json.loads(line) for line in lines if line.endswith("}]"))}

    def add(self, name: str, counts: Counter[str]) -> None:
        with self.path.open("a") as file:
            file.write("\n" + json.dumps([name, counts]))

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)
