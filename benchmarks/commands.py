"""How long `trace` and `suggest` take, beside plain `lean`, on a quiet machine.

    python benchmarks/commands.py --long FILE THEOREM --goal FILE LINE --goal FILE LINE

Cold runs start a new process and keep nothing warm. Warm runs follow an edit, in one session.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import click

from leantraj.api.session import Session
from leantraj.lean.source import read_source
from leantraj.lean.workspace import Workspace

ROOT = Path(__file__).parents[1]
FILE = click.Path(exists=True, path_type=Path, resolve_path=True)


def time_command(label, command, repeats):
    """Print the median wall and CPU seconds, the children's included, and return the latter."""
    walls, cpus = [], []
    for _ in range(repeats):
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
        variables = os.environ | {"LEANTRAJ_KEEP_WARM": "0"}
        subprocess.run(
            list(map(str, command)), check=True, capture_output=True, cwd=ROOT, env=variables
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        walls.append(time.monotonic() - started)
        cpus.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    print(f"{label:50} wall {median(walls):6.2f}  CPU {median(cpus):6.2f}", flush=True)
    return median(cpus)


def time_session(file, line, repeats):
    """Print the seconds to the first accepted candidate and to the whole answer."""
    lines, first_times, total_times = read_source(file).split("\n"), [], []
    with Session(file.parent) as session:
        for edit in range(repeats + 1):
            source = "\n".join([*lines[: line - 1], f"-- edit {edit}", *lines[line - 1 :]])
            started, found_times = time.monotonic(), []
            goal = session.goal(file=file, source=source, line=line + 1)
            goal.suggest(
                on_found=lambda *_, found_times=found_times: found_times.append(time.monotonic())
            )
            total_times.append(time.monotonic() - started)
            first_times.append(min(found_times, default=time.monotonic()) - started)
    first, whole = median(first_times[1:]), median(total_times[1:])
    print(
        f"{'  first call in a session':50} first {first_times[0]:5.2f}  all {total_times[0]:6.2f}"
    )
    print(f"{'  warm, after an edit':50} first {first:5.2f}  all {whole:6.2f}")


@click.command(help=__doc__)
@click.option("--long", "longs", type=(FILE, str), multiple=True, help="A file of Lean's library.")
@click.option("--goal", "goals", type=(FILE, int), multiple=True)
@click.option("--repeats", default=3)
def main(longs, goals, repeats):
    leantraj = Path(sys.executable).with_name("leantraj")
    time_command("--help", [leantraj, "--help"], repeats)
    time_command("trace MyTheorem", [leantraj, "trace", "MyTheorem"], repeats)
    time_command(
        "trace MyTheorem --no-rank", [leantraj, "trace", "MyTheorem", "--no-rank"], repeats
    )
    for file, theorem in longs:
        toolchain = Workspace.find(file).toolchain
        plain = time_command(f"lean {file.name}", [toolchain.get_program("lean"), file], repeats)
        ours = time_command(
            f"trace {theorem} --no-rank", [leantraj, "trace", theorem, "--no-rank"], repeats
        )
        print(
            f"  {ours / plain:.2f} of lean's CPU time on {read_source(file).count(chr(10))} lines"
        )
    for file, line in goals:
        time_command(
            f"suggest {file.name}:{line}",
            [leantraj, "suggest", "--file", file, "--line", line],
            repeats,
        )
        time_session(file, line, repeats)


if __name__ == "__main__":
    main()
