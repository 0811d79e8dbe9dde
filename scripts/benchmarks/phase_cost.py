"""The cost of a phase beside that of a timed call, and the memory that stopwatches keep."""

from collections.abc import Iterator
from functools import partial

from .figures import Figure, differences, ratios
from .processes import Command
from .runs import Effort, measure_profiled, printed_number, under_callprof
from .workloads import LEAF_CALLS, PHASE_LOOP

PHASES = 10_000_000
EPISODES = 1_000_000
PHASES_PER_EPISODE = 4


def phase_cost(effort: Effort) -> Iterator[Figure]:
    loop = PHASE_LOOP.build()
    many = str(effort.scaled(PHASES))
    commands: dict[str, Command] = {
        "call": under_callprof([LEAF_CALLS.instrumented(), many]),
        "phase": under_callprof([loop, many]),
        "absent": [loop, many],
        "stopwatch": under_callprof([loop, many, "1000"]),
    }
    cost_ns = effort.interleave(
        {name: partial(printed_number, command) for name, command in commands.items()}
    )
    yield Figure("a phase", cost_ns["phase"], "ns")
    yield Figure("a phase, against a timed call", ratios(cost_ns["phase"], cost_ns["call"]), "x", 2)
    yield Figure("a phase, with the library absent", cost_ns["absent"], "ns", 2)
    bound = ratios(cost_ns["stopwatch"], cost_ns["call"])
    yield Figure("a phase with a stopwatch bound, against a timed call", bound, "x", 2)


def stopwatch_memory(effort: Effort) -> Iterator[Figure]:
    def peak_mb(episodes: int) -> float:
        arguments = [str(episodes * PHASES_PER_EPISODE), str(PHASES_PER_EPISODE)]
        return measure_profiled([PHASE_LOOP.build(), *arguments]).program.peak_mb

    episodes = effort.scaled(EPISODES)
    peaks = effort.interleave({"one": partial(peak_mb, 1), "many": partial(peak_mb, episodes)})
    growth = differences(peaks["many"], peaks["one"])
    yield Figure(f"growth over {episodes:,} episodes, a stopwatch each", growth, "MB")
