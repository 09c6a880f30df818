# SPDX-License-Identifier: GPL-2.0-only
"""The figures of Documentation/doctor.rst. Run in tests/: /usr/bin/python3 -m doctor.bench"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import libfdt

from lab import host

from . import samples, support


def timed(*argv: str | Path) -> tuple[str, str]:
    """A command's output, and what it cost."""
    done = subprocess.run(["time", "-q", "-f", "%e s, of which %U + %S s on the CPU; %M KiB",
                           *argv], capture_output=True, text=True)
    return done.stdout, done.stderr.strip()


def check(program: Path, files: list[Path]) -> tuple[list[str], str]:
    output, cost = timed(program, "check", "--json", *files)
    return [json.loads(line)["verdict"] for line in output.splitlines()], cost


def large_tree(devices: int) -> bytes:
    """Each device has a phandle, and its own row in one interrupt-map."""
    def words(*values: int) -> bytes:
        return b"".join(value.to_bytes(4, "big") for value in values)

    tree = libfdt.FdtSw(devices * 100 + 4096)
    tree.finish_reservemap()

    def node(name: str, properties: dict[str, bytes]) -> None:
        tree.begin_node(name)
        for key, value in properties.items():
            tree.property(key, value)

    node("", {"interrupt-parent": words(1), "#address-cells": words(0)})
    with tree.add_node("cpus"), tree.add_node("cpu@0"):
        tree.property_string("compatible", "arm,cortex-a53")
    leaves = {
        "pmu": {"compatible": b"arm,cortex-a53-pmu\0", "interrupts": words(1, 7, 4)},
        **{f"device{n}": {"phandle": words(n + 3), "interrupts-extended": words(2, n)}
           for n in range(devices)},
        "nexus": {"phandle": words(2), "#interrupt-cells": words(1), "interrupt-map":
                  b"".join(words(n, 1, 0, n % 900, 4) for n in range(devices))},
        "gic": {"compatible": b"arm,gic-400\0", "phandle": words(1), "interrupt-controller": b"",
                "#interrupt-cells": words(3)},
    }
    for name, properties in leaves.items():
        node(name, properties)
        tree.end_node()
    tree.end_node()
    return bytes(tree.as_fdt().as_bytearray())


def main() -> None:
    host.install("time")
    program, trees = support.build() / "pmu-doctor", support.debian_trees()
    doctor = support.Doctor(program)
    verdicts, cost = check(program, trees)
    print(f"{len(trees)} trees: {cost}\n  {dict(Counter(verdicts))}")

    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "tree.dtb"
        mended: Counter[str] = Counter()
        for tree, verdict in zip(trees, verdicts):
            if verdict not in ("ok", "not-applicable"):
                declined = doctor.run("fix", tree, "-o", out).returncode
                mended[f"{verdict}: {'declined' if declined else doctor.check(out).verdict}"] += 1
        print(f"  fix: {dict(mended)}")
        reports = dict(zip(trees, doctor.check_all(trees)))
        socs, restored, wrong = support.restore_each_soc(doctor, reports, Path(folder))
        print(f"  with the node removed, fix restores {len(restored)} of {len(socs)} SoCs; "
              f"other lines: {sorted(wrong)}; none: {sorted(socs - restored - wrong)}")

        for cpus in (256, 1024, 4096):
            source = samples.tree(samples.pmu(samples.PPI), ["arm,neoverse-n2"] * cpus)
            base = support.compile_dts(source, Path(folder) / "base.dtb", "-@")
            print(f"fix --trbe, {cpus} CPUs:",
                  timed(program, "fix", base, "-o", f"{out}o", "--trbe", "ppi:15")[1])

        for devices in (100_000, 200_000, 400_000):
            out.write_bytes(large_tree(devices))
            print(f"{devices} nodes:", *check(program, [out]))


if __name__ == "__main__":
    main()
