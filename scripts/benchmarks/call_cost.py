"""The cost of one call, as a multiple of the floor: two readings of the processor's counter."""

from collections.abc import Iterator
from functools import partial

from .figures import Figure, ratios
from .processes import Command
from .runs import Effort, printed_number, under_callprof
from .workloads import CLOCK_FLOOR, LEAF_CALLS

CALLS = 10_000_000
# For tools that make a system call, or write to disk, for each call.
FEWER_CALLS = 1_000_000
# No call this deep has a path, and so a frame, of its own.
PAST_THE_BUDGETS = "1100"
TARGETS = {"callprof, default": 1.25, "callprof, sampled": 0.6}


def _commands(effort: Effort, mode: str, threads: int) -> dict[str, Command]:
    many = [str(effort.scaled(CALLS)), str(threads)]
    few = [str(effort.scaled(FEWER_CALLS)), str(threads)]
    hooked = LEAF_CALLS.instrumented()
    size = few if mode == "cpu" else many
    profiled: Command = [hooked, *size]
    return {
        "floor": ["env", f"LD_PRELOAD={CLOCK_FLOOR.build()}", hooked, *many],
        f"callprof, {mode}": under_callprof(profiled, mode),
        "the same, past the budgets": under_callprof([*profiled, PAST_THE_BUDGETS], mode),
        "gcc's hooks after inlining": under_callprof([LEAF_CALLS.after_inlining(), *size], mode),
        "the same, without callprof": [LEAF_CALLS.after_inlining(), *many],
        "glibc's empty hooks": [hooked, *many],
        "gprof": [LEAF_CALLS.build("gcc", "-pg"), *many],
        "uftrace": ["uftrace", "record", "--no-libcall", "--no-event", hooked, *few],
    }


def call_cost(mode: str, effort: Effort) -> Iterator[Figure]:
    for threads, title in ((1, "one thread"), (2, "two threads")):
        commands = _commands(effort, mode, threads)
        call_ns = effort.interleave(
            {name: partial(printed_number, command) for name, command in commands.items()}
        )
        floor_ns = call_ns.pop("floor")
        yield Figure(f"{title}: floor", floor_ns, "ns")
        for name, values in call_ns.items():
            yield Figure(f"{title}: {name}", ratios(values, floor_ns), "x", TARGETS.get(name))
