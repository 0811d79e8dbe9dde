"""The HTML report of Duktape's gcc build: its size, and how fast browsers show it and pan it."""

import json
from collections.abc import Iterator
from pathlib import Path

from .figures import Figure
from .processes import CALLPROF, ROOT, Command, output_of
from .runs import PROFILE, Effort, measure, printed_number, under_callprof
from .workloads import DUKTAPE

REPORT = Path("report.html")
WRITE: Command = [CALLPROF, "report", PROFILE, "--format", "html", "-o", REPORT]
BROWSERS = ("Chromium", "Firefox")
# At least 30 pictures a second. A screen shows 60, which is 16.7 ms for each.
SMOOTH_MS = 33


def _in_browser(figure: str, browser: str, effort: Effort) -> list[float]:
    # Debian's python3-selenium is for Debian's Python, which may not be the first on PATH.
    driver: Command = ["/usr/bin/python3", "-B", ROOT / "tests" / "readers" / "browser.py"]
    command: Command = [*driver, figure, browser.lower(), REPORT]
    return [printed_number(command) for _ in range(effort.rounds)]


def _panning(what: str, effort: Effort) -> Iterator[Figure]:
    for browser in BROWSERS:
        times = _in_browser("pan", browser, effort)
        yield Figure(f"a picture while panning {what} in {browser}", times, "ms", SMOOTH_MS)


def html_report(effort: Effort) -> Iterator[Figure]:
    output_of(under_callprof([DUKTAPE.instrumented()]))
    yield Figure("time to write", [measure(WRITE).seconds for _ in range(effort.rounds)], "s")
    yield Figure("size", [REPORT.stat().st_size / 1e6], "MB", 5)
    for browser in BROWSERS:
        yield Figure(f"ready in headless {browser}", _in_browser("ready", browser, effort), "s", 2)
    yield from _panning("Duktape", effort)

    # Together these processes keep more calls than a profile's timeline has room for.
    at_once = 'for i in 1 2 3 4 5 6; do "$0" 1 & done; wait'
    output_of(under_callprof(["sh", "-c", at_once, DUKTAPE.instrumented("clang")]))
    output_of(WRITE)
    events = json.loads(output_of([CALLPROF, "report", PROFILE, "--format", "trace"]))
    calls = sum(event.get("cat") == "call" for event in events["traceEvents"])
    yield Figure("thousands of calls on a full timeline", [calls / 1000], at_least=32)
    yield from _panning("a full timeline", effort)
