"""Running `prove` on the Lean files under some paths, each after those that it imports."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.core.results import Attempt, FileResult, ProveResult
from leantraj.corpus.tracing.imports import build_import_graph
from leantraj.lean.pool import Pool
from leantraj.lean.workspace import Workspace

_HOLE_WORD = re.compile(rb"sorry|admit")


def prove_files(
    pool: Pool,
    paths: Sequence[Path],
    prove_file: Callable[..., ProveResult],
    on_file: Callable[[Path, int, int], None] | None,
    on_attempt: Callable[[Attempt], None] | None,
) -> list[FileResult]:
    files, results = _list_files(pool, paths), list[FileResult]()

    def record_attempt(attempt: Attempt) -> None:
        results[-1].attempts.append(attempt)
        if on_attempt:
            on_attempt(attempt)

    for index, file in enumerate(files):
        if on_file:
            on_file(file, index, len(files))
        results.append(result := FileResult(str(file)))
        try:
            proved = prove_file(file, on_attempt=record_attempt)
            result.written, result.errors = proved.written, proved.errors
        except LeantrajError as error:
            result.errors = [str(error)]
    return [result for result in results if result.attempts or result.errors]


def group_files(
    pool: Pool, paths: Sequence[Path], is_selected: Callable[[Path], object] = lambda _file: True
) -> dict[Workspace, list[Path]]:
    """The Lean files under `paths`, by their project."""
    groups: dict[Workspace, list[Path]] = {}
    for file in dict.fromkeys(file for path in paths for file in _expand_path(path.resolve())):
        if is_selected(file):
            groups.setdefault(pool.get_workspace(file), []).append(file)
    return groups


def _list_files(pool: Pool, paths: Sequence[Path]) -> list[Path]:
    """Those whose text may have a hole."""
    groups = group_files(pool, paths, lambda file: _HOLE_WORD.search(file.read_bytes()))
    return [file for item in groups.items() for file in _sort_by_imports(*item)]


def _expand_path(path: Path) -> list[Path]:
    """Lakefiles, and hidden directories such as `.lake`, are omitted from a directory."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise LeantrajError(f"There is no file or directory {path}. Check the path.")
    files = []
    for directory, subdirectories, names in path.walk():
        subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
        names = [name for name in names if name.endswith(".lean") and not name.startswith(".")]
        files += [directory / name for name in sorted(names) if name != "lakefile.lean"]
    if not files:
        raise LeantrajError(f"There is no Lean file under {path}. Give a directory that has one.")
    return files


def _sort_by_imports(workspace: Workspace, files: list[Path]) -> list[Path]:
    names = {file: workspace.get_module_name(file) for file in files}
    graph = build_import_graph(
        workspace, {name: file for file, name in names.items()}, with_dependencies=False
    )
    ranks = {name: rank for rank, name in enumerate(graph.sort_topologically())}
    return sorted(files, key=lambda file: ranks[names[file]])
