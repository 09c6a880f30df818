# SPDX-License-Identifier: GPL-2.0-only
"""The guest's root file system: uncompressed cpio archives, laid end to end."""

import re
import stat
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from . import cache, debian
from .arches import Arch
from .host import LabError, call

Files = dict[str, bytes]


def _record(name: str, mode: int, data: bytes = b"", device: tuple[int, int] = (0, 0)) -> bytes:
    path = name.encode(errors="surrogateescape") + b"\0"
    fields = (0, mode, 0, 0, 1, 0, len(data), 0, 0, *device, len(path), 0)
    head = b"070701" + b"".join(b"%08x" % field for field in fields) + path
    return head + bytes(-len(head) % 4) + data + bytes(-len(data) % 4)


def archive(files: Mapping[str, bytes]) -> bytes:
    """A cpio archive of executable files, their directories and /dev/console."""
    parents = {str(parent) for name in files for parent in PurePosixPath(name).parents}
    return b"".join([
        *(_record(name, stat.S_IFDIR | 0o755) for name in sorted(parents - {"."} | {"dev"})),
        _record("dev/console", stat.S_IFCHR | 0o600, device=(5, 1)),
        *(_record(name, stat.S_IFREG | 0o755, data) for name, data in files.items()),
        _record("TRAILER!!!", 0),
    ])


def _with_libraries(tree: Path, arch: Arch, paths: tuple[str, ...]) -> Files:
    """The files at `paths` in an unpacked tree, and each library that they load."""
    readelf = arch.cross_compile() + "readelf"
    files: Files = {}
    todo = [(path, tree / path) for path in paths]
    while todo:
        name, path = todo.pop()
        if name in files:
            continue
        while path.is_symlink():
            target = path.readlink()
            path = tree / target.relative_to("/") if target.is_absolute() else path.parent / target
        files[name] = path.read_bytes()
        if not files[name].startswith(b"\x7fELF"):
            continue
        for library in re.findall(r"(?:Shared library: \[|interpreter: /lib/)(.*)\]",
                                  call(readelf, "-dlW", path)):
            found = next(tree.glob(f"**/{arch.triplet}/**/{library}"), None)
            if not found:
                raise LabError(f"{name} needs {library}, which none of its packages holds")
            todo.append((f"lib/{library}", found))
    return files


def layer(arch: Arch, packages: tuple[str, ...], paths: tuple[str, ...],
          suite: str = debian.STABLE) -> Path:
    """A cached archive of some files from Debian's packages, with the libraries they need."""
    def fill(into: Path) -> None:
        source = debian.Archive(suite, arch.debian)
        with tempfile.TemporaryDirectory(prefix="pmukit-") as tree:
            source.unpack(Path(tree), *{*packages, *source.libraries(*packages)})
            (into / "layer.cpio").write_bytes(archive(_with_libraries(Path(tree), arch, paths)))

    name = f"layers/{packages[0]}-{arch.debian}-{cache.digest(suite, *packages, *paths)}"
    return cache.entry(name, fill, f"fetching {', '.join(packages)} for {arch.debian}") / \
        "layer.cpio"
