# SPDX-License-Identifier: GPL-2.0-only
"""scripts/lab, as its users call it."""

import shutil
import subprocess

import pytest

import lab
from lab import kdir, kernels, machine
from lab.host import call


def script(*args):
    return subprocess.run([lab.ROOT / "scripts/lab", *args], capture_output=True, text=True)


def test_boards_are_listed_by_name():
    assert [line.split()[0] for line in script("boards").stdout.splitlines()] == list(lab.BOARDS)


@pytest.mark.parametrize("args, message", [
    (["virt-a54"], "choose from virt-a53"),
    (["virt-a53", "--kernel", "2.6"], "choose from 6.12"),
    (["virt-a53", "--cpus", "0"], "takes 1 to 8 CPUs"),
    (["virt-a53", "--param", "route"], "is not NAME=VALUE"),
    (["virt-a53", "--driver", "none", "--param", "route=timer"], "needs --driver pmukit"),
    (["virt-a53", "--add", "/no/such"], "/no/such is not a file"),
    (["virt-a53", "--dtb", __file__], "is not a device tree blob"),
    (["virt-n2-acpi", "--dtb", __file__], "does not boot from a device tree"),
    (["virt-a53", "--kdir", "/no/such"], "/no/such has no .config"),
    (["virt-a53", "--kdir", ".", "--kernel", "6.1"], "not allowed with"),
    (["malta-24k", "--firmware", "no-pmu"], "choose from stock, no-irq, wrong-irq"),
])
def test_bad_usage_is_explained(args, message):
    done = script("run", *args, "--", "true")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("options, message", [
    (["ARM"], "needs a kernel built with ARCH=arm64"),
    (["ARM64", *kdir.NEEDED[1:]], "with CONFIG_PERF_EVENTS=y CONFIG_SERIAL_AMBA_PL011_CONSOLE=y"),
    (["ARM64", *kdir.NEEDED, "SERIAL_AMBA_PL011_CONSOLE"], "run 'make Image modules'"),
])
def test_a_kernel_that_cannot_boot_is_explained(tmp_path, options, message):
    (tmp_path / ".config").write_text("".join(f"CONFIG_{name}=y\n" for name in options))
    done = script("run", "virt-a53", "--kdir", tmp_path, "--", "true")
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.full
def test_a_kernel_of_the_users_own_boots_with_the_module(tmp_path):
    built = kernels.get("arm-small", "6.12")
    own = shutil.copytree(built.headers, tmp_path / "linux")
    (own / "arch/arm/boot").mkdir()
    shutil.copy(built.image, own / "arch/arm/boot/zImage")
    done = script("run", "virt-a15", "--kdir", own, "--",
                  "uname -v; perf stat -x, -e cycles true 2>&1 | grep -c '^[1-9]'")
    assert done.returncode == 0 and "Debian" not in done.stdout and done.stdout.endswith("\n1\n")


def test_the_local_timer_gets_qemus_rate_in_a_vendors_tree(tmp_path):
    """Linux 4.9 pads the address in the node's name with zeros."""
    board = lab.BOARDS["sabrelite"]
    dtb = tmp_path / "arch/arm/boot/dts" / board.dtb
    dtb.parent.mkdir(parents=True)
    call("dtc", "-q", "-o", dtb, stdin="""/dts-v1/;
        / { soc { timer@00a00600 { compatible = "arm,cortex-a9-twd-timer"; }; }; };""")
    own = kernels.Kernel("own", board.arch, tmp_path, tmp_path / "zImage", tmp_path)
    tree = machine.device_tree(lab.Setup(board, "true", own_kernel=own), tmp_path / "out.dtb")
    assert tree.cells("/twd-clock", "clock-frequency") == [100_000_000]
    assert tree.cells("/soc/timer@00a00600", "clocks") == tree.cells("/twd-clock", "phandle") != []


@pytest.mark.full
def test_a_running_machines_tree_boots_despite_its_nop_tags(tmp_path):
    copy = tmp_path / "fdt"
    copy.write_bytes(lab.run("virt-a53", "cat /sys/firmware/fdt", driver="none").check().data)
    assert b"\0\0\0\4" * 4 in copy.read_bytes()
    done = script("run", "virt-a53", "--dtb", copy, "--", "dmesg")
    assert done.returncode == 0 and "sampling by PPI 7" in done.stdout


def test_only_the_output_and_status_of_the_command_come_back(tmp_path):
    added = tmp_path / "it's a file"
    added.write_text("content\n")
    done = script("run", "virt-a53", "--driver", "none", "--cpus", "3", "--add", added, "--", """
        cat "it's a file"; nproc; echo "$LAB_BOARD $LAB_DRIVER" >&2
        echo noise >/dev/kmsg; sleep 1000 &
        ls /sys/bus/event_source/devices | grep arm; printf end; exit 42""")
    assert (done.returncode, done.stdout) == (42, "content\n3\nvirt-a53 none\nend")


@pytest.mark.parametrize("args, problem", [
    (["--driver", "none", "--", "echo l >/proc/sysrq-trigger"], "Call trace"),
    (["--driver", "none", "--", "echo c >/proc/sysrq-trigger"], "Kernel panic"),
    (["--driver", "none", "--", "reboot -f"], "the machine stopped"),
    (["--driver", "none", "--timeout", "1", "--", "sleep 1000"], "the guest hung"),
    (["--cpu-option", "pmu=off", "--", "true"], "insmod failed"),
])
def test_trouble_in_the_guest_is_a_failure(args, problem):
    done = script("run", "virt-a53", "--cpus", "1", *args)
    assert (done.returncode, done.stdout) == (125, "")
    assert problem in done.stderr.splitlines()[-1]
