# SPDX-License-Identifier: GPL-2.0-only
"""Each rule of pmu-doctor check, and what must not set it off."""

import re

import pytest

from lab.host import ROOT

from .samples import (AFFINITY, BIG_LITTLE, PARTITIONED_GIC, PPI, SPIS, controller, madt, pmu,
                      table, tree)
from .support import apply_overlays, compile_dts

A9 = ["arm,cortex-a9"] * 4
GPC = controller("gpc", "fsl,imx6q-gpc", 3)
SYSIRQ = controller("sysirq", "mediatek,mt6577-sysirq", 3)
COMBINER = controller("combiner", "samsung,exynos4210-combiner", 2)
WAKE = controller("wake", "acme,wake", 3, "interrupt-parent = <&gic>;")
BEHIND_WAKE = "/ { interrupt-parent = <&wake>; };"
LOW_SPIS = SPIS.replace(" 4>", " 8>")
AIC = controller("gic", "apple,aic", 3, """affinities {
    e { apple,fiq-index = <4>; cpus = <&cpu0>; };
    p { apple,fiq-index = <5>; cpus = <&cpu1>; }; };""")


def bus(body, rows="<1 &gic 0 10 4>, <2 &gic 0 11 4>, <3 &gic 0 12 4>, <4 &gic 0 13 4>"):
    return f"""bus {{ compatible = "simple-bus"; #address-cells = <0>; #interrupt-cells = <1>;
               interrupt-map-mask = <0xf>; interrupt-map = {rows}; {body} }};"""


def timer(architecture, body=""):
    return f'timer {{ compatible = "arm,{architecture}-timer"; interrupts = <1 11 8>; {body} }};'


def case(name, source, verdict, *codes):
    return pytest.param(source, verdict, list(codes), id=name)


TREES = [
    case("ppi", tree(pmu(PPI)), "ok"),
    case("spis", tree(pmu(SPIS + AFFINITY)), "ok"),
    case("ppi-level-low", tree(pmu("interrupts = <1 7 0xf08>;")), "ok"),
    case("ppi-ignores-affinity", tree(pmu(PPI + "interrupt-affinity = <&cpu0>;")), "ok"),
    case("fewer-cpus", tree(pmu(SPIS), cores=["arm,cortex-a53"]), "ok"),
    case("failed-cpu", tree(pmu(SPIS + AFFINITY), cores=["arm,cortex-a53"] * 5,
                            tail='&cpu4 { status = "fail"; };'), "ok"),
    case("fallback-compatible", tree(
        f'pmu {{ compatible = "arm,cortex-a999-pmu", "arm,armv8-pmuv3"; {PPI} }};'), "ok"),
    case("no-node", tree(), "no-counting", "no-pmu-node"),
    case("other-pmus", tree(f"""
        pmu {{ compatible = "rockchip,rk3399-pmu", "syscon"; {PPI} }};
        dsu-pmu {{ compatible = "arm,dsu-pmu"; cpus = <&cpu0>; }};
        cci {{ compatible = "arm,cci-400-pmu,r1"; }};
        xgene {{ compatible = "apm,xgene-pmu-v2"; }};
        smmu {{ compatible = "arm,smmu-v3-pmcg"; }};"""), "no-counting", "no-pmu-node"),
    case("disabled", tree(pmu(PPI + 'status = "disabled";')), "no-counting", "disabled-node"),
    case("disabled-spare", tree(pmu(PPI) + pmu(PPI + 'status = "disabled";', name="old")), "ok"),
    case("below-no-bus", tree(f"box {{ {pmu(PPI)} }};"), "no-counting", "unreachable-node"),
    case("below-disabled-bus",
         tree(f'soc {{ compatible = "simple-bus"; status = "disabled"; {pmu(PPI)} }};'),
         "no-counting", "unreachable-node"),
    case("unknown", tree(pmu(PPI, "cortex-a78c")), "no-counting", "unknown-compatible"),
    case("arm11-name-on-a9", tree(pmu(SPIS + AFFINITY, "arm11mpcore"), A9),
         "no-counting", "unknown-compatible"),
    case("v7-name-on-v8", tree(pmu(PPI, "cortex-a15")), "no-counting", "wrong-core"),
    case("v7-name-and-timer-on-v8", tree(pmu(PPI, "cortex-a7") + timer("armv7")), "ok"),
    case("v8-name-on-v7", tree(pmu(PPI), A9), "no-counting", "wrong-core"),
    case("another-core", tree(pmu(PPI), BIG_LITTLE), "ok", "wrong-core"),
    case("no-interrupt", tree(pmu()), "no-sampling", "no-interrupts"),
    case("too-few-cells", tree(pmu(PPI), gic=PARTITIONED_GIC), "no-sampling", "bad-interrupt"),
    case("ppi-behind-front-end", tree(GPC + pmu("interrupt-parent = <&gpc>;" + PPI)),
         "no-sampling", "bad-interrupt"),
    case("ppi-through-default-parent", tree(WAKE + pmu(PPI), tail=BEHIND_WAKE), "ok"),
    case("ppi-the-way-of-the-timer", tree(
        SYSIRQ + pmu("interrupt-parent = <&sysirq>;" + PPI)
        + timer("armv8", "interrupt-parent = <&sysirq>;")), "ok"),
    case("bank-1-is-no-ppi", tree(pmu(PPI) + controller("gpio", "acme,gpio", 3)
                                  + "key { interrupts-extended = <&gpio 1 7 4>; };"), "ok"),
    case("vendors-controller-is-not-the-tables", tree(
        WAKE + pmu(SPIS + AFFINITY), soc="allwinner,sun50i-a64", tail=BEHIND_WAKE), "ok"),
    case("controller-disabled", tree(pmu(PPI), tail='&gic { status = "disabled"; };'),
         "no-counting", "bad-interrupt"),
    case("parents-loop",
         tree("a: a { interrupt-parent = <&b>; }; b: b { interrupt-parent = <&a>; };"
              + pmu("interrupt-parent = <&a>;" + PPI)),
         "no-sampling", "bad-interrupt"),
    case("maps-loop", tree("""
        a: a { #address-cells = <0>; #interrupt-cells = <1>; interrupt-map = <1 &b 1>; };
        b: b { #address-cells = <0>; #interrupt-cells = <1>; interrupt-map = <1 &a 1>; };"""
                           + pmu("interrupts-extended = <&a 1>;")), "no-sampling", "bad-interrupt"),
    case("intid-for-ppi", tree(pmu("interrupts = <1 23 4>;"), ["arm,cortex-a53"]),
         "suspect", "ppi-out-of-range"),
    case("ppi-for-each-cpu", tree(pmu("interrupts = <1 7 4>, <1 7 4>;")),
         "no-counting", "mixed-interrupts"),
    case("one-spi", tree(pmu("interrupts = <0 94 4>;")), "partial", "shared-single-spi"),
    case("no-affinity", tree(pmu(SPIS)), "ok", "no-affinity"),
    case("short-affinity", tree(pmu(SPIS + "interrupt-affinity = <&cpu0>, <&cpu1>;")),
         "no-counting", "short-affinity"),
    case("repeated-affinity", tree(pmu(SPIS + AFFINITY.replace("cpu1", "cpu0"))),
         "no-counting", "repeated-affinity"),
    case("affinity-to-no-cpu", tree(pmu("interrupts = <0 1 4>; interrupt-affinity = <&gic>;")),
         "no-counting", "empty-affinity"),
    case("level-low", tree(pmu(LOW_SPIS + AFFINITY)), "no-counting", "bad-trigger"),
    case("level-low-behind-gpc",
         tree(GPC + pmu("interrupt-parent = <&gpc>;" + LOW_SPIS + AFFINITY)),
         "no-counting", "bad-trigger"),
    case("level-low-behind-sysirq",
         tree(SYSIRQ + pmu("interrupt-parent = <&sysirq>;" + LOW_SPIS + AFFINITY)), "ok"),
    case("one-spi-four-times", tree(pmu(re.sub(r"1\d", "10", SPIS) + AFFINITY)),
         "no-counting", "repeated-interrupt"),
    case("cluster-left-out", tree(
        pmu("interrupts = <0 1 4>, <0 2 4>; interrupt-affinity = <&cpu0>, <&cpu1>;"), BIG_LITTLE),
        "partial", "cpu-uncovered"),
    case("partitions", tree(pmu("interrupts = <1 7 4 &little>;")
                            + pmu("interrupts = <1 7 4 &big>;", "cortex-a72", "pmu-big"),
                            BIG_LITTLE, gic=PARTITIONED_GIC), "ok"),
    case("one-partition", tree(pmu("interrupts = <1 7 4 &little>;"), BIG_LITTLE,
                               gic=PARTITIONED_GIC), "partial", "cpu-uncovered"),
    case("overlap", tree(pmu(PPI) + pmu(PPI, name="pmu2")), "suspect", "overlapping-pmus"),
    case("conflict", tree(pmu(SPIS + AFFINITY) + "uart { interrupts = <0 12 4>; };"),
         "suspect", "interrupt-conflict"),
    case("conflict-behind-front-end",
         tree(GPC + pmu(SPIS + AFFINITY) + "uart { interrupts-extended = <&gpc 0 12 4>; };"),
         "suspect", "interrupt-conflict"),
    case("conflict-through-map", tree(pmu(SPIS + AFFINITY) + bus("uart { interrupts = <0x13>; };")),
         "suspect", "interrupt-conflict"),
    case("no-conflict", tree(pmu(SPIS + AFFINITY) + controller("gpio", "acme,gpio", 1) + """
        off { interrupts = <0 12 4>; status = "disabled"; };
        timer { interrupts = <1 10 4>; };
        key { interrupts-extended = <&gpio 42>; };"""), "ok"),
    case("through-map", tree(bus(pmu("interrupts = <1>, <2>, <3>, <4>;" + AFFINITY))), "ok"),
    case("first-row-of-map-wins", tree(
        bus(pmu("interrupts = <1>;"), "<2 &gic 0 1 4>, <1 &gic 1 7 4>, <1 &gic 0 2 4>")), "ok"),
    case("combiner", tree(COMBINER + pmu(
        "interrupts-extended = <&combiner 2 2>, <&combiner 2 3>, <&combiner 3 2>, <&gic 0 1 4>;"
        + AFFINITY)), "ok"),
    case("per-cpu-controller", tree(controller("mpic", "marvell,mpic", 1)
                                    + pmu("interrupts-extended = <&mpic 3>;")), "ok"),
    case("apple", tree("""pmu-e { compatible = "apple,icestorm-pmu"; interrupts = <1 4 4>; };
                          pmu-p { compatible = "apple,firestorm-pmu"; interrupts = <1 5 4>; };""",
                       ["apple,icestorm", "apple,firestorm"], gic=AIC), "ok"),
    case("a64-wrong-number", tree(pmu(SPIS + AFFINITY), soc="allwinner,sun50i-a64"),
         "suspect", "wrong-interrupt"),
    case("arm11", tree(cores=["arm,arm1176jzf-s"]), "not-applicable"),
    case("risc-v", tree(cores=["sifive,u74-mc"]), "not-applicable"),
    case("overlay", "/dts-v1/; /plugin/; &{/} { " + pmu(PPI) + " };", "not-applicable"),
]

# Those that leave some CPU without a line of its own.
NO_LINE = {c.values[0] for c in TREES if c.id in """
    no-node other-pmus no-interrupt too-few-cells ppi-behind-front-end controller-disabled
    parents-loop maps-loop intid-for-ppi one-spi affinity-to-no-cpu one-spi-four-times
    cluster-left-out one-partition conflict conflict-behind-front-end conflict-through-map
""".split()}

MADTS = [
    case("ppi", madt(23, 23), "ok"),
    case("spis", madt(48, 49), "ok"),
    case("disabled-entry", madt(23, {"gsiv": 0, "flags": 0}), "ok"),
    case("online-capable-entry", madt(23, {"gsiv": 0, "flags": 8}), "partial", "zero-gsiv"),
    case("zero", madt(0, 0), "no-sampling", "zero-gsiv"),
    case("ppi-number-for-gsiv", madt(7, 7), "no-counting", "bad-gsiv"),
    case("shared-spi", madt(48, 48), "no-counting", "shared-gsiv"),
    case("triggers-differ", madt(23, {"flags": 3}), "no-counting", "mixed-trigger"),
    case("two-ppis", madt(23, 22), "partial", "mixed-gsiv"),
    case("ppi-and-spi", madt(23, 48), "partial", "mixed-gsiv"),
    case("ppi-for-each-core-type", madt(23, {"gsiv": 22, "efficiency": 1}), "ok"),
    case("line-of-spe", madt(21, 21), "suspect", "gsiv-conflict"),
    case("spe-differs", madt(23, {"spe": 0}), "ok", "spe-interrupt"),
    case("trbe-differs", madt(23, {"length": 80}), "ok", "trbe-interrupt"),
    case("trbe-is-spi", madt({"trbe": 40}), "ok", "trbe-interrupt"),
    case("short-entries", madt({"length": 80}, {"length": 80}), "ok"),
    case("checksum", madt(23).replace(b"BOARD", b"BOART"), "ok", "bad-checksum"),
    case("x86", table(bytes(8) + bytes([0, 8, 0, 0, 1, 0, 0, 0])), "not-applicable"),
]


@pytest.mark.parametrize("source, verdict, codes", TREES)
def test_tree(doctor, tmp_path, source, verdict, codes):
    report = doctor.check(compile_dts(source, tmp_path / "board.dtb"))
    assert (report.verdict, report.codes) == (verdict, codes)


@pytest.mark.parametrize("source, verdict, codes", MADTS)
def test_madt(doctor, tmp_path, source, verdict, codes):
    (tmp_path / "APIC").write_bytes(source)
    report = doctor.check(tmp_path / "APIC")
    assert (report.verdict, report.codes) == (verdict, codes)


@pytest.mark.parametrize("source, verdict, codes",
                         [c for c in TREES if c.values[1] != "not-applicable"])
def test_fix_mends_all_or_writes_nothing(doctor, tmp_path, source, verdict, codes):
    base = compile_dts(source, tmp_path / "board.dtb")
    status = doctor.run("fix", base, "-o", tmp_path / "pmu.dtbo").returncode
    assert status == (source in NO_LINE)
    if status:
        assert not (tmp_path / "pmu.dtbo").exists()
        doctor.fix(base, tmp_path / "pmu.dtbo", "--irq", "none")
    after = doctor.check(apply_overlays(base, tmp_path / "new.dtb", tmp_path / "pmu.dtbo"))
    assert (after.verdict, after.codes) == \
        (("no-sampling", ["no-interrupts"]) if status else ("ok", []))


def test_a_finding_reads_like_a_compilers(doctor, tmp_path):
    compile_dts(tree(pmu("interrupts = <0 94 4>;", "cortex-a9"), A9), tmp_path / "board.dtb")
    assert doctor.run("check", "board.dtb", cwd=tmp_path).stdout == """\
board.dtb: /pmu: one interrupt (SPI 94) for 4 CPUs [shared-single-spi]
  effect: the in-tree driver counts on CPU 0 only; tasks on CPUs 1-3 read zero
  fix:    load pmukit-armv7
board.dtb: partial: of 4 CPUs, the in-tree driver counts on CPU 0 and samples on CPU 0
"""


def test_the_cpus_left_out_are_named(doctor, tmp_path):
    source = tree(pmu("interrupts = <1 7 4 &little>;"), BIG_LITTLE, gic=PARTITIONED_GIC)
    report = doctor.check(compile_dts(source, tmp_path / "board.dtb"))
    assert report.message("cpu-uncovered") == "/: no working PMU node covers CPUs 2-3"
    assert report.data["counting"] == "0-1"


def test_every_code_has_a_test_and_a_section():
    source = "".join(path.read_text() for path in ROOT.glob("tools/pmu-doctor/*/rules.c"))
    codes = set(re.findall(r'^\t{ "([a-z\d-]+)", \w+ },', source, re.M))
    tested = {code for param in TREES + MADTS for code in param.values[2]}
    assert codes == tested | {"split-phandle", "no-armv7-name"}  # in test_overlays, test_kernels
    manual = (ROOT / "Documentation/findings.rst").read_text()
    assert codes == set(re.findall(r"^([a-z\d-]+)\n-+$", manual, re.M))
