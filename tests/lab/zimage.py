# SPDX-License-Identifier: GPL-2.0-only
"""Debian's 32-bit Arm kernels, unpacked on the host. In the guest that is half of a boot."""

import lzma
import struct

LOAD_OFFSET = 0x10000   # from the start of RAM, where QEMU puts an image and enters it
TABLE_POINTER = 0x38    # in a zImage, the place of its table for kexec
TEXT_OFFSET_FIELD = 16  # in that table
BRANCH = 0xea000000
XZ_MAGIC = b"\xfd7zXZ\0"


def unpack(zimage: bytes) -> bytes:
    """An image for QEMU's -kernel: a branch, and the kernel at the place where it must run."""
    table, = struct.unpack_from("<I", zimage, TABLE_POINTER)
    text_offset, = struct.unpack_from("<I", zimage, table + TEXT_OFFSET_FIELD)
    gap = text_offset - LOAD_OFFSET
    # The decompressor has a copy of the magic too, ahead of the data.
    kernel = lzma.LZMADecompressor().decompress(zimage[zimage.rindex(XZ_MAGIC):])
    return struct.pack("<I", BRANCH | (gap - 8) // 4).ljust(gap, b"\0") + kernel
