# SPDX-License-Identifier: GPL-2.0-only
"""The driver's layers, as Documentation/architecture.rst states them."""

import graphlib
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from .host import LabError, call

CORE = PurePosixPath("drivers/perf")


def _offences(name: str, text: str, core_headers: set[str]) -> Iterator[str]:
    for macro in re.findall(r"\b(?:COMPAT|HAVE|EXPORTS)_[A-Z]\w*|\bLINUX_VERSION_CODE", text):
        yield f"{name}: {macro} belongs in compat/"
    if name.startswith("arch/"):
        for header in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', text, re.M):
            if header in core_headers - {"backend.h"} or str(CORE) in header:
                yield f"{name}: a back end may include backend.h, but not {header}"


def check_sources(sources: Mapping[str, bytes]) -> None:
    """A back end includes one header of the core, and neither knows a kernel's version."""
    core_headers = {path.name for path in map(PurePosixPath, sources) if path.parent == CORE}
    found = [offence for name, data in sources.items() if name.startswith(("arch/", "drivers/"))
             for offence in _offences(name, data.decode(), core_headers)]
    if found:
        raise LabError("\n".join(found))


def check_calls(directory: Path, nm: str) -> None:
    """No object files of a built module refer to one another's functions in a circle."""
    objects = [str(path.relative_to(directory)) for folder in ("arch", "drivers")
               for path in (directory / folder).rglob("*.o")]
    symbols = re.findall(r"^(\S+): (\S+) ([TU])\b", call(nm, "-AP", *objects, cwd=directory), re.M)
    home = {symbol: file for file, symbol, kind in symbols if kind == "T"}
    graph = graphlib.TopologicalSorter[str]()
    for file, symbol, kind in symbols:
        if kind == "U" and symbol in home:
            graph.add(home[symbol], file)
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        raise LabError("these call one another in a circle: " + " > ".join(error.args[1])) from None
