"""Time and memory at scale: long runs, and many functions, threads, sections and processes."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .figures import Figure, differences, ratios
from .processes import BenchmarkError, Command
from .runs import PROFILE, Effort, Usage, measure, measure_profiled, profile_rows, under_callprof
from .workloads import DUKTAPE, LEAF_CALLS, SHORT_THREADS, many_episodes, many_functions


def _expect_calls(function: str, expected: int, table: str = "profile.csv") -> None:
    """A figure is worthless if the profile behind it is incomplete."""
    counted = sum(int(row["ncalls"]) for row in profile_rows(table) if row["func"] == function)
    if counted != expected:
        raise BenchmarkError(f"the profile has {counted} calls of {function}, not {expected}")


def duktape_footprint(effort: Effort) -> Iterator[Figure]:
    for repeats in (1, 2 if effort.quick else 10):
        command: Command = [DUKTAPE.instrumented(), str(repeats)]
        alone_mb = [measure(command).peak_mb] * effort.rounds
        runs = [measure_profiled(command) for _ in range(effort.rounds)]
        _expect_calls("run_script", repeats)
        title = f"script run {repeats}x"
        yield Figure(f"{title}: exit to CSV", [run.finishing_seconds for run in runs], "s", 1)
        for part, peaks_mb in (
            ("program", [run.program.peak_mb for run in runs]),
            ("program or finisher", [run.whole.peak_mb for run in runs]),
        ):
            yield Figure(f"{title}: extra peak, {part}", differences(peaks_mb, alone_mb), "MB", 64)


def fast_footprint(effort: Effort) -> Iterator[Figure]:
    peaks_mb = []
    for repeats in (1, 2 if effort.quick else 10):
        command: Command = [DUKTAPE.after_inlining(), str(repeats)]
        runs = [measure_profiled(command, "fast") for _ in range(effort.rounds)]
        _expect_calls("duk_eval_raw", repeats)
        title = f"script run {repeats}x"
        peaks_mb.append([run.whole.peak_mb for run in runs])
        yield Figure(f"{title}: exit to CSV", [run.finishing_seconds for run in runs], "s", 1)
        yield Figure(f"{title}: peak, callprof or program", peaks_mb[-1], "MB", 128)
        yield Figure(f"{title}: peak, program", [run.program.peak_mb for run in runs], "MB")
    yield Figure("longer run's peak against the shorter's", ratios(peaks_mb[1], peaks_mb[0]), "x")


def function_count(effort: Effort) -> Iterator[Figure]:
    small, large = (many_functions(effort.scaled(count)) for count in (10_000, 100_000))
    runs = effort.interleave(
        {
            workload.title: partial(measure, under_callprof([workload.instrumented()]))
            for workload in (small, large)
        }
    )
    small_s, large_s = ([run.seconds for run in runs[each.title]] for each in (small, large))
    yield Figure(f"{small.title}: start to CSV", small_s, "s")
    yield Figure(f"{large.title}: start to CSV", large_s, "s", 5)
    yield Figure("larger against smaller (10 is linear)", ratios(large_s, small_s), "x")
    yield Figure(f"{large.title}: peak", [run.peak_mb for run in runs[large.title]], "MB")


def thread_count(effort: Effort) -> Iterator[Figure]:
    threads = effort.scaled(100_000)
    command: Command = [SHORT_THREADS.instrumented(), str(threads)]
    peaks_mb = [measure_profiled(command).whole.peak_mb for _ in range(effort.rounds)]
    _expect_calls("serve_request", threads)
    yield Figure(f"{threads:,} threads: peak, program or finisher", peaks_mb, "MB", 256)


def _measure_episodes(command: Command, sections: int) -> Usage:
    """Removes the profile afterwards, so that the next run is not charged for that."""
    usage = measure(under_callprof(command))
    tables = len(list(PROFILE.glob("profile-episode_*.csv")))
    if tables != sections:
        raise BenchmarkError(f"the profile has {tables} section tables, not {sections}")
    if sections:
        _expect_calls("function_1", 1, f"profile-episode_{sections - 1}.csv")
    shutil.rmtree(PROFILE)
    return usage


def section_count(effort: Effort) -> Iterator[Figure]:
    episodes = effort.scaled(10_000)
    workload = many_episodes(episodes, 200)
    program = workload.instrumented()
    runs = effort.interleave(
        {
            "without": partial(_measure_episodes, [program], 0),
            "with": partial(_measure_episodes, [program, "sections"], episodes),
        }
    )
    each_ms = {name: [1000 * run.seconds / episodes for run in runs[name]] for name in runs}
    added_ms = differences(each_ms["with"], each_ms["without"])
    yield Figure(f"{workload.title}: added to each", added_ms, "ms", 1)
    yield Figure(f"{workload.title}: peak", [run.peak_mb for run in runs["with"]], "MB")


def process_count(effort: Effort) -> Iterator[Figure]:
    tests = effort.scaled(300)
    program = LEAF_CALLS.instrumented()
    Path("CTestTestfile.cmake").write_text(
        "".join(f"add_test(test_{number} [[{program}]] 100)\n" for number in range(tests))
    )
    runs = effort.interleave(
        {
            "alone": partial(measure, ["ctest"]),
            "profiled": partial(measure, under_callprof(["ctest"])),
        }
    )
    _expect_calls("main", tests)
    each_ms = {name: [1000 * run.seconds / tests for run in runs[name]] for name in runs}
    added_ms = differences(each_ms["profiled"], each_ms["alone"])
    yield Figure(f"{tests} tests: each, alone", each_ms["alone"], "ms")
    yield Figure(f"{tests} tests: added to each, finishing included", added_ms, "ms", 5)
