"""Time and memory of merging the profiles of a large job."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .figures import Figure
from .processes import CALLPROF, BenchmarkError, Command, output_of
from .runs import PROFILE, Effort, measure, profile_rows
from .workloads import DUKTAPE

# The others are hard links to these, which saves gigabytes of disk. Each is read as its own file.
REAL_RANKS = 2


def _make_job(size: int) -> None:
    for rank in range(REAL_RANKS):
        variables = [f"SLURM_PROCID={rank}", f"SLURM_STEP_NUM_TASKS={REAL_RANKS}"]
        run: Command = [CALLPROF, "run", "-q", "-o", "real", "--", DUKTAPE.instrumented(), "1"]
        output_of(["env", *variables, *run])
    for number in range(size):
        folder = Path("job", str(number))
        folder.mkdir(parents=True)
        os.link(f"real/rank-{number % REAL_RANKS}/profile.db", folder / "profile.db")


def merge(effort: Effort) -> Iterator[Figure]:
    size = effort.scaled(1000)
    _make_job(size)
    reports: dict[str, Command] = {
        "by rank": ["--by", "rank", "--format", "csv", "-o", "ranks.csv"],
        "into a folder": ["--format", "profile", "-o", PROFILE],
    }
    runs = effort.interleave(
        {
            name: partial(measure, [CALLPROF, "report", "job", *options])
            for name, options in reports.items()
        }
    )
    if [row["ncalls"] for row in profile_rows() if row["func"] == "main"] != [str(size)]:
        raise BenchmarkError(f"the merged profile does not hold {size} calls of main")
    for name, usages in runs.items():
        title = f"{size:,} Duktape profiles {name}"
        yield Figure(f"{title}: time", [usage.seconds for usage in usages], "s", 20)
        yield Figure(f"{title}: peak", [usage.peak_mb for usage in usages], "MB", 512)
