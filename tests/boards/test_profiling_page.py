# SPDX-License-Identifier: GPL-2.0-only
"""Documentation/profiling.rst, with its flags and commands taken from the page."""

import re
import subprocess
import textwrap

import pytest

import lab
from lab import host
from .support import full

PAGE = (host.ROOT / "Documentation/profiling.rst").read_text()
PROGRAM = """
#include <unistd.h>
#include "spin.h"
#define SCALE 200000000
#define APART __attribute__((noipa))
APART void work(long n) { spin(n); getpid(); getpid(); }
APART void much(void) { work(SCALE * 3); getpid(); getpid(); }
APART void little(void) { work(SCALE); getpid(); getpid(); }
int main(void) { much(); little(); much(); little(); return 0; }
"""


def block(first_words):
    return textwrap.dedent(re.search(rf"^    {first_words}.*\n(?:    .*\n)*", PAGE, re.M)[0])


@pytest.mark.parametrize("board, row", [full("virt-a53", "arm64"), full("virt-a15", "32-bit Arm")])
def test_the_page_ends_in_a_flame_graph(tmp_path, board, row):
    host.install("libdevel-nytprof-perl")
    flags = re.search(rf"^{row} +``(.*?)``", PAGE, re.M)[1]
    subprocess.run([lab.BOARDS[board].arch.cross_compile() + "gcc", "-O2", "-static",
                    *flags.split(), f"-I{host.ROOT}/tests/guest/lib",
                    "-o", tmp_path / "program", "-xc", "-"], input=PROGRAM.encode(), check=True)

    output = lab.run(board, f"set -e\n{block('insmod')}{block('perf record')}"
                     "echo ===; cat stacks.txt", driver="none", exact=True,
                     add=[tmp_path / "program"]).check().output
    (tmp_path / "stacks.txt").write_text(output.partition("===\n")[2])
    subprocess.run(block("/usr/share/perl5"), shell=True, cwd=tmp_path, check=True)

    shares = re.findall(r"<title>(\w+) \([\d,]+ cycles, ([\d.]+)%\)",
                        (tmp_path / "profile.svg").read_text())
    # Each has one caller, so a second box is perf's repeat of the first.
    total = {name: max(float(share) for box, share in shares if box == name)
             for name in ("main", "much", "little")}
    assert total == pytest.approx({"main": 100, "much": 75, "little": 25}, abs=5), output
