# SPDX-License-Identifier: GPL-2.0-only
"""The emulators."""

import shutil
import sys
from pathlib import Path

from . import cache, debian, host, series
from .host import HERE, JOBS, call

Devices = dict[str, tuple[str, ...]]  # for each target

SOURCE_SUITE = "trixie"
# A 64-bit emulator has the 32-bit boards too.
DEVICES: Devices = {
    # The Cubieboard takes two of its devices from the H3.
    "aarch64": ("ARM_VIRT", "VEXPRESS", "SABRELITE", "EXYNOS4", "RASPI", "CUBIEBOARD",
                "ALLWINNER_H3"),
    "mips64el": ("MALTA", "FULOONG"),
}
# Built apart, since only the full tests need it.
BIG_ENDIAN_DEVICES: Devices = {"mips": ("MALTA",)}
CONFIGURE = (
    "--without-default-features", "--without-default-devices", "--enable-tcg",
    "--enable-fdt=system", "--disable-download", "--disable-install-blobs", "--disable-docs",
    "--disable-tools", "--disable-werror", "--disable-debug-info", "--disable-qom-cast-debug",
    "-Doptimization=1",
)


def _fetch_stock(into: Path) -> None:
    archive = debian.Archive(debian.BACKPORTS, debian.host_arch())
    # The C library has to match the host's dynamic linker.
    libraries = set(archive.libraries("qemu-system-arm")) - {"libc6"}
    archive.unpack(into, "qemu-system-arm", *libraries)


def stock(target: str) -> list[str]:
    """The command for Debian's QEMU, unpacked in the cache so that the host keeps its own."""
    tree = cache.entry("qemu/stock", _fetch_stock, "fetching Debian's QEMU")
    libraries = ":".join(map(str, [*tree.glob("lib/*-linux-*"), *tree.glob("usr/lib/*-linux-*")]))
    return ["env", f"LD_LIBRARY_PATH={libraries}", f"{tree}/usr/bin/qemu-system-{target}"]


def _fetch_source(into: Path) -> None:
    with debian.Archive(SOURCE_SUITE, "source").download("qemu") as directory:
        into.rmdir()
        call("dpkg-source", "--no-copy", "-x", next(directory.glob("*.dsc")), into)


def _options(targets: Devices) -> list[str]:
    return [*CONFIGURE, "--target-list=" + ",".join(f"{target}-softmmu" for target in targets),
            *(f"--with-devices-{target}=lab" for target in targets)]


def _build(targets: Devices, patches: list[Path], into: Path) -> None:
    host.install("gcc", "libc6-dev", "make", "ninja-build", "pkg-config", "dpkg-dev", "patch",
                 "python3-venv", "python3-setuptools", "libglib2.0-dev", "libfdt-dev",
                 "zlib1g-dev", "flex", "bison")
    meson = debian.package("meson", debian.host_arch(), debian.BACKPORTS)
    env = {"PYTHONPATH": f"{meson}/usr/lib/python3/dist-packages"}

    # The source tree outlives the build, so that a change to one patch recompiles little.
    name = f"qemu/work-{cache.digest(*_options(targets))}"
    tree = cache.entry(name, _fetch_source, "fetching QEMU's source")
    with cache.locked(name):
        series.apply(patches, tree)
        for target, devices in targets.items():
            cache.update(tree / f"configs/devices/{target}-softmmu/lab.mak",
                         "".join(f"CONFIG_{device}=y\n" for device in devices).encode())
        if not (tree / ".configured").exists():
            call("./configure", f"--python={sys.executable}", *_options(targets), cwd=tree,
                 env=env)
            (tree / ".configured").touch()
        programs = [f"qemu-system-{target}" for target in targets]
        call("nice", "ninja", JOBS, "-C", tree / "build", *programs, env=env)
        for program in programs:
            shutil.copy(tree / "build" / program, into)


def patched(target: str) -> list[str]:
    """The command for QEMU with the lab's counter models and wiring."""
    patches = sorted((HERE / "qemu-patches").glob("*.patch"))
    targets = DEVICES if target in DEVICES else BIG_ENDIAN_DEVICES
    key = cache.digest(*_options(targets), str(targets), *map(Path.read_bytes, patches))
    built = cache.entry(f"qemu/patched-{key}", lambda into: _build(targets, patches, into),
                        "building QEMU with the lab's patches, which takes a few minutes")
    return [str(built / f"qemu-system-{target}")]


def uefi() -> Path:
    return debian.package("qemu-efi-aarch64", debian.host_arch()) / \
        "usr/share/qemu-efi-aarch64/QEMU_EFI.fd"
