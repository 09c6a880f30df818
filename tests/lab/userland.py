# SPDX-License-Identifier: GPL-2.0-only
"""The guest's busybox and perf: Debian's packages, or else built from Debian's source."""

import shutil
import tempfile
from pathlib import Path

from . import cache, debian, host, initrd, kernels
from .arches import Arch
from .host import JOBS, call

PERF_VERSION = "6.12"
# With no libelf, this perf names no symbols.
PERF_OPTIONS = ("NO_LIBELF=1", "NO_LIBTRACEEVENT=1", "NO_JEVENTS=1", "NO_LIBPYTHON=1",
                "NO_LIBPERL=1", "NO_AUXTRACE=1", "NO_SHELLCHECK=1", "WERROR=0", "DEBUG=1",
                "EXTRA_CFLAGS=-g0", "LDFLAGS=-static")


def _busybox(arch: Arch, into: Path) -> None:
    host.install("gcc", "libc6-dev", "dpkg-dev", "bzip2")
    with debian.Archive(debian.STABLE, "source").download("busybox") as directory:
        tree = directory / "source"
        call("dpkg-source", "--no-copy", "-x", next(directory.glob("*.dsc")), tree)
        # The configuration of busybox-static, which the other boards have.
        shutil.copy(tree / "debian/config/pkg/static", tree / ".config")
        make = ["make", "-s", JOBS, f"CROSS_COMPILE={arch.cross_compile()}"]
        call(*make, "oldconfig", cwd=tree, stdin="\n" * 1000)
        call(*make, "busybox", cwd=tree)
        (into / "layer.cpio").write_bytes(
            initrd.archive({"bin/busybox": (tree / "busybox").read_bytes()}))


def _perf(arch: Arch, into: Path) -> None:
    host.install("gcc", "libc6-dev", "bison", "flex")
    with tempfile.TemporaryDirectory(prefix="pmukit-") as directory:
        kernels.unpack_source(Path(directory), PERF_VERSION, "tools", "scripts",
                              "arch/arm64/tools")
        tree = Path(directory, "tools/perf")
        call("make", "-s", JOBS, "-f", "Makefile.perf", f"ARCH={arch.kernel}",
             f"CROSS_COMPILE={arch.cross_compile()}", *PERF_OPTIONS, "perf", cwd=tree)
        (into / "layer.cpio").write_bytes(
            initrd.archive({"usr/bin/perf": (tree / "perf").read_bytes()}))


def layers(arch: Arch, perf: str) -> list[Path]:
    """Archives that hold both. `perf` chooses among Debian's packages of perf."""
    if arch.has_packages:
        return [initrd.layer(arch, ("linux-perf", "busybox-static"),
                             ("usr/bin/perf", "bin/busybox"), kernels.SUITES[perf])]
    key = cache.digest(PERF_VERSION, *PERF_OPTIONS)
    return [directory / "layer.cpio" for directory in (
        cache.entry(f"layers/busybox-{arch.debian}", lambda into: _busybox(arch, into),
                    f"building busybox for {arch.debian}"),
        cache.entry(f"layers/perf-{arch.debian}-{key}", lambda into: _perf(arch, into),
                    f"building perf for {arch.debian}, for some minutes"))]
