"""How often `callprof bench`, with its default options, reports a regression."""

import shlex
import subprocess
from collections.abc import Iterator

from .figures import Figure
from .processes import CALLPROF, BenchmarkError, Command
from .runs import Effort, printed_number
from .workloads import FIXED_WORK

TRIALS = 20
FUNCTION_SECONDS = 0.030
PROBE_STEPS = 10_000_000


def _steps_of_one_call() -> int:
    """Returns the steps for which the watched function takes FUNCTION_SECONDS on this machine."""
    seconds = min(printed_number([FIXED_WORK.build(), str(PROBE_STEPS)]) for _ in range(5))
    return round(PROBE_STEPS * FUNCTION_SECONDS / seconds)


def _reports_regression(options: Command, steps: int) -> bool:
    program = FIXED_WORK.instrumented()
    command: Command = [CALLPROF, "bench", "--watch", "compute", *options, program, str(steps)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1) or "FAIL" in result.stdout:
        raise BenchmarkError(f"callprof bench failed\n{result.stdout}{result.stderr}")
    return result.returncode == 1


def _count_regressions(effort: Effort, slowdown: int) -> dict[str, list[float]]:
    """Returns, for each form of comparison, the count of each round's trials that exit 1."""
    steps = _steps_of_one_call()
    reference = shlex.join([str(FIXED_WORK.instrumented()), str(steps)])

    def against() -> bool:
        return _reports_regression(["--against", reference], slowdown * steps)

    def baseline() -> bool:
        _reports_regression(["--save", "baseline.json"], steps)
        return _reports_regression(["--baseline", "baseline.json"], slowdown * steps)

    trials = effort.scaled(TRIALS)
    return effort.interleave(
        {
            f"--against, of {trials} trials": lambda: sum(against() for _ in range(trials)),
            f"--baseline, of {trials} trials": lambda: sum(baseline() for _ in range(trials)),
        }
    )


def false_alarms(effort: Effort) -> Iterator[Figure]:
    for form, counts in _count_regressions(effort, slowdown=1).items():
        yield Figure(f"false alarms with {form}", counts, at_most=1)


def catches(effort: Effort) -> Iterator[Figure]:
    for form, counts in _count_regressions(effort, slowdown=2).items():
        yield Figure(f"catches with {form}", counts, at_least=effort.scaled(TRIALS) - 1)
