# SPDX-License-Identifier: GPL-2.0-only
"""Debian's Xen, with the kernel under test as its first domain."""

from pathlib import Path

from . import debian
from .arches import Arch
from .devicetree import Tree

VERSION = "4.17"
# In the RAM of QEMU's virt, clear of Xen and of the device tree.
KERNEL_ADDRESS = 0x4a000000
INITRD_ADDRESS = 0x50000000
# With no console of its own, Xen leaves the UART to the domain.
XEN_ARGS = "console=none dom0_mem=512M"


def arguments(arch: Arch, tree: Tree, image: Path, initrd: Path, kernel_args: str) -> list[str]:
    """Tell Xen of the kernel and initrd in `tree`, and return what makes QEMU load all three."""
    xen = debian.package(f"xen-hypervisor-{VERSION}-{arch.debian}", arch.debian)
    argv = ["-kernel", str(xen / f"boot/xen-{VERSION}-{arch.debian}")]
    tree.set_string("/chosen", "xen,xen-bootargs", XEN_ARGS)
    tree.set_string("/chosen", "xen,dom0-bootargs", kernel_args)
    for kind, path, address in ("kernel", image, KERNEL_ADDRESS), \
            ("ramdisk", initrd, INITRD_ADDRESS):
        tree.append(f"""/ {{ chosen {{
            #address-cells = <1>; #size-cells = <1>;
            module@{address:x} {{
                compatible = "multiboot,{kind}", "multiboot,module";
                reg = <{address} {path.stat().st_size}>;
            }};
        }}; }};""")
        argv += ["-device", f"loader,file={path},addr={address},force-raw=on"]
    return argv
