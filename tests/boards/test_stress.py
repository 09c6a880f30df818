# SPDX-License-Identifier: GPL-2.0-only
"""Short runs of scripts/lab stress."""

import re

import pytest

import lab
from lab import stress
from .support import full


@pytest.mark.parametrize("board, exact, seconds", [
    ("virt-a53", True, 60), full("virt-a53", False, 60),
    # Four emulated 32-bit CPUs can take a minute over one load, on a host with fewer.
    full("sabrelite", False, 300)])
def test_abuse(board, exact, seconds):
    output = lab.boot(stress.setup(lab.BOARDS[board], exact=exact, operations=5000, cycles=3,
                                   seconds=seconds)).check().output
    assert "3 load cycles" in output
    assert output.count("the witness counted exactly" if exact else "3 hotplug cycles") \
        == (6 if exact else 2)
    assert output.count("1 suspends to idle") == 2 or board == "sabrelite"


def test_abuse_of_a_shared_line():
    output = lab.boot(stress.setup(lab.BOARDS["virt-a53-shared"], exact=True, operations=5000,
                                   cycles=3, cpus=2, routes=["auto"])).check().output
    assert re.findall(r"route=.*", output) == ["route=auto: shared-irq"]
    assert "3 hotplug cycles" in output
    assert output.count("the witness counted exactly") == 4
