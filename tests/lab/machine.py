# SPDX-License-Identifier: GPL-2.0-only
"""From a Setup to a running QEMU."""

import ctypes
import os
import secrets
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import cache, firmware, initrd, kdir, kernels, kvm, payload, qemu, uboot, userland, xen
from .arches import ARM64
from .console import Reader, Result
from .devicetree import Tree
from .host import HERE, LabError, call
from .kernels import Kernel
from .setup import Setup, find_board

AARCH32_KERNEL_OFFSET = 0x10000
PR_SET_PDEATHSIG = 1


def _hardware(setup: Setup) -> list[str]:
    board = setup.board
    cpu = filter(None, [board.cpu, board.damage.get(setup.firmware), *setup.cpu_options])
    return [*board.emulator(board.target), "-M", board.machine, "-cpu", ",".join(cpu),
            "-smp", str(setup.cpus), "-m", str(board.memory),
            "-nic", "none", "-display", "none", "-no-reboot", *board.qemu_args, *setup.qemu_args]


def _stock_dtb(setup: Setup) -> Path:
    board = setup.board
    own = setup.own_kernel and kdir.dtb(setup.own_kernel, board.dtb)
    return own or kernels.get(board.flavour, setup.kernel.partition("-")[0]).dtb(board.dtb)


def _set_local_timer_rate(tree: Tree, hz: int) -> None:
    """The node is found by its compatible, because vendors' kernels spell its name otherwise."""
    for node in tree.children("/soc"):
        if "arm,cortex-a9-twd-timer" in tree.strings(node, "compatible"):
            tree.append(f"""/ {{ twd-clock {{
                compatible = "fixed-clock"; #clock-cells = <0>; clock-frequency = <{hz}>; }}; }};
                &{{{node}}} {{ clocks = <&{{/twd-clock}}>; }};""")


def device_tree(setup: Setup, path: Path) -> Tree:
    """Write the tree that `setup` boots with to `path`."""
    board = setup.board
    tree = Tree(path)
    if setup.dtb:
        try:
            # This drops NOP tags, which a boot loader's edits leave and fdtget cannot read.
            call("dtc", "-q", "-f", "-I", "dtb", "-O", "dtb", "-o", path, setup.dtb)
        except LabError:
            raise LabError(f"{setup.dtb} is not a device tree blob; compile it with dtc") from None
    else:
        if board.dtb:
            shutil.copyfile(_stock_dtb(setup), path)
        else:
            call(*_hardware(setup), "-M", f"dumpdtb={path}")
        tree.append(board.dts)
        if board.local_timer_hz:
            _set_local_timer_rate(tree, board.local_timer_hz)
        if board.second_cpu and setup.cpus == 1:
            tree.remove(board.second_cpu)
    firmware.damage_tree(tree, setup.firmware)
    if setup.edit_dt:
        setup.edit_dt(tree)
    return tree


def madt(setup: Setup) -> bytes:
    """The MADT that `setup` boots with. QEMU makes it at run time, so this takes one boot."""
    plain = Setup(setup.board, "cat /sys/firmware/acpi/tables/APIC", kernel=setup.kernel,
                  driver="none", cpus=setup.cpus, cpu_options=setup.cpu_options, exact=setup.exact,
                  qemu_args=setup.qemu_args, head=setup.head)
    saved = cache.entry(f"madt/{cache.digest(*_hardware(plain))}",
                        lambda into: (into / "APIC").write_bytes(boot(plain).check().data),
                        f"reading {setup.board.name}'s MADT")
    stock = (saved / "APIC").read_bytes()
    return stock if setup.firmware == "stock" else firmware.damage_madt(stock, setup.firmware)


def _acpi_archives(setup: Setup) -> list[bytes]:
    """Tables that override the firmware's. They have to come first in the initrd."""
    paths = [Path(path) for path in setup.acpi]
    archives = [path.read_bytes() for path in paths if path.suffix == ".cpio"]
    tables = {path.name: path.read_bytes() for path in paths if path.suffix != ".cpio"}
    if setup.board.tables == "acpi" and setup.firmware != "stock":
        tables["damaged-madt.aml"] = madt(setup)
    if tables:
        archives.append(initrd.archive(
            {f"kernel/firmware/acpi/{name}": data for name, data in tables.items()}))
    return archives


def _write_initrd(setup: Setup, kernel: Kernel, mark: str, path: Path) -> None:
    layers = [*userland.layers(setup.board.arch, setup.perf), *setup.layers,
              *([kvm.vmm_layer()] if setup.board.hosts_guests else [])]
    with path.open("wb") as file:
        for part in [*_acpi_archives(setup), *(Path(layer).read_bytes() for layer in layers),
                     initrd.archive(payload.files(setup, kernel, mark))]:
            file.write(part + bytes(-len(part) % 4))


def _aarch32_image(kernel: Kernel, directory: Path) -> Path:
    tools = ARM64.cross_compile()
    image = directory / "image"
    call(tools + "gcc", f"-DKERNEL_OFFSET={AARCH32_KERNEL_OFFSET}", "-c", HERE / "aarch32.S",
         "-o", image)
    call(tools + "objcopy", "-O", "binary", image)
    image.write_bytes(image.read_bytes().ljust(AARCH32_KERNEL_OFFSET, b"\0")
                      + kernel.image.read_bytes())
    return image


def _direct_image(setup: Setup, kernel: Kernel, directory: Path) -> Path:
    """What QEMU boots when there is no boot loader."""
    if setup.board.aarch32:
        return _aarch32_image(kernel, directory)
    return kernel.unpacked or kernel.image


def _kernel_args(setup: Setup) -> str:
    board = setup.board
    args = [f"console={board.console}", "nokaslr", "printk.time=1", "cryptomgr.notests",
            *board.kernel_args]
    args += ["quiet"] if setup.command is None else ["console_msg_format=syslog", "loglevel=8"]
    if setup.driver != "intree" and board.intree_initcalls:
        args.append(f"initcall_blacklist={board.intree_initcalls}")
    return " ".join([*args, *setup.append])


def _through_uboot(setup: Setup, image: Path, directory: Path) -> list[str]:
    entry = ["label lab", "linux /image", "initrd /initrd", f"append {_kernel_args(setup)}",
             *setup.extlinux, ""]
    uboot.write_disk(directory / "disk", {
        "image": image.read_bytes(), "initrd": (directory / "initrd").read_bytes(),
        "extlinux/extlinux.conf": "\n".join(entry).encode(), **setup.boot_files})
    return ["-bios", str(uboot.image(setup.board.uboot)), "-device", "virtio-blk-device,drive=disk",
            "-drive", f"if=none,id=disk,format=raw,file={directory / 'disk'}"]


def prepare(setup: Setup, directory: Path, mark: str) -> list[str]:
    """Put what the boot needs in `directory`, and return QEMU's command line."""
    board = setup.board
    directory.mkdir(exist_ok=True)
    argv = _hardware(setup)
    if board.tables == "dt":
        argv += ["-dtb", str(device_tree(setup, directory / "board.dtb").path)]
    elif board.tables == "acpi":
        argv += ["-bios", str(qemu.uefi())]
    kernel = setup.own_kernel or kernels.get(board.flavour, setup.kernel)
    _write_initrd(setup, kernel, mark, directory / "initrd")
    if board.uboot:
        argv += _through_uboot(setup, kernel.image, directory)
    elif board.under_xen:
        argv += xen.arguments(board.arch, Tree(directory / "board.dtb"), kernel.image,
                              directory / "initrd", _kernel_args(setup))
    else:
        argv += ["-kernel", str(_direct_image(setup, kernel, directory)),
                 "-initrd", str(directory / "initrd"), "-append", _kernel_args(setup)]
    if board.host:
        return prepare(kvm.host_of(setup, argv, directory), directory / "host", "host")
    if setup.exact:
        # Idle time passes in no time, unless someone is there to type.
        sleep = "on" if setup.command is None else "off"
        argv += ["-icount", f"shift={board.icount_shift},sleep={sleep}"]
    return argv + ["-monitor", "none", "-serial", "stdio" if setup.command is not None
                   else "mon:stdio"]


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _watch(argv: list[str], reader: Reader, timeout: float, typist: uboot.Typist) -> Result:
    deadline = time.monotonic() + timeout
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, preexec_fn=_die_with_parent) as process:
        assert process.stdin and process.stdout
        try:
            while not reader.finished:
                left = deadline - time.monotonic()
                if left <= 0 or not select.select([process.stdout], [], [], left)[0]:
                    return reader.result(f"the guest hung: no end after {timeout:g} s")
                data = os.read(process.stdout.fileno(), 65536)
                if not data:
                    break
                reader.feed(data)
                if keys := typist.answer(data):
                    os.write(process.stdin.fileno(), keys)
            return reader.result("the machine stopped before the command ended")
        finally:
            process.kill()


def boot(setup: Setup, on_output: Callable[[bytes], object] | None = None) -> Result:
    """Boot, run the command, and pass each line of its output to `on_output` as it comes."""
    mark = f"lab-{secrets.token_hex(8)}"
    with tempfile.TemporaryDirectory(prefix="pmukit-") as directory:
        argv = prepare(setup, Path(directory), mark)
        if setup.command is None:
            return Result(subprocess.call(argv, preexec_fn=_die_with_parent), b"", "", None)
        result = _watch(argv, Reader(mark, on_output), setup.timeout, uboot.Typist(setup.prompt))
        return replace(result, setup=setup)


def run(board: str, command: str, **options: Any) -> Result:
    """Run a shell command on a board. The options are Setup's fields."""
    return boot(Setup(find_board(board), command, **options))
