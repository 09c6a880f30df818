# SPDX-License-Identifier: GPL-2.0-only
"""The module finds its line in dts/socs.tsv, on boards whose tree has no PMU node."""

import pytest

import lab

CAPS = "cd /sys/bus/event_source/devices/arm*/caps; cat sampling interrupt_source"


def without_node(tree):
    tree.remove("/pmu")


def as_soc(compatible):
    return lambda tree: tree.append(f'/ {{ compatible = "acme,board", "{compatible}"; }};')


@pytest.mark.parametrize("board, options", [
    pytest.param("smdkc210", {"edit_dt": without_node}, id="behind-another-controller"),
    pytest.param("virt-n2", {"firmware": "no-pmu", "edit_dt": as_soc("rockchip,rk3588")},
                 id="generated-row", marks=pytest.mark.full),
])
def test_line_from_the_table(board, options):
    result = lab.run(board, CAPS, params=["discover=none"], **options).check()
    assert result.output.split() == ["irq", "soc-table"]
    assert "did not arrive" not in result.console
