# SPDX-License-Identifier: GPL-2.0-only
"""Taking up a run of the tests from where it stopped."""

import os
import subprocess
import sys
from collections import Counter

import resume
from lab.host import ROOT

TESTS = """
from pathlib import Path
HERE = Path(__file__).parent

def test_one():
    with (HERE / "runs").open("a") as runs:
        runs.write("x")

def test_two():
    assert (HERE / "mended").exists()
"""


def test_only_what_has_not_passed_runs_again(tmp_path):
    (tmp_path / "test_it.py").write_text(TESTS)
    env = {**os.environ, "PYTHONPATH": str(ROOT / "tests"), "PMUKIT_CACHE": str(tmp_path / "cache")}
    env.pop("PYTEST_XDIST_WORKER", None)

    def totals():
        done = subprocess.run([sys.executable, "-Bm", "pytest", "-pconftest", "--resume", "-n1"],
                              cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.returncode, done.stdout.splitlines()[-1], (tmp_path / "runs").read_text()

    assert totals() == (1, "1 passed, 1 failed, 0 skipped", "x")
    (tmp_path / "mended").touch()
    assert totals() == (0, "2 passed, 0 failed, 0 skipped", "x")
    assert not list((tmp_path / "cache/passed").iterdir())


def test_half_a_line_is_passed_over(tmp_path):
    (tmp_path / "record").write_text('\n["a", {"passed": 3}]\n["b", {"pas')
    resume.Record(tmp_path / "record").add("c", Counter(passed=1))
    assert resume.Record(tmp_path / "record").passed == {"a": {"passed": 3}, "c": {"passed": 1}}
