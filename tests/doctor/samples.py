# SPDX-License-Identifier: GPL-2.0-only
"""Small device trees and MADTs."""

import struct

SPIS = "interrupts = <0 10 4>, <0 11 4>, <0 12 4>, <0 13 4>;"
AFFINITY = "interrupt-affinity = <&cpu0>, <&cpu1>, <&cpu2>, <&cpu3>;"
PPI = "interrupts = <1 7 4>;"
BIG_LITTLE = ["arm,cortex-a53"] * 2 + ["arm,cortex-a72"] * 2


def pmu(body="", core="cortex-a53", name="pmu"):
    return f'{name} {{ compatible = "arm,{core}-pmu"; {body} }};'


def controller(label, compatible, count, extra=""):
    return f"""{label}: {label} {{ compatible = "{compatible}"; interrupt-controller;
               #interrupt-cells = <{count}>; #address-cells = <0>; {extra} }};"""


def tree(body="", cores=("arm,cortex-a53",) * 4, soc="acme,board", gic=None, tail="",
         mpidrs=None):
    cpus = "".join(f"""
        cpu{n}: cpu@{at:x} {{ device_type = "cpu"; compatible = "{core}"; reg = <{at}>; }};"""
                   for n, (core, at) in enumerate(zip(cores, mpidrs or range(len(cores)))))
    return f"""/dts-v1/;
/ {{
    compatible = "{soc}";
    #address-cells = <1>;
    #size-cells = <1>;
    interrupt-parent = <&gic>;
    cpus {{
        #address-cells = <1>;
        #size-cells = <0>;{cpus}
    }};
    {gic or controller("gic", "arm,gic-400", 3)}
    {body}
}};
{tail}"""


PARTITIONED_GIC = controller("gic", "arm,gic-v3", 4, """ppi-partitions {
    little: part0 { affinity = <&cpu0 &cpu1>; }; big: part1 { affinity = <&cpu2 &cpu3>; }; };""")


def gicc(uid, gsiv=23, flags=1, spe=21, trbe=31, efficiency=0, length=82):
    entry = struct.pack("<BBHIIIIIQQQQIQQBBHH", 0x0B, length, 0, uid, uid, flags, 0, gsiv,
                        0, 0, 0, 0, 25, 0, uid, efficiency, 0, spe, trbe)
    return entry[:length]


GICD = struct.pack("<BBHIQIB3x", 0x0C, 24, 0, 0, 0x8000000, 0, 3)


def table(body, signature=b"APIC", oem_revision=1):
    data = bytearray(struct.pack("<4sIBB6s8sI4sI", signature, 36 + len(body), 5, 0, b"ACME  ",
                                 b"BOARD   ", oem_revision, b"ACME", 1) + body)
    data[9] = -sum(data) % 256
    return bytes(data)


def madt(*cpus, **header):
    """Each CPU is its performance interrupt, or gicc()'s arguments."""
    entries = [gicc(n, **(cpu if isinstance(cpu, dict) else {"gsiv": cpu}))
               for n, cpu in enumerate(cpus)]
    return table(bytes(8) + GICD + b"".join(entries), **header)


def acpidump(*tables):
    lines = []
    for data in tables:
        lines.append(f"{data[:4].decode()} @ 0x0000000000000000")
        for at in range(0, len(data), 16):
            row = data[at:at + 16]
            text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
            lines.append(f"    {at:04X}: {row.hex(' ').upper():<47}  {text}")
        lines.append("")
    return "\n".join(lines) + "\n"
