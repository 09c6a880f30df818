# SPDX-License-Identifier: GPL-2.0-only
"""The images that boot loaders take device trees in. Each function packs a list of trees."""

import gzip
import struct
import zlib
from functools import partial

import libfdt


def padded(data, size):
    return data + bytes(-len(data) % size)


def android_table(trees, compression=0, version=1):
    compress = {1: zlib.compress, 2: partial(gzip.compress, mtime=0)}.get(compression, bytes)
    blobs = [compress(tree) for tree in trees]
    at, entries = 32 + 32 * len(blobs), b""
    for blob in blobs:
        # Version 0 has the vendor's own word where the flags are later.
        entries += struct.pack(">8I", len(blob), at, 0, 0, compression if version else 7, 0, 0, 0)
        at += len(blob)
    header = struct.pack(">8I", 0xd7b7ab1e, at, 32, 32, len(blobs), 32, 2048, version)
    return header + entries + b"".join(blobs)


def amlogic(trees, version=2):
    blobs = [padded(tree, 256) for tree in trees]
    at, header = 256, b"AML_" + struct.pack("<II", version, len(blobs))
    for blob in blobs:
        header += b" " * (12 if version == 1 else 48) + struct.pack("<II", at, len(blob))
        at += len(blob)
    return padded(header, 256) + b"".join(blobs[:-1]) + trees[-1]


def zimage(trees):
    # The kernel's own code holds the trees' magic number, to look for one.
    code = b"\xd0\x0d\xfe\xed" * 4
    return bytes(36) + struct.pack("<3I", 0x016f2818, 0x8000, 0x8040) + code + b"".join(trees)


def fit(trees, place="data", compression="none"):
    images = [("kernel", b"code"), *(("flat_dt", tree) for tree in trees)]
    writer, after = libfdt.FdtSw(), b""
    writer.finish_reservemap()
    with writer.add_node(""), writer.add_node("images"):
        for n, (kind, data) in enumerate(images):
            data = gzip.compress(data, mtime=0) if compression == "gzip" else data
            with writer.add_node(f"image-{n}"):
                writer.property_string("type", kind)
                writer.property_string("compression", compression)
                if place == "data":
                    writer.property("data", data)
                    continue
                writer.property_u32(place, len(after) + (1024 if place == "data-position" else 0))
                writer.property_u32("data-size", len(data))
                after += padded(data, 4)
    tree = writer.as_fdt()
    tree.pack()
    head = bytes(tree.as_bytearray())[:tree.totalsize()]
    return padded(head, 1024 if place == "data-position" else 4) + after


def paged(magic, trees):
    """A vendor's header, which holds no more than where the trees are."""
    return b"".join(padded(part, 256) for part in [magic + b"\xd0\x0d\xfe\xed", *trees])


CONTAINERS = {
    "joined": b"".join,
    "joined-with-padding": lambda trees: b"\xff\xff\xff".join(trees),
    "android-v0": partial(android_table, version=0),
    "android": android_table,
    "android-zlib": partial(android_table, compression=1),
    "android-gzip": partial(android_table, compression=2),
    "amlogic-v1": partial(amlogic, version=1),
    "amlogic": amlogic,
    "amlogic-gzip": lambda trees: padded(gzip.compress(amlogic(trees), mtime=0), 512),
    "zimage": zimage,
    "image-gz-dtb": lambda trees: gzip.compress(bytes(64), mtime=0) + b"".join(trees),
    "fit": fit,
    "fit-gzip": partial(fit, compression="gzip"),
    "fit-external": partial(fit, place="data-offset"),
    "fit-positioned": partial(fit, place="data-position"),
    "qcdt": partial(paged, b"QCDT"),
    "dtbh": partial(paged, b"DTBH"),
    "boot-img": partial(paged, b"ANDROID!"),
    "vendor-boot-img": partial(paged, b"VNDRBOOT"),
}
