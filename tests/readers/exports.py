"""Opens an export in its real reader, and fails unless the figures are those of the CSV.

Usage: exports.py READER PROFILE [OPTION ...]. The options go to `callprof report`. The last line
printed says whether a marked frame made it compare the totals alone.
"""

import csv
import io
import json
import os
import pstats
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Row = dict[str, Any]
Figures = tuple[int, ...]

ROOT = "[all threads]"
MARKED = "[other calls]"
TIMES = ("tottime", "cumtime")
FIGURES = ("ncalls", "ccalls", *TIMES)
# How far apart rounding can take a cumtime and the self times that it is made of.
ROUNDING_NS = int(os.environ.get("ROUNDING_NS", "0"))
READER, PROFILE, *OPTIONS = sys.argv[1:]


def run(*command: str, folder: str = ".") -> str:
    result = subprocess.run(command, capture_output=True, check=False, cwd=folder)
    if result.returncode or result.stderr:
        raise SystemExit(f"{command[0]} exited {result.returncode}: {result.stderr[:1000]}")
    return result.stdout.decode()


def export(form: str) -> str:
    run("callprof", "report", PROFILE, "--format", form, "-o", f"export.{form}", *OPTIONS)
    return f"export.{form}"


def nanoseconds(seconds: str | float | Decimal) -> int:
    return round((Decimal(seconds) if isinstance(seconds, str) else seconds) * 10**9)


def parse_figures(row: Row) -> dict[str, int]:
    """Empty counts become what formats have that cannot leave one empty."""
    ncalls = int(row["ncalls"] or 0)
    ccalls = ncalls if row["ccalls"] in ("", None) else int(row["ccalls"])
    return {"ncalls": ncalls, "ccalls": ccalls} | {key: nanoseconds(row[key]) for key in TIMES}


def parse_csv(text: str) -> list[Row]:
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    return [row | parse_figures(row) | {"counted": bool(row["ncalls"])} for row in rows]


SECTION = OPTIONS[:2] if OPTIONS[:1] == ["--section"] else []
ROWS = parse_csv(run("callprof", "report", PROFILE, "--format", "csv", *SECTION))
FUNC_COUNTS = Counter(row["func"] for row in ROWS)

HAS_LINES = Path(PROFILE, "lines.csv").exists() and not OPTIONS


def caller_rows() -> list[Row]:
    return parse_csv(Path(PROFILE, "callers.csv").read_bytes().decode())


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        raise SystemExit(f"{what}: found {str(found)[:600]}, wanted {str(wanted)[:600]}")


def expect_all(what: str, found: Iterable[Figures], wanted: Iterable[Figures]) -> None:
    """Compares two collections of tuples in any order, leaving out those that are all 0."""
    found, wanted = (Counter(filter(any, tuples)) for tuples in (found, wanted))
    expect(f"{what} in one file only", found - wanted, wanted - found)


def keeps_its_name(row: Row) -> bool:
    plain = re.fullmatch(r"(\w{1,99}::)*\w{1,99}", row["func"])
    # Outside a section, there may be another function of that name.
    return bool(plain) and FUNC_COUNTS[row["func"]] == 1 and not SECTION


def expect_functions(found: dict[str, Figures], *columns: str) -> None:
    """`found` maps each of the reader's names to its figures in these columns."""
    wanted = [tuple(row[column] for column in columns) for row in ROWS]
    expect_all("functions", found.values(), wanted)
    for row, figures in zip(ROWS, wanted, strict=True):
        if keeps_its_name(row) and any(figures):
            expect(row["func"], found.get(row["func"]), figures)


def expect_sum(what: str, found: int, cumtime: int) -> None:
    """Compares a sum of self times with the cumtime that they make up."""
    if abs(found - cumtime) > ROUNDING_NS:
        expect(what, found, cumtime)


def expect_inclusive(found: dict[str, int]) -> None:
    wanted = sorted(row["cumtime"] for row in ROWS if row["cumtime"])
    for found_ns, wanted_ns in zip(sorted(filter(None, found.values())), wanted, strict=True):
        expect_sum("an inclusive time", found_ns, wanted_ns)
    for row in filter(keeps_its_name, ROWS):
        expect_sum(row["func"], found.get(row["func"], 0), row["cumtime"])


def expect_edges(found: Iterable[Figures]) -> None:
    if not SECTION:
        rows = caller_rows()
        expect_all("callers", found, [tuple(row[key] for key in FIGURES) for row in rows])


def expect_lines(found: Counter[tuple[str, int]]) -> None:
    """`found` maps a file and a line to a time. First lines also hold the time on no line."""
    wanted = Counter()
    with Path(PROFILE, "lines.csv").open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines):
            wanted[row["file"], int(row["line"])] += nanoseconds(row["tottime"])
    firsts = {(row["file"], int(row["line"])) for row in ROWS}
    for (file, line), time in wanted.items():
        if line and (file, line) not in firsts and Path(file).is_file():
            expect(f"{file}:{line}", found[file, line], time)


def total(column: str) -> int:
    return sum(row[column] for row in ROWS)


def expect_stacks(stacks: list[tuple[list[str], int]]) -> None:
    """`stacks` holds pairs of a list of names, outermost first, and its own weight."""
    own, inclusive = Counter(), Counter()
    for names, weight in stacks:
        own[names[-1]] += weight
        for name in set(names):
            inclusive[name] += weight
    expect("total", own.total(), total("tottime"))
    if MARKED in own:
        print("totals only")
        return
    expect_functions({name: (weight,) for name, weight in own.items()}, "tottime")
    if "--by" not in OPTIONS:
        expect_inclusive(inclusive)
    print("each function")


def read_pstats() -> None:
    stats = pstats.Stats(export("pstats"), stream=io.StringIO())
    expect("calls", (stats.total_calls, stats.prim_calls), (total("ncalls"), total("ccalls")))
    functions, edges = {}, []
    for (_, _, name), (ccalls, ncalls, *times, callers) in stats.stats.items():
        functions[name] = (ncalls, ccalls, *map(nanoseconds, times))
        edges += [(*edge[:2], *map(nanoseconds, edge[2:])) for edge in callers.values()]
        expect("callers without an entry", [key for key in callers if key not in stats.stats], [])
    expect("the root", functions.pop(ROOT), (0, 0, 0, total("tottime")))
    expect_functions(functions, *FIGURES)
    expect_edges(edges)
    stats.strip_dirs().sort_stats("cumulative").print_stats(50).print_callers(50)


def read_snakeviz() -> None:
    from snakeviz.stats import json_stats, table_rows

    stats = pstats.Stats(export("pstats"))
    expect("rows", len(table_rows(stats)), len(stats.stats))
    graph = json_stats(stats)
    drawn = {}
    for key, node in graph.items():
        name = re.fullmatch(r".*?:\d+\((.*)\)", key)[1]
        drawn[name] = (node["stats"][1], *map(nanoseconds, node["stats"][2:4]))
    if ROWS:
        roots = [key for key, node in graph.items() if not node["callers"]]
        expect("roots", roots, [f"~:0({ROOT})"])
        del drawn[ROOT]
    expect_functions(drawn, "ncalls", *TIMES)


def annotate(path: str, *options: str) -> str:
    """Inside the source tree, it would list a function twice that another file calls."""
    Path("elsewhere").mkdir(exist_ok=True)
    command = "callgrind_annotate", "--threshold=100", "--auto=no", *options, f"../{path}"
    return run(*command, folder="elsewhere")


def annotated_costs(path: str, inclusive: str) -> dict[str, Figures]:
    text = annotate(path, f"--inclusive={inclusive}")
    lines = re.findall(r"^ *([\d,]+)(?: \([ \d.]+%\))? +(.*)$", text, re.MULTILINE)
    costs = {}
    for cost, place in lines:
        name = re.sub(r"^[^:]*:| \[[^][]*\]$", "", place)
        expect(f"{name} is listed once", name in costs and not HAS_LINES, False)
        # Lines from another file are listed apart, but are in the function's inclusive cost.
        parts = (int(cost.replace(",", "")), *costs.get(name, ()))
        costs[name] = (max(parts) if inclusive == "yes" else sum(parts),)
    expect("total", costs.pop("PROGRAM TOTALS", (0,)), (total("tottime"),))
    expect_sum("the root", *costs.pop(ROOT), total("tottime") if inclusive == "yes" else 0)
    return costs


def annotated_lines(path: str) -> Counter[tuple[str, int]]:
    text = annotate(path, "--auto=yes", "--context=99999", "--show-percs=no")
    found = Counter()
    for file, listing in re.findall(r"annotated source: (.*)\n-+\n.*\n\n((?:.+\n)*)", text):
        costs = re.findall(r"^ *([\d,]+|\.) +(?!=>| )", listing.replace("\n", " |\n"), re.MULTILINE)
        for line, cost in enumerate(costs, 1):
            found[file, line] = int(re.sub(r"\D", "", cost) or 0)
    return found


def read_callgrind() -> None:
    path = export("callgrind")
    if HAS_LINES:
        expect_lines(annotated_lines(path))
    expect_functions(annotated_costs(path, "no"), "tottime")
    expect_functions(annotated_costs(path, "yes"), "cumtime")
    calls = re.findall(r"< .* \((\d+)x\)", annotate(path, "--tree=caller").replace(",", ""))
    if not SECTION:
        edges = caller_rows()
        wanted = [(max(edge["ncalls"], 1),) for edge in edges]
        expect_all("calls", [(int(count),) for count in calls], wanted)


def read_pprof() -> None:
    path = export("pprof")
    views = {"ncalls": "-sample_index=calls", "tottime": "-unit=ns"}
    if HAS_LINES:
        del views["ncalls"]
        text = run("go", "tool", "pprof", "-top", "-lines", "-nodefraction=0", "-unit=ns", path)
        found = Counter()
        for flat, file, line in re.findall(r"^ *(\d+)\w* .*? (/.+):(\d+)$", text, re.MULTILINE):
            found[file, int(line)] += int(flat)
        expect_lines(found)
    for column, view in views.items():
        text = run("go", "tool", "pprof", "-top", "-nodefraction=0", view, path)
        lines = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)$", text, re.MULTILINE)
        own = {name: (int(flat),) for flat, _, name in lines}
        expect(f"total {column}", sum(int(line[0]) for line in lines), total(column))
        if MARKED in own:
            print("totals only")
            continue
        expect_functions(own, column)
        if column == "tottime":
            expect_inclusive({name: int(cum) for _, cum, name in lines})
        print("each function")


def read_speedscope() -> None:
    from jsonschema import validate

    schema = Path(os.environ["CALLPROF_TOOLS"], "share/speedscope/file-format-schema.json")
    document = json.loads(Path(export("speedscope")).read_bytes())
    stacks = []
    names = [frame["name"] for frame in document["shared"]["frames"]]
    expect("there is a profile", bool(document["profiles"]), True)
    for profile in document["profiles"]:
        expect("the end", profile["endValue"], sum(profile["weights"]))
        for sample, weight in zip(profile["samples"], profile["weights"], strict=True):
            stacks.append(([names[index] for index in sample], weight))
        # The validator takes minutes over a million values, and these all have the same form.
        del profile["samples"][100:], profile["weights"][100:]
    del document["shared"]["frames"][100:]
    validate(document, json.loads(schema.read_text()))
    expect_stacks(stacks)


def read_folded() -> None:
    stacks = []
    for line in Path(export("folded")).read_bytes().decode().splitlines():
        stack, weight = re.fullmatch(r"(.+) (\d+)", line).groups()
        misread = re.findall(r"^#|\s[\d.]+$|_\[[kijw]\](?:;|$)|;;", stack)
        expect("what flame graph tools would misread", misread, [])
        stacks.append((stack.split(";"), int(weight)))
    expect("distinct stacks", len({tuple(names) for names, _ in stacks}), len(stacks))
    expect_stacks(stacks)


def read_dot() -> None:
    path = export("dot")
    picture = ElementTree.fromstring(run("dot", "-Tsvg", path))
    for text in picture.iterfind(".//{*}text"):
        print(text.text)
    nodes = json.loads(run("dot", "-Tdot_json", path)).get("objects", [])
    expect("nodes", len(nodes), min(len(ROWS), 40))
    rows = {f"f{row['id']}": row for row in ROWS[:40]}
    for node in nodes:
        expect("it has a count", "ncalls" in node, rows[node["name"]]["counted"])
        found = [int(node.get(key, 0)) for key in ("ncalls", "tottime_ns", "cumtime_ns")]
        expect(node["name"], found, [rows[node["name"]][key] for key in ("ncalls", *TIMES)])


def read_json() -> None:
    document = json.loads(Path(export("json")).read_bytes(), parse_float=Decimal)
    for row, function in zip(ROWS, document["functions"], strict=True):
        expect(row["func"], parse_figures(function), {key: row[key] for key in FIGURES})
        expect("it has a count", function["ncalls"] is not None, row["counted"])
        expect("id", function["id"], int(row["id"]))
        # The CSV cuts a long name, and puts a ' before one that looks like a formula.
        expect("func", function["func"][:99], row["func"].removeprefix("'")[:99])
    expect_edges(tuple(parse_figures(edge).values()) for edge in document["callers"])
    for parts in (
        [[document]] if SECTION else [[document], document["threads"], document["processes"]]
    ):
        expect("calls", sum(part["ncalls"] or 0 for part in parts), total("ncalls"))
        expect("time", nanoseconds(sum(part["tottime"] for part in parts)), total("tottime"))


globals()[f"read_{READER}"]()
