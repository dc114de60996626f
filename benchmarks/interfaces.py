"""The seconds that one theorem takes through the CLI, Python, MCP and the editor.

    python -m benchmarks.interfaces FILE NAME

FILE is in a Lake project that requires leantraj, and it imports `Leantraj`. `trace` is of NAME,
without rankings, and so is `golf`. For the others, NAME's last step is made a `sorry`, or `skip`
for `repair`, in a copy beside FILE, which is edited before each call. Each figure is wall time,
with the CPU time of all processes after it.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from statistics import median

import click
import psutil
from mcp import Client, StdioServerParameters

from leantraj import Session
from leantraj.lean.workspace import Workspace
from tests.servers.language_server import Editor

COMMANDS = ("trace", "suggest", "prove", "repair", "golf")
INTERFACES = ("cli", "python", "mcp", "editor")


def measure_cpu_seconds(temporary_directory: str) -> float:
    """A warm process is nobody's child, so ours are known by their environment."""
    seconds = sum(os.times()[:4])
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if (
                process.pid != os.getpid()
                and process.environ().get("TMPDIR") == temporary_directory
            ):
                seconds += sum(process.cpu_times()[:4])
    return seconds


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("name")
@click.option("--repeats", default=3, help="Warm figures are the median of this many calls.")
@click.option("--only", multiple=True, type=click.Choice(INTERFACES))
def main(file: Path, name: str, repeats: int, only: tuple[str, ...]) -> None:
    workspace, edits = Workspace.find(file), count()
    os.chdir(file.parent)
    with Session() as session:
        last = session.trace(name, file=file, rank=False).steps[-1]
    assert last.line and last.column is not None
    lines, copy = file.read_text("utf-8").split("\n"), file.with_stem(f"{file.stem}Timed")
    before = "\n".join([*lines[: last.line - 1], lines[last.line - 1][: last.column]])
    after = "\n".join(lines)[len(before) + len(last.tactic) :]

    def create_edit(tactic: str = "sorry") -> str:
        """Each edit moves the tactic, so that the editor's Lean runs it again."""
        above, _, start = before.rpartition("\n")
        return f"{above} --{'-' * next(edits)}\n{start}{tactic}{after}"

    def time_call(call: Callable[[str], object], command: str) -> tuple[float, float]:
        copy.write_text(create_edit("skip" if command == "repair" else "sorry"), encoding="utf-8")
        cpu, wall = measure_cpu_seconds(temporary_directory), time.monotonic()
        call(command)
        return time.monotonic() - wall, measure_cpu_seconds(temporary_directory) - cpu

    def print_rows(title: str, call: Callable[[str], object], commands=COMMANDS, warm=True) -> None:
        for command in commands:
            runs = [time_call(call, command) for _ in range(1 + repeats * warm)]
            wall, cpu = map(median, zip(*runs[warm:], strict=True))
            print(f"{title:14} {command:8} {wall:6.2f} s ({cpu:.2f})", flush=True)

    def get_arguments(command: str) -> dict[str, object]:
        if command == "trace":
            return {"name": name, "file": str(file), "rank": False}
        if command in ("repair", "golf"):
            return {"file": str(copy)} if command == "repair" else {"name": name, "file": str(file)}
        return {"file": str(copy), "line": last.line}

    def cli(command: str, keep_warm: str) -> None:
        options = {"trace": [name, "--no-rank", "--file", file], "golf": [name, "--file", file]}
        options["repair"] = [copy, "--write"]
        args = options.get(command, ["--file", copy, "--line", str(last.line)])
        env = os.environ | {"LEANTRAJ_KEEP_WARM": keep_warm}
        subprocess.run(["leantraj", command, *args], env=env, check=True, capture_output=True)

    async def time_mcp() -> None:
        server = StdioServerParameters(command="leantraj", args=["mcp"], env=dict(os.environ))
        async with Client(server) as client:

            def call(command: str) -> None:
                asked = client.call_tool(command, get_arguments(command))
                assert not asyncio.run_coroutine_threadsafe(asked, loop).result().is_error

            loop = asyncio.get_running_loop()
            await asyncio.to_thread(print_rows, "MCP, warm", call)

    def time_editor() -> None:
        def call(_: str) -> None:
            editor.type(create_edit("traj?"))
            assert editor.actions()

        with Editor(workspace.toolchain.get_program("lake"), copy, dict(os.environ)) as editor:
            editor.type(create_edit())
            editor.messages()
            print_rows("editor, cold", call, ["suggest"], warm=False)
            print_rows("editor, warm", call, ["suggest"])

    def time_cli() -> None:
        print_rows("CLI, cold", lambda command: cli(command, "0"), warm=False)
        print_rows("CLI, warm", lambda command: cli(command, "600"))

    def time_python() -> None:
        with Session() as session:

            def call(command: str) -> object:
                method = getattr(session, command)
                return method(copy) if command == "repair" else method(**get_arguments(command))

            print_rows("Python, warm", call)

    timers = [time_cli, time_python, lambda: asyncio.run(time_mcp()), time_editor]
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.environ["TMPDIR"] = temporary_directory
        try:
            for interface in only or INTERFACES:
                timers[INTERFACES.index(interface)]()
        finally:
            copy.unlink(missing_ok=True)
            subprocess.run([sys.executable, "-m", "leantraj", "stop"], capture_output=True)


if __name__ == "__main__":
    main()
