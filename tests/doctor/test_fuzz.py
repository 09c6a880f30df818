# SPDX-License-Identifier: GPL-2.0-only
"""Garbled input under ASan and UBSan."""

import gzip
import re

import pytest

from lab.host import ROOT, call

from .images import CONTAINERS
from .samples import acpidump
from .support import SANITIZE, build, compile_dts
from .test_check import MADTS, TREES


@pytest.mark.parametrize("rounds", [20_000, pytest.param(200_000, marks=pytest.mark.full)])
def test_fuzz(tmp_path, rounds):
    objects = [path for path in build(SANITIZE).rglob("*.o") if path.name != "main.o"]
    call("ar", "qc", tmp_path / "doctor.a", *objects)
    call("gcc", *SANITIZE.split(), "-Wall", "-Werror", "-D_GNU_SOURCE",
         "-I", ROOT / "tools/pmu-doctor",
         "-o", tmp_path / "fuzz", ROOT / "tests/doctor/fuzz.c", tmp_path / "doctor.a",
         "-lfdt", "-lz")

    seeds = [compile_dts(case.values[0], tmp_path / "seed", *flags).read_bytes()
             for case in TREES for flags in ([], ["-@"])]
    for case in MADTS:
        seeds += [case.values[0], acpidump(case.values[0]).encode()]
    seeds += [gzip.compress(seeds[0], mtime=0), gzip.compress(b"kernel", mtime=0) + seeds[0]]
    seeds += [pack(seeds[:2]) for pack in CONTAINERS.values() for _ in range(3)]
    for n, seed in enumerate(seeds):
        (tmp_path / f"{n}.in").write_bytes(seed)

    # Without address randomisation: gcc 12's ASan cannot start under 32 bits of it.
    said = call("setarch", "-R", tmp_path / "fuzz", "1", str(rounds),
                *sorted(tmp_path.glob("*.in")))
    refused, _, mended = map(int, re.findall(r"\d+", said))
    assert refused > rounds / 10 and mended > rounds / 10
