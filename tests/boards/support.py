# SPDX-License-Identifier: GPL-2.0-only
"""What the tests on booted boards share."""

import re
from dataclasses import replace

import pytest

import lab
from lab import kernels, qemu

CPU_CASES = ("every_cpu_counts_and_samples an_event_follows_its_task busy_cpus_share_the_samples "
             "cpus_work_after_hotplug counts_are_sound_while_a_cpu_comes_up "
             "period_one_leaves_the_machine_working "
             "so_does_period_one_on_every_cpu an_unused_pmu_is_silent user_reads_outlast_hotplug")
CAPS = ("cd /sys/bus/event_source/devices; "
        "for pmu in */caps/sampling; do pmu=${pmu%%/*}; echo '#' caps $pmu "
        "$(cat $pmu/cpus $pmu/caps/sampling $pmu/caps/interrupt $pmu/caps/interrupt_source); "
        "done; cd; ")
# One line that shows all that the driver registers.
TRACES = ("echo /sys/bus/event_source/devices/* /sys/kernel/irq/* /proc/sys/kernel/perf_* $(grep "
          "-sh pmukit /proc/interrupts /proc/modules /sys/devices/system/cpu/hotplug/states)")
# And all that the in-tree driver does: names, types, handlers, affinities and its sysctl.
IN_TREE = ("echo $(grep . /sys/bus/event_source/devices/*/type; "
           "grep -sE 'arm-pmu|mips_perf|pmukit' /sys/kernel/irq/*/actions; "
           "grep -s . /proc/irq/*/smp_affinity "
           "/proc/sys/kernel/perf_user_access /proc/sys/kernel/pmukit*)")


def full(*values, **options):
    """Parameters for make check-full alone."""
    return pytest.param(*values, marks=pytest.mark.full, **options)


def on_our_qemu(board, cpu_options):
    """`board` with more options for the emulated CPU, which for a KVM guest is its host's."""
    if board.host:
        return replace(board, host=on_our_qemu(board.host, cpu_options))
    return replace(board, emulator=qemu.patched, cpu=f"{board.cpu},{cpu_options}")


def odd_arm64():
    """A kernel with no tracepoints and with pseudo-NMIs, as none of Debian's is."""
    options = ("FTRACE=n", "ENABLE_DEFAULT_TRACERS=n", "ARM64_PSEUDO_NMI=y")
    return kernels.built(replace(kernels.RECIPES["arm64-kvm"], name="arm64-untraced-nmi",
                                 options=options), "6.12")


def suite(cases=""):
    """The command that runs the guest tests, or some of them."""
    return f"echo 2 > /proc/sys/kernel/perf_event_paranoid; insmod powerdown.ko; pmu-test {cases}"


def caps(result):
    """What CAPS printed, as {PMU: "CPUS SAMPLING INTERRUPT SOURCE"}."""
    return dict(re.findall(r"^# caps (\S+) (.*)$", result.output, re.M))


def log(result):
    """The driver's lines in the kernel's log."""
    return re.findall(r"\] pmukit: (.*)", result.console)


def failed_load(board, params=("",), **options):
    """Try to load with each of `params`. Returns insmod's complaints and the lab's result."""
    tries = "; ".join(f"insmod $LAB_MODULE.ko {param}" for param in params)
    result = lab.run(board, f"{TRACES}; {tries}; {TRACES}", **options).check()
    before, *complaints, after = result.output.splitlines()
    assert before == after
    assert len(complaints) == len(params)
    return complaints, result


def perf_counts(output):
    """From perf stat -x,: {event: its count, or None if it is not supported}."""
    rows = re.findall(r"^(\d+|<not supported>),,(.+?),\d+,", output, re.M)
    return {event: int(count) if count.isdigit() else None for count, event in rows}


def profile(output):
    """From perf report --stdio: {symbol: its percentage}."""
    plain = re.sub(r"\x1b\[\d*m", "", output)
    rows = re.findall(r"^ +([\d.]+)%.* \[[.kgu]\] (\S+)", plain, re.M)
    return {symbol: float(share) for share, symbol in rows}


def assert_75_to_25(output):
    shares = profile(output)
    assert shares.get("work_75") == pytest.approx(75, abs=4), output
    assert shares.get("work_25") == pytest.approx(25, abs=4), output


def unknown_soc(tree: lab.Tree):
    """Take the board out of the table of known SoCs."""
    ours = [name for name in tree.strings("/", "compatible") if name == "arm,vexpress"]
    names = ", ".join(f'"{name}"' for name in ["pmukit,unknown", *ours])
    tree.append(f"/ {{ compatible = {names}; }};")
