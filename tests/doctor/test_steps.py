# SPDX-License-Identifier: GPL-2.0-only
"""Each "Next step" that the lab can stage, run as printed, and advice for odd machines."""

import base64
import re

import pytest

from .guest import log, paranoid
from .test_live import DOCTOR, NOBODY, run

full = pytest.mark.full

NO_MODULE = "mv $LAB_MODULE.ko /tmp; "
NMI = log("pmukit: in other words [nmi]")
MODULES = "/lib/modules/$(uname -r)"


def follow(user=""):
    """Run what the doctor prints after "Next step". The guest has no sudo, and is root."""
    return (f"{user}pmu-doctor | sed -n '/^Next step/,$s/^    //p' >/tmp/next; "
            "(set -e; sudo() { \"$@\"; }; [ -s /tmp/next ]; . /tmp/next)")


def with_file(path, text, command=DOCTOR):
    """Run a command while one of the kernel's files holds other text."""
    return f"printf '{text}' >/tmp/file; mount --bind /tmp/file {path}; {command}; umount {path}"


def text(step):
    return step.data["next_step"]["text"]


def is_healthy(step):
    return (step.status, step.faults, set(step.rows("cycles", "samples").values())) == \
        (0, [], {("yes", "yes")})


def test_a_faulty_driver_is_replaced_by_modprobe():
    s = run("virt-a53", {
        "install": f"mkdir -p {MODULES}; mv $LAB_MODULE.ko {MODULES}; "
                   f"echo {MODULES}/$LAB_MODULE.ko: >{MODULES}/modules.dep; {DOCTOR}",
        "follow": follow(),
        "after": DOCTOR,
        "allow": paranoid(3) + follow(NOBODY),
        "user": NOBODY + DOCTOR,
        "android": paranoid(3) + "mkdir /system; touch /system/build.prop; " + NOBODY + DOCTOR,
    }, driver="intree", firmware="no-irq", cpus=1)
    assert s["install"].commands == ["modprobe pmukit-armv8", "pmu-doctor"]
    assert (s["follow"].status, s["allow"].status) == (0, 0)
    assert is_healthy(s["after"]) and is_healthy(s["user"])
    assert s["after"].data["driver"] == "pmukit"
    assert s["android"].commands == ["setprop security.perf_harden 0"]


@full
def test_where_takeover_is_refused():
    options = {"driver": "intree", "cpus": 1, "firmware": "no-irq",
               "edit_dt": lambda tree: tree.append('/ { compatible = "acme,board"; };')}
    stub = "__initstub__kmod_arm_pmuv3__7_14_armv8_pmu_driver_init6"
    s = run("virt-a53", {
        "old": with_file("/proc/sys/kernel/osrelease", "4.4.0"),
        "no-compiler": NO_MODULE + DOCTOR + "; mv /tmp/$LAB_MODULE.ko .",
        "in-use": f"./client pid=-1 cpu=0 open exec insmod $LAB_MODULE.ko; {DOCTOR}",
        "never": f"insmod $LAB_MODULE.ko takeover=never; {DOCTOR}",
        "follow": follow() + " && rmmod $LAB_MODULE",
        "kvm": log("pmukit: in other words [kvm-guests]") + DOCTOR,
        "nmi": NMI + DOCTOR,
        "lto": with_file("/proc/kallsyms", f"0 t other [module]\\n0 t {stub}\\n"),
        "no-kallsyms": with_file("/proc/kallsyms", ""),
        "tried": with_file("/proc/cmdline", "initcall_blacklist=armv8_pmu_driver_init"),
        "by-time": with_file("/proc/kallsyms", "", follow() + "; ls perf.data"),
    }, **options)
    assert "pmukit needs Linux 4.9" in text(s["old"])
    assert not any("make" in command or "insmod" in command for command in s["old"].commands)
    assert "has no compiler" in text(s["no-compiler"])
    assert "CROSS_COMPILE=aarch64-linux-gnu-" in s["no-compiler"].commands[0]
    assert "using the counters" in text(s["in-use"])
    assert s["never"].commands[0] == s["kvm"].commands[0] == \
        "insmod ./pmukit-armv8.ko takeover=always"
    assert s["follow"].status == 0
    assert f"initcall_blacklist={stub} " in text(s["lto"])
    assert "initcall_blacklist" not in text(s["no-kallsyms"]) + text(s["tried"])
    assert s["by-time"].output.endswith("perf.data\n")

    argument = re.search(r"initcall_blacklist=\S+", text(s["nmi"]))[0]
    s = run("virt-a53", {"load": s["nmi"].commands[0], "after": DOCTOR}, append=[argument],
            **options)
    assert is_healthy(s["after"])


@full
def test_a_name_that_this_kernel_does_not_know(tmp_path):
    def young(tree):
        tree.append('&{/pmu} { compatible = "arm,cortex-a78-pmu"; };')

    def fix_with(path):
        return f"mkdir -p $(dirname {path}); touch {path}; {follow()}"

    options = {"driver": "intree", "kernel": "5.10", "cpus": 1}
    s = run("virt-a53", {
        "doctor": NO_MODULE + DOCTOR,
        "pi": fix_with("/boot/firmware/config.txt"),
        "armbian": fix_with("/boot/armbianEnv.txt"),
        "extlinux": fix_with("/boot/extlinux/extlinux.conf"),
        "tree": "base64 pmu.dtb",
    }, edit_dt=young, **options)
    assert (s["doctor"].faults, s["doctor"].warnings) == (["unknown-compatible"], [])
    assert "Linux 5.10 does not know the name" in s["doctor"].output
    assert [re.findall(r"^  (\w.*)", s[name].output, re.M) for name in ("pi", "armbian", "extlinux")
            ] == [["Raspberry Pi"], ["Armbian"], ["U-Boot with extlinux.conf"]]

    (tmp_path / "pmu.dtb").write_bytes(base64.b64decode(s["tree"].output))
    assert is_healthy(run("virt-a53", {"after": DOCTOR}, dtb=tmp_path / "pmu.dtb",
                          **options)["after"])


@full
def test_a_32_bit_kernel_gets_the_name_that_it_binds(tmp_path):
    # The ARMv7 driver offers instructions, which QEMU counts only when exact.
    options = {"driver": "intree", "exact": True}
    s = run("virt-a53-32", {
        "follow": NO_MODULE + follow(),
        "tree": "pmu-doctor fix -o x.dtb >log; base64 x.dtb",
    }, edit_dt=lambda tree: tree.append('&{/pmu} { compatible = "arm,cortex-a53-pmu"; };'),
        **options)
    assert "arm,cortex-a53-pmu, arm,cortex-a7-pmu" in s["follow"].output
    (tmp_path / "x.dtb").write_bytes(base64.b64decode(s["tree"].output))
    assert is_healthy(run("virt-a53-32", {"after": DOCTOR}, dtb=tmp_path / "x.dtb",
                          **options)["after"])


@full
def test_the_trial_leaves_the_module_free_to_unload():
    s = run("virt-a53-shared", {
        "timer": DOCTOR,
        "follow": follow(),
        "after": DOCTOR,
        "pinned": "rmmod $LAB_MODULE; insmod $LAB_MODULE.ko; ./client open; " + DOCTOR,
    }, kernel="6.1", firmware="no-pmu")
    assert s["timer"].commands[0] == "rmmod pmukit-armv8" and s["follow"].status == 0
    assert is_healthy(s["after"]) and s["after"].data["pmus"][0]["sampling"] == "shared-irq"
    assert s["pinned"].commands == [] and "after the next boot" in text(s["pinned"])


@full
def test_perf_stat_on_a_core_that_hides_its_slots():
    s = run("virt-n2", {"plain": "perf stat true", "doctor": DOCTOR, "follow": follow()},
            driver="intree", perf="6.12", cpus=1)
    assert s["plain"].status and "Cannot find metric or group" in s["plain"].output
    assert is_healthy(s["doctor"]) and "no-slots" in s["doctor"].warnings
    assert s["follow"].status == 0 and re.search(r"\d +cycles", s["follow"].output)


@full
def test_two_pmus_under_the_in_tree_driver():
    s = run("virt-mixed", {
        "doctor": DOCTOR,
        "plain": "for cpu in 0 1; do taskset -c $cpu perf stat -e cycles true; done",
        "follow": f"taskset -p 2 $$; {follow()}",
    }, changes={"tables": "acpi"}, driver="intree", cpus=2)
    assert is_healthy(s["doctor"]) and "several-pmus" in s["doctor"].warnings
    assert s["plain"].output.count("<not counted>") == 1
    assert re.search(r"\d +armv8_pmuv3_1/cpu_cycles/", s["follow"].output)
