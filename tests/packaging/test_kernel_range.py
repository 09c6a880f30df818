# SPDX-License-Identifier: GPL-2.0-only
"""The oldest and the newest kernel, unusual configurations, and those that cannot work."""

import dataclasses
import re

import pytest

import lab
from boards.support import suite
from lab import build, host, kernels
from lab.host import call

full = pytest.mark.full


def make(kernel, directory, *args):
    """Build with warnings as errors, and return the module's name."""
    build.mirror(build.sources(False, *build.MODULE_SOURCES), directory)
    call(*kernel.make(), "-s", host.JOBS, f"M={directory}", "KCFLAGS=-Werror", *args,
         "modules", with_stderr=True)
    return next(directory.glob("*.ko")).stem


def guest_tests(board, **options):
    return lab.run(board, suite(), exact=True, timeout=900, **options)


@pytest.mark.parametrize("board, kernel", [
    ("virt-a53", "5.10-fallbacks"),
    *(pytest.param("virt-a53", kernel, marks=full) for kernel in ("5.10", "7.2", "7.3")),
    *(pytest.param("virt-a15", kernel, marks=full)
      for kernel in ("5.10", "5.10-fallbacks", "7.2"))])
def test_guest_tests(ktap, board, kernel):
    ktap(guest_tests(board, kernel=kernel))


@full
def test_a_32_bit_7_3_has_no_warning_and_passes_the_guest_tests(ktap, tmp_path):
    """The kernel is built from Debian's source, because not every mirror has its armmp package."""
    recipe = dataclasses.replace(kernels.RECIPES["arm-small"],
                                 options=("PROC_SYSCTL=n", "SYSCTL=y"))
    kernel = kernels.built(recipe, "7.3")
    assert make(kernel, tmp_path) == "pmukit-armv7"
    ktap(guest_tests("virt-a15", own_kernel=kernel))


@full
def test_with_cfi_and_lto_the_advised_boot_argument_frees_the_counters(ktap):
    def boot(command, *append):
        return lab.run("virt-a53", command, kernel="6.12-cfi", driver="intree", exact=True,
                       append=append, timeout=900)

    load = "insmod pmukit-armv8.ko takeover=never"
    argument = re.search(r"boot with (initcall_blacklist=\S+)", boot(load).console)[1]
    assert "__initstub__" in argument
    cases = ktap(boot(f"{load} && insmod powerdown.ko && pmu-test", argument))
    assert cases["the_profile_is_75_to_25"] == "passed"


@full
@pytest.mark.parametrize("kernel", ["5.10", "7.2"])
def test_a_shared_line_is_steered(ktap, kernel):
    # At boot, 5.10 warns of its own executable mapping of this SoC's SRAM.
    ktap(lab.run("sabrelite", "pmu-test every_cpu_counts_and_samples busy_cpus_share_the_samples",
                 kernel=kernel, append=["rodata=off"] * (kernel == "5.10")))


@full
def test_unloading_straight_after_multiplexing_on_the_newest_kernel():
    events = ",".join(["cycles"] * 12)
    lab.run("virt-a53", f"""set -e; for round in $(seq 15); do
        insmod pmukit-armv8.ko; perf stat -a -e {events} -o /dev/null true; rmmod pmukit-armv8
        done; sleep 1""", kernel="7.2", driver="none").check()


@full
@pytest.mark.parametrize("flavour, module, version", [
    *((flavour, module, version) for version in ("5.10", "5.10-fallbacks", "6.1", "7.2")
      for flavour, module in (("arm64", "pmukit-armv8"), ("armmp", "pmukit-armv7"))),
    ("arm64", "pmukit-armv8", "7.3")])
def test_there_is_no_warning(tmp_path, flavour, module, version):
    assert make(kernels.get(flavour, version), tmp_path) == module


def headers(base, name, *options):
    recipe = kernels.RECIPES[base]
    return kernels.built(dataclasses.replace(recipe, name=name, image="", options=options), "6.12")


@full
@pytest.mark.parametrize("base, name, options", [
    # With neither idle nor suspend there is no CPU_PM, and none of these has ACPI.
    ("arm64-kvm", "arm64-bare", ("HOTPLUG_CPU=n", "CPU_IDLE=n", "SUSPEND=n", "KVM=n", "FTRACE=n",
                                 "ENABLE_DEFAULT_TRACERS=n", "ARM_PMU=n")),
    ("arm64-kvm", "arm64-realtime", ("PREEMPT_RT=y",)),
    ("arm-small", "arm-uniprocessor", ("SMP=n", "HOTPLUG_CPU=n", "CPU_IDLE=n")),
    # No Arm kernel is without OF any more, and Loongson 2 kernels have none.
    ("malta", "malta-uniprocessor",
     ("MIPS_MT_SMP=n", "MIPS_CPS=n", "MIPS_CPS_CPUIDLE=n", "NR_CPUS=n")),
])
def test_other_configurations_build(tmp_path, base, name, options):
    assert make(headers(base, name, *options), tmp_path).startswith("pmukit-")


@full
def test_clang_builds_it(tmp_path):
    host.install("clang", "lld", "llvm")
    recipe = dataclasses.replace(kernels.RECIPES["arm64-kvm"], name="arm64-clang", image="",
                                 make=("LLVM=1",))
    assert make(kernels.built(recipe, "6.12"), tmp_path) == "pmukit-armv8"


@pytest.mark.parametrize("args, sentence", [
    (["CONFIG_PERF_EVENTS="], "pmukit needs a kernel built with CONFIG_PERF_EVENTS=y"),
    (["CONFIG_ARM64="], "pmukit drives ARMv7, ARMv8, MIPS32 and Loongson 2 cores"),
    (["CC=gcc"], "pmukit: gcc cannot compile this kernel's headers"),
])
def test_an_unsupported_build_stops_with_one_sentence(tmp_path, args, sentence):
    with pytest.raises(lab.LabError) as failure:
        make(kernels.get("arm64", "6.1"), tmp_path, *args)
    lines = [line for line in str(failure.value).splitlines()[1:]
             if not line.startswith(("make", "warning: the compiler", "  The kernel", "  You are"))]
    assert len(lines) == 1 and sentence in lines[0]


def test_a_kernel_that_is_too_old_is_told_so(tmp_path):
    """The headers are 6.1's, less one that 4.4 does not have."""
    kernel = kernels.get("arm64", "6.1")
    tree = tmp_path / "linux"
    call("cp", "-as", kernel.tree, tree)
    next(tree.glob("usr/src/*-common/include/linux/cpuhotplug.h")).unlink()
    for makefile in tree.glob("usr/src/*/Makefile"):
        text = makefile.read_text()
        makefile.unlink()
        makefile.write_text(text)
    older = dataclasses.replace(kernel, headers=tree / "usr/src" / kernel.headers.name)
    with pytest.raises(lab.LabError, match="too old; pmukit needs Linux 4.9 or later"):
        make(older, tmp_path / "build")


def test_the_fallbacks_are_what_that_build_uses(tmp_path):
    def imports(version):
        (tmp_path / "module").write_bytes(*build.module(kernels.get("arm64", version)).values())
        return set(call("nm", "--undefined-only", "--just-symbols", tmp_path / "module").split())

    replaced = {"sysfs_emit", "__sysfs_match_string", "of_cpu_node_to_id", "acpi_put_table",
                "arm_smccc_1_1_get_conduit", "perf_event_update_userpage"}
    assert replaced <= imports("6.12")
    assert not replaced & imports("5.10-fallbacks")
