"""Compiling `extract/` into the worker program, once for each toolchain."""

import os
import re
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from graphlib import TopologicalSorter
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from leantraj._util.cache import ensure_cached, get_cache_directory, is_complete
from leantraj._util.terminal import create_progress, print_notice
from leantraj.core.errors import LeantrajError
from leantraj.lean.commands import run_process
from leantraj.lean.toolchain import Toolchain

_PACKAGED = Path(__file__).parent / "extract"
SOURCE = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "extract"
_REQUIRED = "Leantraj.Worker"
_MAIN = "unsafe def main (args : List String) : IO Unit := Leantraj.Worker.main args[0]! args[1]!\n"


def read_worker_sources(source: Path) -> dict[str, str]:
    """The modules by name, as plain files: the `module` syntax changes between releases."""
    return {
        ".".join(file.relative_to(source).with_suffix("").parts): re.sub(
            r"^(module$|public section$|public (?=import)|meta import Lean$)",
            "",
            file.read_text("utf-8"),
            flags=re.M,
        )
        for file in sorted((source / "Leantraj").rglob("*.lean"))
        if "Editor" not in file.relative_to(source).parts
    }


def get_worker_directory(toolchain: Toolchain, source: Path = SOURCE) -> Path:
    digest = sha256(repr((toolchain, read_worker_sources(source))).encode()).hexdigest()[:16]
    return get_cache_directory() / "workers" / f"{toolchain.version}-{digest}"


@cache
def ensure_worker_program(toolchain: Toolchain, source: Path = SOURCE) -> Path:
    directory = get_worker_directory(toolchain, source)
    if is_complete(directory) and list_failure_logs(directory):
        # The failure may have been transient, so the modules that were left out are tried again.
        with FileLock(f"{directory}.lock"):
            _build_worker(toolchain, source, directory)
    else:
        ensure_cached(directory, lambda _: _build_worker(toolchain, source, directory))
    return directory / "leantraj-worker"


def list_failure_logs(directory: Path) -> list[Path]:
    """The compiler's log for each module that was left out of the worker in `directory`."""
    return sorted(directory.glob("*.log"))


def _build_worker(toolchain: Toolchain, source: Path, directory: Path) -> None:
    """Compile the modules that the worker in `directory` lacks, and link those that compile."""
    if not is_complete(directory):
        print_notice(f"Building the tracer for Lean {toolchain.version} (once, about a minute).")
    env = toolchain.get_environment() | {"LEAN_PATH": str(directory)}
    sources = read_worker_sources(source)
    imports = {
        name: re.findall(r"^import (Leantraj\S+)", text, re.M) for name, text in sources.items()
    }

    record = directory / "linked.txt"
    linked = record.read_text(encoding="utf-8").split() if record.exists() else []

    def run_tool(module: str, program: str, *args: str) -> bool:
        result = run_process([toolchain.get_program(program), *args], cwd=directory, env=env)
        log = directory / f"{module}.log"
        log.unlink(missing_ok=True)
        if result.returncode:
            log.write_text(result.stdout + result.stderr, encoding="utf-8")
        return result.returncode == 0

    def compile_module(name: str, text: str, dependencies: list[Future[bool]]) -> bool:
        if name in linked:
            return True
        stem = name.replace(".", "/")
        (directory / stem).parent.mkdir(parents=True, exist_ok=True)
        (directory / f"{stem}.lean").write_text(text, encoding="utf-8")
        return (
            all(dependency.result() for dependency in dependencies)
            and run_tool(name, "lean", f"{stem}.lean", "-o", f"{stem}.olean", "-c", f"{name}.c")
            and run_tool(name, "leanc", "-O1", "-DNDEBUG", "-c", f"{name}.c", "-o", f"{name}.o")
        )

    jobs: dict[str, Future[bool]] = {}
    pool = ThreadPoolExecutor(min(os.process_cpu_count() or 1, 8))
    try:
        for name in TopologicalSorter(imports).static_order():
            dependencies = [jobs[dependency] for dependency in imports[name]]
            jobs[name] = pool.submit(compile_module, name, sources[name], dependencies)
        with create_progress() as bars:
            built = [n for n in bars.track(jobs, description="Compiling") if jobs[n].result()]
    finally:
        pool.shutdown(cancel_futures=True)
    main = "".join(f"import {name}\n" for name in built) + _MAIN
    link = [f"{name}.o" for name in [*built, "Main"]] + ["-leanshared", "-o", "unfinished"]
    # Linking to the toolchain's shared libraries is quick and keeps the program small.
    for pattern in ("libInit_shared.*", "libleanshared*"):
        link += [f"-l{lib.name[3:].split('.')[0]}" for lib in toolchain.library_build.glob(pattern)]
    if os.name != "nt":
        link.append(f"-Wl,-rpath,{toolchain.library_build}")
    if not linked or built != linked:
        if not (
            _REQUIRED in built
            and compile_module("Main", main, [])
            and run_tool("Main", "leanc", *link)
        ):
            raise LeantrajError(
                f"The tracer does not build with Lean {toolchain.version}. Try --toolchain "
                f"4.33.0, and report this with the log: "
                f"{', '.join(map(str, list_failure_logs(directory)))}"
            )
        (directory / "unfinished").replace(directory / "leantraj-worker")
        record.write_text("\n".join(built), encoding="utf-8")
    for log in list_failure_logs(directory):
        print_notice(
            f"{log.stem} does not build with Lean {toolchain.version} and is disabled: see {log}"
        )
