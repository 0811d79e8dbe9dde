"""Every benchmark. To add one, write a function that yields figures, and give it a row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from . import growth, scale, verdicts
from .agreement import agreement
from .call_cost import call_cost
from .fast_agreement import fast_agreement
from .fast_slowdown import fast_slowdown, slowdown_with_no_hooks
from .figures import Figure
from .html_report import html_report
from .merge import merge
from .namesakes import namesakes
from .phase_cost import phase_cost, stopwatch_memory
from .runs import Effort
from .slow_calls import slow_calls
from .slowdown import slowdown, tuned_flags
from .stage_share import stage_share
from .worktime import worktime


@dataclass(frozen=True)
class Benchmark:
    """`measure` is called in an empty folder, which is removed afterwards."""

    name: str
    summary: str
    rounds: int
    measure: Callable[[Effort], Iterator[Figure]]


def _per_mode(
    name: str,
    summary: str,
    rounds: int,
    measure: Callable[[str, Effort], Iterator[Figure]],
    modes: str,
) -> list[Benchmark]:
    return [
        Benchmark(f"{name}:{mode}", summary, rounds, partial(measure, mode))
        for mode in modes.split()
    ]


BENCHMARKS = [
    *_per_mode(
        "call", "cost of a call against the floor", 11, call_cost, "default sampled cpu fast"
    ),
    Benchmark("phase", "cost of a phase of callprof.h", 11, phase_cost),
    Benchmark("stopwatches", "memory of a stopwatch per episode", 3, stopwatch_memory),
    Benchmark(
        "footprint:default", "Duktape's finishing time and memory", 3, scale.duktape_footprint
    ),
    Benchmark("footprint:fast", "the same under --fast", 3, scale.fast_footprint),
    Benchmark("html", "the HTML report: size, opening and panning", 3, html_report),
    Benchmark("functions", "programs of very many functions", 5, scale.function_count),
    Benchmark("threads", "very many short threads", 3, scale.thread_count),
    Benchmark("sections", "a section per episode, finishing included", 3, scale.section_count),
    Benchmark("ctest", "many short processes under ctest", 5, scale.process_count),
    Benchmark("tenfold", "ten times the threads, sections, and so on", 3, growth.tenfold),
    Benchmark("ended-threads", "memory of large threads that have ended", 3, growth.ended_threads),
    Benchmark("late-sections", "sections in a large program", 5, growth.section_in_large_program),
    Benchmark("reloads", "a throttled library that is loaded again", 3, growth.reloads),
    Benchmark("merge", "the profiles of a large job", 3, merge),
    Benchmark("namesakes", "diff of executables that share functions", 3, namesakes),
    Benchmark("false-alarms", "callprof bench on an unchanged program", 1, verdicts.false_alarms),
    Benchmark("catches", "callprof bench on a function made slower", 1, verdicts.catches),
    *_per_mode("slowdown", "against plain -O2", 5, slowdown, "default throttle sampled"),
    Benchmark("slowdown:fast", "against plain -O2, beside other profilers", 15, fast_slowdown),
    Benchmark("slowdown:no-hooks", "--fast on plain -O2", 201, slowdown_with_no_hooks),
    Benchmark("flags", "slowdown after one round of callprof flags", 5, tuned_flags),
    *_per_mode("share", "a stage of tiny calls", 5, stage_share, "default throttle sampled fast"),
    *_per_mode("agreement", "self time against perf", 3, agreement, "default throttle sampled"),
    Benchmark("agreement:fast", "the same, with the functions of libraries", 3, fast_agreement),
    Benchmark("slow-calls", "memory and disk for single calls", 1, slow_calls),
    Benchmark("worktime", "summed worktime against processor time", 5, worktime),
]
