# SPDX-License-Identifier: GPL-2.0-only
"""The boards, as data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from . import qemu
from .arches import ARM64, ARMHF, MIPS, MIPSEL, Arch

DEBIAN_ARM = ("6.12", "6.1", "5.10", "5.10-fallbacks", "7.2")


@dataclass(frozen=True)
class Board:
    name: str
    summary: str
    arch: Arch                  # of the programs
    flavour: str                # of the kernel
    module: str
    intree_initcalls: str       # what to blacklist to keep the in-tree driver off
    target: str                 # qemu-system-TARGET
    machine: str
    cpu: str
    emulator: Callable[[str], list[str]] = qemu.stock
    kernels: tuple[str, ...] = DEBIAN_ARM  # the first is the default
    cpus: int = 2
    min_cpus: int = 1
    max_cpus: int = 8
    memory: int = 512           # MiB
    console: str = "ttyAMA0"
    qemu_args: tuple[str, ...] = ()
    kernel_args: tuple[str, ...] = ()
    tables: str = "dt"          # what describes the PMU: "dt", "acpi" or "none"
    dtb: str = ""               # a tree from the kernel's package; by default QEMU's own
    dts: str = ""               # source that completes the stock tree
    second_cpu: str = ""        # a node to take out of the stock tree when there is one CPU
    local_timer_hz: int = 0     # QEMU's rate for a Cortex-A9's timer, if the SoC's clocks differ
    rtc_wakes: bool = True      # the alarm of its RTC, if it has one, can end a suspend
    aarch32: bool = False       # a 32-bit kernel on a 64-bit core
    uboot: str = ""             # it boots from a disk, through this build of U-Boot
    under_xen: bool = False     # its kernel is the first domain of Xen
    on_demand: bool = False     # only the full tests use it, so nothing is built for it ahead
    icount_shift: int = 0       # an instruction takes 2 ** this nanoseconds when counted
    always_exact: bool = False
    hosts_guests: bool = False  # it has KVM, and a QEMU of its own
    host: "Board | None" = None  # it is a KVM guest on this board
    # With no tables: the -cpu options that stand for each kind of firmware damage.
    damage: Mapping[str, str] = field(default_factory=dict)


VIRT_A53 = Board(
    "virt-a53", "Cortex-A53, GICv2, PPI 7",
    arch=ARM64, flavour="arm64", module="pmukit-armv8",
    intree_initcalls="armv8_pmu_driver_init,arm_pmu_acpi_init",
    target="aarch64", machine="virt", cpu="cortex-a53")

VIRT_N2 = replace(
    VIRT_A53, name="virt-n2", summary="Neoverse N2, GICv3, PPI 7",
    machine="virt,gic-version=3", cpu="neoverse-n2", kernel_args=("arm64.nopauth",))

# With firmware and ACPI, QEMU would leave out a device that its tree describes.
VIRT_UBOOT = replace(
    VIRT_A53, name="virt-uboot", summary="Cortex-A53, booted by U-Boot from extlinux.conf",
    machine="virt,acpi=off", uboot="overlays")

VIRT_A15 = Board(
    "virt-a15", "Cortex-A15, GICv2, PPI 7",
    arch=ARMHF, flavour="armmp", module="pmukit-armv7",
    intree_initcalls="armv7_pmu_driver_init,armv8_pmu_driver_init,register_armv7_pmu_driver",
    target="arm", machine="virt,highmem=off", cpu="cortex-a15",
    # The flush that init.sh waits for can hold a CPU for a minute on a busy host.
    kernel_args=("rcupdate.rcu_cpu_stall_timeout=200", "watchdog_thresh=60"),
    # QEMU wires the interrupt but leaves the node empty.
    dts='/ { pmu { compatible = "arm,cortex-a15-pmu"; interrupts = <1 7 0xff04>; }; };')

# In Secure state the event counters stand still, as on locked silicon.
VEXPRESS_A15 = replace(
    VIRT_A15, name="vexpress-a15", summary="Cortex-A15, an SPI for each CPU",
    emulator=qemu.patched, target="aarch64", machine="vexpress-a15,secure=off", max_cpus=2,
    dtb="vexpress-v2p-ca15-tc1.dtb", dts="")

KVM_HOST = replace(
    VIRT_N2, name="kvm-host", summary="Neoverse N2 as a KVM host, with VHE",
    machine="virt,gic-version=3,virtualization=on", cpus=1, memory=1536, hosts_guests=True)

KVM_HOST_NVHE = replace(
    KVM_HOST, name="kvm-host-nvhe", summary="Cortex-A53 as a KVM host, without VHE",
    cpu="cortex-a53")

KVM_GUEST = replace(
    VIRT_N2, name="kvm-guest", summary="a guest of kvm-host, whose driver is the in-tree one",
    host=KVM_HOST, cpus=1, max_cpus=4, memory=384)

KVM_GUEST_NVHE = replace(
    KVM_GUEST, name="kvm-guest-nvhe", summary="a guest of kvm-host-nvhe", host=KVM_HOST_NVHE,
    cpu="cortex-a53")

MALTA_24K = Board(
    "malta-24k", "MIPS 24K, two counters on the timer's interrupt",
    arch=MIPSEL, flavour="4kc-malta", kernels=("6.1", "6.12", "6.12-debug"),
    module="pmukit-mips32", intree_initcalls="init_hw_perf_events",
    emulator=qemu.patched, target="mips64el", machine="malta", cpu="24Kf,pmu=on",
    cpus=1, max_cpus=1, memory=256, console="ttyS0", tables="none",
    # The kernel times its CPU against the RTC for a second or two.
    qemu_args=("-rtc", "clock=vm", "-global", "mc146818rtc.x-skip-waits=on", "-vga", "none"),
    icount_shift=3, always_exact=True,
    damage={"no-irq": "pmu-irq=0", "wrong-irq": "pmu-irq=7,pmu-ippci=4"})


def _on_one_line(virt: Board, core: str, *built: str) -> Board:
    """The i.MX6's wiring, on a core that can count user mode alone."""
    return replace(virt, name=f"{virt.name}-shared", summary=f"{core}, SPI 15 for all CPUs",
                   emulator=qemu.patched, target="aarch64", machine=f"{virt.machine},x-pmu-spi=15",
                   kernels=(*DEBIAN_ARM, *built),
                   dts=virt.dts + "&{/pmu} { interrupts = <0 15 4>; };")


def _harsh(virt: Board, core: str, faults: str = "", dts: str = "") -> Board:
    """Every fault of real hardware that leaves a working PMU."""
    return replace(virt, name=f"{virt.name}-harsh", emulator=qemu.patched, target="aarch64",
                   summary=f"{core} with garbage at reset, and a late, lossy, edge-triggered PPI",
                   cpu=f"{virt.cpu},x-pmu-garbage=1,x-pmu-late=300,x-pmu-miss=200{faults}",
                   dts=virt.dts + "&{/pmu} { interrupts = <1 7 0xff01>; };" + dts)


def _dead(virt: Board, core: str) -> Board:
    return replace(virt, name=f"{virt.name}-dead", emulator=qemu.patched, target="aarch64",
                   summary=f"{core} whose PMU reads as zero, as in a Xen guest",
                   cpu=f"{virt.cpu},x-pmu-dead=1", dts="/ { pmu { status = \"disabled\"; }; };")


def _xen(virt: Board, core: str) -> Board:
    return replace(virt, name=virt.name.replace("virt", "xen"), summary=f"{core} under Xen",
                   machine=f"{virt.machine},virtualization=on", cpus=1, memory=1536,
                   under_xen=True, on_demand=True)


# Each CPU is the first thread of its core. The second is Linux's to know of, not to run on.
THREADS = """/ { cpus { /delete-node/ cpu-map; }; };
    &{/cpus} { cpu-map { cluster0 { core0 { thread0 { cpu = <&{/cpus/cpu@0}>; }; }; }; }; };"""

BOARDS = {board.name: board for board in (
    replace(VIRT_A53,
            kernels=(*DEBIAN_ARM, "7.3", "6.12-patched", "6.12-debug", "6.12-rt", "6.12-cfi")),
    replace(VIRT_N2, max_cpus=64),
    replace(VIRT_N2, name="virt-n2-acpi", summary="Neoverse N2, UEFI and ACPI, GSIV 23",
            tables="acpi"),
    replace(VIRT_A15, kernels=(*DEBIAN_ARM, "6.12-debug")),
    replace(VIRT_A15, name="virt-a53-32", summary="Cortex-A53 under a 32-bit kernel, PPI 7",
            target="aarch64", machine="virt,highmem=off,virtualization=on", cpu="cortex-a53",
            aarch32=True,
            # Debian's armmp has no PMUv3 driver, so the second name lets the ARMv7 one bind.
            # The entry stub goes on relaying PSCI calls, so its page must outlive the boot.
            dts='''/ {
                pmu { compatible = "arm,cortex-a53-pmu", "arm,cortex-a7-pmu"; };
                reserved-memory {
                    #address-cells = <2>; #size-cells = <2>; ranges;
                    stub@40080000 { reg = <0 0x40080000 0 0x1000>; };
                };
            };'''),
    VIRT_UBOOT,
    replace(VIRT_UBOOT, name="virt-uboot-plain", uboot="plain",
            summary="Cortex-A53, booted by a U-Boot with no overlays"),
    # A GIC with one CPU has no target masks. Linux can then interrupt itself, as perf's signals
    # need, only if it expects no other CPU.
    replace(VEXPRESS_A15, second_cpu="/cpus/cpu@1"),
    replace(VEXPRESS_A15, name="vexpress-a9", summary="Cortex-A9, an SPI for each CPU",
            machine="vexpress-a9,secure=off", cpu="cortex-a9", max_cpus=4,
            dtb="vexpress-v2p-ca9.dtb"),
    # QEMU's model of its RTC accepts an alarm, and never raises it.
    replace(VEXPRESS_A15, name="sabrelite", summary="i.MX6 Quad, Cortex-A9, SPI 94 for all CPUs",
            machine="sabrelite", cpu="cortex-a9,spniden=on", cpus=4, max_cpus=4, memory=1024,
            dtb="imx6q-sabrelite.dtb", console="ttymxc1", qemu_args=("-serial", "null"),
            kernels=(*DEBIAN_ARM, "6.12-debug"), rtc_wakes=False, local_timer_hz=100_000_000),
    replace(VEXPRESS_A15, name="smdkc210", summary="Exynos 4210, Cortex-A9, lines on a combiner",
            machine="smdkc210", cpu="cortex-a9", memory=1024, dtb="exynos4210-smdkv310.dtb",
            console="ttySAC0"),
    replace(VEXPRESS_A15, name="raspi2b", summary="Pi 2, Cortex-A7, a controller for each CPU",
            machine="raspi2b", cpu="cortex-a7", cpus=4, min_cpus=4, max_cpus=4, memory=1024,
            dtb="bcm2836-rpi-2-b.dtb"),
    replace(VEXPRESS_A15, name="cubieboard", summary="Allwinner A10, Cortex-A8, no GIC",
            machine="cubieboard", cpu="cortex-a8", cpus=1, max_cpus=1, memory=1024,
            dtb="sun4i-a10-cubieboard.dtb", console="ttyS0",
            dts="&{/pmu} { interrupts = <66>; };"),
    replace(VIRT_A53, name="virt-a53-spi", summary="Cortex-A53, an SPI for each CPU",
            emulator=qemu.patched, machine="virt,x-pmu-spis=116", max_cpus=2,
            dts="&{/pmu} { interrupts = <0 116 4>, <0 117 4>; };"),
    _harsh(VIRT_A53, "Cortex-A53", ",x-pmu-sibling=1", THREADS),
    _harsh(VIRT_A15, "Cortex-A15"),
    _dead(VIRT_N2, "Neoverse N2"),
    _dead(VIRT_A15, "Cortex-A15"),
    _xen(VIRT_N2, "Neoverse N2"),
    _xen(VIRT_A15, "Cortex-A15"),
    _on_one_line(VIRT_A15, "Cortex-A15", "6.12-debug"),
    _on_one_line(VIRT_A53, "Cortex-A53", "6.12-debug", "6.12-rt"),
    replace(VIRT_A53, name="virt-mixed", summary="Cortex-A53 and Cortex-A72 by turns, PPI 7",
            emulator=qemu.patched, machine="virt,x-odd-cpus=cortex-a72", cpus=4),
    replace(VIRT_A53, name="virt-a53-chain", summary="Cortex-A53 with the CHAIN event",
            emulator=qemu.patched, cpu="cortex-a53,x-pmu-extras=on"),
    replace(VIRT_N2, name="virt-n2-extras",
            summary="Neoverse N2 with thresholds and an instruction counter",
            emulator=qemu.patched, cpu="neoverse-n2,x-pmu-extras=on"),
    KVM_HOST,
    KVM_HOST_NVHE,
    KVM_GUEST,
    KVM_GUEST_NVHE,
    replace(KVM_GUEST, name="kvm-guest-acpi", summary="a guest of kvm-host, UEFI and ACPI",
            tables="acpi"),
    replace(KVM_GUEST_NVHE, name="kvm-guest-32", summary="a 32-bit guest of kvm-host-nvhe",
            arch=ARMHF, flavour="armmp", module=VIRT_A15.module,
            intree_initcalls=VIRT_A15.intree_initcalls, kernel_args=(),
            machine="virt,gic-version=3,highmem=off",
            dts='/ { pmu { compatible = "arm,cortex-a53-pmu", "arm,cortex-a7-pmu"; }; };'),
    MALTA_24K,
    replace(MALTA_24K, name="malta-34k", summary="MIPS 34K, four counters for two VPEs",
            cpu="34Kf,pmu=on", cpus=2, max_cpus=2),
    replace(MALTA_24K, name="malta-74k", summary="MIPS 74K, four counters on their own interrupt",
            cpu="74Kf,pmu=on,pmu-irq=6"),
    # QEMU adds the GIC only with a second CPU, which Debian's kernel cannot start.
    replace(MALTA_24K, name="malta-p5600", summary="MIPS P5600, with the counters' line on a GIC",
            cpu="P5600,pmu=on,pmu-irq=0", kernels=("6.1",), damage={},
            qemu_args=(*MALTA_24K.qemu_args, "-smp", "2"), kernel_args=("ieee754=relaxed",)),
    replace(MALTA_24K, name="malta-be", summary="MIPS 34K, big-endian", cpu="34Kf,pmu=on", cpus=2,
            max_cpus=2, arch=MIPS, flavour="malta-be", kernels=("6.12",), target="mips",
            on_demand=True),
    replace(MALTA_24K, name="fuloong2e", summary="Loongson 2E, two counters in one register",
            flavour="fuloong2e", kernels=("6.12", "6.12-patched", "6.1", "6.12-debug"),
            module="pmukit-loongson2", intree_initcalls="", machine="fuloong2e",
            cpu="Loongson-2E,pmu=on,x-user-r2=on", damage={}),
)}

QUICK_BOARDS = [board for board in BOARDS.values() if not board.on_demand]
