"""Agreement with perf: the sum, over functions, of the smaller of two shares of self time.

callprof measures hooks after inlining. perf samples the uninstrumented one, and time in
libraries goes to the nearest function of the program, as it does in callprof.
"""

import re
import sqlite3
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from .figures import Figure
from .processes import BenchmarkError, Command, output_of
from .runs import PROFILE, Effort, under_callprof
from .workloads import REAL_PROGRAMS

Shares = dict[str, float]

PERF_RECORD: Command = [
    "perf",
    "record",
    "-e",
    "cpu-clock",
    "-F",
    "4000",
    "--call-graph",
    "dwarf",
    "--no-buildid-cache",
]
PERF_SCRIPT: Command = ["perf", "script", "-F", "ip,sym,dso", "--no-inline", "--no-demangle"]
PERF_FRAME = re.compile(r"^\s*[0-9a-f]+ (\S+) \((.*)\)$", re.MULTILINE)
TARGETS = {"sampled": 0.8}


class Symbols:
    """A program's functions. The first of several names for one address stands for all.

    The pieces and copies that gcc makes, such as `parse.part.0`, differ between builds, so they
    have the name of their function.
    """

    def __init__(self, program: Path) -> None:
        self.by_address: dict[int, str] = {}
        self.by_alias: dict[str, str] = {}
        for line in sorted(output_of(["nm", "--defined-only", "-P", program]).splitlines()):
            name, kind, address = line.split()[:3]
            if kind in "tTwW":
                function = name.partition(".")[0]
                self.by_alias[name] = self.by_address.setdefault(int(address, 16), function)


def shares_of(weights: Iterable[tuple[str, float]]) -> Shares:
    sums: Shares = defaultdict(float)
    for function, weight in weights:
        sums[function] += weight
    total = sum(sums.values())
    if not total:
        raise BenchmarkError("no time was found in the program's functions")
    return {function: weight / total for function, weight in sums.items()}


def perf_shares(program: Path) -> Shares:
    output_of([*PERF_RECORD, "-o", "perf.data", "--", program])
    names = Symbols(program).by_alias
    innermost = []
    for stack in output_of([*PERF_SCRIPT, "-i", "perf.data"]).split("\n\n"):
        frames = PERF_FRAME.findall(stack)
        own = [names[name] for name, file in frames if file == str(program) and name in names]
        innermost += own[:1]
    return shares_of((function, 1) for function in innermost)


def callprof_shares(program: Path, mode: str) -> Shares:
    output_of(under_callprof([program], mode))
    names = Symbols(program).by_address
    with closing(sqlite3.connect(PROFILE / "profile.db")) as database:
        rows = database.execute(
            "SELECT address, tottime FROM function_totals JOIN functions USING (id)"
        ).fetchall()
    return shares_of((names.get(address, hex(address)), seconds) for address, seconds in rows)


def overlap(first: Shares, second: Shares) -> float:
    return sum(min(share, second.get(function, 0)) for function, share in first.items())


def _agreement(mode: str, effort: Effort, compiler: str) -> Iterator[Figure]:
    by_workload = []
    for workload in REAL_PROGRAMS:
        perf = partial(perf_shares, workload.build(compiler))
        callprof = partial(callprof_shares, workload.after_inlining(compiler), mode)
        shares = effort.interleave({"truth": perf, "callprof": callprof, "perf again": perf})
        overlaps = {
            name: list(map(overlap, shares["truth"], shares[name]))
            for name in ("callprof", "perf again")
        }
        for name, values in overlaps.items():
            yield Figure(f"{workload.title}, {compiler}: {name}", values)
        by_workload.append(overlaps["callprof"])
    means = [statistics.fmean(one_round) for one_round in zip(*by_workload, strict=True)]
    yield Figure(f"mean of the three, {compiler}: callprof", means, at_least=TARGETS.get(mode))


def agreement(mode: str, effort: Effort) -> Iterator[Figure]:
    for compiler in ("clang", "gcc"):
        yield from _agreement(mode, effort, compiler)
