# SPDX-License-Identifier: GPL-2.0-only
"""Kernels to boot, each with the headers to build modules against."""

import contextlib
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from . import cache, debian, host, series, toolchain, zimage
from .arches import ARM64, ARMHF, MIPS, MIPSEL, Arch

# The last stands for the newest kernel, whatever that has become.
SUITES = {"5.10": "bullseye", "6.1": debian.STABLE, "6.12": debian.BACKPORTS,
          "7.3": "trixie-backports", "7.2": "sid"}
# These pack a kernel's image and device trees apart, and need a newer compiler than the host's.
NEW_SUITES = ("trixie-backports", "sid")
FLAVOURS = {"arm64": ARM64, "armmp": ARMHF, "4kc-malta": MIPSEL}


@dataclass(frozen=True)
class Recipe:
    """A kernel that Debian does not ship: allnoconfig, plus some options."""

    name: str
    arch: Arch
    fragments: tuple[str, ...]      # from kernel-configs/
    image: str = ""                 # among the objects; with none, only headers are made
    options: tuple[str, ...] = ()   # such as "SMP=n", overriding the fragments
    patches: tuple[str, ...] = ()   # from patches/, for a version such as "6.12-patched"
    make: tuple[str, ...] = ()      # more arguments, such as LLVM=1
    packages: tuple[str, ...] = ()  # what those need on the host

    def config(self) -> str:
        lines = [line for name in self.fragments for line in
                 (host.HERE / f"kernel-configs/{name}.config").read_text().splitlines()
                 if line.startswith("CONFIG_")] + [f"CONFIG_{option}" for option in self.options]
        return "".join({line.partition("=")[0]: line + "\n" for line in lines}.values())


RECIPES = {recipe.name: recipe for recipe in (
    Recipe("fuloong2e", MIPSEL, ("common", "fuloong2e"), "vmlinux",
           patches=("loongson2-irq.patch",)),
    Recipe("arm64-kvm", ARM64, ("common", "arm64-virt"), "arch/arm64/boot/Image",
           patches=("kvm-pmu-exports.patch",)),
    # As Android builds its kernels.
    Recipe("arm64-cfi", ARM64, ("common", "virt"), "arch/arm64/boot/Image",
           options=("LTO_CLANG_THIN=y", "CFI_CLANG=y"), make=("LLVM=-16",),
           packages=("clang-16", "lld-16", "llvm-16")),
    Recipe("arm-small", ARMHF, ("common", "virt", "arm"), "arch/arm/boot/zImage"),
    Recipe("malta", MIPSEL, ("common", "malta"), "vmlinux"),
    Recipe("malta-be", MIPS, ("common", "malta"), "vmlinux",
           options=("CPU_LITTLE_ENDIAN=n", "CPU_BIG_ENDIAN=y")),
)}


def _checked(base: str, name: str, *fragments: str, options: tuple[str, ...] = ()) -> Recipe:
    recipe = RECIPES[base]
    return replace(recipe, name=name, fragments=(*recipe.fragments, "debug", *fragments),
                   options=options)


# Kernels that check themselves, by flavour and by the end of a version such as "6.12-debug".
CHECKED = {
    ("arm64", "debug"): _checked("arm64-kvm", "arm64-debug", "kasan"),
    ("arm64", "rt"): _checked("arm64-kvm", "arm64-rt", options=("PREEMPT=n", "PREEMPT_RT=y")),
    ("armmp", "debug"): _checked("arm-small", "arm-debug", "kasan", "arm-boards"),
    ("4kc-malta", "debug"): _checked("malta", "malta-debug"),
    ("fuloong2e", "debug"): _checked("fuloong2e", "fuloong2e-debug"),
}


@dataclass(frozen=True)
class Kernel:
    name: str
    arch: Arch
    tree: Path      # all that came with it: modules and device trees too
    image: Path
    headers: Path   # the KDIR of an out-of-tree build
    make_args: tuple[str, ...] = ()     # what else such a build needs, such as LLVM=1
    unpacked: Path | None = None        # the image in a form that QEMU starts sooner

    def make(self) -> list[str]:
        """The start of a command that builds modules for this kernel."""
        # Headers made without an image come with no list of exports.
        unchecked = [] if self.image.exists() else ["KBUILD_MODPOST_WARN=1"]
        own_tools = ["env", f"PATH={self.tree}/usr/bin:/usr/bin:/bin"]
        # No BTF is made, so it does not matter which pahole the kernel's was made with.
        has_btf = "_BTF=y" in (self.headers / ".config").read_text()
        no_btf = ["CONFIG_DEBUG_INFO_BTF_MODULES=", "CONFIG_PAHOLE_VERSION=0"] * has_btf
        return own_tools + _make(self.headers, self.arch) + no_btf + unchecked + \
            list(self.make_args)

    def dtb(self, name: str) -> Path:
        for folder in "usr/lib/linux-image-*", "usr/lib/modules/*/dtb":
            for path in self.tree.glob(f"{folder}/**/{name}"):
                return path
        raise host.LabError(f"{self.tree} has no {name}; delete that folder to fetch it afresh")


def _make(tree: Path, arch: Arch) -> list[str]:
    return ["make", "-C", str(tree), f"ARCH={arch.kernel}", f"CROSS_COMPILE={arch.cross_compile()}"]


def _fetch(into: Path, flavour: str, version: str) -> None:
    suite, arch = SUITES[version], FLAVOURS[flavour]
    archive = debian.Archive(suite, arch.debian)
    image = archive.depends(f"linux-image-{flavour}", "linux-image-")
    parts = [archive.depends(image, part) for part in ("linux-binary-", "linux-base-")] \
        if suite in NEW_SUITES else [image]
    headers = archive.depends(f"linux-headers-{flavour}", "linux-headers-")
    kbuild = archive.depends(headers, "linux-kbuild-")
    if not headers.startswith(f"linux-headers-{version}."):
        host.say(f"{suite} has moved on from {version}, to {headers}")
    archive.unpack(into, *parts, headers, archive.depends(headers, "linux-headers-"))
    debian.Archive(suite, debian.host_arch()).unpack(into, kbuild)

    # Debian's Makefile names /usr/src. Without a vmlinux, kbuild needs no pahole.
    kdir = into / "usr/src" / headers
    makefile = kdir / "Makefile"
    makefile.write_text("sources := $(realpath $(dir $(realpath $(lastword $(MAKEFILE_LIST))))..)\n"
                        + makefile.read_text().replace("/usr/src/", "$(sources)/"))
    (kdir / "vmlinux").unlink(missing_ok=True)
    if suite in NEW_SUITES:
        toolchain.add(into, suite, arch, kdir, kbuild)
    else:
        # The host's compiler will do for an older kernel.
        variables = kdir / ".kernelvariables"
        variables.write_text(re.sub(r"gcc-\d+", "gcc", variables.read_text()))

    (into / "headers").symlink_to(kdir.relative_to(into))
    found = [*into.glob("boot/vmlinu*"), *into.glob("usr/lib/modules/*/vmlinu*")]
    (into / "image").symlink_to(found[0].relative_to(into))


def _unpacked(tree: Path) -> Path:
    image = tree / "image"
    return cache.entry(f"kernels/{tree.name}/unpacked",
                       lambda into: (into / "image").write_bytes(zimage.unpack(image.read_bytes())),
                       f"unpacking {image}") / "image"


def source(version: str) -> Path:
    """The tarball of Debian's kernel source."""
    name = f"linux-source-{version}"
    return debian.package(name, debian.host_arch(), SUITES[version]) / f"usr/src/{name}.tar.xz"


def unpack_source(into: Path, version: str, *paths: str) -> None:
    """Unpack `paths` of the source, or all but a third of it that is one GPU's registers."""
    host.install("xz-utils")
    host.call("tar", "-I", "xz -T0", "-xf", source(version), "-C", into, "--strip-components=1",
              "--exclude=drivers/gpu/drm/amd/include",
              *(f"linux-source-{version}/{path}" for path in paths))


def source_files(version: str, *paths: str) -> Path:
    """A cached directory with just these files and directories of the kernel's source."""
    return cache.entry(f"sources/{version}-{cache.digest(*paths)}",
                       lambda into: unpack_source(into, version, *paths),
                       f"unpacking {', '.join(paths)} of Linux {version}")


def checkpatch() -> Path:
    return source_files("6.12", "scripts/checkpatch.pl", "scripts/spelling.txt",
                        "scripts/const_structs.checkpatch") / "scripts/checkpatch.pl"


@contextlib.contextmanager
def source_tree(version: str) -> Iterator[Path]:
    """The whole source, for one user at a time."""
    name = f"kernels/source-{version}"
    tree = cache.entry(name, lambda into: unpack_source(into, version),
                       f"unpacking Linux {version}")
    with cache.locked(name):
        yield tree


def compile_tree(tree: Path, objects: Path, recipe: Recipe, into: Path) -> Kernel:
    """Build the source in `tree` under `objects`, and put its image and headers in `into`."""
    host.install("gcc", "libc6-dev", "bc", "bison", "flex", "patch", "perl")
    make = ["nice", *_make(tree, recipe.arch), "-s", host.JOBS, f"O={objects}", *recipe.make]
    cache.update(objects / "lab.config", recipe.config().encode())
    host.call(*make, "KCONFIG_ALLCONFIG=lab.config", "allnoconfig")
    lost = set(re.findall(r"^CONFIG_.*=[^n].*", recipe.config(), re.M)) - \
        set((objects / ".config").read_text().splitlines())
    if lost:
        raise host.LabError(f"Kconfig would not set {' '.join(sorted(lost))}")
    if recipe.image:
        host.call(*make, Path(recipe.image).name, "modules")
        shutil.copy(objects / recipe.image, into / "image")
        for module in objects.rglob("*.ko"):
            shutil.copy(module, into)
    else:
        host.call(*make, "modules_prepare")

    headers = into / "headers"
    unwanted = shutil.ignore_patterns("*.o", "*.a", "*.cmd", "boot", "dtc")
    for root in (tree, objects):
        for name in ("include", "scripts", f"arch/{recipe.arch.kernel}"):
            shutil.copytree(root / name, headers / name, ignore=unwanted, dirs_exist_ok=True)
    for path in (tree / "Makefile", objects / ".config", *objects.glob("Module.symvers")):
        shutil.copy(path, headers)
    return Kernel(into.name, recipe.arch, into, into / "image", headers, recipe.make)


def built(recipe: Recipe, version: str) -> Kernel:
    host.install(*recipe.packages)
    release = version.removesuffix("-patched")
    patches = [host.ROOT / "patches" / name for name in recipe.patches if release != version]

    def fill(into: Path) -> None:
        # Source and objects are kept: kernels with and without patches share most of both.
        with source_tree(release) as tree:
            series.apply(patches, tree)
            compile_tree(tree, cache.root() / f"kernels/objects-{release}-{recipe.name}", recipe,
                         into)

    name = f"{version}-{recipe.name}"
    key = cache.digest(recipe.config(), *map(Path.read_bytes, patches))
    tree = cache.entry(f"kernels/{name}-{key}", fill, f"building Linux {name}, for some minutes")
    return Kernel(name, recipe.arch, tree, tree / "image", tree / "headers", recipe.make)


def get(flavour: str, version: str) -> Kernel:
    """One of Debian's kernels, or one from RECIPES."""
    release, _, variant = version.partition("-")
    if recipe := CHECKED.get((flavour, variant)):
        return built(recipe, f"{release}-patched" if flavour == "fuloong2e" else release)
    if variant == "fallbacks":
        return replace(get(flavour, release), name=f"{version}-{flavour}",
                       make_args=("PMUKIT_FALLBACKS=1",))
    if variant == "cfi":
        return built(RECIPES["arm64-cfi"], release)
    if flavour == "4kc-malta" and SUITES.get(version) != debian.STABLE:
        flavour = "malta"
    if flavour == "arm64" and version.endswith("-patched"):
        return built(replace(RECIPES["arm64-kvm"], patches=("perf-exports.patch",)), version)
    if flavour in RECIPES:
        return built(RECIPES[flavour], version)
    name = f"{version}-{flavour}"
    host.install("libelf1")
    tree = cache.entry(f"kernels/{name}", lambda into: _fetch(into, flavour, version),
                       f"fetching Debian's {version} kernel for {flavour}")
    return Kernel(name, FLAVOURS[flavour], tree, tree / "image", (tree / "headers").resolve(),
                  unpacked=_unpacked(tree) if flavour == "armmp" else None)
