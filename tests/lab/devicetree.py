# SPDX-License-Identifier: GPL-2.0-only
"""Reading and editing a flattened device tree, with dtc's tools."""

from pathlib import Path

from . import host
from .host import call


class Tree:
    """A .dtb file, edited in place."""

    def __init__(self, path: Path) -> None:
        host.install("device-tree-compiler")
        self.path = path

    def source(self) -> str:
        return call("dtc", "-q", "-I", "dtb", "-O", "dts", self.path)

    def append(self, dts: str) -> None:
        """Merge in source such as '/ { pmu { status = "disabled"; }; };' or '&{/pmu} {...};'."""
        call("dtc", "-q", "-I", "dts", "-O", "dtb", "-o", self.path, stdin=self.source() + dts)

    def children(self, node: str) -> list[str]:
        names = call("fdtget", "-l", self.path, node).split()
        return [f"{node.rstrip('/')}/{name}" for name in names]

    def properties(self, node: str) -> list[str]:
        return call("fdtget", "-p", self.path, node).split()

    def strings(self, node: str, name: str) -> list[str]:
        return call("fdtget", "-d", "", "-t", "s", self.path, node, name).split()

    def cells(self, node: str, name: str) -> list[int]:
        text = call("fdtget", "-d", "", "-t", "x", self.path, node, name)
        return [int(cell, 16) for cell in text.split()]

    def set_cells(self, node: str, name: str, cells: list[int]) -> None:
        call("fdtput", "-p", "-t", "x", self.path, node, name, *(f"{c:x}" for c in cells))

    def set_string(self, node: str, name: str, text: str) -> None:
        call("fdtput", "-p", "-t", "s", self.path, node, name, text)

    def remove(self, node: str, name: str | None = None) -> None:
        """Remove a node, or one of its properties if it has it."""
        if name is None:
            call("fdtput", "-r", self.path, node)
        elif name in self.properties(node):
            call("fdtput", "-d", self.path, node, name)
