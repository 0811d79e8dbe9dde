"""The command line of scripts/benchmark."""

import argparse
import contextlib
import os
import platform
import re
import sys
import tempfile

from .catalog import BENCHMARKS, Benchmark
from .processes import CACHE, ROOT, BenchmarkError, output_of
from .runs import Effort


def _is_named(benchmark: Benchmark, name: str) -> bool:
    return name == benchmark.name or name in benchmark.name.split(":")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Measures callprof, and prints each figure beside its target.",
        epilog="benchmarks:\n" + "\n".join(f"  {b.name:<22}{b.summary}" for b in BENCHMARKS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a benchmark, or either side of its colon"
    )
    parser.add_argument("--rounds", type=int, metavar="N", help="how often to repeat each run")
    parser.add_argument("--quick", action="store_true", help="one round, with smaller workloads")
    arguments = parser.parse_args()
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    for name in arguments.names:
        if not any(_is_named(benchmark, name) for benchmark in BENCHMARKS):
            parser.error(f"no benchmark is called {name}; --help lists them")
    return arguments


def _describe_machine() -> str:
    model = re.search(r"^Model name:\s*(.*)", output_of(["env", "LC_ALL=C", "lscpu"]), re.MULTILINE)
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} processors, "
        f"load {os.getloadavg()[0]:.1f}, Linux {platform.release()}, "
        f"gcc {output_of(['gcc', '-dumpfullversion']).strip()}, "
        f"clang {output_of(['clang', '-dumpversion']).strip()}"
    )


def _run(benchmark: Benchmark, effort: Effort) -> bool:
    print(f"\n{benchmark.name}: {benchmark.summary} (rounds: {effort.rounds})", flush=True)
    try:
        with tempfile.TemporaryDirectory(dir=CACHE) as folder, contextlib.chdir(folder):
            for figure in benchmark.measure(effort):
                print(figure.line(), flush=True)
    except BenchmarkError as error:
        print(f"benchmark: {benchmark.name}: {error}", file=sys.stderr)
        return False
    return True


def main() -> int:
    """Returns 1 if a benchmark could not be measured. A missed target is only shown."""
    arguments = _parse_arguments()
    try:
        output_of(["make", "-C", ROOT])
        print(_describe_machine())
    except BenchmarkError as error:
        print(f"benchmark: {error}", file=sys.stderr)
        return 1
    print("Each line has the median of the rounds, their range, and any target.")
    if arguments.quick:
        print("This is a quick run: its figures are not fit to quote.")
    CACHE.mkdir(parents=True, exist_ok=True)
    measured = [
        _run(
            each,
            Effort(arguments.rounds or (1 if arguments.quick else each.rounds), arguments.quick),
        )
        for each in BENCHMARKS
        if not arguments.names or any(_is_named(each, name) for name in arguments.names)
    ]
    return 0 if all(measured) else 1
