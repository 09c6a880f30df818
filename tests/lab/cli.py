# SPDX-License-Identifier: GPL-2.0-only
"""The command line of scripts/lab."""

import argparse
import json
import shlex
import signal
import sys
from pathlib import Path

from . import bench, host, kdir, kernels, machine, scale, stress, userland
from .boards import BOARDS, QUICK_BOARDS
from .host import LabError, say
from .setup import DRIVERS, FIRMWARES, Setup, find_board

EXIT_USAGE = 2
EXIT_GUEST_PROBLEM = 125


def _boards(_: argparse.Namespace) -> int:
    for board in BOARDS.values():
        print(f"{board.name:<17}{board.summary} (Linux {', '.join(board.kernels)})")
    return 0


def _setup(args: argparse.Namespace) -> int:
    lines = (host.ROOT / "tests/packages.txt").read_text().splitlines()
    host.install(*(line for line in lines if line and not line.startswith("#")))
    for board in QUICK_BOARDS if args.boards else ():
        board.emulator(board.target)
        userland.layers(board.arch, Setup.perf)
        kernels.get(board.flavour, board.kernels[0])
    return 0


def _bench(args: argparse.Namespace) -> int:
    if args.scale:
        growth = scale.run(find_board(args.board), args.kernel)
        print(json.dumps(growth) if args.json else scale.table(growth))
        return 0
    results = bench.run(find_board(args.board), args.kernel)
    print(json.dumps(results) if args.json else bench.table(results))
    return 0


def _print_now(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _run(args: argparse.Namespace) -> int:
    options = {name: value for name, value in vars(args).items()
               if name in Setup.__dataclass_fields__ and value is not None}
    options["board"] = find_board(args.board)
    if args.kdir:
        options["own_kernel"] = kdir.kernel(args.kdir, options["board"])
    return _boot(Setup(**options), args.log)


def _stress(args: argparse.Namespace) -> int:
    return _boot(stress.setup(find_board(args.board), args.kernel, args.exact, args.seed,
                              args.operations, args.cycles, args.seconds, args.cpus,
                              [args.route] if args.route else stress.ROUTES), args.log)


def _boot(setup: Setup, log: Path | None) -> int:
    result = machine.boot(setup, _print_now)
    if log:
        log.write_text(result.console)
    if result.problem or result.status is None:
        sys.stderr.write(result.console)
        say(str(result.problem))
        return EXIT_GUEST_PROBLEM
    return result.status


def _add_run_options(run: argparse.ArgumentParser) -> None:
    add = run.add_argument
    add("board", metavar="BOARD")
    which = run.add_mutually_exclusive_group().add_argument
    which("--kernel", metavar="VERSION", help="default: the first that 'lab boards' lists")
    which("--kdir", metavar="DIR", type=Path, help="boot the kernel that you have built in DIR")
    add("--driver", choices=DRIVERS, help="default: pmukit, loaded, with the in-tree driver off")
    add("--firmware", choices=FIRMWARES, help="damage the device tree or MADT")
    add("--dtb", metavar="FILE", type=Path, help="boot with this device tree")
    add("--cpus", metavar="N", type=int, help="default: the board's, or 1 with --exact")
    add("--exact", action="store_true", help="count instructions, and derive time from them")
    add("--param", metavar="NAME=VALUE", dest="params", action="append",
        help="a module parameter")
    add("--add", metavar="FILE", type=Path, action="append",
        help="put a file in the working directory")
    add("--append", metavar="ARG", action="append", help="a kernel argument")
    add("--cpu-option", metavar="NAME=VALUE", dest="cpu_options", action="append",
        help="an option for QEMU's -cpu, such as pmu=off")
    add("--acpi", metavar="FILE", type=Path, action="append",
        help="an ACPI table (.aml), or an archive of them (.cpio), for the initrd")
    add("--perf", choices=("6.1", "6.12"), help="the version of perf (default: 6.1)")
    add("--head", action="store_true", help="build from the last commit, not the working tree")
    add("--timeout", metavar="SECONDS", type=float, help="call it a hang (default: 300)")
    add("--log", metavar="FILE", type=Path, help="save the console log")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lab", description="Boot emulated boards with pmukit on them.",
        epilog="Downloads and builds are kept in $PMUKIT_CACHE, by default ~/.cache/pmukit.")
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    verbs.add_parser("boards", help="list the boards").set_defaults(verb=_boards)
    run = verbs.add_parser("run", help="run a command on a board, or get a shell there",
                           usage="%(prog)s BOARD [OPTION]... [-- 'SHELL COMMAND']")
    run.set_defaults(verb=_run)
    _add_run_options(run)
    timing = verbs.add_parser("bench", help="measure pmukit and the in-tree driver side by side")
    timing.set_defaults(verb=_bench)
    timing.add_argument("board", metavar="BOARD")
    timing.add_argument("--kernel", metavar="VERSION", default="")
    timing.add_argument("--scale", action="store_true",
                        help="instead, loading with many CPUs and switching with many events")
    timing.add_argument("--json", action="store_true", help="print JSON instead of a table")
    abuse = verbs.add_parser("stress", help="random operations, hotplug and reloading")
    abuse.set_defaults(verb=_stress)
    abuse.add_argument("board", metavar="BOARD")
    abuse.add_argument("--kernel", metavar="VERSION", default="")
    abuse.add_argument("--exact", action="store_true", help="count a known loop meanwhile")
    abuse.add_argument("--cpus", type=int, metavar="N")
    abuse.add_argument("--route", choices=stress.ROUTES, help="only with this module parameter")
    abuse.add_argument("--log", type=Path, metavar="FILE", help="save the console log")
    for name, default, what in (("seed", 1, "of the random numbers"),
                                ("operations", 20000, "in each random phase"),
                                ("cycles", 20, "of hotplug, and of loading"),
                                ("seconds", 60, "the most that a phase takes")):
        abuse.add_argument(f"--{name}", metavar="N", type=int, default=default,
                           help=f"{what} (default: {default})")
    setup = verbs.add_parser("setup", help="install what lint and the tests need on the host")
    setup.set_defaults(verb=_setup)
    setup.add_argument("--boards", action="store_true", help="also fetch or build every board")
    return parser


def main(argv: list[str]) -> int:
    split = argv.index("--") if "--" in argv else len(argv)
    args = _parser().parse_args(argv[:split])
    words = argv[split + 1:]
    args.command = words[0] if len(words) == 1 else shlex.join(words) or None
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return int(args.verb(args))
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (LabError, OSError) as error:
        say(str(error))
        return EXIT_USAGE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
