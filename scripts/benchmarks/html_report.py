"""The HTML report of Duktape's gcc build: its size, and how soon a browser shows it."""

from collections.abc import Iterator
from pathlib import Path

from .figures import Figure
from .processes import CALLPROF, ROOT, Command, output_of
from .runs import PROFILE, Effort, measure, printed_number, under_callprof
from .workloads import DUKTAPE

REPORT = Path("report.html")


def html_report(effort: Effort) -> Iterator[Figure]:
    output_of(under_callprof([DUKTAPE.instrumented()]))
    write: Command = [CALLPROF, "report", PROFILE, "--format", "html", "-o", REPORT]
    # Debian's python3-selenium is for Debian's Python, which may not be the first on PATH.
    load: Command = ["/usr/bin/python3", ROOT / "tests" / "readers" / "browser.py", REPORT]
    rounds = range(effort.rounds)
    yield Figure("time to write", [measure(write).seconds for _ in rounds], "s")
    yield Figure("size", [REPORT.stat().st_size / 1e6], "MB", 10)
    yield Figure("ready in headless Chromium", [printed_number(load) for _ in rounds], "s", 2)
