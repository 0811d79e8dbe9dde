"""How often `callprof bench` reports a regression, on this machine as it is and under load."""

import csv
import os
import shlex
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from .figures import Figure
from .processes import CALLPROF, BenchmarkError, Command
from .runs import Effort, printed_number
from .workloads import FIXED_WORK

TRIALS = 20
# The fewest that can show a rate of 2%.
FALSE_ALARM_TRIALS = 50
FUNCTION_SECONDS = 0.030
PROBE_STEPS = 10_000_000


@dataclass(frozen=True)
class Trial:
    """One comparison. The verdict and the noise are those of the watched function."""

    alarm: bool
    verdict: str
    noise_percent: float


def _steps_of_one_call() -> int:
    """Returns the steps for which the watched function takes FUNCTION_SECONDS on this machine."""
    seconds = min(printed_number([FIXED_WORK.build(), str(PROBE_STEPS)]) for _ in range(5))
    return round(PROBE_STEPS * FUNCTION_SECONDS / seconds)


@contextmanager
def _load(busy: bool, steps: int) -> Iterator[None]:
    """Keeps every processor busy with other work, if asked to."""
    # An hour of work each, so that they end even if this script is killed.
    command: Command = [FIXED_WORK.build(), str(round(steps * 3600 / FUNCTION_SECONDS))]
    with ExitStack() as neighbours:
        for _ in os.sched_getaffinity(0) if busy else ():
            process = neighbours.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            neighbours.callback(process.kill)
        yield


def _bench(options: Command, steps: int) -> Trial:
    command: Command = [CALLPROF, "bench", "--watch", "compute", "--format", "csv", *options]
    command += [FIXED_WORK.instrumented(), str(steps)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8-sig", check=False)
    cells = list(csv.DictReader(result.stdout.splitlines()))
    if result.returncode not in (0, 1) or any(cell["failure"] for cell in cells):
        raise BenchmarkError(f"callprof bench failed\n{result.stdout}{result.stderr}")
    noise = 100 * float(cells[0]["stddev_s"]) / float(cells[0]["mean_s"])
    return Trial(result.returncode == 1, cells[0]["verdict"], noise)


@dataclass(frozen=True)
class Experiment:
    """Comparisons of a function with itself, made `slowdown` times as slow."""

    form: str
    slowdown: float
    trials: int
    busy: bool = False
    runs: int = 10

    def label(self) -> str:
        return f"{self.form}{', busy' if self.busy else ''}, of {self.trials} trials"

    def rounds(self, effort: Effort, steps: int) -> list[list[Trial]]:
        with _load(self.busy, steps):
            return [[self._trial(steps) for _ in range(self.trials)] for _ in range(effort.rounds)]

    def _trial(self, steps: int) -> Trial:
        runs: Command = ["--runs", str(self.runs)]
        if self.form == "--baseline":
            _bench([*runs, "--save", "baseline.json"], steps)
            reference = "baseline.json"
        else:
            reference = shlex.join([str(FIXED_WORK.instrumented()), str(steps)])
        return _bench([*runs, self.form, reference], round(self.slowdown * steps))


def _alarms(rounds: list[list[Trial]]) -> list[float]:
    return [sum(trial.alarm for trial in trials) for trials in rounds]


def _each_form(slowdown: float, trials: int) -> list[Experiment]:
    return [
        Experiment("--against", slowdown, trials),
        Experiment("--against", slowdown, trials, busy=True),
        Experiment("--baseline", slowdown, trials),
    ]


def false_alarms(effort: Effort) -> Iterator[Figure]:
    steps = _steps_of_one_call()
    for experiment in _each_form(1, effort.scaled(FALSE_ALARM_TRIALS)):
        alarms = _alarms(experiment.rounds(effort, steps))
        yield Figure(f"false alarms with {experiment.label()}", alarms, at_most=1)


def _catches_of_a_tenth(effort: Effort, steps: int, busy: bool) -> Iterator[Figure]:
    """Catches are promised only up to 5% of noise. Beyond it, a miss must say that it is unsure."""
    experiment = Experiment("--against", 1.1, effort.scaled(TRIALS), busy, runs=20)
    rounds = experiment.rounds(effort, steps)
    noise = [statistics.median(trial.noise_percent for trial in trials) for trials in rounds]
    target = experiment.trials - 1 if statistics.median(noise) <= 5 else None
    yield Figure(f"catches of 10% with {experiment.label()}", _alarms(rounds), at_least=target)
    yield Figure("  the noise of their runs", noise, "%")
    wrong: list[float] = [
        sum(trial.verdict in ("unchanged", "faster") for trial in trials) for trials in rounds
    ]
    yield Figure("  called unchanged or faster", wrong, at_most=0)


def catches(effort: Effort) -> Iterator[Figure]:
    steps = _steps_of_one_call()
    for experiment in _each_form(2, effort.scaled(TRIALS)):
        alarms = _alarms(experiment.rounds(effort, steps))
        yield Figure(
            f"catches of 2x with {experiment.label()}", alarms, at_least=experiment.trials - 1
        )
    for busy in (False, True):
        yield from _catches_of_a_tenth(effort, steps, busy)
