"""A repository that LeanDojo has traced: Lean files, with a `*.ast.json` built for each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.corpus.importers.traced_file import read_traced_file_proofs
from leantraj.corpus.manifest import Diagnostic
from leantraj.corpus.names import is_selected, path_to_module_name

_SUFFIX = ".ast.json"
#: Where a package's traces are, and where the sources are that they describe.
_LAYOUTS = {".lake/build/ir": ".", "build/ir": ".", "lib/lean": "src/lean"}


def is_traced_repo(path: Path) -> bool:
    return any(any(_list_traces(root)) for root in _list_repository_roots(path))


def read_traced_repo_proofs(
    path: Path, skipped: list[Diagnostic], modules: Sequence[str]
) -> Iterator[Proof]:
    """The repository's own proofs, or those of `modules`, which its dependencies may hold."""
    packages = _list_repository_roots(path)
    if modules:
        patterns = (".lake/packages/*", "lake-packages/*")
        packages += sorted(
            p for root in packages for pattern in patterns for p in root.glob(pattern)
        )
    for package in packages:
        for module, trace, source in sorted(_list_traces(package)):
            if is_selected(module, modules):
                try:
                    yield from read_traced_file_proofs(trace, source, module)
                except LeantrajError as error:
                    skipped.append(Diagnostic(module, str(error)))


def _list_repository_roots(path: Path) -> list[Path]:
    """`path` itself, or its only subdirectory, which is the layout of LeanDojo's cache."""
    children = list(path.iterdir()) if path.is_dir() else []
    return children if len(children) == 1 and children[0].is_dir() else [path]


def _list_traces(package: Path) -> Iterator[tuple[str, Path, Path]]:
    for build_directory, sources in _LAYOUTS.items():
        for trace in (package / build_directory).rglob(f"*{_SUFFIX}") if package.is_dir() else ():
            name = trace.name.removesuffix(_SUFFIX) + ".lean"
            relative = trace.relative_to(package / build_directory).with_name(name)
            yield path_to_module_name(relative), trace, package / sources / relative
