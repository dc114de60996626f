"""A project in which some modules are replaced by versions that were compiled outside Lake."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from leantraj.core.errors import LeantrajError
from leantraj.lean.module_names import quote_module_name, unquote_module_name
from leantraj.lean.workspace import Setup, Workspace

_ARTIFACT_SUFFIXES = ((".olean", ".olean.server", ".olean.private"), (".ir.sig", ".ir"))


@dataclass(frozen=True, kw_only=True)
class Overlay(Workspace):
    """Lake cannot build a module with an error, which would hide every module that imports it."""

    directory: Path
    #: The replaced modules, each with its direct imports.
    imports: dict[str, list[str]] = field(default_factory=dict, compare=False)

    def get_olean_path(self, module: str) -> Path:
        return self.directory / f"{module}.olean"

    def load_setup(self, file: Path, header: dict[str, Any] | None = None) -> Setup:
        names = (
            [unquote_module_name(item["module"]) for item in header["imports"]] if header else []
        )
        reached = dict.fromkeys(self._walk_imports(names, set()))
        replaced = [module for module in reached if module in self.imports]
        if not header or not replaced:
            return super().load_setup(file, header)
        template = header["imports"][0] | {"importAll": False, "isExported": True, "isMeta": False}
        others = (quote_module_name(module) for module in reached if module not in self.imports)
        # For a file that is no `module`, Lake lists every part of every transitive import.
        imports = [template | {"module": module} for module in others]
        setup = super().load_setup(file, header | {"imports": imports, "isModule": False})
        artifacts = {quote_module_name(name): self._list_artifacts(name) for name in replaced}
        return setup | {
            "importArts": setup["importArts"] | artifacts,
            "isModule": header["isModule"],
        }

    def _walk_imports(self, modules: list[str], visited: set[str]) -> Iterator[str]:
        for module in modules:
            if module not in visited:
                visited.add(module)
                yield module
                yield from self._walk_imports(self.imports.get(module, []), visited)

    def _list_artifacts(self, module: str) -> list[list[str]]:
        if not self.get_olean_path(module).is_file():
            raise LeantrajError(f"It imports {module}, which cannot be loaded. Fix that first.")
        groups = ([self.directory / f"{module}{s}" for s in group] for group in _ARTIFACT_SUFFIXES)
        return [paths for group in groups if (paths := [str(p) for p in group if p.is_file()])]
