# SPDX-License-Identifier: GPL-2.0-only
"""Packages of any Debian suite and architecture, through an apt state of the lab's own."""

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from . import cache
from .host import LabError, call

STABLE = "bookworm"
BACKPORTS = "bookworm-backports"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
INDEX_LIFETIME = 3600  # seconds; superseded versions leave the mirror

APT_CONF = """
Dir::State "{state}";
Dir::State::status "/dev/null";
Dir::Cache "{state}";
Dir::Etc::SourceList "{state}/sources.list";
Dir::Etc::SourceParts "{state}/empty";
Dir::Etc::Preferences "{state}/empty/preferences";
Dir::Etc::PreferencesParts "{state}/empty";
#clear APT::Architectures;
#clear APT::Update;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear Acquire::IndexTargets::deb::Contents-deb;
APT::Architecture "{arch}";
APT::Architectures {{ "{arch}"; }};
APT::Default-Release "{suite}";
APT::Install-Recommends "false";
APT::Sandbox::User "root";
APT::Update::Error-Mode "any";
Acquire::Languages "none";
Acquire::GzipIndexes "false";
Acquire::Retries "3";
Dir::Cache::pkgcache "pkgcache.bin";
"""


def host_arch() -> str:
    return call("dpkg", "--print-architecture").strip()


def mirror() -> str:
    """The Debian mirror that the host's apt uses."""
    if os.environ.get("PMUKIT_MIRROR"):
        return os.environ["PMUKIT_MIRROR"]
    # The first form needs downloaded indexes, and in return knows who signed them.
    for query in (["Label: Debian"], ["--no-release-info", f"Release: {STABLE}"]):
        found = call("apt-get", "indextargets", "--format", "$(REPO_URI)", *query,
                     "Component: main").split()
        if found:
            return found[0]
    raise LabError("the host's apt sources name no Debian mirror; set PMUKIT_MIRROR to one")


class Archive:
    """One suite for one architecture, or for "source"."""

    def __init__(self, suite: str, arch: str) -> None:
        self.suite = suite
        self.arch = arch
        self.name = f"apt/{suite}-{arch}"
        self.state = cache.root() / self.name

    def _configure(self) -> None:
        for directory in ("lists/partial", "archives/partial", "empty"):
            (self.state / directory).mkdir(parents=True, exist_ok=True)
        source = self.arch == "source"
        suites = sorted({self.suite.removesuffix("-backports"), self.suite})
        (self.state / "sources.list").write_text("".join(
            f"{'deb-src' if source else 'deb'} [signed-by={KEYRING}] {mirror()} {suite} main\n"
            for suite in suites))
        (self.state / "apt.conf").write_text(APT_CONF.format(
            state=self.state, suite=self.suite, arch=host_arch() if source else self.arch))

    def _apt(self, tool: str, *args: str, cwd: Path | None = None) -> str:
        conf = self.state / "apt.conf"
        stamp = self.state / "updated"
        with cache.locked(self.name):
            if not stamp.exists() or time.time() - stamp.stat().st_mtime > INDEX_LIFETIME:
                self._configure()
                call("apt-get", "-c", conf, "-q", "update")
                stamp.touch()
            try:
                return call(tool, "-c", conf, "-q", *args, cwd=cwd)
            except LabError:
                stamp.unlink()
                raise

    def depends(self, package: str, prefix: str) -> str:
        """The first direct dependency of `package` whose name starts with `prefix`."""
        record = self._apt("apt-cache", "show", "--no-all-versions", package)
        found = re.search(rf"^Depends:.*?[ ,]({re.escape(prefix)}[^ ,\n]*)", record, re.M)
        if not found:
            raise LabError(f"{package} in {self.suite} depends on no {prefix}*")
        return found[1]

    def libraries(self, *packages: str) -> list[str]:
        """The library packages that `packages` need, at any depth."""
        plan = self._apt("apt-get", "--simulate", "install", *packages)
        return re.findall(r"^Inst (z?lib[^ :]+)", plan, re.M)

    @contextlib.contextmanager
    def download(self, *packages: str) -> Iterator[Path]:
        """Yield a directory with the packages' files, checked against the signed index."""
        verb = ["source", "--download-only"] if self.arch == "source" else ["download"]
        with tempfile.TemporaryDirectory(prefix="pmukit-") as directory:
            self._apt("apt-get", *verb, *packages, cwd=Path(directory))
            yield Path(directory)

    def unpack(self, into: Path, *packages: str) -> None:
        with self.download(*packages) as directory:
            for deb in sorted(directory.glob("*.deb")):
                call("dpkg-deb", "-x", deb, into)


def package(name: str, arch: str, suite: str = STABLE) -> Path:
    """The cached, unpacked tree of one package."""
    return cache.entry(f"packages/{name}-{suite}-{arch}",
                       lambda into: Archive(suite, arch).unpack(into, name),
                       f"fetching {name} for {arch}")
