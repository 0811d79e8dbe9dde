"""Runs programs with and without callprof, in the current folder, and reads what they cost."""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from .processes import CALLPROF, Command, output_of
from .workloads import METER

PROFILE = Path("profile")
MODES: dict[str, Command] = {
    "default": [],
    "throttle": ["--throttle"],
    "sampled": ["--clock", "sampled"],
    "cpu": ["--clock", "cpu"],
    "fast": ["--fast"],
}

Result = TypeVar("Result")


@dataclass(frozen=True)
class Effort:
    """How long to measure. A quick run only shows that a benchmark works."""

    rounds: int
    quick: bool

    def scaled(self, size: int) -> int:
        """Returns the size of a workload: a tenth of it in a quick run."""
        return size // 10 if self.quick else size

    def interleave(self, trials: Mapping[str, Callable[[], Result]]) -> dict[str, list[Result]]:
        """Runs every trial once a round, turning the order so that drift favours none."""
        names = list(trials)
        results: dict[str, list[Result]] = {name: [] for name in names}
        for _ in range(self.rounds):
            for name in names:
                results[name].append(trials[name]())
            names.append(names.pop(0))
        return results


@dataclass(frozen=True)
class Usage:
    """What one command took. The peak is that of its largest process."""

    started: float
    ended: float
    peak_mb: float

    @property
    def seconds(self) -> float:
        return self.ended - self.started


@dataclass(frozen=True)
class ProfiledUsage:
    """What the program took, and what the whole of `callprof run` took."""

    program: Usage
    whole: Usage

    @property
    def finishing_seconds(self) -> float:
        return self.whole.ended - self.program.ended


def under_callprof(command: Command, mode: str = "default") -> Command:
    """Returns a command that profiles `command` into PROFILE."""
    return [CALLPROF, "run", "-q", "-o", PROFILE, *MODES[mode], "--", *command]


def _read_usage(path: str) -> Usage:
    started, ended, peak_kib = map(float, Path(path).read_text().split())
    return Usage(started, ended, peak_kib * 1024 / 1e6)


def measure(command: Command) -> Usage:
    output_of([METER.build(), "whole.usage", *command])
    return _read_usage("whole.usage")


def measure_under(launcher: Command, command: Command, has_hooks: bool = False) -> Usage:
    """Returns what `command` took, without what its launcher does before and after it.

    --fast chooses its period by the file that it starts, so the meter has hooks if the command has.
    """
    meter = METER.after_inlining() if has_hooks else METER.build()
    output_of([*launcher, meter, "program.usage", *command])
    return _read_usage("program.usage")


def measure_profiled(command: Command, mode: str = "default") -> ProfiledUsage:
    whole = measure(under_callprof([METER.build(), "program.usage", *command], mode))
    return ProfiledUsage(_read_usage("program.usage"), whole)


def printed_number(command: Command) -> float:
    """Runs a workload that measures itself."""
    return float(output_of(command))


def profile_rows(name: str = "profile.csv") -> list[dict[str, str]]:
    """Returns a table of the latest profile."""
    with (PROFILE / name).open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))
