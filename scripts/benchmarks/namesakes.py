"""How the time of `callprof diff` grows with executables that share their functions."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .figures import Figure, ratios
from .growth import ABOUT_TEN
from .processes import CALLPROF, output_of
from .runs import Effort, measure
from .workloads import many_functions


def _profile_suite(program: Path, stem: str, size: int) -> str:
    copies = [Path(f"{stem}{number}") for number in range(size)]
    for copy in copies:
        shutil.copy(program, copy)
    folder = f"{stem}-of-{size}"
    script = "; ".join(f"./{copy}" for copy in copies)
    output_of([CALLPROF, "run", "-q", "-o", folder, "--", "sh", "-c", script])
    return folder


def namesakes(effort: Effort) -> Iterator[Figure]:
    program = many_functions(200).instrumented()
    large = max(10, effort.scaled(500))
    sizes = {"small": large // 10, "large": large}
    old = {name: _profile_suite(program, "test", size) for name, size in sizes.items()}
    renamed = {name: _profile_suite(program, "check", size) for name, size in sizes.items()}
    for title, new in (("the same executables", old), ("all renamed", renamed)):
        runs = effort.interleave(
            {name: partial(measure, [CALLPROF, "diff", old[name], new[name]]) for name in sizes}
        )
        few, many = ([usage.seconds for usage in runs[name]] for name in sizes)
        yield Figure(f"diff of {large:,} executables, {title}", many, "s")
        yield Figure("against a tenth as many", ratios(many, few), "x", ABOUT_TEN)
