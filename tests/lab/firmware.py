# SPDX-License-Identifier: GPL-2.0-only
"""Damage to the way that a device tree or MADT describes the PMU."""

import re
import struct

from .devicetree import Tree
from .host import LabError

GIC_PPI = 1
# Lines that nothing on any board raises.
WRONG_PPI = 5
WRONG_SPIS = (52, 53, 54, 55)
# On a controller that is no GIC. It is what mainline's tree says for the A10.
WRONG_OTHER_LINE = 3

MADT_ENTRIES = 44
MADT_GICC = 0x0B
GICC_PERFORMANCE_GSIV = 20
TABLE_CHECKSUM = 9
TABLE_OEM_REVISION = 24


def _pmu_nodes(tree: Tree) -> list[str]:
    nodes = tree.children("/")
    if "/soc" in nodes:
        nodes += tree.children("/soc")
    return [node for node in nodes if re.match(r"(.*-)?pmu", node.rsplit("/", 1)[1])]


def damage_tree(tree: Tree, mode: str) -> None:
    if mode == "stock":
        return
    nodes = _pmu_nodes(tree)
    if not nodes and mode != "no-pmu":
        raise LabError(f"--firmware {mode} needs a tree with a PMU node")
    for node in nodes:
        if mode == "no-pmu":
            tree.remove(node)
        elif mode == "no-irq":
            for name in ("interrupts", "interrupts-extended", "interrupt-affinity"):
                tree.remove(node, name)
        else:
            cells = tree.cells(node, "interrupts")
            if len(cells) < 3:
                cells[0] = WRONG_OTHER_LINE
            for at, spi in zip(range(0, len(cells) - 2, 3), WRONG_SPIS):
                cells[at + 1] = WRONG_PPI if cells[at] == GIC_PPI else spi
            tree.set_cells(node, "interrupts", cells)


def damage_madt(stock: bytes, mode: str) -> bytes:
    """A MADT has one field for the PMU, so "no-pmu" and "no-irq" are the same: zero."""
    table = bytearray(stock)
    gsiv = 16 + WRONG_PPI if mode == "wrong-irq" else 0
    at = MADT_ENTRIES
    while at < len(table):
        if table[at] == MADT_GICC:
            struct.pack_into("<I", table, at + GICC_PERFORMANCE_GSIV, gsiv)
        at += table[at + 1]
    # The kernel takes a table from the initrd only if its revision is higher.
    revision, = struct.unpack_from("<I", table, TABLE_OEM_REVISION)
    struct.pack_into("<I", table, TABLE_OEM_REVISION, revision + 1)
    table[TABLE_CHECKSUM] = (table[TABLE_CHECKSUM] - sum(table)) % 256
    return bytes(table)
