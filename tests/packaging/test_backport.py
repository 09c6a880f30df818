# SPDX-License-Identifier: GPL-2.0-only
"""scripts/backport, on Debian's kernel sources."""

import dataclasses
import json
import os
import shutil
import subprocess

import pytest

import lab
from lab import build, cache, kernels, series
from lab.host import call

SCRIPT = lab.ROOT / "scripts/backport"
# Every file that the script reads or edits.
TOUCHED = (
    "drivers/perf/Kconfig", "drivers/perf/Makefile", "kernel/events/core.c",
    "include/linux/cpuhotplug.h", "include/linux/perf/arm_pmu.h",
    "Documentation/admin-guide/perf/index.rst", "arch/arm64/kvm",
    "arch/mips/loongson2ef", "arch/mips/include/asm/mach-loongson2ef",
    "arch/arm/boot/dts/Makefile",
)
EVERYTHING = ("--with", "exports", "--with", "loongson2-irq", "--dtsi", "renesas/emev2")
full = pytest.mark.full


def backport(tree, *args, script=SCRIPT):
    return subprocess.run([script, tree, *args], capture_output=True, text=True)


def snapshot(tree):
    return {str(path.relative_to(tree)): path.is_file() and path.read_bytes()
            for path in tree.rglob("*") if ".git" not in path.parts}


def git(tree, *args):
    return call("git", "-c", "user.name=tests", "-c", "user.email=tests@localhost", *args, cwd=tree)


@pytest.fixture
def tree(request, tmp_path):
    version = getattr(request, "param", "6.12")
    return shutil.copytree(kernels.source_files(version, *TOUCHED), tmp_path / "a vendor's tree")


@pytest.mark.parametrize("tree", ["6.12", pytest.param("5.10", marks=full)], indirect=True)
def test_a_second_run_changes_nothing_and_remove_restores(tree):
    before = snapshot(tree)
    assert backport(tree, *EVERYTHING).returncode == 0
    after = snapshot(tree)
    assert b"EXPORT_SYMBOL_GPL(perf_event_overflow)" in after["kernel/events/core.c"]
    assert b"pmukit/index" in after["Documentation/admin-guide/perf/index.rst"]
    assert b"cortex-a9-pmu" in after["arch/arm/boot/dts/pmukit/renesas/emev2-pmu.dtsi"]

    for options in EVERYTHING, ():
        assert backport(tree, *options).stdout == "backport: nothing to change\n"
    assert snapshot(tree) == after
    assert backport(tree, "--remove").returncode == 0
    assert snapshot(tree) == before


def test_a_newer_pmukit_updates_the_tree(tree, tmp_path):
    older = tmp_path / "older"
    files = build.sources(False, *build.MODULE_SOURCES, "Kconfig", "patches", "scripts/backport")
    patch = files["patches/perf-exports.patch"].replace(b"+EXPORT_SYMBOL_GPL", b"+EXPORT_SYMBOL")
    build.mirror({**files, "VERSION": b"0.0.1\n", "drivers/perf/gone.c": b"int gone;\n",
                  "patches/perf-exports.patch": patch}, older)
    fresh = shutil.copytree(tree, tmp_path / "fresh")

    assert backport(tree, "--with", "exports", script=older / "scripts/backport").returncode == 0
    assert "update pmukit to" in backport(tree).stdout
    backport(fresh, "--with", "exports")
    assert snapshot(tree) == snapshot(fresh)


def test_the_series_gives_the_same_tree_and_passes_checkpatch(tree, tmp_path):
    direct = shutil.copytree(tree, tmp_path / "direct")
    by_quilt = shutil.copytree(tree, tmp_path / "quilt")
    options = (*EVERYTHING, "--with", "kvm")
    before, out = snapshot(tree), tmp_path / "series"
    assert backport(direct, *options).returncode == 0
    assert backport(tree, *options, "--patches", out).returncode == 0
    assert snapshot(tree) == before

    patches = [out / name for name in (out / "series").read_text().split()]
    assert len(patches) == 4
    git(tree, "init", "-q")
    git(tree, "add", ".")
    git(tree, "commit", "-qm", "vendor")
    git(tree, "am", "-q", *patches)
    for patch in patches:
        call("patch", "-p1", "--no-backup-if-mismatch", "-d", by_quilt, "-i", patch)
    assert snapshot(tree) == snapshot(by_quilt) == snapshot(direct)

    # Signing off, and MAINTAINERS, are for whoever takes the series.
    call("perl", kernels.checkpatch(), "--no-tree", "--terse", "--no-signoff", "--ignore",
         "FILE_PATH_CHANGES,SPDX_LICENSE_TAG", *patches)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("spoil, options, reason", [
    (lambda tree: (tree / "kernel/events/core.c").unlink(), [], "not the top of a kernel"),
    (lambda tree: (tree / "include/linux/cpuhotplug.h").unlink(), [], "needs Linux 4.9 or later"),
    (lambda tree: edit(tree / "drivers/perf/Kconfig", "endmenu", ""), ["--with", "exports"],
     "no place in drivers/perf/Kconfig"),
    (lambda tree: (tree / "arch/arm64/kvm/pmu-emul.c").unlink(),
     ["--with", "exports", "--with", "kvm"], "does not apply"),
    (lambda tree: edit(tree / "arch/arm64/kvm/pmu-emul.c", "out_unlock:", "out:"),
     ["--with", "kvm"], "does not apply"),
    (lambda tree: edit(tree / "include/linux/perf/arm_pmu.h", "cntr_mask", "num_events"),
     ["--with", "kvm"], "only from Linux 6.12"),
    (lambda tree: None, ["--dtsi", "renesas/emev"], "such as renesas/emev2"),
    (lambda tree: backport(tree) and edit(tree / "drivers/perf/pmukit/core/main.c", "err", "e"),
     ["--remove"], "core/main.c has changes that are not pmukit's"),
    (lambda tree: backport(tree) and edit(tree / "drivers/perf/pmukit/backport.json", "{", ""),
     [], "is damaged"),
    (lambda tree: backport(tree) and (tree / "drivers/perf/pmukit/backport.json").unlink(),
     ["--remove"], "backport.json is not"),
    (lambda tree: (tree / "drivers/perf/pmukit").touch(), ["--with", "exports"],
     "drivers/perf/pmukit"),
], ids=["not-a-kernel", "old", "no-menu", "patch", "patch-fits-loosely", "patch-of-no-use", "dtsi",
        "edited", "manifest", "no-manifest", "write-fails"])
def test_a_tree_that_cannot_be_patched_is_left_alone(tree, spoil, options, reason):
    spoil(tree)
    before = snapshot(tree)
    done = backport(tree, *options)
    assert done.returncode == 1
    assert reason in done.stderr and "the tree is unchanged" in done.stderr
    assert snapshot(tree) == before


MAKE_LINE = "obj-$(CONFIG_PMUKIT) += pmukit/\n"
MENU_LINE = 'source "drivers/perf/pmukit/Kconfig"\n'
INNER_MENU = 'menu "Acme"\n\nconfig ACME\n\tbool "Acme"\n\thelp\n\t  if unsure, say N\n\nendmenu\n'


@pytest.mark.parametrize("name, above, line, below", [
    ("Makefile", "obj-y += a.o\nifdef ACME\nobj-y += b.o\nendif\n", MAKE_LINE, ""),
    ("Makefile", "obj-y += a.o\n", MAKE_LINE, "ifeq ($(ACME),y)\nobj-y += b.o\nendif"),
    ("Makefile", "obj-y += a.o\n", MAKE_LINE, "obj-y += b.o \\\n\tc.o \\\n"),
    ("Makefile", f"# {MAKE_LINE}obj-y += a.o\n", MAKE_LINE, ""),
    ("Kconfig", f'menu "PMUs"\n{INNER_MENU}', MENU_LINE, "endmenu"),
    ("Kconfig", f'menu "PMUs"\nif ACME\n{INNER_MENU}endif\n', MENU_LINE, "endmenu # PMUs\n"),
    ("Kconfig", 'menu "PMUs"\n\n', MENU_LINE, f"endmenu\n\nif ACME\n{INNER_MENU}endif\n"),
], ids=["ifdef", "no-newline", "continued", "comment", "inner-menu", "if", "second-menu"])
def test_our_line_stays_out_of_a_vendors_blocks(tree, name, above, line, below):
    path = tree / "drivers/perf" / name
    path.write_text(above + below)
    assert backport(tree).returncode == 0
    assert path.read_text() == above + line + below
    assert backport(tree, "--remove").returncode == 0
    assert path.read_text() == above + below


def test_an_update_moves_a_line_that_is_inside_a_vendors_block(tree):
    path = tree / "drivers/perf/Makefile"
    path.write_text(f"ifdef ACME\nobj-y += b.o\n{MAKE_LINE}endif\n")
    assert backport(tree).returncode == 0
    assert path.read_text() == f"ifdef ACME\nobj-y += b.o\nendif\n{MAKE_LINE}"


def test_edited_files_keep_their_mode_owner_and_links(tree, tmp_path):
    link, target = tree / "drivers/perf/Makefile", tree / "drivers/perf/Makefile.acme"
    link.rename(target)
    link.symlink_to(target.name)
    edited = [target, tree / "drivers/perf/Kconfig", tree / "kernel/events/core.c"]
    for path, mode in zip(edited, (0o755, 0o444, 0o660)):
        path.chmod(mode)
        if os.geteuid() == 0:
            os.chown(path, 1234, 5678)

    def details():
        return [(s.st_mode, s.st_uid, s.st_gid) for s in map(os.lstat, [link, *edited])]

    before, written = details(), target.stat().st_mtime
    assert backport(tree, "--patches", tmp_path / "series").returncode == 0
    assert "+++ b/drivers/perf/Makefile.acme\n" in next(tmp_path.glob("series/0*")).read_text()
    assert backport(tree, "--with", "exports").returncode == 0
    assert MAKE_LINE in target.read_text() and target.stat().st_mtime > written
    assert details() == before
    assert backport(tree, "--remove").returncode == 0
    assert details() == before


def as_released(tree):
    """Leave the tree as the script of commit 0a9a177 did, given one-line files for a driver.

    The manifest is that script's own output. Never regenerate it.
    """
    manifest = lab.ROOT / "tests/packaging/backport-0a9a177.json"
    record = json.loads(manifest.read_text())
    for patch in record["patches"].values():
        call("patch", "-p1", "--no-backup-if-mismatch", "-d", tree, stdin=patch)
    for name in record["files"]:
        cache.update(tree / name, b"released\n")
    home = tree / "drivers/perf/pmukit"
    (home / ".gitignore").write_text(
        "# SPDX-License-Identifier: GPL-2.0-only\n/probed.h\n/socs.h\n")
    shutil.copy(manifest, home / "backport.json")
    edit(tree / "drivers/perf/Kconfig", "\nendmenu", f"\n{MENU_LINE}endmenu")
    for name, line in (("drivers/perf/Makefile", MAKE_LINE),
                       ("Documentation/admin-guide/perf/index.rst", "   pmukit/index\n")):
        (tree / name).write_text((tree / name).read_text() + line)


def test_a_tree_of_the_first_release_updates_and_removes(tree, tmp_path):
    before = snapshot(tree)
    fresh = shutil.copytree(tree, tmp_path / "fresh")
    as_released(tree)
    removed = shutil.copytree(tree, tmp_path / "removed")
    assert backport(removed, "--remove").returncode == 0
    assert snapshot(removed) == before

    assert "update pmukit to" in backport(tree).stdout
    backport(fresh, "--with", "exports", "--with", "kvm")
    assert snapshot(tree) == snapshot(fresh)


def test_an_update_takes_out_a_patch_that_the_kernel_cannot_use(tree, tmp_path):
    edit(tree / "include/linux/perf/arm_pmu.h", "cntr_mask", "num_events")
    fresh = shutil.copytree(tree, tmp_path / "fresh")
    as_released(tree)
    assert "the 'kvm' patch has to go" in backport(tree).stdout
    backport(fresh, "--with", "exports")
    assert snapshot(tree) == snapshot(fresh)


def build_with_pmukit(version, recipe, into):
    """Backport into the lab's source tree, build it, and put the tree back."""
    with kernels.source_tree(version) as source:
        series.apply([], source)
        try:
            call(SCRIPT, source, "--with", "exports")
            return kernels.compile_tree(
                source, cache.root() / f"kernels/objects-{version}-{recipe.name}", recipe, into)
        finally:
            call(SCRIPT, source, "--remove")


@full
@pytest.mark.parametrize("version", ["6.12", "5.10"])
@pytest.mark.parametrize("board, name", [("virt-a53", "arm64-kvm"), ("virt-a15", "arm-small")])
def test_it_boots_as_a_module_and_built_in(ktap, tmp_path, version, board, name):
    recipe = kernels.RECIPES[name]
    module = lab.BOARDS[board].module
    # 5.10's KVM needs networking, and the driver has no use for its tracepoints without it.
    without = ("KVM=n", "FTRACE=n", "ENABLE_DEFAULT_TRACERS=n") * (version == "5.10")

    def build_as(state, *options):
        (tmp_path / state).mkdir(exist_ok=True)
        return build_with_pmukit(version, dataclasses.replace(
            recipe, options=(f"PMUKIT={state}", *without, *options)), tmp_path / state)

    kernel = build_as("m")
    assert "perf_event_overflow" in call("nm", "-u", kernel.tree / f"{module}.ko")
    ktap(lab.run(board, "pmu-test", own_kernel=kernel, add=[kernel.tree / f"{module}.ko"],
                 exact=True, timeout=900))

    with pytest.raises(lab.LabError, match="Kconfig would not set CONFIG_PMUKIT=y"):
        build_as("y")
    result = lab.run(board, "pmu-test", own_kernel=build_as("y", "ARM_PMU=n"), driver="none",
                     firmware="no-pmu", exact=True, timeout=900)
    ktap(result)
    assert "sampling by PPI 7" in result.console
