# SPDX-License-Identifier: GPL-2.0-only
"""What pmu-doctor fix writes."""

import os
import resource
import signal
import struct

import pytest

from lab.host import call

from .samples import (AFFINITY, BIG_LITTLE, GICD, PARTITIONED_GIC, PPI, SPIS, controller, madt, pmu,
                      tree)
from .support import (apply_overlays, assert_base_is_intact, cells, compile_dts, pmu_nodes,
                      read_tree, targets)

CPUS = [f"/cpus/cpu@{n}" for n in range(4)]
TWO_HAVE_PHANDLES = "cooling { cpus = <&cpu3 &cpu1>; };"


def mended(doctor, tmp_path, source, *args, flags=()):
    """The base with the fix applied. All three forms of the fix must give the same tree."""
    base = compile_dts(source, tmp_path / "board.dtb", *flags)
    for suffix in ("dtso", "dtbo", "dtb"):
        said = doctor.fix(base, tmp_path / f"pmu.{suffix}", *args)
    compiled = compile_dts((tmp_path / "pmu.dtso").read_text(), tmp_path / "compiled.dtbo")
    whole = read_tree(tmp_path / "pmu.dtb")
    assert read_tree(apply_overlays(base, tmp_path / "a.dtb", tmp_path / "pmu.dtbo")) == whole
    from_source = read_tree(apply_overlays(base, tmp_path / "b.dtb", compiled))

    def by_path(nodes, name, value):
        if name == "interrupts" and len(value) == 16 and cells(value)[3]:
            return value[:12], targets(nodes, value[12:])
        refers = name in ("interrupt-affinity", "interrupt-parent", "cpu")
        return targets(nodes, value) if refers else value

    def comparable(nodes):
        return {path: {name: by_path(nodes, name, value)
                       for name, value in node.items() if name != "phandle"}
                for path, node in nodes.items()}

    assert comparable(from_source) == comparable(whole)
    for nodes in (whole, from_source):
        assert_base_is_intact(read_tree(base), nodes)
    return whole, said


@pytest.mark.parametrize("flags", [(), ("-@",)], ids=["plain", "symbols"])
def test_known_soc_gets_its_lines_and_keeps_its_phandles(doctor, tmp_path, flags):
    source = tree(TWO_HAVE_PHANDLES, soc="allwinner,sun50i-a64")
    nodes, said = mended(doctor, tmp_path, source, flags=flags)
    assert cells(nodes["/pmu"]["interrupts"])[1::3] == [116, 117, 118, 119]
    assert targets(nodes, nodes["/pmu"]["interrupt-affinity"]) == CPUS
    assert "sun50i-a64.dtsi" in said
    assert ("<&cpu0>, <&cpu1>" in (tmp_path / "pmu.dtso").read_text()) == bool(flags)


def declined(doctor, tmp_path, source, *args):
    base = compile_dts(source, tmp_path / "board.dtb")
    return doctor.declines(base, tmp_path / "pmu.dtbo", *args)


def test_a_node_with_no_interrupt_has_to_be_asked_for(doctor, tmp_path):
    said = declined(doctor, tmp_path, tree())
    assert "load pmukit-armv8" in said and "--irq none" in said
    nodes, said = mended(doctor, tmp_path, tree(), "--irq", "none")
    assert nodes["/pmu"] == {"compatible": b"arm,cortex-a53-pmu\0"}
    assert "after:  no-sampling" in said and "2^32" in said


def cpus_at(*mpidrs, cores=("arm,cortex-a53",) * 4, body=pmu(SPIS), **options):
    return tree(body, cores, mpidrs=mpidrs, **options)


@pytest.mark.parametrize("args", [(), ("--irq", "spi:10,11,12,13")])
@pytest.mark.parametrize("step", [1, 0x100])
def test_a_dump_out_of_order_gives_each_cpu_its_own(doctor, tmp_path, step, args):
    nodes, _ = mended(doctor, tmp_path, cpus_at(3 * step, step, 2 * step, 0), *args)
    node, = pmu_nodes(nodes).values()
    assert cells(node["interrupts"])[1::3] == [10, 11, 12, 13]
    assert targets(nodes, node["interrupt-affinity"]) == \
        [f"/cpus/cpu@{n * step:x}" for n in range(4)]


def test_an_order_that_cannot_be_known(doctor, tmp_path):
    source = cpus_at(0x101, 0, 0x100, 1)
    assert "cannot be known" in declined(doctor, tmp_path, source)
    _, said = mended(doctor, tmp_path, source, "--irq", "spi:1,2,3,4")
    assert "SPI 1 for cpu@101, SPI 2 for cpu@0" in said


@pytest.mark.parametrize("line, expected", [
    ("ppi:7", [1, 7, 0xf04]), ("gsiv:0x16", [1, 6, 0xf04]), ("none", []),
    ("SPI:9, 8, 7, 010", [0, 9, 4, 0, 8, 4, 0, 7, 4, 0, 10, 4]),
])
def test_irq_option(doctor, tmp_path, line, expected):
    nodes, _ = mended(doctor, tmp_path, tree(pmu("interrupts = <1 5 4>;")), "--irq", line)
    node, = pmu_nodes(nodes).values()
    assert cells(node.get("interrupts", b"")) == expected


def test_irq_option_outranks_the_table_with_a_warning(doctor, tmp_path):
    nodes, said = mended(doctor, tmp_path, tree(soc="linux,dummy-virt"), "--irq", "ppi:6")
    assert cells(nodes["/pmu"]["interrupts"])[1] == 6
    assert "warning: CPU 0 has PPI 6, but this SoC uses PPI 7" in said


def test_a_tree_that_may_name_the_wrong_soc_keeps_its_lines(doctor, tmp_path):
    """Linux 7.2 has two trees whose compatibles were swapped."""
    source = tree(pmu("interrupts = <0 124 4>, <0 125 4>;", "cortex-a9"),
                  ["arm,cortex-a9"] * 2, soc="altr,socfpga-cyclone5")
    assert "has the lines of altr,socfpga-arria10" in declined(doctor, tmp_path, source)
    assert "correct the root's compatible" in doctor.run("check", tmp_path / "board.dtb").stdout
    for wrong, args in (source, ("--irq", "spi:176,177")), (source.replace("125", "126"), ()):
        nodes, _ = mended(doctor, tmp_path, wrong, *args)
        assert [cells(node["interrupts"]) for node in pmu_nodes(nodes).values()] == \
            [[0, 176, 4, 0, 177, 4]]


def test_line_of_another_controller(doctor, tmp_path):
    source = tree(cores=["arm,cortex-a8"], gic=controller("gic", "acme,intc", 1))
    nodes, _ = mended(doctor, tmp_path, source, "--irq", "irq:66")
    assert cells(nodes["/pmu"]["interrupts"]) == [66]
    assert "no GIC" in doctor.refusal("fix", tmp_path / "board.dtb", "-o", tmp_path / "x.dtb",
                                      "--irq", "ppi:7")


@pytest.mark.parametrize("line, words", [
    ("23", "is not an interrupt"), ("spi:1,", "not an interrupt"), ("spi:-1", "not an interrupt"),
    ("ppi:23", "INTID 23 is ppi:7"), ("spi:988", "outside the GIC's range"),
    ("ppi:7,8", "give only one"), ("spi:1,2", "2 interrupts were given for 4 CPUs"),
    ("spi:1,2,3,1", "given twice"), ("ppi:14", "also the interrupt of /timer"),
])
def test_bad_irq_option_writes_nothing(doctor, tmp_path, line, words):
    base = compile_dts(tree("timer { interrupts = <1 14 4>; };"), tmp_path / "board.dtb")
    assert words in doctor.refusal("fix", base, "-o", tmp_path / "pmu.dtbo", "--irq", line)
    assert os.listdir(tmp_path) == ["board.dtb"]


@pytest.mark.parametrize("body", [
    SPIS, SPIS + "interrupt-affinity = <&cpu0>;", SPIS + AFFINITY.replace("cpu1", "cpu0"),
    SPIS.replace(" 4>", " 8>") + AFFINITY, SPIS + AFFINITY + 'status = "disabled";',
])
def test_the_trees_own_lines_are_kept(doctor, tmp_path, body):
    nodes, _ = mended(doctor, tmp_path, tree(pmu(body + "secure-reg-access;")))
    node, = pmu_nodes(nodes).values()
    assert cells(node["interrupts"]) == [0, 10, 4, 0, 11, 4, 0, 12, 4, 0, 13, 4]
    assert targets(nodes, node["interrupt-affinity"]) == CPUS
    assert "secure-reg-access" in node


def test_an_affinity_out_of_order_is_not_completed(doctor, tmp_path):
    said = declined(doctor, tmp_path, tree(pmu(SPIS + "interrupt-affinity = <&cpu3>;")))
    assert "no source gives the interrupt of CPUs 0-2" in said


def test_each_kind_of_core_gets_its_node(doctor, tmp_path):
    nodes, _ = mended(doctor, tmp_path, tree(cores=BIG_LITTLE), "--irq", "spi:1,2,3,4")
    assert {path: (cells(node["interrupts"])[1::3], targets(nodes, node["interrupt-affinity"]))
            for path, node in pmu_nodes(nodes).items()} == {
        "/pmu-cortex-a53": ([1, 2], CPUS[:2]), "/pmu-cortex-a72": ([3, 4], CPUS[2:])}


def test_one_generic_node_is_not_split(doctor, tmp_path):
    source = tree(f'pmu {{ compatible = "arm,armv8-pmuv3"; {SPIS} }};', BIG_LITTLE)
    nodes, _ = mended(doctor, tmp_path, source)
    node, = pmu_nodes(nodes).values()
    assert targets(nodes, node["interrupt-affinity"]) == CPUS


def test_overlapping_nodes_become_one(doctor, tmp_path):
    source = tree(pmu(PPI) + pmu(PPI, "cortex-a72", "pmu-big"), BIG_LITTLE)
    node, = pmu_nodes(mended(doctor, tmp_path, source)[0]).values()
    assert (node["compatible"], cells(node["interrupts"])) == (b"arm,armv8-pmuv3\0", [1, 7, 4])


def test_partitions_are_kept(doctor, tmp_path):
    source = tree(pmu("interrupts = <1 7 4 &little>;")
                  + pmu('interrupts = <1 7 4 &big>; status = "disabled";', "cortex-a72", "big"),
                  BIG_LITTLE, gic=PARTITIONED_GIC)
    nodes, _ = mended(doctor, tmp_path, source)
    assert targets(nodes, nodes["/pmu-cortex-a72"]["interrupts"][12:]) == \
        ["/gic/ppi-partitions/part1"]


@pytest.mark.parametrize("source, args, line", [
    (tree(pmu("interrupts = <0 94 4>;")), (), 94),
    (tree(soc="amlogic,g12a"), (), 137),
    (tree(), ("--irq", "spi:5"), 5),
], ids=["node", "table", "option"])
def test_shared_line_points_to_the_module(doctor, tmp_path, source, args, line):
    said = declined(doctor, tmp_path, source, *args)
    assert f"the cores share SPI {line}" in said and "load pmukit-armv8" in said


@pytest.mark.parametrize("soc, args", [("brcm,bcm2836", ()), ("acme,board", ("--irq", "irq:9.4"))])
def test_line_of_a_per_cpu_controller(doctor, tmp_path, soc, args):
    source = tree(controller("local", "brcm,bcm2836-l1-intc", 2), ["arm,cortex-a7"] * 4, soc,
                  gic=controller("gic", "brcm,bcm2836-armctrl-ic", 2))
    nodes, _ = mended(doctor, tmp_path, source, *args)
    assert cells(nodes["/pmu"]["interrupts"]) == [9, 4]
    assert targets(nodes, nodes["/pmu"]["interrupt-parent"]) == ["/local"]


def test_a_known_ppi_goes_through_the_gics_partitions(doctor, tmp_path):
    source = tree(cores=BIG_LITTLE, soc="rockchip,rk3399", gic=PARTITIONED_GIC)
    nodes, _ = mended(doctor, tmp_path, source)
    assert {path: targets(nodes, node["interrupts"][12:])[0][-5:]
            for path, node in pmu_nodes(nodes).items()} == {"/pmu-cortex-a53": "part0",
                                                            "/pmu-cortex-a72": "part1"}


def test_a_power_manager_named_pmu_is_left_alone(doctor, tmp_path):
    source = tree('pmu@100 { compatible = "rockchip,rk3066-pmu"; reg = <0x100 4>; };')
    nodes, _ = mended(doctor, tmp_path, source, "--irq", "ppi:7")
    assert list(pmu_nodes(nodes)) == ["/pmu-cortex-a53"]


def test_healthy_tree_is_unchanged(doctor, tmp_path):
    nodes, said = mended(doctor, tmp_path, tree(pmu(PPI)))
    assert nodes == read_tree(tmp_path / "board.dtb") and "nothing needs mending" in said


def test_trace_nodes(doctor, tmp_path):
    source = tree(pmu(PPI)
                  + 'ete0 { compatible = "arm,embedded-trace-extension"; cpu = <&cpu2>; };')
    nodes, _ = mended(doctor, tmp_path, source, "--spe", "ppi:5", "--trbe", "ppi:15")
    assert [cells(nodes[path]["interrupts"])[1] for path in ("/spe-pmu", "/trbe")] == [5, 15]
    assert sorted(targets(nodes, n["cpu"])[0] for n in nodes.values() if "cpu" in n) == CPUS


def test_trace_nodes_leave_a_pmu_that_cannot_be_mended(doctor, tmp_path):
    nodes, said = mended(doctor, tmp_path, tree(pmu("interrupts = <0 94 4>;")), "--trbe", "ppi:15")
    assert "/trbe" in nodes and list(pmu_nodes(nodes)) == ["/pmu"]
    assert "left the PMU as it was" in said


def test_trace_nodes_for_the_most_cpus(doctor, tmp_path):
    source = tree(pmu(PPI), ["arm,cortex-a53"] * 4096, gic=controller("gic", "arm,gic-v3", 3))
    base = compile_dts(source, tmp_path / "board.dtb")
    doctor.fix(base, tmp_path / "new.dtb", "--trbe", "ppi:15")
    nodes = read_tree(tmp_path / "new.dtb")
    assert nodes["/ete4095"]["cpu"] == nodes["/cpus/cpu@fff"]["phandle"]


def test_a_path_that_libfdt_takes_for_another_node(doctor, tmp_path):
    base = compile_dts(tree("pmu@100 { };" + pmu(SPIS)), tmp_path / "board.dtb")
    assert "cannot name /pmu" in doctor.refusal("fix", base, "-o", tmp_path / "pmu.dtbo")


def test_a_nodes_name_stays_text(doctor, tmp_path):
    base = compile_dts(tree(pmu(SPIS, name="QQQQQQ")), tmp_path / "board.dtb")
    base.write_bytes(base.read_bytes().replace(b"QQQQQQ", b'a";\\\n}'))
    doctor.fix(base, tmp_path / "pmu.dtso")
    overlay = compile_dts((tmp_path / "pmu.dtso").read_text(), tmp_path / "pmu.dtbo")
    assert doctor.check(apply_overlays(base, tmp_path / "new.dtb", overlay)).codes == []


def test_advice_names_each_boot_loader(doctor, tmp_path):
    base = compile_dts(tree(soc="linux,dummy-virt"), tmp_path / "board.dtb")
    said = doctor.fix(base, tmp_path / "my.dtbo") + doctor.fix(base, tmp_path / "my.dtb")
    for words in ("fdt apply", "fdtoverlays my.dtbo", "dtoverlay=my\n", "devicetree /boot/my.dtb",
                  "user_overlays=my\n", "mkbootimg", "-o my.dtb"):
        assert words in said


def test_an_awkward_name_stays_out_of_a_loaders_commands(doctor, tmp_path):
    base = compile_dts(tree(soc="linux,dummy-virt"), tmp_path / "board.dtb")
    said = doctor.fix(base, tmp_path / "a b;reset.dtbo")
    assert "Name your copy pmu.dtbo" in said and "fdtoverlays pmu.dtbo\n" in said
    assert [line.split()[0] for line in said.splitlines() if "reset" in line] == \
        ["wrote", "install"]


def test_input_is_never_overwritten(doctor, tmp_path):
    base = compile_dts(tree(), tmp_path / "board.dtb")
    before = base.read_bytes()
    (tmp_path / "soft.dtb").symlink_to(base)
    os.link(base, tmp_path / "hard.dtb")
    for name in ("board.dtb", "soft.dtb", "hard.dtb"):
        assert "never overwrites" in doctor.refusal("fix", base, "-o", tmp_path / name)
    assert base.read_bytes() == before


def test_failed_write_leaves_the_old_file(doctor, tmp_path):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    base = compile_dts(tree(soc="linux,dummy-virt"), tmp_path / "board.dtb")
    (tmp_path / "new.dtb").write_text("old")
    assert "cannot write" in doctor.refusal("fix", base, "-o", tmp_path / "new.dtb",
                                            preexec_fn=small_disk)
    assert sorted(os.listdir(tmp_path)) == ["board.dtb", "new.dtb"]
    assert (tmp_path / "new.dtb").read_text() == "old"


def mended_madt(doctor, tmp_path, data, *args):
    (tmp_path / "APIC").write_bytes(data)
    doctor.fix(tmp_path / "APIC", tmp_path / "new.aml", *args)
    new = (tmp_path / "new.aml").read_bytes()
    assert sum(new) % 256 == 0
    assert struct.unpack_from("<I", new, 4)[0] == len(new)
    assert (new[10:24], new[24]) == (data[10:24], data[24] + 1)
    return new


@pytest.mark.parametrize("before, args, after", [
    (madt(0, 0), ["--irq", "ppi:7"], madt(23, 23)),
    (madt(23, 23), ["--irq", "spi:16,17"], madt(48, 49)),
    (madt(7, 7), ["--irq", "none"], madt(0, 0)),
    (madt(*[{"gsiv": 0, "trbe": 0}] * 2), ["--trbe", "ppi:15"], madt(0, 0)),
    (madt(23, {"flags": 3}), [], madt(23, 23)),
    (madt(*[{"length": 76}] * 2), ["--spe", "ppi:5", "--trbe", "gsiv:31"], madt(23, 23)),
], ids=["ppi", "spis", "none", "trace-alone", "trigger", "grown"])
def test_madt(doctor, tmp_path, before, args, after):
    assert mended_madt(doctor, tmp_path, before, *args)[36:] == after[36:]


@pytest.mark.parametrize("gsivs, words", [
    ((0, 0), "--irq gsiv:23"), ((7, 7), "--irq gsiv:23"), ((23, 0), "--irq gsiv:23"),
    ((23, 22), "--irq gsiv:23"), ((48, 48), "the cores share an SPI"),
])
def test_madt_with_no_known_line(doctor, tmp_path, gsivs, words):
    (tmp_path / "APIC").write_bytes(madt(*gsivs))
    said = doctor.declines(tmp_path / "APIC", tmp_path / "madt.cpio")
    assert words in said and "nothing changed" in said and "load pmukit-armv8" in said


def test_cpio_holds_the_table(doctor, tmp_path):
    new = mended_madt(doctor, tmp_path, madt(0, 0), "--irq", "ppi:7")
    assert GICD in new
    said = doctor.fix(tmp_path / "APIC", tmp_path / "x.cpio", "--irq", "ppi:7")
    assert "GRUB_EARLY_INITRD" in said
    call("cpio", "-idF", "x.cpio", cwd=tmp_path)
    assert (tmp_path / "kernel/firmware/acpi/madt.aml").read_bytes() == new


@pytest.mark.parametrize("data, output, words", [
    (madt(0, oem_revision=0xffffffff), "x.aml", "cannot be raised"),
    (madt(0), "x.dtbo", "name the output .aml or .cpio"),
    (tree().encode(), "x.aml", "name the output .dtso"),
    (tree(cores=["arm,arm926ej-s"]).encode(), "x.dtbo", "no ARMv7 or later core"),
], ids=["revision", "madt-to-dtbo", "tree-to-aml", "armv5"])
def test_refusals(doctor, tmp_path, data, output, words):
    assert words in doctor.refusal("fix", "-", "-o", tmp_path / output, stdin=data)
