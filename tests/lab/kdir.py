# SPDX-License-Identifier: GPL-2.0-only
"""A kernel that the user has built."""

import re
from pathlib import Path

from .arches import ARM64, ARMHF, MIPSEL
from .boards import Board
from .host import LabError
from .kernels import Kernel

# The option that names each architecture, and the image that QEMU boots.
KINDS = {
    "ARM64": (ARM64, "arch/arm64/boot/Image"),
    "ARM": (ARMHF, "arch/arm/boot/zImage"),
    "MIPS": (MIPSEL, "vmlinux"),
}
# Without one of these the guest would hang, or fail without a word.
NEEDED = ("PERF_EVENTS", "MODULES", "PRINTK", "KALLSYMS", "BLK_DEV_INITRD", "BINFMT_ELF",
          "BINFMT_SCRIPT", "DEVTMPFS", "PROC_FS", "SYSFS", "TMPFS")
CONSOLES = {"ttyAMA": "SERIAL_AMBA_PL011_CONSOLE", "ttymxc": "SERIAL_IMX_CONSOLE",
            "ttySAC": "SERIAL_SAMSUNG_CONSOLE", "ttyS": "SERIAL_8250_CONSOLE"}


def _compiler(config: dict[str, str]) -> tuple[str, ...]:
    if "CC_IS_CLANG" not in config:
        return ()
    # Kernels before 5.18 take any value of LLVM to mean the programs with plain names.
    return (f"LLVM=-{int(config['CLANG_VERSION']) // 10000}",)


def kernel(directory: Path, board: Board) -> Kernel:
    """The kernel in a build directory, once it is seen to suit `board`."""
    directory = directory.resolve()
    if not (directory / ".config").is_file():
        raise LabError(f"{directory} has no .config; give the directory in which the kernel was "
                       "built, which is O= if that was used")
    config = dict(re.findall(r"^CONFIG_(\w+)=(.*)", (directory / ".config").read_text(), re.M))

    arch, image = next((KINDS[name] for name in KINDS if name in config), (None, ""))
    if arch is None or arch.kernel != board.arch.kernel:
        raise LabError(f"{board.name} needs a kernel built with ARCH={board.arch.kernel}, "
                       f"and the one in {directory} is not")
    lacking = [f"CONFIG_{name}=y" for name in (*NEEDED, CONSOLES[board.console.rstrip("01")])
               if config.get(name) != "y"]
    if lacking:
        raise LabError(f"to boot on {board.name}, build the kernel with {' '.join(lacking)}")
    for name in image, "Module.symvers":
        if not (directory / name).is_file():
            raise LabError(f"{directory} has no {name}; run 'make {Path(image).name} modules'")
    return Kernel("own", board.arch, directory, directory / image, directory, _compiler(config))


def dtb(own: Kernel, name: str) -> Path | None:
    """A device tree, if it was built with the kernel."""
    return next(own.tree.glob(f"arch/*/boot/dts/**/{name}"), None)
