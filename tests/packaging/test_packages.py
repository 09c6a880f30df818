# SPDX-License-Identifier: GPL-2.0-only
"""The ways in which pmukit leaves the checkout: a tarball, a clone, an install and packages."""

import os
import re
import shlex
import shutil

import pytest

import lab
from lab import build, debian, host, initrd, kernels
from lab.arches import ARM64
from lab.host import call

VERSION = (lab.ROOT / "VERSION").read_text().strip()
# lintian refuses the domains that are kept for examples.
MAINTAINER = {"DEBFULLNAME": "pmukit tests", "DEBEMAIL": "pmukit@invalid.debian.org"}
COUNTS = "perf stat -x, -e cycles true 2>&1 | grep '^[1-9]'"

needs_git = pytest.mark.skipif(not (lab.ROOT / ".git").exists(), reason="not a git checkout")


def make(tree, *args):
    return call("make", "-s", host.JOBS, "-C", tree, *args, with_stderr=True)


def cross(kernel):
    return [f"KDIR={kernel.headers}", "ARCH=arm64", f"CROSS_COMPILE={ARM64.cross_compile()}"]


def from_tarball(directory):
    make(lab.ROOT, "dist", f"OUT={directory}")
    call("tar", "-xf", f"pmukit-{VERSION}.tar.gz", cwd=directory)
    return directory / f"pmukit-{VERSION}"


def from_clone(directory):
    call("git", "clone", "-q", f"file://{lab.ROOT}", directory / "clone")
    return directory / "clone"


@needs_git
@pytest.mark.parametrize("obtain", [from_tarball, pytest.param(from_clone, marks=pytest.mark.full)])
def test_a_copy_builds_installs_and_cleans(obtain, tmp_path):
    host.install("kmod")
    tree, root = obtain(tmp_path), tmp_path / "root"
    pristine = set(tree.rglob("*"))
    kernel = kernels.get("arm64", "6.1")
    assert "warning" not in make(tree, "modules", *cross(kernel))
    make(tree, "modules_install", *cross(kernel), f"INSTALL_MOD_PATH={root}")
    make(tree, "install", "autoload_install", f"DESTDIR={root}", "PREFIX=/usr")

    module = next(root.glob("lib/modules/*/*/pmukit-armv8.ko"))
    assert call("/sbin/modinfo", "-F", "version", module) == f"{VERSION}\n"
    assert call(root / "usr/bin/pmu-doctor", "--version") == f"pmu-doctor {VERSION}\n"
    make(tree, "clean")
    assert set(tree.rglob("*")) == pristine


BUSYBOX = {
    "sbin/init": b"#!/bin/busybox sh\nexec /bin/busybox init\n",
    "etc/inittab": b"::sysinit:/bin/busybox sh /etc/rcS\n::once:/init\n",
    "etc/rcS": b"""/bin/busybox mkdir -p /proc /sys; /bin/busybox mount -t proc proc /proc
        /bin/busybox --install -s /bin; mount -t sysfs sysfs /sys
        for script in /etc/init.d/S??*; do $script start; done""",
}
SYSTEMD = {
    "etc/os-release": b"ID=lab\n",
    "etc/systemd/system/lab.service": b"""[Unit]
        DefaultDependencies=no
        Requires=systemd-modules-load.service
        After=systemd-modules-load.service
        [Service]
        ExecStart=/init
        StandardInput=tty-force""",
}


@pytest.mark.parametrize("init, firmware", [
    ("systemd", "wrong-irq"), ("busybox", "no-pmu"), ("busybox", "stock"),
    *(pytest.param(*case, marks=pytest.mark.full)
      for case in [("systemd", "no-pmu"), ("systemd", "stock"), ("busybox", "wrong-irq")])])
def test_it_loads_at_boot_where_it_is_needed(tmp_path, init, firmware):
    host.install("kmod")
    root, kernel = tmp_path / "root", kernels.get("arm64", "6.1")
    release = kernel.headers.name.removeprefix("linux-headers-")
    build.mirror({f"lib/modules/{release}/extra/{name}": data
                  for name, data in build.module(kernel).items()}, root)
    call("/sbin/depmod", "-b", root, release)
    make(lab.ROOT, "autoload_install", f"DESTDIR={root}", f"INIT={init}")

    files = {str(path.relative_to(root)): path.read_bytes()
             for path in root.rglob("*") if path.is_file()}
    (tmp_path / "root.cpio").write_bytes(
        initrd.archive(files | (BUSYBOX if init == "busybox" else SYSTEMD)))
    layers, append = [tmp_path / "root.cpio"], ["rdinit=/sbin/init"]
    if init == "systemd":
        layers.append(initrd.layer(ARM64, ("systemd", "kmod", "dash"), (
            "lib/systemd/systemd", "lib/systemd/systemd-modules-load", "sbin/modprobe", "bin/sh",
            "lib/systemd/system/systemd-modules-load.service")))
        append = ["rdinit=/lib/systemd/systemd", "systemd.unit=lab.service",
                  "systemd.show_status=0", "systemd.log_target=kmsg"]

    # Naming the doctor has the lab put it in /usr/local/bin.
    result = lab.run("virt-a53", f"which pmu-doctor && {COUNTS} && readlink /proc/1/exe && "
                     "echo tainted $(cat /proc/sys/kernel/tainted)", kernel="6.1", driver="intree",
                     firmware=firmware, cpus=1, exact=True, layers=layers, append=append).check()
    assert f"/{init}\n" in result.output
    assert ("pmukit:" in result.console) == (firmware != "stock")
    assert ("tainted 0\n" in result.output) == (firmware == "stock")
    assert ("[took-over]" in result.console) == (firmware == "wrong-irq")


@pytest.mark.full
def test_debs_are_clean_and_dkms_builds_a_module_that_loads(tmp_path):
    host.install("build-essential", "debhelper", "dh-dkms", "lintian", "mmdebstrap", "uidmap")
    call("make", "-C", lab.ROOT, "deb", f"OUT={tmp_path}", env=MAINTAINER)
    debs = sorted(tmp_path.glob(f"*_{VERSION}_*.deb"))
    assert [deb.name.split("_")[0] for deb in debs if "dbgsym" not in deb.name] == \
        ["pmu-doctor", "pmukit-dkms"]
    assert not re.findall(r"^[EW]: .*", call("lintian", *debs), re.M)

    # The root is of the host's architecture, so DKMS cross-builds for the board's kernel.
    kernel = kernels.get("arm64", "6.12")
    release = kernel.headers.name.removeprefix("linux-headers-")
    headers = tmp_path / "headers.tar"
    call("tar", "-cf", headers, "-C", kernel.tree, "usr/src",
         *(path.relative_to(kernel.tree) for path in kernel.tree.glob("usr/lib/linux-kbuild-*")))
    inside = f"""set -e
        dpkg -i /tmp/*.deb; pmu-doctor --version
        mkdir -p /lib/modules/{release}
        ln -s /usr/src/linux-headers-{release} /lib/modules/{release}/build
        dkms install pmukit/{VERSION} -k {release} -a aarch64 || cat /var/lib/dkms/*/*/build/*.log
        cp /lib/modules/{release}/updates/dkms/pmukit-armv8.ko /tmp
        dpkg --purge pmukit-dkms; test -z "$(find /lib/modules /var/lib/dkms -name 'pmukit*')" """
    mode = "root" if os.geteuid() == 0 else "unshare"
    output = call(
        "mmdebstrap", f"--mode={mode}", "--variant=essential", "--format=null",
        "--include=dkms,gcc-aarch64-linux-gnu,libelf1,libfdt1,libssl3",
        f"--customize-hook=copy-in {shlex.join(map(str, debs))} /tmp",
        f"--customize-hook=tar-in {headers} /",
        f'--customize-hook=chroot "$1" sh -c {shlex.quote(inside)}',
        f"--customize-hook=copy-out /tmp/pmukit-armv8.ko {tmp_path}",
        debian.STABLE, "-", debian.mirror(), with_stderr=True)
    assert f"pmu-doctor {VERSION}" in output

    module = shutil.copy(tmp_path / "pmukit-armv8.ko", tmp_path / "from-dkms.ko")
    lab.run("virt-a53", f"insmod from-dkms.ko && {COUNTS}", driver="none", firmware="no-pmu",
            add=[module]).check()
