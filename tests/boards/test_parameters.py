# SPDX-License-Identifier: GPL-2.0-only
"""Module parameters that make no sense."""

import re

import pytest

import lab
from lab import build, kernels
from .support import CAPS, caps, failed_load, log

NONSENSE = ("junk", "%s%n", "", "-1", str(2**32 + 1), str(2**65 + 1), "x" * 500)
# Enough to fill a line of the kernel's log, and more than a page. A "y" would mean yes.
OVER_LONG = ("x" * 1000, "z" * 5000)


def refusals(board, params):
    """See that each of `params` fails a load. Returns {parameter: the log's advice on it}."""
    complaints, result = failed_load(board, params, driver="none", cpus=1)
    for param, complaint in zip(params, complaints):
        assert complaint.endswith("Invalid argument") or len(param) > 1024
    ours = [line.partition(" is not understood; ")[::2] for line in log(result)]

    def about(param):
        name, _, value = param.partition("=")
        for quoted, advice in ours:
            # Only the start of a long value is quoted.
            if advice and (quoted == param or len(quoted) > 30 and param.startswith(quoted)):
                return advice
        if len(value) > 1024 and f"{name}: string parameter too long" in result.console:
            return "too long"
        return "invalid" * (f"`{value}' invalid for parameter `{name}'" in result.console)

    return {param: about(param) for param in params}


def test_bad_parameters_are_refused_with_advice():
    lines = ["irq=7", "irq=ppi:16", "irq=spi:988", "irq=spi:", "irq=spi:1,", "irq=spi:-1",
             "irq=spi:1x", "irq=spi:4294967297", "irq=spi:" + ",".join(["1"] * 65)]
    said = refusals("virt-a53", ["route=irq", "discover=all", "takeover=yes", *lines])
    assert said["takeover=yes"] == "choose from faulty, always, never"
    assert said["route=irq"] == "choose from auto, timer"
    assert said["discover=all"] == "choose from none, ppi, spi"
    assert all(said[param].startswith("use irq=ppi:N (0-15)") for param in lines)


@pytest.mark.full
@pytest.mark.parametrize("board, near_misses", [
    ("virt-a53", ["irq=ip:6"]),
    ("virt-a15", ["irq=spi:988", "irq=spi:4294967297"]),
    ("malta-24k", ["irq=ip:1", "irq=ip:8", "irq=ip:", "irq=ip:66", "irq=ppi:7"]),
    ("fuloong2e", []),
], ids=["armv8", "armv7", "mips32", "loongson2"])
def test_every_parameter_refuses_nonsense(board, near_misses):
    spec = lab.BOARDS[board]
    module, = build.module(kernels.get(spec.flavour, spec.kernels[0])).values()
    names = {name.decode() for name in re.findall(rb"\0parm(?:type)?=(\w+):", module)}
    # The kernel parses these, and its complaint has no room for an over-long value.
    switches = {name.decode() for name in re.findall(rb"\0parmtype=(\w+):bool", module)}
    assert "route" in names

    params = [f"{name}={value}" for name in sorted(names)
              for value in NONSENSE + OVER_LONG * (name not in switches)]
    if board.startswith("virt"):
        # On Arm this is a list, and empty by default.
        params.remove("irq=")
    for param, advice in refusals(board, params + near_misses).items():
        is_switch = param.partition("=")[0] in switches
        expected = "invalid" if is_switch else ("choose from ", "choose 0 or 1", "use ", "too long")
        assert advice.startswith(expected), param[:60]


@pytest.mark.full
def test_an_empty_list_of_lines_names_none():
    result = lab.run("virt-a53", CAPS, params=["irq="], cpus=1).check()
    assert list(caps(result).values()) == ["0 irq ppi:7 firmware"]
