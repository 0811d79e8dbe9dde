"""Where the benchmarks keep their files, and how they start other programs."""

import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CALLPROF = ROOT / "build" / "callprof"
CACHE = ROOT / "build" / "benchmark"

Command = list[str | Path]


class BenchmarkError(Exception):
    """A benchmark could not take its measurement."""


def output_of(command: Command) -> str:
    """Runs a command that must succeed, and returns its standard output."""
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False
        )
    except FileNotFoundError as error:
        raise BenchmarkError(f"{command[0]} is missing: run scripts/setup benchmark") from error
    if result.returncode != 0:
        typed = shlex.join(map(str, command))
        raise BenchmarkError(f"{typed} exited {result.returncode}\n{result.stderr[-2000:]}")
    return result.stdout
