# SPDX-License-Identifier: GPL-2.0-only
"""The same random event programs on pmukit and on the in-tree driver."""

import re
from itertools import zip_longest

import pytest

import lab
from .support import full

# The programs count their own instructions, so both runs need the same addresses.
COMMAND = """set -e
echo 0 > /proc/sys/kernel/randomize_va_space
sed 's/^event=/listed /' /sys/bus/event_source/devices/arm*/events/*
pmu-random --events
env -i $(which pmu-random) {seeds}
"""

HARDWARE, CACHE, RAW = 0, 3, 4
GENERIC_EVENTS = 10
CACHES = ("L1D", "L1I", "LL", "DTLB", "ITLB", "BPU", "NODE")
OPERATIONS = ("read", "write", "prefetch")
RESULTS = ("access", "miss")
SW_INCR, COMMON_EVENTS = 0, 0x40
# Of each core here, beside its cycle counter.
EVENT_COUNTERS = 6

# Events that one driver alone accepts: {name: (the in-tree driver's answer, pmukit's)}.
CACHE_DIFFERENCES = {
    # pmukit knows the core by its ID register. QEMU's device tree names no core.
    "virt-a53": dict.fromkeys(["L1D prefetch miss", "NODE read access", "NODE write access"],
                              ("ENOENT", "ok")),
    "virt-n2": {},
    # The in-tree driver gives the count of reads for these.
    "virt-a15": dict.fromkeys(["ITLB write miss", "BPU write access", "BPU write miss"],
                              ("ok", "ENOENT")),
}


def observe(board, driver, seeds):
    command = COMMAND.format(seeds=" ".join(map(str, seeds)))
    return lab.run(board, command, driver=driver, exact=True, timeout=900).check().output


def answers(output):
    rows = re.findall(r"^event (\d):(\w+): (\w+)$", output, re.M)
    return {(int(kind), int(config, 0)): answer for kind, config, answer in rows}


def cache_event(config):
    """Its name, or None if perf defines no such event."""
    try:
        return f"{CACHES[config & 0xff]} {OPERATIONS[config >> 8 & 0xff]} {RESULTS[config >> 16]}"
    except IndexError:
        return None


def expected_answers(board, kind, config, theirs, listed):
    """Both drivers' answers to an event: the same, unless a difference is named here."""
    if kind == RAW and SW_INCR < config < COMMON_EVENTS and config not in listed:
        # The in-tree driver lets an event that the core lacks count zero.
        return theirs, "ENOENT"
    if (kind == HARDWARE and config >= GENERIC_EVENTS) or (kind == CACHE
                                                           and not cache_event(config)):
        return "EINVAL", "EINVAL"
    name = cache_event(config) if kind == CACHE else None
    return CACHE_DIFFERENCES[board].get(name, (theirs, theirs))


def steps(output, seed):
    return re.findall(rf"^{seed}\.\d+ .*", output, re.M)


def is_oversized_group(theirs, ours):
    """pmukit refuses a group that cannot fit. The in-tree driver leaves out disabled members."""
    size = re.search(r"\((\d+) cycles, (\d+) others\).*: ok$", theirs)
    if not size or ours != theirs.removesuffix("ok") + "EINVAL":
        return False
    cycles, others = map(int, size.groups())
    return others + max(cycles - 1, 0) > EVENT_COUNTERS


def first_difference(theirs, ours):
    """After one, the two are no longer running the same program."""
    for pair in zip_longest(theirs, ours, fillvalue="(no such step)"):
        if pair[0] != pair[1]:
            return "" if is_oversized_group(*pair) else "in-tree {}\npmukit  {}\n".format(*pair)
    return ""


@pytest.mark.parametrize("board, seeds", [
    ("virt-a53", range(1, 31)),
    full("virt-a53", range(31, 301)),
    full("virt-n2", range(301, 501)),
    # The in-tree ARMv7 driver runs one cycles event at a time, and pmukit one on each counter.
    # An odd seed opens only one.
    full("virt-a15", range(501, 801, 2)),
], ids=lambda value: value if isinstance(value, str) else f"{len(value)}-seeds")
def test_random_programs_see_the_same_on_both_drivers(board, seeds):
    theirs, ours = (observe(board, driver, seeds) for driver in ("intree", "pmukit"))

    assert all(steps(theirs, seed) for seed in seeds)
    differences = "".join(first_difference(steps(theirs, seed), steps(ours, seed))
                          for seed in seeds)
    if differences:
        pytest.fail(differences, pytrace=False)
    # Agreement is worth something only if the programs got this far.
    for seen in (r" e\d+=\d{6}", r"\+=1loops", r"samples=[1-9]", r"ran partly", r"ran never",
                 r"open .*: EOPNOTSUPP", r"open .*: EINVAL", r"period .*: ok"):
        assert re.search(seen, theirs), f"no program saw {seen}"

    listed = {int(code, 0) for code in re.findall(r"^listed (\w+)$", ours, re.M)}
    their_answers, our_answers = answers(theirs), answers(ours)
    assert their_answers[HARDWARE, 0] == "ok"
    assert {event: (answer, our_answers[event]) for event, answer in their_answers.items()} == {
        event: expected_answers(board, *event, answer, listed)
        for event, answer in their_answers.items()}
