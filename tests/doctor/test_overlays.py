# SPDX-License-Identifier: GPL-2.0-only
"""The overlays of dts/ against real trees, and the tables of acpi/."""

import shutil
import struct
import subprocess

import pytest

from lab import kernels
from lab.devicetree import Tree
from lab.host import ROOT, LabError, call

from .samples import controller, tree
from .support import (apply_overlays, assert_base_is_intact, cells, compile_dts, make, pmu_nodes,
                      read_tree, targets)

ROWS = [line.split("\t") for line in (ROOT / "dts/socs.tsv").read_text().splitlines()
        if not line.startswith(("#", "-"))]
SOCS = {row[0]: row for row in ROWS}

# A board for each SoC: Debian's where it builds one, else from the kernel's source.
BOARDS = dict(pair.split("=") for pair in """
    vexpress-v2p-ca9=vexpress-v2p-ca9 vexpress-v2p-ca5s=vexpress-v2p-ca5s
    vexpress-v2p-ca15-tc1=vexpress-v2p-ca15-tc1 vexpress-v2p-ca15-tc2=vexpress-v2p-ca15_a7
    vexpress-v2f-ca53x2=vexpress-v2f-1xv7-ca53x2 rtsm-ve-aemv8a=rtsm_ve-aemv8a
    foundation-v8=foundation-v8-gicv3 fvp-base-revc=fvp-base-revc
    realview-eb-a9mp=arm-realview-eb-a9mp realview-pbx-a9=arm-realview-pbx-a9
    s500=owl-s500-cubieboard6 sun4i-a10=sun4i-a10-cubieboard sun50i-a64=sun50i-a64-pine64
    socfpga-arria5=socfpga_arria5_socdk socfpga-arria10=socfpga_arria10_socdk_sdmmc
    socfpga-cyclone5=socfpga_cyclone5_socdk socfpga-vt=socfpga_vt meson8=meson8-minix-neo-x8
    meson8m2=meson8m2-mxiii-plus artpec6=artpec6-devboard bcm2711=bcm2711-rpi-4-b
    bcm2712=bcm2712-rpi-5-b bcm47081=bcm47081-asus-rt-n18u bcm4708=bcm4708-asus-rt-ac56u
    cygnus=bcm911360_entphn nsp=bcm958522er highbank=highbank armada-375=armada-375-db
    armada-38x=armada-385-turris-omnia armada-39x=armada-390-db
    berlin2cd=berlin2cd-google-chromecast berlin2q=berlin2q-marvell-dmp tegra20=tegra20-harmony
    tegra30=tegra30-beaver imx53=imx53-qsb imx6dl=imx6dl-sabresd imx6q=imx6q-sabrelite
    imx6qp=imx6qp-sabresd imx6sl=imx6sl-evk imx6sx=imx6sx-sdb emev2=emev2-kzm9d
    r7s72100=r7s72100-genmai r8a7740=r8a7740-armadillo800eva sh73a0=sh73a0-kzm9g
    rk3066a=rk3066a-rayeager exynos4210=exynos4210-origen exynos4212=exynos4212-tab3-3g8
    exynos4412=exynos4412-odroidx exynos5422=exynos5422-odroidxu3 spear1310=spear1310-evb
    spear1340=spear1340-evb stih407=stih407-b2120 stih410=stih410-b2120 stih418=stih418-b2199
    u8500=ste-href520-tvk u9500=ste-snowball omap4460=omap4-panda-es zynq-7000=zynq-zc702
""".split())

N2_CPUS = 3
# No kernel ships a tree for these.
STAND_INS = {
    "rtsm-ve-cortex-a9": tree(cores=["arm,cortex-a9"] * 4),
    "rtsm-ve-cortex-a15": tree(cores=["arm,cortex-a15"] * 4),
    "neoverse-n2": tree("cooling { cpus = <&cpu1>; };", ["arm,neoverse-n2"] * N2_CPUS,
                        gic=controller("gic", "arm,gic-v3", 3)),
    "virt": tree(),
    "virt-a15": tree(cores=["arm,cortex-a15"] * 2),
}
BINDINGS = ("arm/pmu.yaml", "arm/arm,embedded-trace-extension.yaml",
            "arm/arm,trace-buffer-extension.yaml", "perf/spe-pmu.yaml")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return make("dts", tmp_path_factory.mktemp("dts"), "N2_CPUS=0 1 2")


def kernel_files():
    return kernels.source_files("6.12", "arch/arm/boot/dts", "include/dt-bindings",
                                "include/uapi/linux/input-event-codes.h",
                                *(f"Documentation/devicetree/bindings/{b}" for b in BINDINGS))


def original(name, debian_trees, path):
    if name in STAND_INS:
        return compile_dts(STAND_INS[name], path)
    for dtb in debian_trees:
        if dtb.stem == BOARDS[name]:
            return shutil.copyfile(dtb, path)
    source = next(kernel_files().glob(f"arch/arm/boot/dts/**/{BOARDS[name]}.dts"))
    text = call("cpp", "-nostdinc", "-undef", "-D__DTS__", "-x", "assembler-with-cpp",
                "-I", kernel_files() / "include", source)
    return compile_dts(text, path, "-i", source.parent)


def forms(built, soc):
    """{form: the overlays to apply}"""
    found = {"alone": [built / f"{soc}-pmu.dtbo"],
             "pair": [built / f"{soc}-pmu-{n}.dtbo" for n in (1, 2)]}
    return {form: files for form, files in found.items() if files[0].exists()}


def lines(nodes):
    """The interrupts of each PMU, less their triggers and any phandle before them."""
    found = []
    for node in pmu_nodes(nodes).values():
        numbers = cells(node.get("interrupts") or node.get("interrupts-extended", b"")[4:])
        found.append(numbers[1::3] if len(numbers) % 3 == 0 else numbers)
    return sorted(found)


@pytest.mark.parametrize("soc", SOCS)
def test_overlay_on_a_real_tree(doctor, built, debian_trees, tmp_path, soc):
    name = soc.split("/")[1]
    stock = original(name, debian_trees, tmp_path / "stock.dtb")
    base = Tree(shutil.copyfile(stock, tmp_path / "base.dtb"))
    upstream = read_tree(stock)
    for path in [*pmu_nodes(upstream), *{"/__symbols__"} & set(upstream)]:
        base.remove(path)
    before = read_tree(base.path)

    results = {form: apply_overlays(base.path, tmp_path / f"{form}.dtb", *files)
               for form, files in forms(built, soc).items()}
    assert results
    for path in results.values():
        assert_base_is_intact(before, read_tree(path))
    results["dtsi"] = compile_dts(base.source() + f'/include/ "{built}/{soc}-pmu.dtsi"',
                                  tmp_path / "dtsi.dtb")
    # On a tree that still has its node, the overlay takes that node's place.
    results["over-stock"] = apply_overlays(stock, tmp_path / "over.dtb",
                                           *list(forms(built, soc).values())[-1])

    _, _, _, cpus, numbers, *_ = SOCS[soc]
    expected = (["no-interrupts"] if numbers == "none" else
                ["shared-single-spi"] if cpus == "*" and numbers.startswith("spi") else [])
    for (form, path), report in zip(results.items(), doctor.check_all(results.values())):
        lacks_affinity = form == "alone" and "," in cpus
        assert report.codes == (["no-affinity"] if lacks_affinity else expected), form
        # The A10's own node is wrong, and the BCM47081's has a line for a core that it lacks.
        if pmu_nodes(upstream) and name not in ("sun4i-a10", "bcm47081"):
            assert lines(read_tree(path)) == lines(upstream), form


def test_n2_has_an_ete_for_each_cpu(built, debian_trees, tmp_path):
    base = original("neoverse-n2", debian_trees, tmp_path / "base.dtb")
    pair = forms(built, "arm/neoverse-n2")["pair"]
    nodes = read_tree(apply_overlays(base, tmp_path / "n2.dtb", *pair))
    assert [cells(nodes[p]["interrupts"])[1] for p in ("/pmu", "/spe-pmu", "/trbe")] == [7, 5, 15]
    for n in range(N2_CPUS):
        assert targets(nodes, nodes[f"/ete{n}"]["cpu"]) == [f"/cpus/cpu@{n}"]


def test_half_a_pair_is_noticed(doctor, built, debian_trees, tmp_path):
    base = original("vexpress-v2p-ca9", debian_trees, tmp_path / "base.dtb")
    first, second = forms(built, "arm/vexpress-v2p-ca9")["pair"]
    assert "split-phandle" in doctor.check(apply_overlays(base, tmp_path / "1.dtb", first)).codes
    with pytest.raises(LabError):
        apply_overlays(base, tmp_path / "2.dtb", second)


def test_nodes_fit_the_bindings(built, debian_trees, tmp_path):
    planted = compile_dts(tree('pmu { compatible = "arm,cortex-a9-pmu"; planted; };'),
                          tmp_path / "planted.dtb")
    trees = [planted]
    for soc in SOCS:
        # The validator is slow, so it gets the new nodes with only what they refer to.
        source = (built / f"{soc}-pmu.dtsi").read_text()
        row = [r for r in ROWS if r[0] == soc][0]
        count = 3 if row[5] == "-" else row[4].split(",")[0].count(".") + 1
        paths = {part.split("}")[0] for part in source.split("&{")[1:]}
        stubs = "".join("/ { " + " { ".join(path[1:].split("/")) + " { "
                        + (f"interrupt-controller; #interrupt-cells = <{count}>;"
                           if "interrupt-controller" in path else "")
                        + "};" * (path.count("/") + 1) for path in sorted(paths))
        gic = controller("gic", "acme,intc", 3 if row[7] != "-" else count)
        trees.append(compile_dts(tree(cores=[], gic=gic) + stubs + source,
                                 tmp_path / f"{soc.replace('/', '-')}.dtb"))
    folder = kernel_files() / "Documentation/devicetree/bindings"
    call("dt-mk-schema", "-j", "-o", tmp_path / "schema.json", *(folder / b for b in BINDINGS))
    done = subprocess.run(["dt-validate", "-s", tmp_path / "schema.json", "-l", "/bindings/",
                           *trees], capture_output=True, text=True)
    complaints = [line for line in done.stderr.splitlines() if not line.startswith("\t")]
    assert done.returncode == 0
    assert len(complaints) == 1 and "'planted'" in complaints[0]


def test_acpi_tables(doctor, tmp_path):
    make("acpi", tmp_path, "MPIDRS=0 10000 20000", "TRBE_PPI=2", r"PROCESSOR=\_SB.CL00.CP%02d")
    data = (tmp_path / "n2-madt.aml").read_bytes()
    assert [struct.unpack_from("<BB18xI44xQ2xHH", data, 44 + 82 * n) for n in range(3)] == \
        [(0x0B, 82, 23, n << 16, 21, 18) for n in range(3)]
    assert doctor.check(tmp_path / "n2-madt.aml").codes == []
    call("iasl", "-d", "n2-ete.aml", cwd=tmp_path)
    ssdt = (tmp_path / "n2-ete.dsl").read_text()
    assert ssdt.count('"ARMHC500"') == 3 and r"Scope (\_SB.CL00.CP02)" in ssdt


@pytest.mark.parametrize("folder, variable, words", [
    ("acpi", "TRBE_PPI=31", "not a PPI"), ("dts", "TRBE_PPI=31", "not a PPI"),
    ("acpi", 'OEM_ID=a"b', "no quote"), ("acpi", "PROCESSOR=CPU0", "must be a path"),
])
def test_bad_variables(tmp_path, folder, variable, words):
    with pytest.raises(LabError, match=words):
        make(folder, tmp_path, variable)
