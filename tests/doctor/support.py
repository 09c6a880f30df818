# SPDX-License-Identifier: GPL-2.0-only
"""Build and run the doctor on the host, and read what it writes."""

import json
import re
import shutil
import struct
import subprocess
from dataclasses import dataclass

import libfdt

from lab import build as lab_build, cache, kernels
from lab.devicetree import Tree
from lab.host import JOBS, ROOT, call

SANITIZE = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all"


def build(cflags="-O2"):
    """The folder with the program and its objects."""
    sources = lab_build.sources(False, *lab_build.DOCTOR_SOURCES)
    key = cache.digest(cflags, *sources, *sources.values())
    return cache.entry(
        f"doctor/{key}",
        lambda into: call("make", "-s", JOBS, "-C", ROOT / "tools/pmu-doctor", f"O={into}",
                          f"CFLAGS={cflags} -Werror"),
        "building pmu-doctor")


def debian_trees():
    return sorted(path for flavour in ("arm64", "armmp") for path in
                  kernels.get(flavour, "6.12").tree.glob("usr/lib/linux-image-*/**/*.dtb"))


def make(folder, out, *variables):
    call("make", "-s", "-C", ROOT / folder, f"O={out}", *variables)
    return out


@dataclass
class Report:
    data: dict

    @property
    def verdict(self):
        return self.data["verdict"]

    @property
    def codes(self):
        return [finding["code"] for finding in self.data["findings"]]

    @property
    def lines(self):
        """{MPIDR: its line}"""
        return {core["mpidr"]: core["irq"] for core in self.data["cores"]}

    def message(self, code):
        return next(f["message"] for f in self.data["findings"] if f["code"] == code)


class Doctor:
    def __init__(self, program):
        self.program = program

    def run(self, *args, stdin=b"", **options):
        done = subprocess.run([self.program, *args], input=stdin, capture_output=True,
                              timeout=300, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def check_all(self, paths, *args):
        done = self.run("check", "--json", *paths, *args)
        assert done.stderr == ""
        reports = [Report(json.loads(line)) for line in done.stdout.splitlines()]
        assert done.returncode == any(r.verdict not in ("ok", "not-applicable") for r in reports)
        return reports

    def check(self, path, *args):
        report, = self.check_all([path], *args)
        return report

    def fix(self, path, output, *args):
        done = self.run("fix", path, "-o", output, *args)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def declines(self, path, output, *args):
        """fix finds no description that would do, and writes nothing."""
        done = self.run("fix", path, "-o", output, *args)
        assert (done.returncode, done.stdout) == (1, "") and not output.exists()
        return done.stderr

    def refusal(self, *args, **options):
        done = self.run(*args, **options)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr


def compile_dts(source, path, *flags):
    call("dtc", "-q", *flags, "-I", "dts", "-O", "dtb", "-o", path, stdin=source)
    return path


def apply_overlays(base, path, *overlays):
    call("fdtoverlay", "-i", base, "-o", path, *overlays)
    return path


def read_tree(path):
    """{node's path: {property: bytes}}"""
    fdt = libfdt.Fdt(path.read_bytes())
    nodes, names, (offset, depth) = {}, [], (0, 0)
    while offset >= 0 and depth >= 0:
        names[depth:] = [fdt.get_name(offset)]
        properties = nodes["/".join(names) or "/"] = {}
        at = fdt.first_property_offset(offset, libfdt.QUIET_NOTFOUND)
        while at >= 0:
            prop = fdt.get_property_by_offset(at)
            properties[prop.name] = bytes(prop)
            at = fdt.next_property_offset(at, libfdt.QUIET_NOTFOUND)
        offset, depth = fdt.next_node(offset, depth, libfdt.QUIET_NOTFOUND)
    return nodes


def cells(value):
    return list(struct.unpack(f">{len(value) // 4}I", value))


def pmu_nodes(nodes):
    """The enabled nodes of Arm's CPU PMUs."""
    return {path: node for path, node in nodes.items()
            if node.get("compatible", b"").startswith((b"arm,cortex", b"arm,neoverse", b"arm,arm"))
            and b"pmu" in node["compatible"] and node.get("status") != b"disabled\0"}


def targets(nodes, value):
    """The paths that a list of phandles names."""
    paths = {cells(node["phandle"])[0]: path for path, node in nodes.items() if "phandle" in node}
    return [paths[phandle] for phandle in cells(value)]


def assert_base_is_intact(before, after):
    """Nothing of the base has changed, but for old PMU nodes and new phandles."""
    for path, node in before.items():
        if b"-pmu" not in node.get("compatible", b"") or path not in pmu_nodes(before):
            assert node.items() <= after[path].items(), path
            if path != "/__symbols__":
                assert set(after[path]) - set(node) <= {"phandle", "linux,phandle"}, path
        assert after[path].get("linux,phandle") in (None, after[path].get("phandle")), path


def restore_each_soc(doctor, reports, folder):
    """Take the PMU nodes out of one healthy tree of each SoC, and have fix put them back.

    Returns the SoCs, those that got the lines that they had, and those that got others.
    """
    boards = {}
    for path, report in reports.items():
        if report.verdict == "ok":
            # Families and boards share some compatibles, so the wiring is part of the name.
            names = report.data["compatible"]
            boards.setdefault((names[-1], *sorted(set(report.lines.values()))), path)
    restored, wrong = set(), set()
    for path in boards.values():
        bare = Tree(shutil.copyfile(path, folder / "bare.dtb"))
        for node, properties in read_tree(path).items():
            if re.search(rb"(armv8|cortex|neoverse|thunder|vulcan|denver|carmel|potenza|storm)"
                         rb"[\w-]*-pmu", properties.get("compatible", b"")):
                bare.remove(node)
        assert doctor.check(bare.path).codes == ["no-pmu-node"], path
        if not doctor.run("fix", bare.path, "-o", folder / "new.dtb").returncode:
            same = doctor.check(folder / "new.dtb").lines == reports[path].lines
            (restored if same else wrong).add(path.stem)
    return {path.stem for path in boards.values()}, restored, wrong
