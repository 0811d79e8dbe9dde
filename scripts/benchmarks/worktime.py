"""How far the summed worktime of a threaded program is from its processor time."""

import os
from collections.abc import Iterator

from .figures import Figure
from .processes import BenchmarkError, Command
from .runs import Effort, printed_number, profile_rows, under_callprof
from .workloads import WORK_QUEUE

JOBS = 4000
TARGET_PERCENT = 5


def _error_percent(command: Command) -> float:
    processor_seconds = printed_number(under_callprof(command))
    work_seconds = sum(float(row["worktime"]) for row in profile_rows())
    return 100 * abs(work_seconds / processor_seconds - 1)


def worktime(effort: Effort) -> Iterator[Figure]:
    processors = sorted(os.sched_getaffinity(0))
    for count, title in ((1, "one core"), (2, "two cores")):
        if len(processors) < count:
            raise BenchmarkError(f"this machine does not have {title}")
        chosen = ",".join(map(str, processors[:count]))
        program = WORK_QUEUE.after_inlining()
        command: Command = ["taskset", "-c", chosen, program, str(effort.scaled(JOBS))]
        errors = [_error_percent(command) for _ in range(effort.rounds)]
        yield Figure(f"five threads on {title}: error", errors, "%", TARGET_PERCENT)
