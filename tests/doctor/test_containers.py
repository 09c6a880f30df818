# SPDX-License-Identifier: GPL-2.0-only
"""Files that hold device trees."""

import json
import struct

import pytest

from .images import CONTAINERS, amlogic, android_table, fit, zimage
from .samples import PPI, pmu, tree
from .support import compile_dts


@pytest.fixture
def trees(tmp_path):
    """A healthy one, and one that fix can mend."""
    return [compile_dts(source, tmp_path / "part.dtb").read_bytes()
            for source in (tree(pmu(PPI)), tree(soc="allwinner,sun50i-a64"))]


@pytest.mark.parametrize("kind", CONTAINERS)
def test_each_tree_is_judged_and_one_is_mended(doctor, tmp_path, trees, kind):
    image, new = tmp_path / "dtb.img", tmp_path / "new.dtb"
    image.write_bytes(CONTAINERS[kind](trees))
    reports = doctor.check_all([image])
    assert [(r.data["tree"], r.verdict) for r in reports] == [(1, "ok"), (2, "no-counting")]
    assert f"fix {image} --tree 2 -o" in reports[1].data["findings"][0]["fix"]
    assert "choose one with --tree 1 to --tree 2" in doctor.refusal("fix", image, "-o", new)
    assert "there is no tree 3" in doctor.refusal("fix", image, "-o", new, "--tree", "3")
    doctor.fix(image, new, "--tree", "2")
    assert doctor.check(new).lines["3"] == "spi:119"


@pytest.mark.parametrize("pack, words", [
    (android_table, "mkbootimg"), (fit, "mkimage -f"), (zimage, "cat zImage")])
def test_a_lone_tree_needs_no_choice_and_goes_back_its_own_way(doctor, tmp_path, trees, pack,
                                                               words):
    (tmp_path / "image").write_bytes(pack(trees[1:]))
    said = doctor.fix(tmp_path / "image", tmp_path / "new.dtb")
    assert words in said and "extlinux" not in said
    assert doctor.check(tmp_path / "image").data["findings"][0]["fix"].endswith("-o pmu.dtb")


def test_text_names_each_tree(doctor, trees):
    said = doctor.run("check", stdin=b"".join(trees)).stdout
    assert "-, tree 1: acme,board\n-, tree 1: ok" in said and "-, tree 2: no-counting" in said


def test_a_table_of_overlays(doctor, tmp_path):
    overlay = compile_dts("/dts-v1/; /plugin/; &uart { x; };", tmp_path / "a.dtbo").read_bytes()
    (tmp_path / "dtbo.img").write_bytes(android_table([overlay] * 2))
    assert [r.verdict for r in doctor.check_all([tmp_path / "dtbo.img"])] == ["not-applicable"] * 2


@pytest.mark.parametrize("damage, words", [
    (lambda trees: b"".join(trees)[:-9], "cut short at"),
    (lambda trees: android_table(trees)[:-9], "beyond the end of the file"),
    (lambda trees: android_table([trees[0], bytes(99)]), "not a device tree"),
    (lambda trees: android_table(trees, 1)[:-9] + bytes(9), "cut short or damaged"),
])
def test_a_damaged_tree_does_not_stop_the_others(doctor, trees, damage, words):
    done = doctor.run("check", "--json", stdin=damage(trees))
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (2, "ok")
    assert "tree 2: " in done.stderr and words in done.stderr


@pytest.mark.parametrize("make, words", [
    (lambda trees: zimage([]), "an Arm zImage with no device tree"),
    (lambda trees: fit([]), "a FIT image with no device tree"),
    (lambda trees: fit(trees, compression="lzma"), "neither gzip nor zlib"),
    (lambda trees: amlogic(trees, version=3), "of version 3"),
    (lambda trees: android_table(trees)[:40], "a damaged list of entries"),
    (lambda trees: trees[0] * 1025, "limit of 1024"),
    (lambda trees: android_table([trees[0] + bytes(33 << 20)] * 2, 1), "limit of 64 MiB"),
])
def test_refusals(doctor, trees, make, words):
    assert words in doctor.refusal("check", stdin=make(trees))


def test_entries_that_share_their_bytes_count_towards_the_limit(doctor, trees):
    size, count = 1 << 20, 65
    header = struct.pack(">8I", 0xd7b7ab1e, 0, 32, 32, count, 32, 2048, 0)
    entries = struct.pack(">8I", size, 32 + 32 * count, *[0] * 6) * count
    image = header + entries + trees[0].ljust(size, b"\0")
    assert "limit of 64 MiB" in doctor.refusal("check", stdin=image)


def test_the_limit_on_depth_holds_inside(doctor, tmp_path):
    deep = compile_dts(tree("n { " * 65 + "}; " * 65), tmp_path / "deep.dtb").read_bytes()
    assert "deeper than the limit of 64" in doctor.refusal("check", stdin=fit([deep]))
