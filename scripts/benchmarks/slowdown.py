"""The program's own wall time under callprof, against that of its uninstrumented -O2 build."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from .figures import Figure, ratios
from .processes import CALLPROF, output_of
from .runs import PROFILE, Effort, measure, measure_profiled, under_callprof
from .workloads import DUKTAPE, JSON, REAL_PROGRAMS

TARGETS = {
    ("throttle", DUKTAPE, "clang"): 1.3,
    ("throttle", JSON, "clang"): 1.3,
    ("throttle", DUKTAPE, "gcc"): 2.2,
}
GCC_AFTER_INLINING_TARGETS = {"default": 5, "throttle": 1.25}


def _slowdowns(effort: Effort, plain: Path, hooked: Path, mode: str) -> list[float]:
    seconds = effort.interleave(
        {
            "plain": lambda: measure([plain]).seconds,
            "profiled": lambda: measure_profiled([hooked], mode).program.seconds,
        }
    )
    return ratios(seconds["profiled"], seconds["plain"])


def slowdown(mode: str, effort: Effort) -> Iterator[Figure]:
    for compiler in ("clang", "gcc"):
        for workload in (DUKTAPE, JSON):
            plain, hooked = workload.build(compiler), workload.instrumented(compiler)
            values = _slowdowns(effort, plain, hooked, mode)
            target = TARGETS.get((mode, workload, compiler))
            yield Figure(f"{workload.title}, {compiler}", values, "x", target)
    for workload in REAL_PROGRAMS:
        values = _slowdowns(effort, workload.build(), workload.after_inlining(), mode)
        target = GCC_AFTER_INLINING_TARGETS.get(mode)
        yield Figure(f"{workload.title}, gcc after inlining", values, "x", target)


def tuned_flags(effort: Effort) -> Iterator[Figure]:
    for workload, target in ((DUKTAPE, 1.4), (JSON, None)):
        output_of(under_callprof([workload.instrumented()]))
        flags = shlex.split(output_of([CALLPROF, "flags", "--compiler", "gcc", PROFILE]))
        values = _slowdowns(effort, workload.build(), workload.build("gcc", *flags), "default")
        yield Figure(f"{workload.title}, gcc", values, "x", target)
