# SPDX-License-Identifier: GPL-2.0-only
"""The instruction sets of the lab's kernels and programs."""

from dataclasses import dataclass

from . import host


@dataclass(frozen=True)
class Arch:
    debian: str
    kernel: str   # kbuild's ARCH
    triplet: str
    has_packages: bool = True  # if not, Debian has only a cross compiler for it

    def cross_compile(self) -> str:
        """The tool prefix, with the tools installed."""
        host.install("make", f"gcc-{self.triplet}", f"libc6-dev-{self.debian}-cross")
        return f"{self.triplet}-"


ARM64 = Arch("arm64", "arm64", "aarch64-linux-gnu")
ARMHF = Arch("armhf", "arm", "arm-linux-gnueabihf")
MIPSEL = Arch("mipsel", "mips", "mipsel-linux-gnu")
MIPS = Arch("mips", "mips", "mips-linux-gnu", has_packages=False)
