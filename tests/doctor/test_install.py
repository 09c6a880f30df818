# SPDX-License-Identifier: GPL-2.0-only
"""The manual page, what make install puts where, and the way in for Buildroot."""

import re

import pytest

from lab.host import ROOT, call

from .support import make

MANUAL = ROOT / "tools/pmu-doctor/pmu-doctor.1"


def test_manual_has_every_option(doctor):
    call("mandoc", "-T", "lint", "-W", "warning", MANUAL)
    page = re.sub(".\b", "", call("mandoc", "-T", "ascii", MANUAL))
    options = set(re.findall(r"--\w+", doctor.run("--help").stdout))
    assert len(options) >= 5 and options <= set(re.findall(r"--\w+", page))


def test_buildroot_finds_the_package_and_the_checkout():
    # Buildroot takes a package's name from the folder of the makefile that declares it.
    said = call("make", "-s", "-f", "-", stdin=f"""
BR2_EXTERNAL_PMUKIT_PATH = {ROOT}/packaging/buildroot
generic-package = $(info $(lastword $(MAKEFILE_LIST)) $(PMUKIT_SITE))
include $(BR2_EXTERNAL_PMUKIT_PATH)/external.mk
all: ;
""")
    assert said.endswith(f"/pmukit/pmukit.mk {ROOT}\n")


def test_install_and_clean(tmp_path):
    for folder in ("tools/pmu-doctor", "dts", "acpi"):
        make(folder, tmp_path / folder, "install", f"DESTDIR={tmp_path}/a b", "PREFIX=/usr",
             "CFLAGS=-O0", "-j2")
        make(folder, tmp_path / folder, "clean")
        assert not [path for path in (tmp_path / folder).rglob("*") if path.is_file()]
    for name in ("bin/pmu-doctor", "share/man/man1/pmu-doctor.1", "share/pmukit/acpi/n2-ete.aml",
                 "share/pmukit/dts/qemu/virt-pmu.dtbo", "share/pmukit/dts/qemu/virt-pmu.dtsi"):
        assert (tmp_path / "a b/usr" / name).is_file()


@pytest.mark.parametrize("options, builds", [
    ("ARM CPU_V6K PERF_EVENTS", False), ("ARM CPU_V7 PERF_EVENTS", True),
    ("ARM64 PERF_EVENTS", True), ("ARM64", False),
])
def test_dkms_passes_over_a_kernel_that_it_cannot_build_for(tmp_path, options, builds):
    config = {f"CONFIG_{option}" for option in options.split()}
    (tmp_path / ".config").write_text("".join(f"{option}=y\n" for option in config))
    needed = call("bash", "-c", '. ./dkms.conf; echo "$BUILD_EXCLUSIVE_CONFIG"', cwd=ROOT,
                  env={"kernel_source_dir": str(tmp_path)})
    assert (set(needed.split()) <= config) == builds
