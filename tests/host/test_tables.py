# SPDX-License-Identifier: GPL-2.0-only
"""Every core's event tables, compiled for the host from the driver's own files."""

import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BACK_ENDS = {
    "ARM": ("arch/arm", "cores-v?.c", "events/*.c"),
    "MIPS32": ("arch/mips/mips32", "cores.c", "events/*.c"),
    "LOONGSON2": ("arch/mips/loongson2", "events.c"),
}
CYCLES, INSTRUCTIONS = 0, 1


@dataclass
class Core:
    max_code: int
    common: int
    names: list = field(default_factory=list)    # (name, code)
    aliases: list = field(default_factory=list)  # (perf's type << 24 | config, code)

    def may_count(self, code):
        return code <= self.max_code and (code >= 64 or self.common >> code & 1)

    def listed(self):
        return {name: code for name, code in self.names if self.may_count(code)}


def write_cpu_header(directory):
    """The kernel's numbers for MIPS cores matter only to a running driver."""
    words = set(re.findall(r"\b(?:CPU|PRID)_\w+", (ROOT / "arch/mips/mips32/cores.c").read_text()))
    (directory / "asm").mkdir()
    (directory / "asm/cpu.h").write_text(
        f"enum {{ CPU_UNKNOWN, {', '.join(words - {'CPU_UNKNOWN'})} }};\n")


@pytest.fixture(scope="module")
def cores(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tables")
    write_cpu_header(directory)
    found = {}
    for macro, (folder, *patterns) in BACK_ENDS.items():
        sources = [path for pattern in patterns for path in (ROOT / folder).glob(pattern)]
        includes = [HERE / "tables", ROOT / folder, ROOT / "drivers/perf", directory]
        subprocess.run(["gcc", "-Wall", "-Werror", f"-D{macro}", *(f"-I{p}" for p in includes),
                        "-o", directory / macro, HERE / "tables/print.c", *sources], check=True)
        for line in subprocess.check_output(directory / macro, text=True).splitlines():
            kind, word, *numbers = line.split()
            if kind == "core":
                core = found[word] = Core(*map(int, numbers))
            elif kind == "name":
                core.names.append((word, int(numbers[0])))
            else:
                core.aliases.append((int(word, 0), int(numbers[0])))
    assert {"armv7_cortex_a9", "armv8_pmuv3", "generic", "Loongson2"} <= set(found)
    return found


def test_no_name_and_no_code_is_there_twice(cores):
    twice = {name: [value for value, count in Counter(sum(core.names, ())).items() if count > 1]
             for name, core in cores.items()}
    assert not {name: values for name, values in twice.items() if values}


def test_names_are_plain_words(cores):
    """perf takes r and hex digits for a raw code, and a dot for the start of a suffix."""
    assert not {name for core in cores.values() for name, _ in core.names
                if not re.fullmatch(r"[a-z][a-z0-9_]+", name) or re.fullmatch("r[0-9a-f]+", name)}


def test_every_generic_event_resolves_to_a_named_one(cores):
    assert not [(name, hex(key), hex(code)) for name, core in cores.items()
                for key, code in core.aliases if code not in dict(core.names).values()]


def test_every_core_has_cycles_and_instructions(cores):
    for name, core in cores.items():
        usable = {key for key, code in core.aliases if core.may_count(code)}
        assert {CYCLES, INSTRUCTIONS} <= usable, name


def test_a_cores_own_events_are_all_within_its_reach(cores):
    """Arm's common events are in every Arm core's tables, whether it has them or not."""
    common = cores["armv8_pmuv3"]
    for name, core in cores.items():
        shared = set(common.names + common.aliases) if name.startswith("arm") else set()
        assert all(core.may_count(code) for _, code in set(core.names + core.aliases) - shared), \
            name


def test_released_names_keep_their_codes(cores):
    text = (HERE / "tables/released.txt").read_text()
    sections = re.findall(r"^\[(.*)\]\n([^[]*)", text, re.M)
    assert sections
    for heading, rows in sections:
        released = {name: int(code, 0) for name, code in re.findall(r"(\w+)=(\w+)", rows)}
        for name in heading.split():
            assert released.items() <= cores[name].listed().items(), name
