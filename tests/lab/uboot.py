# SPDX-License-Identifier: GPL-2.0-only
"""U-Boot for QEMU's virt, built from Debian's source, and a disk for it to boot from."""

import shutil
import struct
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import cache, debian, host
from .arches import ARM64
from .host import JOBS, call

PROMPT = b"=> "
COUNTDOWN = b"Hit any key to stop autoboot"
# Debian's own build for QEMU is the one without overlays.
BUILDS = {"plain": "--disable", "overlays": "--enable"}
SECTOR = 512
PARTITION_START = 2048  # sectors


def _build(into: Path) -> None:
    host.install("gcc", "libc6-dev", "bc", "bison", "flex", "dpkg-dev", "libssl-dev")
    with debian.Archive(debian.STABLE, "source").download("u-boot") as directory:
        tree = directory / "source"
        call("dpkg-source", "--no-copy", "-x", next(directory.glob("*.dsc")), tree)
        make = ["nice", "make", "-s", JOBS, f"CROSS_COMPILE={ARM64.cross_compile()}"]
        call(*make, "qemu_arm64_defconfig", cwd=tree)
        for name, switch in BUILDS.items():
            call("scripts/config", switch, "OF_LIBFDT_OVERLAY", cwd=tree)
            call(*make, "olddefconfig", cwd=tree)
            call(*make, "u-boot.bin", cwd=tree)
            shutil.copy(tree / "u-boot.bin", into / f"{name}.bin")


def image(build: str) -> Path:
    return cache.entry("u-boot", _build, "building U-Boot, for a few minutes") / f"{build}.bin"


def write_disk(path: Path, files: Mapping[str, bytes]) -> None:
    """A disk with `files` on its one partition, which is ext4 and marked bootable."""
    host.install("e2fsprogs")
    sectors = 2 * sum(map(len, files.values())) // SECTOR + 32768
    table = struct.pack("<B3xB3xII", 0x80, 0x83, PARTITION_START, sectors)
    path.write_bytes(bytes(446) + table.ljust(64, b"\0") + b"\x55\xaa")
    with tempfile.TemporaryDirectory(prefix="pmukit-") as directory:
        for name, data in files.items():
            cache.update(Path(directory, name), data)
        call("/sbin/mke2fs", "-q", "-F", "-t", "ext4", "-b", "4096", "-d", directory,
             "-E", f"offset={PARTITION_START * SECTOR}", path, f"{sectors * SECTOR // 1024}k")


class Typist:
    """If it has lines, it stops the countdown and types one at each prompt."""

    def __init__(self, lines: Sequence[str]) -> None:
        typed = [(b"\n" + PROMPT, line + "\n") for line in lines]
        self._script = [(COUNTDOWN, " "), *typed] if lines else []
        self._seen = b""

    def answer(self, output: bytes) -> bytes:
        """What to type, now that the console has shown `output` too."""
        if not self._script:
            return b""
        self._seen += output
        if self._script[0][0] not in self._seen:
            return b""
        self._seen = b""
        return self._script.pop(0)[1].encode()
