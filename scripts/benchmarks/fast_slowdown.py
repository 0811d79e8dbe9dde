"""The program's own wall time under --fast and other profilers, against its plain -O2 build."""

import shutil
from collections.abc import Iterator
from functools import partial

from .agreement import PERF_RECORD
from .figures import Figure, ratios
from .processes import Command
from .runs import Effort, measure, measure_under, under_callprof
from .workloads import REAL_PROGRAMS, Workload

TARGETS = {"with hooks": 1.35, "with no hooks": 1.05}
UFTRACE_RECORD: Command = ["uftrace", "record", "--force", "--no-libcall", "--no-event"]
CALLGRIND: Command = ["valgrind", "--tool=callgrind", "--callgrind-out-file=callgrind.out"]


def _seconds(launcher: Command, command: Command) -> float:
    return measure_under(launcher, command).seconds


def _under_fast(effort: Effort, workload: Workload, compiler: str) -> Iterator[Figure]:
    plain, fast = workload.build(compiler), under_callprof([], "fast")
    seconds = effort.interleave(
        {
            "plain": partial(_seconds, [], [plain]),
            "with hooks": partial(_seconds, fast, [workload.after_inlining(compiler)]),
            "with no hooks": partial(_seconds, fast, [plain]),
        }
    )
    for name, target in TARGETS.items():
        values = ratios(seconds[name], seconds["plain"])
        yield Figure(f"{workload.title}, {compiler}: {name}", values, "x", target)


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
        yield from _under_fast(effort, workload, "clang")
        yield from _under_fast(effort, workload, "gcc")
        yield from _under_others(effort, workload)
