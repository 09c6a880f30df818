# SPDX-License-Identifier: GPL-2.0-only
"""The doctor in the lab's guests, on the failures that people have reported."""

import base64
import re
import signal

import pytest

from lab import machine, BOARDS, ROOT, Setup

from .guest import log, paranoid, program, steps
from .support import apply_overlays, cells, pmu_nodes, read_tree

full = pytest.mark.full

DOCTOR = "pmu-doctor --json"
NOBODY = "./client nobody exec "
# perf makes thousands of system calls, and each would wake another emulated CPU.
EXPLAIN_PERF = "taskset -c 0 pmu-doctor explain -- perf "
INSMOD = "insmod $LAB_MODULE.ko"


def explain(words):
    return f"pmu-doctor explain -- ./client {words}"


def run(board, commands, **options):
    return steps(board, commands, add=[program("client", BOARDS[board].arch)], **options)


def unknown_soc(tree):
    compatible = tree.strings("/", "compatible")
    tree.append('/ { compatible = "acme,board"%s; };'
                % (', "arm,vexpress"' if "arm,vexpress" in compatible else ""))


def doctor_source(*patterns):
    return "".join(path.read_text() for pattern in patterns
                   for path in ROOT.glob(f"tools/pmu-doctor/{pattern}"))


def test_every_code_has_a_test_and_an_explanation():
    codes = set(re.findall(r'(?:CAUSE_\w+|->advice),\s+"([a-z-]+)",',
                           doctor_source("live/*.c", "trace/*.c")))
    tests = "".join((ROOT / f"tests/doctor/test_{name}.py").read_text()
                    for name in ("live", "steps", "trace"))
    manual = (ROOT / "Documentation/troubleshooting.rst").read_text()
    assert len(codes) > 20
    assert [code for code in codes if f'"{code}"' not in tests or f"``{code}``" not in manual] == []


def test_the_module_logs_the_codes_that_the_doctor_listens_for():
    lists = re.findall(r'module_(?:said|last_code)\(\s*live, "(.*?)"', doctor_source("live/*.c"))
    codes = set(" ".join(lists).split())
    module = "".join(path.read_text() for folder in ("drivers", "arch")
                     for path in (ROOT / folder).rglob("*.c"))
    assert len(codes) > 10
    assert [code for code in codes if not re.search(rf'\[{code}\](\\n)?"', module)] == []


def test_from_no_node_to_a_permanent_overlay(tmp_path):
    base = machine.device_tree(Setup(BOARDS["virt-a53"], firmware="no-pmu", cpus=4,
                                     edit_dt=unknown_soc), tmp_path / "board.dtb").path
    s = run("virt-a53", {
        "root": paranoid(-1) + DOCTOR,
        "user": paranoid(3) + NOBODY + DOCTOR,
        "text": "pmu-doctor",
        "perf": EXPLAIN_PERF + "stat -e cycles true",
        "loaded": f"{INSMOD}; {DOCTOR}",
        "fix": "pmu-doctor fix -o pmu.dtbo",
        "overlay": "base64 pmu.dtbo",
        "pinned": "./client pid=-1 cpu=0 flag=2 unflag=0" + " open" * 7 + " exec " + DOCTOR,
        "secure": log("pmukit: in other words [user-mode-only]") + DOCTOR,
        "no-proc": f"umount /proc; {DOCTOR}; status=$?; mount -t proc proc /proc; (exit $status)",
    }, driver="intree", dtb=base, cpus=4)

    # The tree is to blame, not permissions, whoever asks.
    for name in ("root", "user"):
        assert (s[name].status, s[name].faults) == (1, ["no-pmu-node"])
    assert s["root"].commands[0] == "insmod ./pmukit-armv8.ko"
    assert s["root"].rows("cycles") == {"0-3": ("refused",)}
    assert any("may not try" in line for line in s["user"].data["skipped"])
    assert s["text"].output.endswith("    insmod ./pmukit-armv8.ko\n    pmu-doctor\n")
    assert "no driver has the CPU's PMU" in s["perf"].output
    assert s["no-proc"].status == 2 and "mount -t proc" in s["no-proc"].output

    assert (s["loaded"].status, s["loaded"].data["driver"]) == (0, "pmukit")
    assert s["loaded"].rows("cycles", "samples") == {"0-3": ("yes", "yes")}
    assert s["loaded"].data["pmus"][0]["interrupt_source"] == "discovery"
    assert s["loaded"].commands == ["pmu-doctor fix -o pmu.dtbo"]
    assert "PPI 7 (source: proved by pmukit" in s["fix"].output
    assert (s["loaded"].warnings[0], s["secure"].warnings[0], s["pinned"].faults) == \
        ("no-instructions", "user-mode-only", ["busy"])
    assert s["pinned"].rows("cycles") == {"0": ("busy",), "1-3": ("yes",)}

    (tmp_path / "pmu.dtbo").write_bytes(base64.b64decode(s["overlay"].output))
    s = run("virt-a53", {
        "root": DOCTOR,
        "denied": paranoid(3) + NOBODY + DOCTOR,
        "explain-denied": explain("nobody flag=5 open"),
        "allowed": paranoid(2) + NOBODY + DOCTOR,
        "explain-kernel": explain("nobody open"),
        "explain-cpu": explain("nobody flag=5 pid=-1 cpu=0 open"),
        "seccomp": "./client seccomp exec " + DOCTOR,
        "event": explain("config=9 open"),
        "group": explain("type=4 config=0x11 unflag=0 open lead" + " open" * 7),
        "register": explain("fork read-register"),
        "idle": explain("flag=7 thread open"),
        "perf": EXPLAIN_PERF + "record -B -N --no-bpf-event --synth=no -c 1000000000 -o data true",
        "offline": "echo 0 >/sys/devices/system/cpu/cpu2/online; " + DOCTOR,
    }, driver="intree", cpus=4,
        dtb=apply_overlays(base, tmp_path / "mended.dtb", tmp_path / "pmu.dtbo"))

    assert s["root"].data["driver"] == "in-tree" and s["root"].commands == []
    for name in ("root", "allowed"):
        assert (s[name].status, s[name].rows("cycles", "samples")) == (0, {"0-3": ("yes", "yes")})
    assert s["denied"].faults == s["seccomp"].faults == ["permission"]
    assert s["denied"].commands == ["sudo sysctl kernel.perf_event_paranoid=2"]
    assert "a seccomp filter" in s["seccomp"].output
    assert "perf_event_paranoid is 3" in s["explain-denied"].output
    assert s["explain-kernel"].culprits == ["exclude_kernel=0"]
    assert s["explain-cpu"].culprits == ["pid"] and "needs 0 or less" in s["explain-cpu"].output
    assert s["event"].culprits == ["config"] and "does not have this event" in s["event"].output
    assert s["group"].culprits == ["group_fd"] and "the 7 already there" in s["group"].output
    assert "using a PMU register" in s["register"].output
    assert "kernel.perf_user_access=1" in s["register"].output
    assert s["idle"].culprits == ["exclude_idle"]
    assert (s["perf"].status, s["perf"].culprits) == (0, [])
    assert list(s["offline"].rows()) == ["0-1,3"]
    assert s["offline"].data["skipped"] == ["CPU 2: offline"]


def test_host_offers_no_pmu():
    s = run("virt-a53", {
        "before": DOCTOR,
        # With its description hidden, nothing shows that the machine is virtual.
        "bare-before": "mount -t tmpfs none /sys/firmware; " + DOCTOR,
        "bare-after": f"{INSMOD}; {DOCTOR}",
        "after": "umount /sys/firmware; " + DOCTOR,
    }, driver="intree", cpu_options=["pmu=off"])
    assert (s["bare-before"].faults, s["bare-after"].faults) == (["no-driver"], ["no-hardware"])
    # QEMU keeps the registers, so only the module can be sure. KVM takes them away.
    assert "hypervisor" in s["before"].warnings
    assert s["after"].faults == ["hypervisor"] and "pmu=on" in s["after"].data["next_step"]["text"]
    assert not any("fix" in command for step in s.values() for command in step.commands)


# operf's request: a raw event, a fixed period, inherit, enable_on_exec and exclude_hv.
OPERF = "type=4 config=0xff period=100000 flag=1 flag=12 flag=6 open"


def test_imx6_with_the_in_tree_driver():
    s = run("sabrelite", {
        "doctor": DOCTOR,
        "operf": explain(OPERF),
        "user-mode": EXPLAIN_PERF + "stat -e cycles:u true",
        "other-cpu": explain("cpu=2 open"),
        "register": explain("read-register"),
        "undefined": explain("undefined"),
        "user": paranoid(2) + explain("nobody flag=5 open"),
    }, driver="intree")
    assert s["doctor"].rows("cycles", "samples") == {"0": ("yes", "yes"),
                                                     "1-3": ("refused", "refused")}
    assert {"not-counting", "shared-single-spi"} <= set(s["doctor"].faults)
    assert s["doctor"].commands[0] == "insmod ./pmukit-armv7.ko"
    assert (s["register"].status, s["undefined"].status) == (128 + signal.SIGILL,) * 2
    assert "PMU register" in s["register"].output and "PMU register" not in s["undefined"].output
    assert "modprobe pmukit-armv7 user_cycles=1" in s["register"].output
    assert s["operf"].culprits == ["exclude_hv"]
    assert s["user-mode"].culprits == ["exclude_kernel, exclude_hv"]
    assert s["other-cpu"].culprits == ["cpu"]
    assert s["user"].culprits[0].startswith("exclude_kernel")


@full
def test_imx6_with_pmukit():
    s = run("sabrelite", {
        "doctor": DOCTOR,
        "operf": explain(OPERF),
        "user-sampling": paranoid(2) + explain("nobody flag=5 period=100000 open"),
        "user-counting": explain("nobody flag=5 open"),
        "user": NOBODY + DOCTOR,
    })
    assert s["doctor"].rows("cycles", "samples") == {"0-3": ("yes", "yes")}
    assert s["doctor"].data["pmus"][0]["sampling"] == "shared-irq"
    assert s["operf"].culprits == s["user-sampling"].culprits == []
    assert s["user-counting"].culprits[0].startswith("exclude_kernel")
    assert s["user"].rows("cycles", "samples") == {"0-3": ("denied", "yes")}
    assert s["user"].commands == ["sudo sysctl kernel.perf_event_paranoid=1"]


@full
@pytest.mark.parametrize("driver", ["intree", "pmukit"])
def test_event_counters_frozen(driver):
    s = run("sabrelite", {"doctor": DOCTOR}, driver=driver, exact=True, cpu_options=["spniden=off"],
            edit_dt=lambda tree: [tree.remove(f"/cpus/cpu@{n}") for n in (1, 2, 3)])["doctor"]
    assert s.faults == ["frozen"] and s.rows("cycles") == {"0": ("yes",)}
    assert "secure-reg-access" in s.data["next_step"]["text"]


@full
@pytest.mark.parametrize("board, firmware, faults", [
    ("virt-a53", "wrong-irq", ["no-samples", "wrong-interrupt"]),
    ("virt-a53", "no-irq", ["sampling-refused", "no-interrupts"]),
    ("virt-n2-acpi", "wrong-irq", ["no-samples"]),
    ("virt-n2-acpi", "no-irq", ["no-samples", "zero-gsiv"]),
])
def test_counts_but_no_samples(board, firmware, faults):
    s = run(board, {"doctor": DOCTOR, "explain": explain("period=100000 open")},
            driver="intree", firmware=firmware)
    assert s["doctor"].rows("cycles") == {"0-1": ("yes",)}
    assert (s["doctor"].faults, s["doctor"].commands[0]) == (faults, "insmod ./pmukit-armv8.ko")
    assert s["explain"].culprits == (["sample_period"] if "sampling-refused" in faults else [])


@full
def test_wrong_gsiv_is_mended_from_what_pmukit_found(tmp_path):
    s = run("virt-n2-acpi",
            {"doctor": DOCTOR, "cpio": "pmu-doctor fix -o x.cpio >log; base64 x.cpio"},
            firmware="wrong-irq")
    assert (s["doctor"].status, s["doctor"].commands) == (0, ["pmu-doctor fix -o madt.cpio"])
    (tmp_path / "madt.cpio").write_bytes(base64.b64decode(s["cpio"].output))
    s = run("virt-n2-acpi", {"doctor": DOCTOR}, driver="intree", acpi=[tmp_path / "madt.cpio"])
    assert s["doctor"].rows("samples") == {"0-1": ("yes",)}


@full
def test_spis_that_pmukit_found_go_to_their_cpus(tmp_path):
    def two_cpus(tree):
        unknown_soc(tree)
        tree.remove("/cpus/cpu@3")
        tree.remove("/cpus/cpu@2")

    s = run("vexpress-a9", {
        "timer": DOCTOR,
        "found": f"rmmod $LAB_MODULE; {INSMOD} discover=spi; pmu-doctor fix -o x.dtb",
        "tree": "base64 x.dtb",
    }, firmware="no-pmu", edit_dt=two_cpus)
    assert s["timer"].data["pmus"][0]["sampling"] == "timer"
    (tmp_path / "x.dtb").write_bytes(base64.b64decode(s["tree"].output))
    node, = pmu_nodes(read_tree(tmp_path / "x.dtb")).values()
    assert cells(node["interrupts"])[1::3] == [60, 61]


@full
def test_32_bit_kernel_on_an_armv8_core():
    s = run("virt-a53-32", {"before": DOCTOR, "after": f"{INSMOD}; {DOCTOR}"}, driver="intree",
            edit_dt=lambda tree: tree.append('&{/pmu} { compatible = "arm,cortex-a53-pmu"; };'))
    assert s["before"].faults == ["kernel-config"] and "CONFIG_ARM_PMUV3" in s["before"].output
    assert s["before"].commands[0] == "insmod ./pmukit-armv7.ko"
    assert s["after"].rows("cycles", "samples") == {"0-1": ("yes", "yes")}


@full
def test_blacklist_configuration_and_lockdown():
    s = run("virt-a53", {
        "doctor": DOCTOR,
        "config": "mkdir /boot; echo CONFIG_PERF_EVENTS=y >/boot/config-$(uname -r); " + DOCTOR,
        "registers": explain(f"type=1 period=100000 sample_type={1 << 18} word=12 open"),
    }, driver="none", append=["lockdown=confidentiality"])
    assert (s["doctor"].faults, s["doctor"].warnings) == (["blacklisted"], ["lockdown"])
    assert s["config"].faults == ["blacklisted", "kernel-config"]
    assert "locked down" in s["registers"].output


@full
def test_one_cluster_only():
    def half(tree):
        tree.append("&{/pmu} { interrupts = <0 60 4>, <0 61 4>; };")

    s = run("vexpress-a9", {"doctor": DOCTOR}, driver="intree", cpus=4, edit_dt=half)["doctor"]
    assert s.rows("cycles") == {"0-1": ("yes",), "2-3": ("refused",)}
    assert "no working PMU node covers CPUs 2-3" in s.output
    assert s.commands[0] == "insmod ./pmukit-armv7.ko"


@full
@pytest.mark.parametrize("board, driver, faults", [
    ("malta-74k", "intree", []), ("malta-74k", "pmukit", []),
    ("malta-24k", "none", ["blacklisted"]),
    ("fuloong2e", "none", ["kernel-config"]), ("fuloong2e", "pmukit", []),
])
def test_mips(board, driver, faults):
    s = run(board, {"doctor": DOCTOR, "explain": explain("config=9 open")}, driver=driver)
    assert (s["doctor"].status, s["doctor"].faults) == (len(faults), faults)
    assert s["explain"].culprits == ["type, config" if faults else "config"]
    if faults:
        assert s["doctor"].commands[0] == f"insmod ./{BOARDS[board].module}.ko"


@full
def test_another_device_holds_the_line():
    options = {"cpu_options": ["pmu-irq=5"]}
    s = run("malta-24k", {"doctor": DOCTOR}, driver="intree", **options)["doctor"]
    assert s.faults == ["refused"] and "another device holds its interrupt" in s.output
    assert s.commands[0] == "insmod ./pmukit-mips32.ko"
    s = run("malta-24k", {"doctor": DOCTOR}, **options)["doctor"]
    assert (s.status, s.data["pmus"][0]["sampling"]) == (0, "timer")


@full
def test_two_kinds_of_core():
    s = run("virt-mixed", {"doctor": DOCTOR}, firmware="no-pmu")["doctor"]
    assert s.rows("pmu", "cycles", "samples") == {"0,2": ("armv8_cortex_a53", "yes", "yes"),
                                                  "1,3": ("armv8_cortex_a72", "yes", "yes")}
    assert s.commands == ["pmu-doctor fix -o pmu.dtbo"]


@full
def test_progress_on_a_large_machine():
    # With no driver, since a small host cannot keep 17 sampling CPUs running.
    s = steps("virt-n2", {"doctor": DOCTOR + " 2>&1 | cat"}, {"max_cpus": 17}, driver="none",
              cpus=17, append=["rcupdate.rcu_cpu_stall_suppress=1"])["doctor"]
    assert s.output.startswith("tried 16 of 17 CPUs\ntried 17 of 17 CPUs\n")
    assert s.rows("cycles") == {"0-16": ("refused",)}
