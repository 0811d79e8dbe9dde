"""The programs that are measured, compiled once for each set of flags."""

import hashlib
import shlex
from dataclasses import dataclass
from pathlib import Path

from .processes import CACHE, CALLPROF, ROOT, Command, output_of

SOURCES = ROOT / "scripts" / "workloads"
HEADER = ROOT / "preload" / "include" / "callprof.h"
GCC_FILES = sorted((ROOT / "preload" / "gcc").iterdir())
DUKTAPE_SOURCES = Path("/usr/share/duktape")

INSTRUMENTING_FLAG = {
    "gcc": "-finstrument-functions",
    "clang": "-finstrument-functions-after-inlining",
}
CXX_DRIVER = {"gcc": "g++", "clang": "clang++"}


@dataclass(frozen=True)
class Workload:
    """A program's sources, and the flags that it always needs."""

    title: str
    sources: tuple[Path, ...]
    flags: tuple[str, ...] = ()

    def build(self, compiler: str = "gcc", *extra_flags: str) -> Path:
        """Returns an -O2 build, compiling only if the sources or the command are new."""
        driver = CXX_DRIVER[compiler] if self.sources[0].suffix == ".cpp" else compiler
        command: Command = [driver, "-O2", "-g", *self.sources, *self.flags, *extra_flags]
        digest = hashlib.sha256(shlex.join(map(str, command)).encode())
        stubs = GCC_FILES if any(flag.startswith("-specs=") for flag in extra_flags) else []
        for source in (*self.sources, SOURCES / "workload.h", HEADER, *stubs):
            digest.update(source.read_bytes() if source.exists() else b"")
        program = CACHE / f"{self.sources[0].stem}-{compiler}-{digest.hexdigest()[:8]}"
        if not program.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            unfinished = program.with_suffix(".partial")
            output_of([*command, "-o", unfinished])
            unfinished.rename(program)
        return program

    def instrumented(self, compiler: str = "gcc") -> Path:
        """Returns a build with hooks: in every function under gcc, after inlining under clang."""
        return self.build(compiler, INSTRUMENTING_FLAG[compiler])

    def after_inlining(self, compiler: str = "gcc") -> Path:
        """Returns a build with hooks in the functions that the compiler emits."""
        flags = output_of([CALLPROF, "flags", "--after-inlining", "--compiler", compiler]).split()
        return self.build(compiler, *(flag for flag in flags if flag != "-g"))


METER = Workload("meter", (SOURCES / "meter.c",))
CLOCK_FLOOR = Workload("floor", (SOURCES / "clock_floor.c",), ("-shared", "-fPIC"))
LEAF_CALLS = Workload("leaf calls", (SOURCES / "leaf_calls.c",), ("-pthread",))
SHORT_THREADS = Workload("short threads", (SOURCES / "short_threads.c",), ("-pthread",))
PHASE_LOOP = Workload("phases", (SOURCES / "phase_loop.c",), (f"-I{HEADER.parent}",))
MANY_OF_EACH = Workload("tasks", (SOURCES / "many_of_each.c",), (f"-I{HEADER.parent}", "-pthread"))
PLUGIN = Workload("plug-in", (SOURCES / "many_of_each.c",), ("-DPLUGIN", "-shared", "-fPIC"))
RELOADS = Workload("reloads", (SOURCES / "reloads.c",))
WORK_QUEUE = Workload("work queue", (SOURCES / "work_queue.c",), ("-pthread",))
TWO_STAGES = Workload("two stages", (SOURCES / "two_stages.c",))
FIXED_WORK = Workload("fixed work", (SOURCES / "fixed_work.c",))
JSON = Workload("nlohmann/json", (SOURCES / "json_roundtrip.cpp",))
IMAGES = Workload("stb images", (SOURCES / "image_roundtrip.c",), ("-lm",))
DUKTAPE = Workload(
    "Duktape",
    (SOURCES / "duktape_host.c", DUKTAPE_SOURCES / "duktape.c"),
    (f"-I{DUKTAPE_SOURCES}", "-lm"),
)
REAL_PROGRAMS = (DUKTAPE, JSON, IMAGES)


def _generated(title: str, name: str, lines: list[str], *flags: str) -> Workload:
    CACHE.mkdir(parents=True, exist_ok=True)
    source = CACHE / f"{name}.c"
    source.write_text("\n".join(lines) + "\n")
    return Workload(title, (source,), ("-O0", *flags))


def _function_lines(count: int) -> tuple[list[str], list[str]]:
    """Returns `count` functions in groups of a hundred, and the statements that call each once."""
    lines = ["static volatile int total;"]
    groups = range(0, count, 100)
    for first in groups:
        members = range(first + 1, min(first + 100, count))
        lines += [f"void function_{n}(void) {{ total += {n}; }}" for n in members]
        lines += [f"void group_{first}(void) {{", *(f"function_{n}();" for n in members), "}"]
    return lines, [f"group_{first}();" for first in groups]


def many_functions(count: int) -> Workload:
    """Generates a program of `count` functions, each called once."""
    functions, calls = _function_lines(count)
    lines = [*functions, "int main(void) {", *calls, "}"]
    return _generated(f"{count:,} functions", f"functions_{count}", lines)


def many_episodes(episodes: int, count: int) -> Workload:
    """Generates episodes that each call `count` functions. Any argument makes them sections."""
    functions, calls = _function_lines(count)
    lines = [
        "#include <callprof.h>",
        *functions,
        "int main(int argc, char **argv) {",
        f"for (int episode = 0; episode < {episodes}; episode++) {{",
        'if (argc > 1) callprof_section_begin("episode_%d", episode);',
        *calls,
        "if (argc > 1) callprof_section_end();",
        "}}",
    ]
    title = f"{episodes:,} episodes of {count} functions"
    return _generated(title, f"episodes_{episodes}", lines, f"-I{ROOT}/preload/include")


def large_threads(count: int) -> Workload:
    """Generates threads that each call `count` functions. The argument is how many run, in turn."""
    functions, calls = _function_lines(count)
    lines = [
        "#include <pthread.h>",
        "#include <stdlib.h>",
        *functions,
        "void *work(void *unused) {",
        *calls,
        "return unused; }",
        "int main(int argc, char **argv) {",
        "for (int left = atoi(argv[1]); left > 0; left--) {",
        "pthread_t thread;",
        "if (pthread_create(&thread, 0, work, 0) || pthread_join(thread, 0)) return 1;",
        "}}",
    ]
    return _generated(f"threads of {count:,} functions", f"threads_{count}", lines, "-pthread")


def late_sections(count: int) -> Workload:
    """Generates a program that prints the microseconds of a section of one call.

    With any argument, it first calls `count` functions.
    """
    functions, calls = _function_lines(count)
    lines = [
        "#include <callprof.h>",
        "#include <stdio.h>",
        "#include <time.h>",
        *functions,
        "void start_up(void) {",
        *calls,
        "}",
        "int main(int argc, char **argv) {",
        "if (argc > 1) start_up();",
        "clock_t start = clock();",
        "for (int i = 0; i < 5000; i++) {",
        'callprof_section_begin("step"); function_1(); callprof_section_end(); }',
        'printf("%f", (clock() - start) * 1e6 / CLOCKS_PER_SEC / 5000);',
        "}",
    ]
    return _generated("late sections", f"late_sections_{count}", lines, f"-I{HEADER.parent}")


def long_calls(count: int, threads: int) -> Workload:
    """Generates threads, all alive at once, that each call `count` functions of a few µs."""
    functions, calls = _function_lines(count)
    spin = "for (volatile int i = rand_r(&seed) % 2000 + 500; i--;);"
    lines = [
        "#include <pthread.h>",
        "#include <stdlib.h>",
        "static __thread unsigned seed;",
        "static pthread_barrier_t all_done;",
        *(line.replace("{ total", f"{{ {spin} total") for line in functions),
        "void *work(void *own_seed) { seed = (long)own_seed;",
        *calls,
        "pthread_barrier_wait(&all_done); return 0; }",
        f"int main(void) {{ pthread_t threads[{threads}];",
        f"pthread_barrier_init(&all_done, 0, {threads});",
        f"for (long i = 0; i < {threads}; i++) pthread_create(&threads[i], 0, work, (void *)i);",
        f"for (int i = 0; i < {threads}; i++) pthread_join(threads[i], 0);",
        "}",
    ]
    return _generated("long calls", f"long_calls_{count}", lines, "-pthread")
