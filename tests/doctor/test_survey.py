# SPDX-License-Identifier: GPL-2.0-only
"""The doctor on every Arm device tree of Debian's 6.12."""

from collections import Counter

import pytest

from lab import build
from lab.host import call

from .support import apply_overlays, assert_base_is_intact, cells, read_tree, restore_each_soc

# Each was read against its source in the kernel.
SAMPLE = {
    "bcm2712-rpi-5-b": "no-counting",           # no node
    "exynos5422-odroidxu3-lite": "no-counting",  # both nodes disabled
    "apm-mustang": "no-counting",               # apm,potenza-pmu has no driver
    "imx6q-sabrelite": "partial",               # one SPI, behind the GPC
    "imx7d-sdb": "partial",                     # only CPU 0 has a line
    "omap4-panda": "no-sampling",
    "sm8550-qrd": "suspect",                    # four nodes on one PPI
    "sun4i-a10-cubieboard": "suspect",          # line 3 is not the PMU's
    "rk3399-rockpro64": "ok",                   # PPI partitions; power nodes named pmu
    "exynos5422-odroidxu3": "ok",               # a combiner and the GIC
    "mt8173-elm": "ok",                         # level-low behind sysirq
    "bcm2837-rpi-3-b": "ok",                    # a per-CPU controller
    "armada-385-turris-omnia": "ok",
    "am335x-boneblack": "ok",                   # below a sysc bus
    "bcm2835-rpi-zero": "not-applicable",
}


@pytest.fixture(scope="module")
def survey(doctor, debian_trees):
    return dict(zip(debian_trees, doctor.check_all(debian_trees), strict=True))


def test_sample(survey):
    verdicts = {path.stem: report.verdict for path, report in survey.items()}
    assert {name: verdicts[name] for name in SAMPLE} == SAMPLE
    assert Counter(verdicts.values())["ok"] > 1000


def test_fix_mends_a_faulty_tree_wholly_or_not_at_all(doctor, survey, tmp_path):
    faulty = [path for path, r in survey.items() if r.verdict not in ("ok", "not-applicable")]
    assert len(faulty) > 400
    results, overlay = [], tmp_path / "pmu.dtbo"
    for n, path in enumerate(faulty):
        overlay.unlink(missing_ok=True)
        status = doctor.run("fix", path, "-o", overlay).returncode
        assert (status, overlay.exists()) in ((0, True), (1, False)), path
        if not status:
            results.append(apply_overlays(path, tmp_path / f"{n}.dtb", overlay))
            if len(results) % 5 == 0:
                assert_base_is_intact(read_tree(path), read_tree(results[-1]))
    assert len(results) > 40
    assert {report.verdict for report in doctor.check_all(results)} == {"ok"}


def test_fix_restores_the_node_of_a_known_soc(doctor, survey, tmp_path):
    socs, restored, wrong = restore_each_soc(doctor, survey, tmp_path)
    assert len(socs) > 180 and len(restored) >= 0.95 * len(socs), socs - restored
    assert wrong == set()


@pytest.mark.full
def test_the_table_is_what_the_script_writes(tmp_path):
    copy = tmp_path / "pmukit"
    build.mirror(build.sources(False, *build.DOCTOR_SOURCES, "scripts", "tests/lab"), copy)
    table = copy / "dts/socs.tsv"
    before = table.read_text().splitlines()
    table.write_text("\n".join(before[:-100]) + "\n")
    call(copy / "scripts/update-socs")
    # Debian's newest kernel moves on, and brings new SoCs and boards.
    kept = {line.rpartition("\t")[0] for line in table.read_text().splitlines()}
    assert sum(line.rpartition("\t")[0] in kept for line in before[-100:]) >= 90


@pytest.mark.parametrize("board, numbers", [
    ("bcm2712-rpi-5-b", [0, 16, 4, 0, 17, 4, 0, 18, 4, 0, 19, 4]),
    ("sun4i-a10-cubieboard", [66]),
])
def test_reported_boards(doctor, debian_trees, tmp_path, board, numbers):
    doctor.fix(next(path for path in debian_trees if path.stem == board), tmp_path / "new.dtb")
    assert doctor.check(tmp_path / "new.dtb").codes == []
    assert [cells(node["interrupts"]) for path, node in read_tree(tmp_path / "new.dtb").items()
            if path.startswith("/pmu") and "status" not in node] == [numbers]
