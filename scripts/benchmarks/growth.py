"""How the cost grows with ten times the threads, sections, processes or modules."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .figures import Figure, ratios
from .processes import BenchmarkError, Command
from .runs import (
    PROFILE,
    Effort,
    ProfiledUsage,
    measure_profiled,
    printed_number,
    profile_rows,
    under_callprof,
)
from .workloads import MANY_OF_EACH, PLUGIN, RELOADS, large_threads, late_sections

# Ten is linear. Larger tables also miss the processor's caches more often.
ABOUT_TEN = 15

# What each task has, as many_of_each.c spells it, and the larger number of tasks.
CASES = {
    "threads": ("t", 20_000),
    "sections of one name": ("s", 10_000),
    "sections left open": ("o", 10_000),
    "processes": ("p", 2_000),
    "modules with namesakes": ("m", 5_000),
    "threads and sections": ("ts", 10_000),
    "threads, sections, modules": ("tsm", 3_000),
    "all four": ("ptsm", 2_000),
}


def _measure_calls(command: Command, function: str, expected: int) -> ProfiledUsage:
    """Removes the profile afterwards, so that the next run is not charged for that."""
    usage = measure_profiled(command)
    counted = sum(int(row["ncalls"]) for row in profile_rows() if row["func"] == function)
    if counted != expected:
        raise BenchmarkError(f"the profile has {counted} calls of {function}, not {expected}")
    shutil.rmtree(PROFILE)
    return usage


def _ten_times(
    effort: Effort, command: Command, function: str, count: int
) -> tuple[list[ProfiledUsage], list[ProfiledUsage]]:
    """Runs the command with a tenth of `count`, and with all of it."""
    runs = effort.interleave(
        {
            name: partial(_measure_calls, [*command, str(size)], function, size)
            for name, size in (("small", count // 10), ("large", count))
        }
    )
    return runs["small"], runs["large"]


def tenfold(effort: Effort) -> Iterator[Figure]:
    plugin = shutil.copy(PLUGIN.instrumented(), "plugin.so")
    for number in range(max(count for kinds, count in CASES.values() if "m" in kinds)):
        Path(f"{number}.so").hardlink_to(plugin)
    for title, (kinds, count) in CASES.items():
        command: Command = [MANY_OF_EACH.instrumented(), kinds]
        sizes = _ten_times(effort, command, "handle_item", effort.scaled(count))
        small, large = ([run.program.seconds for run in runs] for runs in sizes)
        yield Figure(f"{title}: the program", ratios(large, small), "x", ABOUT_TEN)
        small, large = ([run.finishing_seconds for run in runs] for runs in sizes)
        yield Figure(f"{title}: exit to CSV", ratios(large, small), "x", ABOUT_TEN)


def ended_threads(effort: Effort) -> Iterator[Figure]:
    count = effort.scaled(1_000)
    sizes = _ten_times(effort, [large_threads(2_000).instrumented()], "work", count)
    small, large = ([run.whole.peak_mb for run in runs] for runs in sizes)
    yield Figure(f"{count:,} threads of 2,000 functions: peak", large, "MB", 256)
    yield Figure("against a tenth as many", ratios(large, small), "x", 3)


def section_in_large_program(effort: Effort) -> Iterator[Figure]:
    program = late_sections(effort.scaled(10_000)).instrumented()
    runs = effort.interleave(
        {
            "alone": partial(printed_number, under_callprof([program])),
            "late": partial(printed_number, under_callprof([program, "start-up"])),
        }
    )
    yield Figure("a section of one call, after a large start-up", runs["late"], "us")
    yield Figure("against one with no start-up", ratios(runs["late"], runs["alone"]), "x", 3)


def reloads(effort: Effort) -> Iterator[Figure]:
    command: Command = [RELOADS.instrumented(), PLUGIN.instrumented(), str(effort.scaled(10**8))]
    slowdowns = [printed_number(under_callprof(command, "throttle")) for _ in range(effort.rounds)]
    yield Figure("a throttled library's third load against its first", slowdowns, "x", 1.5)
