# SPDX-License-Identifier: GPL-2.0-only
"""The project's own code, cross-built for a guest in directories outside the checkout."""

import io
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

from . import cache, debian
from .arches import Arch
from .host import JOBS, ROOT, LabError, call, progress, say
from .initrd import Files
from .kernels import Kernel

MODULE_SOURCES = ("Kbuild", "VERSION", "drivers", "arch", "compat", "dts")
DOCTOR_SOURCES = ("VERSION", "tools/pmu-doctor", "dts", "acpi", "compat/boot-argument.h",
                  "arch/arm/compatibles.h")
GUEST = "tests/guest"
GUEST_CFLAGS = ("-static", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread", "-Wall",
                "-Wextra", "-Werror", f"-I{GUEST}/lib")
# What a build inside the checkout leaves there.
PRODUCTS = ("*.o", "*.ko", "*.cmd", "*.d", "*.mod", "*.mod.c", "*.dtb", "*.dtbo", "*.aml",
            "*.pyc", "*.order", "*.symvers", "pmu-doctor/pmu-doctor")


def sources(head: bool, *paths: str) -> Files:
    """The files under `paths`, from the working tree or from the last commit."""
    if head:
        tar = subprocess.run(["git", "-C", ROOT, "archive", "HEAD"], capture_output=True)
        if tar.returncode:
            raise LabError(f"--head needs a git checkout: {tar.stderr.decode().strip()}")
        with tarfile.open(fileobj=io.BytesIO(tar.stdout)) as commit:
            return {member.name: file.read() for member in commit
                    if any(Path(member.name).is_relative_to(path) for path in paths)
                    and (file := commit.extractfile(member))}
    found = [file for path in paths for file in [ROOT / path, *(ROOT / path).rglob("*")]]
    return {str(file.relative_to(ROOT)): file.read_bytes() for file in sorted(found)
            if file.is_file() and not any(map(file.match, PRODUCTS))}


def mirror(files: Files, into: Path) -> None:
    """Make `into` hold `files`, touching only those that changed, so that make does little."""
    listing = into / ".sources"
    for name in listing.read_text().splitlines() if listing.exists() else []:
        if name not in files:
            (into / name).unlink(missing_ok=True)
    into.mkdir(parents=True, exist_ok=True)
    listing.write_text("\n".join(files))
    for name, data in files.items():
        cache.update(into / name, data)


def _build(name: str, files: Files, head: bool, make: Callable[[Path], str],
           products: str) -> Files:
    """Run make(directory) on a copy of `files`, unless that copy is already built."""
    key = f"build/{cache.digest(str(ROOT), str(head))}/{name}"
    directory = cache.root() / key
    stamp = directory / ".built"
    state = cache.digest(Path(__file__).read_bytes(), *files, *files.values())
    with cache.locked(key):
        if not stamp.exists() or stamp.read_text() != state:
            stamp.unlink(missing_ok=True)
            mirror(files, directory)
            for stale in directory.glob(products):
                stale.unlink()
            try:
                with progress(f"building {name}", quiet_for=1):
                    warnings = make(directory).replace(f"{directory}/", "").strip()
            except LabError as error:
                raise LabError(str(error).replace(f"{directory}/", "")) from None
            if "warning:" in warnings:
                say(warnings)
            stamp.write_text(state)
        return {path.name: path.read_bytes() for path in directory.glob(products)}


def _kbuild(name: str, files: Files, head: bool, kernel: Kernel, where: str) -> Files:
    def make(directory: Path) -> str:
        return call(*kernel.make(), "-s", JOBS, f"M={directory / where}",
                    "modules", with_stderr=True)

    # Fetching or building a kernel afresh brings another under the same name.
    made = kernel.image if kernel.image.exists() else kernel.tree
    release = cache.digest(str(kernel.headers), str(made.stat().st_mtime_ns))
    return _build(f"{name}-{kernel.name}-{release[:6]}", files, head, make,
                  str(Path(where, "*.ko")))


def module(kernel: Kernel, head: bool = False) -> Files:
    """The driver for a kernel, as {"pmukit-armv8.ko": its bytes}."""
    return _kbuild("pmukit", sources(head, *MODULE_SOURCES), head, kernel, ".")


def _directories(files: Files, parent: str) -> list[str]:
    paths = [Path(name).relative_to(parent) for name in files if name.startswith(parent + "/")]
    return sorted({path.parts[0] for path in paths if len(path.parts) > 1})


def test_module_names(head: bool) -> list[str]:
    return _directories(sources(head, GUEST), f"{GUEST}/modules")


def test_module(name: str, kernel: Kernel, head: bool = False) -> Files:
    where = f"{GUEST}/modules/{name}"
    return _kbuild(name, sources(head, where, "compat"), head, kernel, where)


def program_names(head: bool) -> list[str]:
    return [name for name in _directories(sources(head, GUEST), GUEST)
            if name not in ("lib", "modules")]


def program(name: str, arch: Arch, head: bool = False) -> Files:
    files = sources(head, f"{GUEST}/{name}", f"{GUEST}/lib")
    units = [file for file in files if file.endswith((".c", ".S"))]

    def make(directory: Path) -> str:
        (directory / "bin").mkdir(exist_ok=True)
        return call(arch.cross_compile() + "gcc", *GUEST_CFLAGS, "-o", f"bin/{name}", *units,
                    "-lm", cwd=directory, with_stderr=True)

    return _build(f"{name}-{arch.debian}", files, head, make, f"bin/{name}")


def doctor(arch: Arch, head: bool = False) -> Files:
    def make(directory: Path) -> str:
        trees = [debian.package(name, arch.debian) for name in ("libfdt-dev", "zlib1g-dev")]
        return call("make", "-s", JOBS, "-C", directory / "tools/pmu-doctor",
                    f"O={directory}/out", f"CC={arch.cross_compile()}gcc", "STATIC=1",
                    "CFLAGS=-O2" + "".join(f" -isystem {tree}/usr/include" for tree in trees),
                    "LDFLAGS=" + " ".join(f"-L{tree}/usr/lib/{arch.triplet}" for tree in trees),
                    with_stderr=True)

    return _build(f"pmu-doctor-{arch.debian}", sources(head, *DOCTOR_SOURCES), head, make,
                  "out/pmu-doctor")
