# SPDX-License-Identifier: GPL-2.0-only
"""Hold the doctor's predictions against the in-tree driver, as real perf finds it."""

import re

import pytest

import lab
from lab import machine

from .support import apply_overlays, make

full = pytest.mark.full

# perf record falls back to a software clock, so the event of each sample is printed too.
PROBE = """
echo 'i=0; while [ $i -lt 6000 ]; do i=$((i + 1)); done' >spin
for cpu in 0 1; do
    echo "count $cpu $(taskset -c $cpu perf stat -x, -e cycles true 2>&1 | grep cycles)"
done
perf record -B -N --no-bpf-event --synth=no --per-thread --sample-cpu -e cycles -c 5000000 \\
    -o data -- sh -c 'taskset -p 1 $$; . ./spin; taskset -p 2 $$; . ./spin' >/dev/null 2>&1 &&
    perf script -i data -F cpu,event 2>/dev/null | sort -u
true
"""


def observe(board, warning=None, **options):
    """The CPUs, of two, that count and that sample."""
    result = lab.run(board, PROBE, driver="intree", cpus=2, **options)
    if not (warning and warning in (result.problem or "")):
        result.check()
    output = result.output
    assert output.count("count ") == 2
    return ({int(cpu) for cpu in re.findall(r"^count (\d) [1-9]", output, re.M)},
            {int(cpu) for cpu in re.findall(r"\[00(\d)\]\s+cycles", output)})


def predicted(report):
    return tuple({int(cpu) for cpu in re.findall(r"\d", report.data[key])}
                 for key in ("counting", "sampling"))


BOTH = ({0, 1}, {0, 1})


def pmu(properties):
    return lambda tree: tree.append(f"&{{/pmu}} {{ {properties} }};")


def tree_of(board, path, **options):
    def two_cpus(tree):
        if edit:
            edit(tree)
        # The board's tree may list more cores than the machine is given.
        for node in tree.children("/cpus"):
            if re.search(r"cpu@[2-9]", node):
                tree.append(f'&{{{node}}} {{ status = "fail"; }};')

    edit = options.pop("edit_dt", None)
    setup = lab.Setup(lab.BOARDS[board], cpus=2, edit_dt=two_cpus, **options)
    return machine.device_tree(setup, path).path


def case(board, code, verdict, damage, marks=()):
    options = {"firmware": damage} if isinstance(damage, str) else {"edit_dt": damage}
    return pytest.param(board, code, verdict, options, id=f"{board}-{code}", marks=marks)


ONE_CPU = "interrupt-affinity = <&{/cpus/cpu@0}>;"


@pytest.mark.parametrize("board, code, verdict, options", [
    case("virt-n2", "no-pmu-node", "no-counting", "no-pmu"),
    case("virt-a15", "no-interrupts", "no-sampling", "no-irq", full),
    case("vexpress-a15", "shared-single-spi", "partial", pmu("interrupts = <0 68 4>;"), full),
    case("vexpress-a9", "wrong-interrupt", "suspect", "wrong-irq"),
    case("vexpress-a9", "no-pmu-node", "no-counting", "no-pmu", full),
    case("vexpress-a15", "no-pmu-node", "no-counting", "no-pmu", full),
    case("virt-a15", "no-pmu-node", "no-counting", "no-pmu", full),
    case("virt-n2", "wrong-interrupt", "suspect", "wrong-irq", full),
    case("virt-n2", "disabled-node", "no-counting", pmu('status = "disabled";'), full),
    case("virt-n2", "unknown-compatible", "no-counting",
         pmu('compatible = "arm,cortex-a78c-pmu";'), full),
    case("virt-n2", "wrong-core", "no-counting", pmu('compatible = "arm,cortex-a15-pmu";'), full),
    case("virt-n2", "bad-interrupt", "no-sampling", pmu("interrupts = <1 7>;"), full),
    case("virt-n2", "mixed-interrupts", "no-counting", pmu("interrupts = <1 7 4>, <1 7 4>;"), full),
    case("virt-n2", "ppi-out-of-range", "partial", pmu("interrupts = <1 31 4>;"), full),
    case("vexpress-a15", "short-affinity", "no-counting", pmu(ONE_CPU), full),
    case("vexpress-a15", "repeated-affinity", "no-counting",
         pmu(ONE_CPU.replace(">", " &{/cpus/cpu@0}>")), full),
    case("vexpress-a15", "cpu-uncovered", "partial", pmu(ONE_CPU + "interrupts = <0 68 4>;"), full),
    case("vexpress-a15", "bad-trigger", "no-counting",
         pmu("interrupts = <0 68 8>, <0 69 8>;"), full),
    case("vexpress-a15", "repeated-interrupt", "no-counting",
         pmu("interrupts = <0 68 4>, <0 68 4>;"), full),
])
def test_tree_as_predicted_and_mended(doctor, tmp_path, board, code, verdict, options):
    base = tree_of(board, tmp_path / "board.dtb", **options)
    report = doctor.check(base)
    assert report.verdict == verdict and code in report.codes
    counting, sampling = predicted(report)
    assert observe(board, dtb=base) == \
        (counting, set() if "wrong-interrupt" in report.codes else sampling)

    doctor.fix(base, tmp_path / "pmu.dtbo")
    mended = apply_overlays(base, tmp_path / "mended.dtb", tmp_path / "pmu.dtbo")
    assert observe(board, dtb=mended) == BOTH


@pytest.mark.parametrize("board, overlays", [
    ("vexpress-a9", ["arm/vexpress-v2p-ca9-pmu-1", "arm/vexpress-v2p-ca9-pmu-2"]),
    pytest.param("vexpress-a15", ["arm/vexpress-v2p-ca15-tc1-pmu-1",
                                  "arm/vexpress-v2p-ca15-tc1-pmu-2"], marks=full),
    pytest.param("vexpress-a15", ["arm/vexpress-v2p-ca15-tc1-pmu"], marks=full),
    pytest.param("virt-a15", ["qemu/virt-a15-pmu"], marks=full),
    pytest.param("virt-n2", ["qemu/virt-pmu"], marks=full),
], ids=str)
def test_ready_made_overlay(tmp_path, board, overlays):
    make("dts", tmp_path)
    base = tree_of(board, tmp_path / "board.dtb", firmware="no-pmu")
    files = [tmp_path / f"{name}.dtbo" for name in overlays]
    assert observe(board, dtb=apply_overlays(base, tmp_path / "mended.dtb", *files)) == BOTH


def madt_with(gsivs):
    data = bytearray(machine.madt(lab.Setup(lab.BOARDS["virt-n2-acpi"], cpus=2, firmware="no-irq")))
    at, left = 44, list(gsivs)
    while at < len(data):
        if data[at] == 0x0B:
            data[at + 20] = left.pop(0)
        at += data[at + 1]
    data[9] = (data[9] - sum(data)) % 256
    return data


@pytest.mark.parametrize("gsivs, verdict", [
    ((0, 0), "no-sampling"),
    pytest.param((23, 0), "partial", marks=full),
    pytest.param((23, 22), "partial", marks=full),
    pytest.param((200, 200), "no-counting", marks=full),
    pytest.param((7, 7), "no-counting", marks=full),
], ids=str)
def test_madt_as_predicted_and_mended(doctor, tmp_path, gsivs, verdict):
    (tmp_path / "bad.aml").write_bytes(madt_with(gsivs))
    report = doctor.check(tmp_path / "bad.aml")
    assert report.verdict == verdict
    # The in-tree driver frees a shared SPI's descriptor while it still holds the line.
    warning = "remove_proc_entry" if "shared-gsiv" in report.codes else None
    assert observe("virt-n2-acpi", warning, acpi=[tmp_path / "bad.aml"]) == predicted(report)

    doctor.fix(tmp_path / "bad.aml", tmp_path / "madt.cpio", "--irq", "ppi:7")
    assert observe("virt-n2-acpi", acpi=[tmp_path / "madt.cpio"]) == BOTH
