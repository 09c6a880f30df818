# SPDX-License-Identifier: GPL-2.0-only
"""The lab's parts that need no guest."""

import random
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import lab
from lab import build, cache, console, firmware, initrd, ktap, series

KERNEL_LINE = b"<6>[    1.000000] pmukit: hello\r\n"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PMUKIT_CACHE", str(tmp_path / "cache"))


def read(*chunks):
    reader = console.Reader("mark")
    for chunk in chunks:
        reader.feed(chunk)
    return reader.result("unfinished")


@pytest.mark.parametrize("level", [b"<6>", b""], ids=["syslog", "before-4.16"])
def test_kernel_lines_are_taken_out_wherever_they_land(level):
    output = b"one\n" + level + b"[    2.000000] from dmesg\n\0\xff\r\nno newline"
    stream = b"mark begin\n" + output + b"mark exit 7\n"
    chance = random.Random(1)
    for at in range(len(stream)):
        mixed = stream[:at] + level + KERNEL_LINE[3:] + stream[at:]
        cut = chance.randrange(len(mixed))
        result = read(mixed[:cut], mixed[cut:])
        assert (result.data, result.status, result.problem) == (output, 7, None)
        assert result.console == "[    1.000000] pmukit: hello\n"


@pytest.mark.parametrize("line", [
    "WARNING: CPU: 0 PID: 1 at kernel/events/core.c:1 f+0x0/0x4",
    "BUG: scheduling while atomic: perf/1/0x00000002",
    "Internal error: Oops: 96000004 [#1] SMP",
    "CPU 0 Unable to handle kernel paging request at virtual address 00000000",
    "irq 20: nobody cared (try booting with the \"irqpoll\" option)",
    "rcu: INFO: rcu_sched self-detected stall on CPU",
    "kmemleak: 1 new suspected memory leaks (see /sys/kernel/debug/kmemleak)",
])
def test_kernel_trouble_fails_a_command_that_succeeded(line):
    result = read(b"mark begin\n<4>[    1.000000] %s\r\nmark exit 0\n" % line.encode())
    with pytest.raises(lab.LabError, match="the kernel reported"):
        result.check()


def test_output_up_to_a_hang_is_kept():
    result = read(b"mark begin\nso far")
    assert (result.output, result.status, result.problem) == ("so far", None, "unfinished")


def test_an_interrupted_entry_is_made_afresh(empty_cache):
    def interrupted(into):
        (into / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.entry("thing", interrupted, "testing")
    entry = cache.entry("thing", lambda into: (into / "whole").touch(), "testing")
    assert [path.name for path in entry.iterdir()] == ["whole"]


def test_concurrent_users_fill_an_entry_once(empty_cache):
    fills = []

    def fill(into):
        fills.append(into)
        time.sleep(0.1)
        (into / "file").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: (cache.entry("thing", fill, "testing") / "file").read_text(),
                             range(4)))
    assert (seen, len(fills)) == (["whole"] * 4, 1)


def test_a_mirror_follows_its_sources_and_touches_nothing_else(tmp_path):
    build.mirror({"same.c": b"1", "changed.c": b"1", "dir/gone.c": b"1"}, tmp_path)
    before = (tmp_path / "same.c").stat().st_mtime_ns
    time.sleep(0.02)
    build.mirror({"same.c": b"1", "changed.c": b"2"}, tmp_path)
    assert (tmp_path / "same.c").stat().st_mtime_ns == before
    assert (tmp_path / "changed.c").read_bytes() == b"2"
    assert not (tmp_path / "dir/gone.c").exists()


def test_a_patch_dropped_from_a_series_leaves_the_tree(tmp_path):
    tree, patch = tmp_path / "tree", tmp_path / "patch"
    build.mirror({"file": b"old\n"}, tree)
    patch.write_text("--- a/file\n+++ b/file\n@@ -1 +1 @@\n-old\n+new\n")
    for patches, text in ([patch], "new\n"), ([patch], "new\n"), ([], "old\n"):
        series.apply(patches, tree)
        assert (tree / "file").read_text() == text


def test_cpio_reads_our_archives():
    archive = initrd.archive({"a/b c": b"12345", "d": b"6"})
    assert subprocess.check_output(["cpio", "--quiet", "-i", "--to-stdout"],
                                   input=archive) == b"123456"


@pytest.mark.parametrize("mode, gsiv", [("no-pmu", 0), ("no-irq", 0), ("wrong-irq", 21)])
def test_a_damaged_madt_is_valid_and_newer(mode, gsiv):
    gicc = struct.pack("<BB18xI56x", 0x0B, 80, 23)
    gicd = struct.pack("<BB18xI", 0x0C, 24, 3)
    table = firmware.damage_madt(b"APIC" + bytes(40) + gicd + gicc + gicc, mode)
    assert sum(table) % 256 == 0
    assert [struct.unpack_from("<I", table, at)[0] for at in (24, 64, 88, 168)] == \
        [1, 3, gsiv, gsiv]


def test_ktap_cases():
    cases = ktap.parse("KTAP version 1\n1..3\nok 1 a\n# got 2\nnot ok 2 b\nok 3 c # SKIP no\n")
    assert [(case.name, case.outcome, case.note) for case in cases] == [
        ("a", "passed", "ok 1 a"), ("b", "failed", "# got 2\nnot ok 2 b"), ("c", "skipped", "no")]


@pytest.mark.parametrize("text", ["", "1..2\nok 1 a\n", "ok 1 a\n", "1..1\nok 1 a # SKIP\n"])
def test_incomplete_ktap_is_an_error(text):
    with pytest.raises(lab.LabError):
        ktap.parse(text)


def test_the_last_line_counts_each_guest_case(tmp_path):
    (tmp_path / "conftest.py").write_text((lab.ROOT / "tests/conftest.py").read_text())
    (tmp_path / "test_it.py").write_text(r'''
import lab
import pytest
def guest(text, cpus=1):
    setup = lab.Setup(lab.BOARDS["virt-a53"], cpus=cpus)
    return lab.Result(0, text, "Linux version 6.12.0", None, setup)
def test_plain(): pass
def test_skipped(): pytest.skip("why")
def test_good(ktap): ktap(guest(b"1..3\nok 1 a\nok 2 b\nok 3 c # SKIP there is one CPU\n"))
def test_lost_cpu(ktap): ktap(guest(b"1..1\nok 1 a # SKIP there is one CPU\n", cpus=2))
def test_new_reason(ktap): ktap(guest(b"1..1\nok 1 a # SKIP why\n"))
def test_bad(ktap): ktap(guest(b"1..3\nok 1 a\nnot ok 2 b\nnot ok 3 c\n"))
def test_bad_after(ktap): assert not ktap(guest(b"1..1\nok 1 a\n"))
''')
    done = subprocess.run([sys.executable, "-B", "-m", "pytest", "-n", "2"], cwd=tmp_path,
                          env={"PYTHONPATH": lab.ROOT / "tests"}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1] == "5 passed, 5 failed, 1 skipped"
    assert "[1] there is one CPU" in done.stdout
