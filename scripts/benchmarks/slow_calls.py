"""What the lengths, the slowest calls and the timeline take in memory and on disk."""

from collections.abc import Iterator

from .figures import Figure
from .runs import PROFILE, Effort, measure_profiled
from .workloads import DUKTAPE, long_calls


def slow_calls(effort: Effort) -> Iterator[Figure]:
    functions = effort.scaled(10_000)
    program = long_calls(functions, threads=64).instrumented()
    # The sampled clock keeps the same tables, but nothing of single calls.
    peaks = effort.interleave(
        {
            "timed": lambda: measure_profiled([program]).program.peak_mb,
            "sampled": lambda: measure_profiled([program], "sampled").program.peak_mb,
        }
    )
    added = [
        timed - sampled for timed, sampled in zip(peaks["timed"], peaks["sampled"], strict=True)
    ]
    yield Figure(f"memory for {functions:,} functions on 64 threads", added, "MB", 64)

    measure_profiled([DUKTAPE.instrumented("clang")])
    yield Figure("profile.db of Duktape", [(PROFILE / "profile.db").stat().st_size / 1e6], "MB", 10)
