# SPDX-License-Identifier: GPL-2.0-only
"""The checks by which lint keeps the driver's layers apart."""

import subprocess

import pytest

import lab
from lab import layers

HEADERS = {"drivers/perf/backend.h": b"", "drivers/perf/pmukit.h": b""}


@pytest.mark.parametrize("name, text, complaint", [
    ("arch/arm/a.c", '#include "pmukit.h"', "but not pmukit.h"),
    ("arch/arm/a.c", '#include "../../drivers/perf/pmukit.h"', "but not ../"),
    ("drivers/perf/a.c", "#ifdef HAVE_THING", "HAVE_THING belongs in compat/"),
])
def test_a_breach_in_the_source_is_named(name, text, complaint):
    layers.check_sources({**HEADERS, name: b'#include "backend.h"\n#ifdef CONFIG_HAVE_THING'})
    with pytest.raises(lab.LabError, match=complaint):
        layers.check_sources({**HEADERS, name: text.encode()})


def test_a_circle_of_calls_is_named(tmp_path):
    def add(name, callee):
        (tmp_path / "arch").mkdir(exist_ok=True)
        subprocess.run(["gcc", "-xc", "-c", "-o", tmp_path / f"arch/{name}.o", "-"], check=True,
                       input=f"void {callee}(void); void {name}(void) {{ {callee}(); }}".encode())

    add("one", "two")
    add("two", "three")
    layers.check_calls(tmp_path, "nm")
    add("three", "one")
    with pytest.raises(lab.LabError, match="circle: .*three.o"):
        layers.check_calls(tmp_path, "nm")
