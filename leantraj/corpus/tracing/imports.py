"""The import graph, and the fingerprints that detect stale shards."""

from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from hashlib import sha256
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.corpus.tracing.modules import Modules
from leantraj.lean.imports import find_module_source, list_imports
from leantraj.lean.workspace import LAKEFILES, Workspace


@dataclass
class ImportGraph:
    """Modules and their transitive imports, excluding the toolchain's library."""

    files: Modules = field(default_factory=dict)
    imports: dict[str, list[str]] = field(default_factory=dict)

    def sort_topologically(self) -> list[str]:
        """Each module after its imports."""
        try:
            return list(TopologicalSorter(self.imports).static_order())
        except CycleError as error:
            cycle = " → ".join(reversed(error.args[1]))
            raise LeantrajError(f"The imports form a cycle: {cycle}. Remove one.") from None


def build_import_graph(
    workspace: Workspace, modules: Modules, *, with_dependencies: bool = True
) -> ImportGraph:
    graph = ImportGraph(dict(modules), {name: [] for name in modules})
    excluded = () if with_dependencies else workspace.dependencies.values()
    roots = [r for r in workspace.list_source_roots() if not any(map(r.is_relative_to, excluded))]
    pending = list(modules) if roots else []
    resolved_files: dict[str, Path | None] = dict(modules)
    while pending:
        headers = list_imports(workspace.toolchain, [graph.files[name] for name in pending])
        importers, pending = pending, []
        for importer, header in zip(importers, headers, strict=True):
            for name in header:
                if name not in resolved_files:
                    resolved_files[name] = file = find_module_source(name, roots)
                    if file:
                        graph.files[name] = file
                        pending.append(name)
            graph.imports[importer] = [name for name in header if resolved_files[name]]
    return graph


def compute_fingerprints(workspace: Workspace, graph: ImportGraph, tracer: bytes) -> dict[str, str]:
    """A hash of each module's source, imports and lakefiles, the toolchain and the tracer."""
    common = sha256(tracer)
    common.update(f"{workspace.toolchain.version} {workspace.toolchain.commit}".encode())
    for lakefile in (package / name for package in workspace.packages for name in LAKEFILES):
        with suppress(FileNotFoundError):
            common.update(lakefile.read_bytes())
    hashes: dict[str, str] = {}
    for name in graph.sort_topologically():
        digest = common.copy()
        digest.update("".join(hashes[imported] for imported in graph.imports[name]).encode())
        with suppress(OSError):  # Tracing it will report why it cannot be read.
            digest.update(graph.files[name].read_bytes())
        hashes[name] = digest.hexdigest()[:32]
    return hashes
