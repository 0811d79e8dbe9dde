"""How far a profile overstates or understates a stage that makes many tiny calls."""

from collections.abc import Iterator

from .figures import Figure, differences
from .processes import output_of
from .runs import Effort, printed_number, profile_rows, under_callprof
from .workloads import TWO_STAGES

TARGET_POINTS = {"throttle": 3, "sampled": 10, "fast": 5}


def _profiled_percent(mode: str) -> float:
    program = TWO_STAGES.after_inlining() if mode == "fast" else TWO_STAGES.instrumented()
    output_of(under_callprof([program], mode))
    seconds = {row["func"]: float(row["cumtime"]) for row in profile_rows()}
    return 100 * seconds["chatty"] / (seconds["chatty"] + seconds["quiet"])


def stage_share(mode: str, effort: Effort) -> Iterator[Figure]:
    percent = effort.interleave(
        {
            "true": lambda: 100 * printed_number([TWO_STAGES.build()]),
            "profiled": lambda: _profiled_percent(mode),
        }
    )
    errors = [abs(error) for error in differences(percent["profiled"], percent["true"])]
    yield Figure("share of chatty, uninstrumented", percent["true"], "%")
    yield Figure("share of chatty, in the profile", percent["profiled"], "%")
    yield Figure("error", errors, "points", TARGET_POINTS.get(mode))
