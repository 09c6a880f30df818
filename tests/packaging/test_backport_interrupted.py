# SPDX-License-Identifier: GPL-2.0-only
"""scripts/backport, stopped before each system call with which it changes a tree.

The kernel and the driver are miniatures, since the number of runs grows with that of files.
"""

import errno
import itertools
import os
import shutil
import signal
import sys

import pytest

import lab
from lab import build

CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.chown", "os.utime"}
KERNEL = {
    "include/linux/cpuhotplug.h": b"cpuhp_setup_state_multi\n",
    "drivers/perf/Kconfig": b'menu "PMUs"\n\nendmenu\n',
    "drivers/perf/Makefile": b"obj-y += a.o\n",
    "kernel/events/core.c": b"first\nlast\n",
}
PATCH = (b"Subject: [PATCH] export\n\nWhy.\n---\n--- a/kernel/events/core.c\n"
         b"+++ b/kernel/events/core.c\n@@ -1,2 +1,3 @@\n first\n+%s\n last\n")


def checkout(into, version):
    """The script, from a pmukit whose files and patch differ with `version`."""
    build.mirror({
        **build.sources(False, "scripts/backport", "compat/baseline.sh"),
        **dict.fromkeys(["Kbuild", "Kconfig", "dts/socs.tsv", "dts/module-table.awk"], b"same\n"),
        "VERSION": version, f"drivers/perf/{version.decode()}.c": b"code\n",
        "patches/perf-exports.patch": PATCH % version}, into)
    return into / "scripts/backport"


def snapshot(tree):
    return {path.relative_to(tree): path.is_file() and path.read_bytes()
            for path in tree.rglob("*")}


CODE = compile((lab.ROOT / "scripts/backport").read_text(), "backport", "exec")


def run(script, tree, *args, stop=None, point=None):
    """Run the script in a fork, which calls stop() in place of its change number `point`.

    Returns its status and what it printed.
    """
    log = tree.with_name("log")
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), log.read_text()
    counter = itertools.count()

    def audit(event, details):
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in CHANGES) and str(details[0]).startswith(str(tree)) \
                and next(counter) == point:
            print("stopping")
            if writes:
                with open(details[0], "w") as torn:
                    torn.write("half of it")
            stop()

    status = 99
    try:
        sys.stdout = sys.stderr = log.open("w", buffering=1)
        sys.argv = [str(script), str(tree), *args]
        sys.addaudithook(audit)
        names = {"__file__": str(script), "__name__": "backport"}
        exec(CODE, names)
        status = names["main"]()
    finally:
        os._exit(status)


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("stop", [kill, fill_the_disk])
@pytest.mark.parametrize("job", ["update", pytest.param("add", marks=pytest.mark.full),
                                 pytest.param("remove", marks=pytest.mark.full)])
def test_a_second_run_finishes_and_remove_restores(tmp_path, job, stop):
    start, tree, copy = (tmp_path / name for name in ("start", "tree", "copy"))
    script = checkout(tmp_path / "new", b"2")
    args = ["--remove"] if job == "remove" else ["--with", "exports"]
    build.mirror(KERNEL, start)
    pristine = snapshot(start)
    if job != "add":
        assert run(checkout(tmp_path / "old", b"1"), start, "--with", "exports")[0] == 0
    assert run(script, shutil.copytree(start, tree), *args)[0] == 0
    before, finished = snapshot(start), snapshot(tree)

    for point in itertools.count():
        shutil.rmtree(tree)
        status, said = run(script, shutil.copytree(start, tree), *args, stop=stop, point=point)
        if "stopping" not in said:
            break
        if status == 1:
            assert ("the tree is unchanged" in said) == (snapshot(tree) == before), said
        else:
            # Python passes over a failure to make a directory that exists.
            assert status == (-signal.SIGKILL if stop is kill else 0), said
        shutil.copytree(tree, copy)
        assert run(script, copy, "--remove")[0] == 0 and snapshot(copy) == pristine, point
        assert run(script, tree, *args)[0] == 0 and snapshot(tree) == finished, point
        shutil.rmtree(copy)
    assert point > 20


def test_an_edit_made_after_an_interruption_is_kept(tmp_path):
    script, tree = checkout(tmp_path / "pmukit", b"1"), tmp_path / "tree"
    build.mirror(KERNEL, tree)
    assert run(script, tree, stop=kill, point=10)[0] == -signal.SIGKILL
    (tree / "drivers/perf/Makefile").write_text("obj-y += mine.o\n")
    before = snapshot(tree)
    for args, reason in (([], "drivers/perf/Makefile has been edited"),
                         (["--patches", str(tmp_path / "series")], "a run was interrupted")):
        status, said = run(script, tree, *args)
        assert status == 1 and reason in said and "partly changed" in said
        assert snapshot(tree) == before
