"""Checks that hiding in the page gives the figures of `report --hide`, to the nanosecond."""

import csv
import io
import subprocess
from decimal import Decimal

from page_driver import Page, check, expect

# The page's members, and the CSV's columns.
COUNTS = {"calls": "ncalls", "ccalls": "ccalls"}
TIMES = {
    "self": "tottime",
    "total": "cumtime",
    "work": "worktime",
    "blocked": "blocked",
    "preempted": "preempted",
}
ROW_TIMES = {**TIMES, "overhead": "overhead", "p50": "p50", "p99": "p99", "max": "max"}

ROWS = "return tableOf(WHOLE_RUN, currentHidden()).list.map(({callers, lengths, ...row}) => row)"

# Each part's edges, and each thread's paths by their stacks.
EVERYTHING = """
const hidden = currentHidden();
const stacks = (paths) => paths.reduce((all, {parent, id}) => (
  all.push(`${all[parent] ?? ''}>${id}`), all), []);
return Object.fromEntries([
  ...[...partsByKey].map(([key, part]) => [key, tableOf(part, hidden).edges]),
  ...profile.threads.map((thread) => {
    const {paths} = threadData(thread, hidden);
    const lines = stacks(paths).map((stack, i) => `${stack} ${paths[i].calls} ${paths[i].self}`);
    return [`paths of ${thread.key}`, lines.sort()];
  }),
].filter(([key]) => !/^(kind|start)-/.test(key)));
"""
ANY_ESTIMATE = "return [...partsByKey.values()].some((x) => tableOf(x, currentHidden()).isEstimate)"


def report(name: str, texts: list[str], *options: str) -> subprocess.CompletedProcess:
    command = ["callprof", "report", name, *(f"--hide={text}" for text in texts), *options]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8-sig")


def amounts(row: dict[str, str]) -> dict[str, int | None]:
    scales = {**dict.fromkeys(COUNTS, 1), **dict.fromkeys(ROW_TIMES, 10**9)}
    return {
        member: int(Decimal(row[column]) * scales[member]) if row[column] else None
        for member, column in {**COUNTS, **ROW_TIMES}.items()
    }


def compare(page: Page, name: str, *texts: str) -> bool:
    """Returns whether hiding took an estimate."""
    page.open(name)
    for text in texts:
        page.hide(text)
    written = report(name, list(texts), "--format=csv")
    wanted = {int(row["id"]): amounts(row) for row in csv.DictReader(io.StringIO(written.stdout))}
    rows = {row["id"]: row for row in page.browser.execute_script(ROWS)}
    expect(sorted(rows), sorted(wanted))
    for key, figures in wanted.items():
        expect({member: rows[key][member] for member in figures}, figures)
    is_estimate = page.browser.execute_script(ANY_ESTIMATE)
    shown, inside = page.rows("function"), page.browser.execute_script(EVERYTHING)

    written = report(name, list(texts), "--format=html", "-o", "hidden.html")
    expect(is_estimate, "where call paths were not kept" in written.stderr)
    page.open("hidden")
    expect(page.rows("function"), shown)
    for key, items in page.browser.execute_script(EVERYTHING).items():
        for got, item in zip(inside[key], items, strict=True):
            expect((key, got), (key, item))
    return is_estimate


@check("tangle")
def with_recursion_threads_and_sections(page: Page) -> None:
    assert compare(page, "tangle", "lib_")
    assert compare(page, "tangle", "lib_a", "own_b", "start", "main")
    assert not compare(page, "sample", "a")


@check("pruned")
def with_paths_that_were_not_kept(page: Page) -> None:
    page.shows("#flame-summary", "in paths not kept")
    assert compare(page, "pruned", "lib_")
    page.open("pruned", "hide=lib_")
    page.shows("#part-note", "self times and callers are estimates")


@check("fast")
def with_samples(page: Page) -> None:
    compare(page, "fast", "libc", "[kernel]")
    compare(page, "fast", "main", "compare")
