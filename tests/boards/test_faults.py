# SPDX-License-Identifier: GPL-2.0-only
"""Loading and unloading while the kernel refuses each of the driver's requests in turn."""

import errno
import re
from collections import Counter

import pytest

import lab
from lab.setup import find_board
from .rigging import rig
from .support import IN_TREE, TRACES, full, unknown_soc

# Round 0 refuses nothing. It sets the standard, and makes the mappings that are there to stay.
SWEEP = """set -e
knob=/sys/module/failcall/parameters
load() {{
    echo $2 > $knob/nth
    if insmod rigged.ko {params}; then
        set -- $1 /sys/bus/event_source/devices/*/caps/sampling
        read sampling < $2
        read source < ${{2%/*}}/interrupt_source
        echo "$1 route: $sampling $source"
        echo "$1 line:" $(grep pmukit /proc/interrupts | cut -d: -f1)
        # pmu-test counts a task, which takes one PMU, and makes Linux 6.1 keep the module.
        if [ $sampling = none ] || [ $# -gt 2 ] || [ $LAB_KERNEL = 6.1 ]; then
            perf stat -a -A -x, -e cycles true 2>&1 | tee /tmp/counts
            [ $(grep -c '^CPU[0-9]*,[1-9]' /tmp/counts) = $(nproc) ]
        else
            pmu-test every_cpu_counts_and_samples
        fi
        rmmod $LAB_MODULE
    fi
    read held < $knob/held
    echo "$1 left: $held" $({traces})
}}

insmod failcall.ko {failcall}
dmesg -c > /dev/null
for n in $(seq 0 1000); do
    echo "=== round $n"
    load faulty $n
    log=$(dmesg -rc)
    echo "$log"
    case $n$log in
    0*) ;;
    *"failcall: refused"*) {recheck} ;;
    *) break ;;
    esac
done
"""
RECHECK = "load clean 0; dmesg -c > /dev/null"

# What a failed takeover has given back must work, and be fit to take over again.
RECHECK_IN_TREE = f"pmu-test every_cpu_counts_and_samples; {RECHECK}"
HAND_BACK = "cpuhp_state_add_instance cpu_pm_register"

ALWAYS = ("alloc", "cpuhp_setup_state", "perf_event_create_kernel_counter", "perf_pmu_register")


def field(text, name):
    found = re.search(rf"^{name}: (.*)", text, re.M)
    return found and found[1]


def judge(text, standard, recheck):
    """Check one round. Returns the function that was refused, and the route taken without it."""
    route = field(text, "faulty route")
    after_refusal = text.rpartition("failcall: refused")[2]
    if not route:
        assert re.search(r"^<3>.*\] pmukit: ", after_refusal, re.M), f"no error logged in\n{text}"
    left, expected = (field(output, "faulty left") for output in (text, standard))
    # No driver can unpin a line that the kernel refuses to move. The next clean unload must.
    if "refused irq_set_affinity to steered_free" in text:
        pinned = rf"/proc/irq/{field(text, 'faulty line')}/smp_affinity:\S+"
        left, expected = (re.sub(pinned, "", traces) for traces in (left, expected))
    assert left == expected, text
    if recheck:
        assert field(text, "clean route") == field(standard, "faulty route"), text
        assert field(text, "clean left") == field(standard, "faulty left"), text
    return re.search(r"failcall: refused (\w+)", text)[1], route


def case(name, board, kernel, route, reaches, quick=False, **options):
    """`reaches` holds parts of the names of functions that this case is there to refuse."""
    return (pytest.param if quick else full)(board, kernel, route, reaches.split(), options,
                                             id=f"{board}-{kernel}-{name}")


@pytest.mark.parametrize("board, kernel, route, reaches, options", [
    # To save time, this one's only clean load is the last.
    case("brief", "virt-a53", "6.12", "irq firmware",
         "request_percpu_irq of_mapping cpu_pm sysctl", quick=True, cpus=1, recheck=""),
    case("takeover", "virt-a53", "6.12", "irq soc-table", f"request_percpu_irq sysctl {HAND_BACK}",
         quick=True, cpus=1, recheck="", driver="intree", firmware="wrong-irq"),
    case("takeover-two-pmus", "virt-mixed", "6.12", "irq firmware", HAND_BACK, cpus=2,
         driver="intree", params="takeover=always", recheck=RECHECK_IN_TREE),
    case("takeover", "sabrelite", "6.12", "irq firmware", f"irq_force_affinity {HAND_BACK}",
         cpus=1, driver="intree", params="takeover=always", recheck=RECHECK_IN_TREE),
    case("takeover", "malta-74k", "6.12", "irq firmware", "request_threaded_irq",
         driver="intree", params="takeover=always", recheck=RECHECK_IN_TREE),
    case("takeover", "virt-a53", "6.12-debug", "irq soc-table", HAND_BACK, cpus=1,
         driver="intree", firmware="wrong-irq"),
    case("acpi", "virt-n2-acpi", "6.12", "irq firmware", "acpi_get_table fwspec_mapping"),
    case("discovery", "virt-a53", "6.12", "irq discovery", "fwspec_mapping irqchip_state",
         firmware="no-pmu", edit_dt=unknown_soc),
    # The driver falls back from some errors where it gives up at a lack of memory.
    case("timer", "virt-a53", "6.12", "timer none", "", params="route=timer",
         failcall=f"error={errno.EIO}"),
    case("two-pmus-lasting", "virt-mixed", "6.12", "irq firmware", "request_percpu_irq", cpus=2,
         failcall="lasting=1"),
    # A load is slow on a 32-bit Arm kernel, and far slower with several CPUs.
    case("named", "virt-a15", "6.12", "irq parameter", "fwspec_mapping request_percpu_irq",
         params="irq=ppi:7", cpus=1, firmware="no-pmu"),
    case("spi", "sabrelite", "6.12", "irq firmware", "request_threaded_irq irq_set_affinity",
         cpus=1),
    case("firmware", "malta-74k", "6.1", "irq firmware", "request_threaded_irq"),
    case("discovery", "malta-24k", "6.1", "irq discovery", "request_threaded_irq",
         firmware="wrong-irq"),
    case("timer", "fuloong2e", "6.12", "timer none", ""),
    case("firmware", "virt-a53", "6.12-debug", "irq firmware", "request_percpu_irq of_mapping"),
    case("shared", "sabrelite", "6.12-debug", "shared-irq firmware",
         "request_threaded_irq irq_set_affinity", cpus=2),
    case("firmware", "malta-24k", "6.12-debug", "irq firmware", "request_threaded_irq"),
])
def test_each_refused_call_is_survived(tmp_path, board, kernel, route, reaches, options):
    options = {"driver": "none", **options}
    recheck = options.pop("recheck", RECHECK)
    script = SWEEP.format(params=options.pop("params", ""), failcall=options.pop("failcall", ""),
                          recheck=recheck, traces=f"{TRACES}; {IN_TREE}")
    result = lab.run(board, script, kernel=kernel, timeout=1800,
                     add=[rig(find_board(board), kernel, tmp_path)], **options).check()

    standard, *rounds, last = re.split(r"^=== round \d+\n", result.output, flags=re.M)[1:]
    assert field(standard, "faulty route") == field(last, "faulty route") == route
    assert field(standard, "faulty left").startswith(" /sys"), "a clean unload leaves something"
    assert "failcall: refused" not in last

    outcomes = Counter(judge(text, standard, recheck) for text in rounds)
    for (function, fallback), times in outcomes.items():
        print(f"{times} x {function}: {fallback or 'not loaded'}")
    assert "[hand-back-failed]" not in result.output
    for part in [*ALWAYS, *reaches]:
        assert any(part in function for function, _ in outcomes), f"{part} was never refused"
