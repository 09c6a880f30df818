# SPDX-License-Identifier: GPL-2.0-only
"""What depends on the kernel that a tree is judged for."""

import re

import pytest

from lab import kernels
from lab.host import ROOT

from .samples import BIG_LITTLE, PPI, SPIS, madt, pmu, tree
from .support import compile_dts, read_tree

A78 = ["arm,cortex-a78"] * 4


def named(*names, body=PPI):
    return "pmu { compatible = %s; %s };" % (", ".join(f'"{name}"' for name in names), body)


@pytest.mark.parametrize("source, args, verdict, codes", [
    (tree(pmu(PPI, "cortex-a7")), "--arch arm", "ok", []),
    (tree(pmu(PPI, "cortex-a7")), "--arch arm64", "no-counting", ["wrong-core"]),
    (tree(pmu(PPI)), "--arch arm --kernel 6.3", "no-counting", ["no-armv7-name"]),
    (tree(pmu(PPI)), "--arch arm --kernel 6.4", "ok", ["no-armv7-name"]),
    (tree(named("arm,cortex-a53-pmu", "arm,cortex-a7-pmu")), "--arch arm --kernel 6.1", "ok", []),
    (tree(pmu(PPI, "cortex-a78"), A78), "--kernel 5.10.0-33-arm64", "no-counting",
     ["unknown-compatible"]),
    (tree(named("arm,cortex-a78-pmu", "arm,cortex-a7-pmu"), A78), "--kernel 5.10", "no-counting",
     ["unknown-compatible"]),
    (tree(pmu(PPI, "cortex-a78"), A78), "--kernel 6.1", "ok", []),
    (tree(cores=["arm,cortex-a9"]), "--arch arm64", "not-applicable", []),
], ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "")
def test_verdict(doctor, tmp_path, source, args, verdict, codes):
    base = compile_dts(source, tmp_path / "board.dtb")
    report = doctor.check(base, *args.split())
    assert (report.verdict, report.codes) == (verdict, codes)
    if codes:
        # The command that it prints is for the same kernel.
        command = report.data["findings"][0]["fix"].rpartition("pmu-doctor ")[2].split()
        assert doctor.run(*command[:-1], tmp_path / "new.dtb").returncode == 0
        assert doctor.check(tmp_path / "new.dtb", *args.split()).codes == []


@pytest.mark.parametrize("source, args, names", [
    (tree(cores=A78), "--irq ppi:7", "arm,cortex-a78-pmu arm,armv8-pmuv3"),
    (tree(pmu(PPI, "cortex-a15")), "", "arm,cortex-a53-pmu arm,cortex-a15-pmu"),
    (tree(pmu(PPI)), "--arch arm", "arm,cortex-a53-pmu arm,cortex-a7-pmu"),
    (tree(named("arm,armv8-pmuv3", body=SPIS)), "", "arm,cortex-a53-pmu arm,armv8-pmuv3"),
    (tree(named("qcom,kryo-pmu"), ["qcom,kryo"]), "", "qcom,kryo-pmu arm,armv8-pmuv3"),
    (tree(named("arm,cortex-a72-pmu", "arm,cortex-a15-pmu"), BIG_LITTLE), "",
     "arm,armv8-pmuv3 arm,cortex-a15-pmu"),
], ids=["young-core", "armv7-name", "fallback", "generic", "vendors", "two-kinds"])
def test_fix_leaves_no_kernel_without_its_name(doctor, tmp_path, source, args, names):
    doctor.fix(compile_dts(source, tmp_path / "board.dtb"), tmp_path / "new.dtb", *args.split())
    assert [node["compatible"].decode().split("\0")[:-1]
            for path, node in read_tree(tmp_path / "new.dtb").items()
            if path.startswith("/pmu") and "status" not in node] == [names.split()]


def test_the_module_is_advised_only_where_it_can_run(doctor, tmp_path):
    def advice(data, *args):
        done = doctor.run("check", *args, stdin=data)
        assert done.returncode == 1
        return done.stdout + doctor.run("fix", "-", "-o", tmp_path / "x.dtb", *args,
                                        stdin=data).stderr

    assert "load pmukit-armv7" in advice(tree().encode(), "--arch", "arm")
    assert "pmukit" not in advice(tree(cores=["apple,icestorm"] * 2).encode())
    for data in (tree().encode(), madt(0, 0)):
        assert "move to Linux 4.9 or later" in advice(data, "--kernel", "4.4")
        assert "move to" not in advice(data, "--kernel", "4.9")


DRIVERS = {
    "5.10": ("arch/arm64/kernel/perf_event.c", "arch/arm/kernel/perf_event_v7.c"),
    "6.1": ("arch/arm64/kernel/perf_event.c", "arch/arm/kernel/perf_event_v7.c", "drivers/perf"),
    "6.12": ("drivers/perf",),
    "7.2": ("drivers/perf",),
}


@pytest.mark.full
@pytest.mark.parametrize("version", DRIVERS)
def test_the_compatibles_are_the_kernels(version):
    source = "".join(path.read_text()
                     for path in kernels.source_files(version, *DRIVERS[version]).rglob("*.c")
                     if re.match(r"perf_event|arm_pmuv3|arm_v7_pmu|apple_m1", path.name))
    header = (ROOT / "arch/arm/compatibles.h").read_text()
    major, minor = map(int, version.split("."))
    ours = {name for name, since in re.findall(r'{ "(.*)", FAMILY_\w+(?:, (\d+))? }', header)
            if int(since or 0) <= 100 * major + minor}
    assert ours | {"arm,armv8-pmuv3"} == set(re.findall(r'compatible = "(.*?)"', source))
