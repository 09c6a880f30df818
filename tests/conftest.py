# SPDX-License-Identifier: GPL-2.0-only
"""Count each KTAP case from a guest as a test, and end the run with one line of totals."""

import os
from collections import Counter

import pytest

import resume
import skips
from lab import cache, lint
from lab import ktap as ktap_format
from lab.host import ROOT

outcomes = {}
skip_reasons = Counter()
record = None


def pytest_addoption(parser):
    parser.addoption("--resume", action="store_true",
                     help="leave out the tests that an unfinished run passed on these sources")


def pytest_configure(config):
    global record
    if config.getoption("resume"):
        names = lint.project_files()
        key = cache.digest(*names, *((ROOT / name).read_bytes() for name in names),
                           config.getoption("keyword"), config.getoption("markexpr"), *config.args)
        record = resume.Record(cache.root() / "passed" / key)
        outcomes.update(record.passed)


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not record or item.nodeid not in record.passed]


def pytest_sessionfinish(session):
    if not record or hasattr(session.config, "workerinput"):
        return
    if record.passed and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.exitstatus = pytest.ExitCode.OK
    if session.exitstatus == pytest.ExitCode.OK:
        record.forget()


@pytest.fixture
def ktap(record_property):
    """Judge a lab.Result that holds KTAP, and return {case name: outcome}."""
    def judge(result):
        cases = ktap_format.parse(result.check(None).output)
        failures = []
        for case in cases:
            if case.outcome == "passed":
                record_property("ktap", ("passed", ""))
            elif case.outcome == "skipped" and skips.is_expected(case.note, result):
                record_property("ktap", ("inapplicable", case.note))
            else:
                record_property("ktap", ("failed", ""))
                failures.append(case.note if case.outcome == "failed" else
                                f"{case.name} was skipped, which tests/skips.py does not expect "
                                f"of this boot: {case.note}")
        if failures:
            pytest.fail("\n".join(failures), pytrace=False)
        result.check()
        return {case.name: case.outcome for case in cases}

    return judge


def pytest_runtest_logreport(report):
    counts = outcomes.setdefault(report.nodeid, Counter())
    if report.when == "call":
        for key, value in report.user_properties:
            if key == "ktap":
                counts[value[0]] += 1
                if value[1]:
                    skip_reasons[value[1]] += 1
    # A test that has cases is counted as those, unless it failed where they did not.
    if report.failed:
        counts["failed"] = max(counts["failed"], 1)
    elif not counts and (report.skipped or report.when == "call"):
        counts[report.outcome] = 1
    # With several workers, each report comes here once in the worker and once in their parent.
    if record and report.when == "teardown" and not counts["failed"] and \
            "PYTEST_XDIST_WORKER" not in os.environ:
        record.add(report.nodeid, counts)


def pytest_collectreport(report):
    if not report.passed:
        outcomes[report.nodeid] = Counter([report.outcome])


def pytest_terminal_summary(terminalreporter):
    if skip_reasons:
        terminalreporter.section("cases that do not apply to their boot")
    for reason, count in skip_reasons.most_common():
        terminalreporter.line(f"[{count}] {reason}")


def pytest_unconfigure(config):
    if outcomes and not hasattr(config, "workerinput"):
        total = sum(outcomes.values(), Counter())
        print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
