# SPDX-License-Identifier: GPL-2.0-only
"""The checks behind scripts/lint."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from . import build, cache, kernels, layers
from .boards import QUICK_BOARDS
from .host import JOBS, ROOT, LabError, call
from .initrd import Files
from .kernels import Kernel

KERNEL_CODE = ("drivers/", "arch/", "compat/", "tests/guest/modules/")
# Advice to use what only the kernel has.
KERNEL_ONLY_RULES = (
    "PREFER_DEFINED_ATTRIBUTE_MACRO", "STRCPY", "STRNCPY", "STRLCPY", "VOLATILE", "ENOSYS",
    "SSCANF_TO_KSTRTO", "NAKED_SSCANF", "CONSIDER_KSTRTO", "ARRAY_SIZE", "PREFER_FALLTHROUGH",
    "USE_NEGATIVE_ERRNO", "CONST_STRUCT", "ARCH_DEFINES",
)
NEEDS_SPDX = re.compile(r"(\.(c|h|S|py|sh|awk|rst|dts[io]?)|Makefile|Kbuild|Kconfig)$")

# Only sparse objects to this.
PLANTED_DEFECT = {
    "Kbuild": b"obj-m := planted.o\n",
    "planted.c": b"""#include <linux/module.h>
int planted(int __user *address);
int planted(int __user *address) { return *address; }
MODULE_DESCRIPTION("planted");
MODULE_LICENSE("GPL");
""",
}


def project_files() -> list[str]:
    """What git tracks or would track; in a tarball, everything."""
    if (ROOT / ".git").exists():
        names = call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard",
                     cwd=ROOT).split("\0")
    else:
        names = list(build.sources(False, "."))
    return [name for name in names if (ROOT / name).is_file()]


def _scripts(files: list[str], suffix: str, interpreter: bytes) -> list[str]:
    def runs_with(name: str) -> bool:
        with (ROOT / name).open("rb") as file:
            return bool(re.match(rb"#!.*" + interpreter, file.readline()))

    return [name for name in files if name.endswith(suffix) or runs_with(name)]


def spdx(files: list[str]) -> None:
    untagged = [name for name in files if NEEDS_SPDX.search(name)
                and b"SPDX-License-Identifier: " not in (ROOT / name).read_bytes()[:200]]
    if untagged:
        raise LabError("\n".join(f"{name}: no SPDX tag" for name in untagged))


def negations(files: list[str]) -> None:
    """set -e ignores '! command', so in the middle of a guest's script it checks nothing."""
    found = [f"{name}:{number}: set -e ignores '! command'; use 'fails command'"
             for name in files if Path(name).name.startswith("test_")
             for number, line in enumerate((ROOT / name).read_text().splitlines(), 1)
             if re.search(r"""(^|[;"'(]|&&|\|\|) *! +[\w{$]""", line)]
    if found:
        raise LabError("\n".join(found))


def _once(check: Callable[[], object], *inputs: str | bytes) -> None:
    """Run a slow check, unless it has passed on these very inputs."""
    stamp = cache.root() / "linted" / cache.digest(*inputs)
    if not stamp.exists():
        check()
        cache.update(stamp, b"")


def checkpatch(files: list[str]) -> None:
    script = str(kernels.checkpatch())

    def complaints(name: str) -> str:
        ignored = ["SPDX_LICENSE_TAG", *(() if name.startswith(KERNEL_CODE) else KERNEL_ONLY_RULES)]
        argv = ["perl", script, "--no-tree", "--terse", "--no-summary",
                "--show-types", "--ignore", ",".join(ignored), "--file", name]
        try:
            _once(partial(call, *argv, cwd=ROOT), *argv, (ROOT / name).read_bytes())
            return ""
        except LabError as error:
            return str(error).partition("\n")[2] + "\n"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = "".join(pool.map(complaints, [f for f in files if f.endswith((".c", ".h"))]))
    if found:
        raise LabError(found.rstrip())


def sphinx() -> None:
    """The pages build, as they must once they are in a kernel tree."""
    with tempfile.TemporaryDirectory(prefix="pmukit-") as directory:
        call(sys.executable, "-m", "sphinx", "-qWC", "--keep-going", "-b", "dummy",
             ROOT / "Documentation", directory, with_stderr=True)


def _run_sparse(kernel: Kernel, files: Files) -> None:
    # MIPS passes sparse all of gcc's macros, and these it has with other values.
    clashes = ("ACQUIRE", "RELEASE", "ACQ_REL", "SEQ_CST") if kernel.arch.kernel == "mips" else ()
    check = "CHECK=sparse" + "".join(f" -U__ATOMIC_{name}" for name in clashes)
    with tempfile.TemporaryDirectory(prefix="pmukit-") as directory:
        build.mirror(files, Path(directory))
        try:
            call(*kernel.make(), "-sk", JOBS, f"M={directory}", "C=2", "W=1", "CF=-Wsparse-error",
                 check, "KCFLAGS=-Werror", "modules", with_stderr=True)
        except LabError as error:
            raise LabError(str(error).replace(f"{directory}/", "")) from None
        if files is not PLANTED_DEFECT:
            layers.check_calls(Path(directory), kernel.arch.cross_compile() + "nm")


def sparse(flavour: str, version: str) -> None:
    kernel = kernels.get(flavour, version)
    try:
        _run_sparse(kernel, PLANTED_DEFECT)
    except LabError as error:
        if "dereference of noderef expression" not in str(error):
            raise
    else:
        raise LabError("a planted defect got through, so sparse did not run")
    files = build.sources(False, *build.MODULE_SOURCES)
    checker = build.sources(False, "tests/lab/lint.py", "tests/lab/layers.py")
    _once(partial(_run_sparse, kernel, files), *kernel.make(), call("sparse", "--version"),
          *checker.values(), *files, *files.values())


def _checks(quick: bool) -> Iterator[tuple[str, Callable[[], object]]]:
    files = project_files()
    python = _scripts(files, ".py", b"python")
    typed = [name for name in python if not name.startswith("tests/") or "/lab/" in name
             and not Path(name).name.startswith("test_")]
    tool = partial(call, sys.executable, "-B", "-m", cwd=ROOT)
    yield "SPDX tags", partial(spdx, files)
    yield "layers", partial(layers.check_sources, build.sources(False, "arch", "drivers"))
    yield "checkpatch", partial(checkpatch, files)
    yield "shellcheck", partial(call, "shellcheck", *_scripts(files, ".sh", rb"\b(ba)?sh\b"),
                                cwd=ROOT)
    yield "negations in tests", partial(negations, python)
    yield "Sphinx", sphinx
    yield "flake8", partial(tool, "flake8", *python)
    yield "mypy", partial(tool, "mypy", f"--cache-dir={cache.root()}/mypy", *typed)
    if not quick:
        for flavour, version in sorted({(b.flavour, b.kernels[0]) for b in QUICK_BOARDS}):
            yield f"sparse and W=1, {version} {flavour}", partial(sparse, flavour, version)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="lint", description="Check style and types.")
    parser.add_argument("--quick", action="store_true", help="leave out sparse and W=1")
    failed = False
    for name, check in _checks(parser.parse_args(argv).quick):
        try:
            check()
            print(f"lint: {name}: ok", flush=True)
        except LabError as error:
            print(f"{error}\nlint: {name}: FAILED", flush=True)
            failed = True
    return int(failed)
