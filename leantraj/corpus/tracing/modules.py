"""Listing and selecting the modules of a source."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from leantraj.core.errors import LeantrajError
from leantraj.corpus.names import is_selected, path_to_module_name
from leantraj.lean.module_names import unquote_module_name
from leantraj.lean.workspace import Workspace

#: Source files by module name.
Modules = dict[str, Path]
_LIBRARY = ("Init", "Std")


def list_library_modules(workspace: Workspace, prefixes: Sequence[str]) -> Modules:
    return _select_modules({}, [workspace.toolchain.library_source], prefixes or _LIBRARY)


def list_project_modules(workspace: Workspace, prefixes: Sequence[str]) -> Modules:
    """The libraries that `lake build` builds, or `prefixes`, which may be a dependency's."""
    root = workspace.root
    assert root is not None
    workspace.list_source_roots()  # Fails with Lake's own message if it cannot load the project.
    config = workspace.read_lakefile(root)
    libraries = config.get("lean_lib", [])
    if not prefixes:
        defaults = config.get("defaultTargets", [])
        libraries = [library for library in libraries if library["name"] in defaults] or libraries
    project_files: Modules = {}
    for library in libraries:
        directory = (root / config.get("srcDir", "") / library.get("srcDir", "")).resolve()
        for glob in library.get("globs") or library.get("roots") or [library["name"]]:
            project_files |= _match_glob(directory, unquote_module_name(glob), library)
    if prefixes:
        dependencies = workspace.dependencies.values()
        roots = [
            r for r in workspace.list_source_roots() if any(map(r.is_relative_to, dependencies))
        ]
        return _select_modules(
            project_files, [*roots, workspace.toolchain.library_source], prefixes
        )
    if not project_files:
        raise LeantrajError(
            f"The lakefile in {root} has no lean_lib with a module. "
            "Add one, or give extract a .lean file."
        )
    return project_files


def _match_glob(directory: Path, glob: str, library: dict[str, Any]) -> Modules:
    """Lake's rule: `A.+` is what lies below A, `A.*` is that and A, and a root owns both."""
    name = glob.removesuffix(".*").removesuffix(".+")
    modules = dict(_list_submodules(directory, name))
    if glob.endswith(".+"):
        modules.pop(name, None)
    elif glob == name and name not in library.get("roots", [library["name"]]):
        modules = {module: file for module, file in modules.items() if module == name}
    return modules


def _select_modules(project_files: Modules, roots: list[Path], prefixes: Sequence[str]) -> Modules:
    modules: Modules = {}
    for name in prefixes:
        matches = {
            module: file for module, file in project_files.items() if is_selected(module, [name])
        }
        if all(name.split(".")) and Path(name).name == name:
            matches = {
                m: file for root in roots[::-1] for m, file in _list_submodules(root, name)
            } | matches
        if not matches:
            raise LeantrajError(
                f"There is no module {name}. Give --module a name such as Init.Data.List. "
                "A dependency must have been fetched, as `lake build` does."
            )
        modules |= matches
    return modules


def _list_submodules(root: Path, name: str) -> Iterator[tuple[str, Path]]:
    directory = root.joinpath(*name.split("."))
    for file in (directory.with_suffix(".lean"), *sorted(directory.rglob("*.lean"))):
        relative = file.relative_to(root)
        if file.is_file() and not any(part.startswith(".") for part in relative.parts):
            yield path_to_module_name(relative), file
