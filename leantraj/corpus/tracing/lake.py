"""Building modules and getting their setups, batched because Lake's startup is slow."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from leantraj._util.processes import kill_process_tree, list_process_tree
from leantraj.corpus.tracing.imports import ImportGraph
from leantraj.corpus.tracing.limits import Limits, poll_in_background
from leantraj.lean.module_names import quote_module_name
from leantraj.lean.workspace import Workspace

_BATCH_SIZE = 64


@dataclass
class BuildResult:
    #: Modules that Lake could not compile, or never reached.
    unbuilt: set[str] = field(default_factory=set)
    #: Those of them that cannot be traced either, with the reason.
    untraceable: dict[str, str] = field(default_factory=dict)


def format_target(module: str) -> str:
    return "+" + quote_module_name(module)


def build_modules(
    workspace: Workspace, graph: ImportGraph, modules: list[str], limits: Limits
) -> BuildResult:
    """Build `modules`. A compiler that exceeds `limits` is killed; the others continue."""
    imported = {name for module in modules for name in graph.imports[module]}
    leaf_modules = [module for module in modules if module not in imported]
    result = BuildResult()
    if workspace.is_built(leaf_modules):
        return result
    names = {str(workspace.get_build_path(file)): name for name, file in graph.files.items()}

    def enforce_limits() -> None:
        for process in list_process_tree(os.getpid())[1:]:
            with suppress(psutil.Error):
                name = next((names[arg] for arg in process.cmdline() if arg in names), None)
                reason = name and limits.find_violation(
                    process.pid, time.time() - process.create_time()
                )
                if name and reason:
                    result.untraceable[name] = reason
                    kill_process_tree(process.pid)

    workspace.authorize_build(leaf_modules, f"what is out of date in {workspace.root}")
    with poll_in_background(enforce_limits):
        failed = workspace.run_lake(
            "build", *map(format_target, leaf_modules), is_limited=False
        ).returncode
    if failed:
        _find_unbuilt(workspace, graph, graph.sort_topologically(), result)
    return result


def _find_unbuilt(
    workspace: Workspace, graph: ImportGraph, names: list[str], build: BuildResult
) -> None:
    """Bisect `names`, which are in import order. Lake answers only for all of its targets."""
    for name in names:
        if failed_import := next((i for i in graph.imports[name] if i in build.unbuilt), None):
            build.unbuilt.add(name)
            build.untraceable[name] = (
                f"The module imports {failed_import}, which does not build. Fix that module."
            )
    names = [name for name in names if name not in build.unbuilt]
    if workspace.is_built(names):
        return
    if len(names) == 1:
        build.unbuilt.add(names[0])
    else:
        _find_unbuilt(workspace, graph, names[: len(names) // 2], build)
        _find_unbuilt(workspace, graph, names[len(names) // 2 :], build)


def query_setups(workspace: Workspace, modules: list[str]) -> Iterator[str | None]:
    """Each module's setup as JSON, or None where this Lake cannot give several at once."""
    for start in range(0, len(modules), _BATCH_SIZE):
        targets = [
            f"{format_target(module)}:setup" for module in modules[start : start + _BATCH_SIZE]
        ]
        process = workspace.run_lake("query", "--no-build", "--json", *targets)
        lines = process.stdout.splitlines()[-len(targets) :]
        yield from [None] * len(targets) if process.returncode else lines
