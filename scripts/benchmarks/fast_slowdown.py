"""The program's own wall time under --fast and other profilers, against its plain -O2 build."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .agreement import PERF_RECORD
from .figures import Figure, ratios
from .processes import Command
from .runs import Effort, measure, measure_under, under_callprof
from .workloads import REAL_PROGRAMS, Workload

COMPILERS = ("clang", "gcc")
TARGET_WITH_HOOKS = 1.35
TARGET_WITH_NO_HOOKS = 1.05
UFTRACE_RECORD: Command = ["uftrace", "record", "--force", "--no-libcall", "--no-event"]
CALLGRIND: Command = ["valgrind", "--tool=callgrind", "--callgrind-out-file=callgrind.out"]


def _seconds(launcher: Command, command: Command, has_hooks: bool = False) -> float:
    return measure_under(launcher, command, has_hooks).seconds


def _under_fast(effort: Effort, plain: Path, profiled: Path) -> list[float]:
    seconds = effort.interleave(
        {
            "plain": partial(_seconds, [], [plain]),
            "profiled": partial(
                _seconds, under_callprof([], "fast"), [profiled], profiled != plain
            ),
        }
    )
    return ratios(seconds["profiled"], seconds["plain"])


def _under_others(effort: Effort, workload: Workload) -> Iterator[Figure]:
    plain, with_mcount = workload.build(), workload.build("gcc", "-pg")
    seconds = effort.interleave(
        {
            "plain": partial(_seconds, [], [plain]),
            "perf --call-graph dwarf": partial(_seconds, PERF_RECORD, [plain]),
            "gprof": partial(_seconds, [], [with_mcount]),
        }
    )
    plain_seconds = seconds.pop("plain")
    for name, values in seconds.items():
        yield Figure(f"{workload.title}, gcc: {name}", ratios(values, plain_seconds), "x")
    # uftrace writes gigabytes and callgrind takes long, so they run once.
    slowdown = _seconds(UFTRACE_RECORD, [with_mcount]) / measure([plain]).seconds
    shutil.rmtree("uftrace.data")
    yield Figure(f"{workload.title}, gcc: uftrace", [slowdown], "x")
    slowdown = measure([*CALLGRIND, plain]).seconds / measure([plain]).seconds
    yield Figure(f"{workload.title}, gcc: callgrind", [slowdown], "x")


def fast_slowdown(effort: Effort) -> Iterator[Figure]:
    for workload in REAL_PROGRAMS:
        for compiler in COMPILERS:
            values = _under_fast(
                effort, workload.build(compiler), workload.after_inlining(compiler)
            )
            yield Figure(
                f"{workload.title}, {compiler}: with hooks", values, "x", TARGET_WITH_HOOKS
            )
        yield from _under_others(effort, workload)


def slowdown_with_no_hooks(effort: Effort) -> Iterator[Figure]:
    """Needs many rounds, as the cost is a small part of what single runs vary by."""
    for workload in REAL_PROGRAMS:
        for compiler in COMPILERS:
            plain = workload.build(compiler)
            values = _under_fast(effort, plain, plain)
            yield Figure(f"{workload.title}, {compiler}", values, "x", TARGET_WITH_NO_HOOKS)
