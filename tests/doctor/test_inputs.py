# SPDX-License-Identifier: GPL-2.0-only
"""The forms that users have, and those that the doctor refuses."""

import gzip
import json
import lzma
import struct

import pytest

from lab.host import call

from .samples import AFFINITY, SPIS, acpidump, madt, pmu, table, tree
from .support import compile_dts, read_tree

SOURCE = tree(pmu(SPIS + AFFINITY), cores=["arm,cortex-a53"] * 18)
MADT = madt(23, 23, 0)
DUMP = acpidump(table(b"APIC" * 20, b"DSDT"), MADT, table(bytes(40), b"GTDT"))

TEXT_FORMS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: f"\xe9$ dump\n{text}".encode("latin-1"),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "prompts": lambda text: f"root@pi:~# dump\n<stdout>: Warning\n{text}root@pi:~# ".encode(),
    "prompt-and-crlf": lambda text: f"$ cat /boot/*\n{text}$ \n".replace("\n", "\r\n").encode(),
    "coloured-prompt": lambda text: f"\x1b[1;32mpi\x1b[0m$ dump\n{text}".encode(),
    "last-line-a-comment": lambda text: f"{text}// see a; b".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
DAMAGED_TEXT = {
    "CR alone": lambda text: ("// x\n" + text).replace("\n", "\r").encode(),
    "UTF-16 text": lambda text: text.encode("utf-16"),
    "iconv": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no-break spaces": lambda text: text.replace("  ", "\xa0 ").encode(),
    "colour codes": lambda text: text.replace("    ", "\x1b[1;32m    \x1b[0m").encode(),
}


@pytest.fixture
def dtb(tmp_path):
    return compile_dts(SOURCE, tmp_path / "reference.dtb").read_bytes()


def summary(doctor, *args, **options):
    data = json.loads(doctor.run("check", "--json", *args, **options).stdout)
    return data["verdict"], data["cpus"], data["sampling"]


def summary_of(doctor, tmp_path, data):
    (tmp_path / "input").write_bytes(data)
    from_file = summary(doctor, tmp_path / "input")
    assert summary(doctor, "-", stdin=data) == from_file
    return from_file


@pytest.mark.parametrize("form", [bytes, gzip.compress, lambda data: data + bytes(9000),
                                  lambda data: data + b"\xff" * 999],
                         ids=["plain", "gzip", "zeros", "erased-flash"])
def test_binary(doctor, tmp_path, dtb, form):
    assert summary_of(doctor, tmp_path, form(dtb)) == ("partial", 18, "0-3")
    assert summary_of(doctor, tmp_path, form(MADT)) == ("partial", 3, "0-1")


@pytest.mark.parametrize("form", TEXT_FORMS)
def test_text(doctor, tmp_path, form):
    assert summary_of(doctor, tmp_path, TEXT_FORMS[form](SOURCE)) == ("partial", 18, "0-3")
    assert summary_of(doctor, tmp_path, TEXT_FORMS[form](DUMP)) == ("partial", 3, "0-1")


@pytest.mark.parametrize("cause", DAMAGED_TEXT)
def test_damaged_text_is_named(doctor, cause):
    for text in (SOURCE, DUMP):
        assert cause in doctor.refusal("check", stdin=DAMAGED_TEXT[cause](text))


def test_output_of_the_acpi_tools(doctor, tmp_path):
    (tmp_path / "APIC").write_bytes(MADT)
    call("iasl", "-d", "APIC", cwd=tmp_path)
    dump = call("acpidump", "-f", tmp_path / "APIC")
    assert summary(doctor, stdin=dump.encode()) == ("partial", 3, "0-1")
    assert summary(doctor, tmp_path / "APIC.dsl") == ("partial", 3, "0-1")
    assert summary(doctor, tmp_path) == ("partial", 3, "0-1")


def test_source_in_a_kernel_tree(doctor, tmp_path):
    header = tmp_path / "scripts/dtc/include-prefixes/dt-bindings/gic.h"
    board = tmp_path / "arch/arm/board.dts"
    header.parent.mkdir(parents=True)
    board.parent.mkdir(parents=True)
    board.with_name("soc.dtsi").write_text(SOURCE.replace("<0 1", "<GIC_SPI 1"))
    board.write_text('#include <dt-bindings/gic.h>\n#include "soc.dtsi"\n')
    assert "check it inside its kernel tree" in doctor.refusal("check", board)
    header.write_text("#define GIC_SPI 0\n")
    assert summary(doctor, board) == ("partial", 18, "0-3")
    board.write_bytes(b"$ cat board.dts\r\n" + board.read_bytes().replace(b"\n", b"\r\n"))
    assert summary(doctor, board) == ("partial", 18, "0-3")


def test_copy_of_proc_device_tree(doctor, tmp_path, dtb):
    folder = tmp_path / "device-tree"
    for path, node in reversed(read_tree(tmp_path / "reference.dtb").items()):
        (folder / path[1:]).mkdir(parents=True, exist_ok=True)
        for name, value in {"name": b"x\0", **node}.items():
            (folder / path[1:] / name).write_bytes(value)
    (folder / "loop").symlink_to(folder)
    assert summary(doctor, folder) == ("partial", 18, "0-3")
    doctor.fix(folder, tmp_path / "new.dtb", "--irq", "ppi:7")
    cpus = [path for path in read_tree(tmp_path / "new.dtb") if path.startswith("/cpus/")]
    assert cpus == [f"/cpus/cpu@{n:x}" for n in range(18)]


@pytest.mark.parametrize("data, words", [
    (b"", "an empty file"),
    (b"hello\n", "plain text"),
    (b"\x7fELF" + bytes(60), "an ELF program"),
    (lzma.compress(b"x"), "xz data"),
    (gzip.compress(MADT)[:-12], "gzip data that is cut short"),
    (bytes(range(256)), "binary data"),
    (table(bytes(40), b"GTDT"), "the ACPI table GTDT"),
    (b'pmu { compatible = "x"; };', "no /dts-v1/ line"),
    (b"/dts-v1/;\n/ {\n pmu { oops };\n};\n", "dtc refuses it: Error: <stdin>:3"),
    (MADT[:100], f"cut short at 100 of {len(MADT)} bytes"),
    (MADT.replace(b"\x0c\x18", b"\x0c\x00"), "has a length of 0"),
    (table(bytes(8) + b"\x0b\x52" + bytes(70)), "at byte 44 has a length of 82"),
    (acpidump(table(bytes(40), b"GTDT")).encode(), "no MADT in it"),
    (acpidump(MADT).replace("    0030:", "oops").encode(), "line 6: the MADT's dump jumps"),
    (acpidump(MADT)[:400].encode(), "the MADT's dump ends after"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusal_says_what_it_is(doctor, data, words):
    assert words in doctor.refusal("check", "-", stdin=data)


def test_damaged_trees(doctor, tmp_path, dtb):
    assert "cut short at 200" in doctor.refusal("check", stdin=dtb[:200])
    # A length of -12 makes libfdt 1.6 return to the same property for ever.
    length = struct.unpack_from(">I", dtb, 8)[0] + 12
    looping = dtb[:length] + struct.pack(">i", -12) + dtb[length + 4:]
    assert "a damaged device tree" in doctor.refusal("check", stdin=looping)
    fit = compile_dts("/dts-v1/; / { images { }; };", tmp_path / "image.itb")
    assert "FIT image" in doctor.refusal("check", fit)


def test_limits(doctor, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate((64 << 20) + 1)
    assert "limit of 64 MiB" in doctor.refusal("check", tmp_path / "huge")
    assert "limit of 64 MiB" in doctor.refusal("check", stdin=gzip.compress(bytes(65 << 20), 1))
    assert "limit of 64 MiB" in doctor.refusal("check", "/dev/zero")

    def nested(depth):
        return compile_dts(tree("n { " * depth + "}; " * depth), tmp_path / "deep.dtb")

    assert doctor.check(nested(64)).verdict == "no-counting"
    assert "deeper than the limit of 64" in doctor.refusal("check", nested(65))


def test_one_bad_file_does_not_stop_the_others(doctor, tmp_path, dtb):
    done = doctor.run("check", "--json", tmp_path / "absent", tmp_path / "reference.dtb")
    assert done.returncode == 2
    assert "absent: No such file" in done.stderr
    assert json.loads(done.stdout)["verdict"] == "partial"


def test_odd_names_stay_text(doctor, tmp_path):
    name = "it's \"a\\b\"\n\x1b[0m é \udcff.dtb"
    compile_dts(tree(), tmp_path / "plain.dtb").rename(tmp_path / name)
    data = json.loads(doctor.run("check", "--json", name, cwd=tmp_path).stdout)
    assert data["file"] == name.replace("\udcff", "\ufffd")
    assert "fix 'it'\\''s " in data["findings"][0]["fix"]
    assert "\x1b" not in doctor.run("check", name, cwd=tmp_path).stdout


@pytest.mark.parametrize("args, words", [
    (["mend"], "unknown command 'mend'"),
    (["check", "--jsno"], "unknown option --jsno"),
    (["check", "--irq", "ppi:7"], "--irq does not go with"),
    (["fix", "x", "-o"], "-o needs a value"),
    (["fix", "x"], "-o with the file to write"),
    (["fix", "x", "-o", "y.txt"], "must end in .dtso"),
    (["fix", "x", "-o", "y.dtb", "--tree", "0"], "--tree takes a number from 1"),
    (["check", "--kernel", "new", "x"], "not a kernel's version"),
    (["check", "--arch", "mips", "x"], "write arm for a 32-bit kernel, or arm64"),
])
def test_bad_usage(doctor, args, words):
    assert words in doctor.refusal(*args)
