# SPDX-License-Identifier: GPL-2.0-only
"""The files that differ from one boot to the next."""

import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import build
from .host import HERE, LabError, say
from .initrd import Files
from .kernels import Kernel
from .setup import Setup

WORK = "root"
BIN = "usr/local/bin"


def _optional(name: str, make: Callable[[], Files]) -> Files:
    """Build something that the command may not need.

    If that fails, a script of the same name fails in its place with the compiler's words.
    """
    try:
        return make()
    except LabError as error:
        say(f"{name} does not build, so the guest goes without it")
        return {name: f"#!/bin/sh\necho {shlex.quote(str(error))}\nexit 127\n".encode()}


def _environment(setup: Setup, mark: str) -> bytes:
    variables = {
        "LAB_BOARD": setup.board.name,
        "LAB_KERNEL": setup.own_kernel.name if setup.own_kernel else setup.kernel,
        "LAB_DRIVER": setup.driver,
        "LAB_FIRMWARE": setup.firmware,
        "LAB_EXACT": str(int(setup.exact)),
        "LAB_MODULE": setup.board.module,
        **({"NESTED_IN_QEMU": "1"} if setup.board.host else {}),
        **setup.env,
    }
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    return "\n".join([*lines, f"mark={mark}", shlex.join(["set", "--", *setup.params])]).encode()


def files(setup: Setup, kernel: Kernel, mark: str) -> Files:
    """`mark` starts the lines by which the guest's init reports to the console reader."""
    arch, head = setup.board.arch, setup.head
    driver = partial(build.module, kernel, head)
    work = driver() if setup.driver == "pmukit" else _optional(f"{setup.board.module}.ko", driver)
    added = {Path(path).name: Path(path).read_bytes() for path in setup.add}
    command = (setup.command or "").encode(errors="surrogateescape")

    def wanted(name: str) -> bool:
        """What is slow to build goes only to a shell, or where something names it."""
        return setup.command is None or any(name.encode() in text
                                            for text in [command, *added.values()])

    for name in build.test_module_names(head):
        if wanted(f"{name}.ko"):
            work |= _optional(f"{name}.ko", partial(build.test_module, name, kernel, head))

    programs: Files = {}
    for name in build.program_names(head):
        programs |= _optional(name, partial(build.program, name, arch, head))
    if wanted("pmu-doctor"):
        programs |= _optional("pmu-doctor", partial(build.doctor, arch, head))

    return {
        "init": (HERE / "init.sh").read_bytes(),
        f"{BIN}/fails": (HERE / "fails.sh").read_bytes(),
        "lab/environment": _environment(setup, mark),
        **({} if setup.command is None else {"lab/command": command}),
        **{f"{WORK}/{name}": data for name, data in (work | added).items()},
        **{f"{BIN}/{name}": data for name, data in programs.items()},
    }
