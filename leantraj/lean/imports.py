"""The imports of Lean files, by Lean's own parser."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.lean.commands import run_process
from leantraj.lean.module_names import unquote_module_name
from leantraj.lean.toolchain import Toolchain


def list_imports(toolchain: Toolchain, files: Sequence[Path]) -> list[list[str]]:
    """The modules that each file imports. A file with a broken header has none."""
    command: list[str | Path] = [toolchain.get_program("lean"), "--deps-json", "--stdin"]
    result = run_process(command, stdin="".join(f"{file}\n" for file in files))
    if result.returncode:
        raise LeantrajError(f"Lean cannot list imports: {result.stderr}\nRun `leantraj doctor`.")
    headers = []
    for entry in msgspec.json.decode(result.stdout)["imports"]:
        imports = (entry.get("result") or entry).get("imports") or []
        headers.append(list(dict.fromkeys(unquote_module_name(item["module"]) for item in imports)))
    return headers


def find_module_source(module: str, source_roots: Iterable[Path]) -> Path | None:
    relative = unquote_module_name(module).replace(".", "/") + ".lean"
    return next((root / relative for root in source_roots if (root / relative).is_file()), None)


def find_mathlib_imports(
    toolchain: Toolchain, modules: Iterable[str], source_roots: Sequence[Path]
) -> list[str]:
    """The Mathlib modules that are among `modules`, or that the others import, at any depth."""
    visited = set(pending := list(modules))
    while pending:
        sources = (find_module_source(m, source_roots) for m in pending if not is_mathlib(m))
        files = list(filter(None, sources))
        headers = list_imports(toolchain, files) if files else []
        pending = list({module for header in headers for module in header} - visited)
        visited.update(pending)
    return sorted(m for m in visited if is_mathlib(m) and find_module_source(m, source_roots))


def is_mathlib(module: str) -> bool:
    return module.partition(".")[0] == "Mathlib"
