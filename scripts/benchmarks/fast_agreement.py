"""Agreement of --fast with perf, with the functions of libraries as rows of their own.

perf samples the uninstrumented build. A library's function is known by its address, since the two
tools choose differently among its aliases. What perf cannot name is one row for each library, and
the kernel is one row.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from .agreement import Shares, Symbols, overlap, shares_of
from .figures import Figure, differences
from .processes import Command, output_of
from .runs import PROFILE, Effort, under_callprof
from .workloads import REAL_PROGRAMS

# With -g, perf prints an address as an offset in its file.
PERF_RECORD: Command = ["perf", "record", "-e", "cpu-clock", "-F", "4000", "-g"]
PERF_SCRIPT: Command = ["perf", "script", "-F", "ip,sym,symoff,dso", "--no-inline", "--no-demangle"]
PERF_FRAME = re.compile(r"^\s*([0-9a-f]+) (\S+?)(?:\+0x([0-9a-f]+))? \((.*)\)$", re.MULTILINE)
KERNEL = "[kernel]"
KERNEL_ADDRESSES = 1 << 63
TARGET_GAP = 0.05


def _library_row(module: str, start: int | None) -> str:
    library = Path(module).name.partition(".so")[0]
    return f"{library}: unnamed" if start is None else f"{library}: {start:#x}"


def _perf_shares(program: Path) -> Shares:
    output_of([*PERF_RECORD, "--no-buildid-cache", "-o", "perf.data", "--", program])
    names = Symbols(program).by_alias
    rows = []
    for stack in output_of([*PERF_SCRIPT, "-i", "perf.data"]).split("\n\n"):
        for address, name, offset, module in PERF_FRAME.findall(stack)[:1]:
            if int(address, 16) >= KERNEL_ADDRESSES:
                rows.append(KERNEL)
            elif module == str(program):
                rows.append(names.get(name, "unnamed"))
            else:
                start = int(address, 16) - int(offset, 16) if offset else None
                rows.append(_library_row(module, start))
    return shares_of((row, 1) for row in rows)


def _callprof_shares(program: Path) -> Shares:
    output_of(under_callprof([program], "fast"))
    names = Symbols(program).by_address
    with closing(sqlite3.connect(PROFILE / "profile.db")) as database:
        functions = database.execute(
            "SELECT f.func, f.module, linkage, address, tottime "
            "FROM function_totals JOIN functions AS f USING (id) WHERE tottime > 0"
        ).fetchall()
    weights = []
    for func, module, linkage, address, seconds in functions:
        if func == KERNEL:
            row = KERNEL
        elif Path(module).name == program.name:
            row = names.get(address, "unnamed")
        else:
            row = _library_row(module, address if linkage else None)
        weights.append((row, seconds))
    return shares_of(weights)


def fast_agreement(effort: Effort) -> Iterator[Figure]:
    for compiler in ("clang", "gcc"):
        for workload in REAL_PROGRAMS:
            perf = partial(_perf_shares, workload.build(compiler))
            callprof = partial(_callprof_shares, workload.after_inlining(compiler))
            shares = effort.interleave({"truth": perf, "callprof": callprof, "perf again": perf})
            ours = list(map(overlap, shares["truth"], shares["callprof"]))
            perfs = list(map(overlap, shares["truth"], shares["perf again"]))
            title = f"{workload.title}, {compiler}"
            yield Figure(f"{title}: callprof", ours)
            yield Figure(f"{title}: perf again", perfs)
            yield Figure(f"{title}: shortfall", differences(perfs, ours), at_most=TARGET_GAP)
