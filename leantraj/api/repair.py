"""`leantraj repair`: the files under some paths, each checked against its repaired imports."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from leantraj.api.editing import FileEditor
from leantraj.api.files import group_files
from leantraj.core.errors import LeantrajError
from leantraj.core.results import EditedFile, RepairedProof
from leantraj.core.steps import Proof
from leantraj.corpus.tracing.imports import ImportGraph, build_import_graph
from leantraj.lean.overlay import Overlay
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import CheckModule
from leantraj.lean.workspace import Workspace
from leantraj.prover.script.repair.repairer import Repairer


def load_reference(corpus: Path) -> Callable[[str], Proof | None]:
    from leantraj.corpus import find_proofs, proof_ids

    if not corpus.exists():
        raise LeantrajError(f"There is no corpus {corpus}. Make one with `leantraj extract`.")
    names = set(proof_ids(corpus))
    return lambda name: find_proofs(corpus, name)[0] if name in names else None


@dataclass
class RepairRun:
    pool: Pool
    repairer: Repairer
    #: The paths in the diffs are relative to it.
    directory: Path
    write: bool
    on_file: Callable[[Path, int, int], None] | None = None
    on_proof: Callable[[RepairedProof], None] | None = None

    def repair_source(self, path: Path, source: str) -> EditedFile[RepairedProof]:
        editor = FileEditor[RepairedProof](path, self.directory, source, write=self.write)
        self._repair_file(editor, self.pool.get_workspace(path), None)
        return editor.result

    def repair_paths(self, paths: Sequence[Path]) -> list[EditedFile[RepairedProof]]:
        """A result for each file that has an error."""
        results = (
            result
            for workspace, files in group_files(self.pool, paths).items()
            for result in self._repair_workspace(workspace, files)
        )
        return [result for result in results if result.proofs or result.errors]

    def _repair_workspace(
        self, workspace: Workspace, files: list[Path]
    ) -> Iterator[EditedFile[RepairedProof]]:
        targets = {workspace.get_module_name(file): file for file in files}
        if len(targets) < len(files) or workspace.root is None:  # Some files are no modules.
            graph, targets = ImportGraph(), {str(file): file for file in files}
            graph.files, graph.imports = targets, {name: [] for name in targets}
        else:
            graph = build_import_graph(workspace, targets, with_dependencies=False)
        order = graph.sort_topologically()
        unbuilt = _list_unbuilt(workspace, [name for name in order if name in targets])
        imported = {name for names in graph.imports.values() for name in names}
        with TemporaryDirectory(prefix="leantraj-") as directory:
            settings = {field.name: getattr(workspace, field.name) for field in fields(Workspace)}
            overlay = Overlay(**settings, directory=Path(directory))
            try:
                for name in order:
                    is_affected = any(other in overlay.imports for other in graph.imports[name])
                    if name not in unbuilt and not is_affected:
                        continue
                    if self.on_file and name in unbuilt:
                        self.on_file(graph.files[name], unbuilt.index(name), len(unbuilt))
                    olean = overlay.get_olean_path(name) if name in imported else None
                    yield self._process_file(
                        graph.files[name],
                        overlay if is_affected else workspace,
                        olean,
                        name in targets,
                    )
                    overlay.imports[name] = graph.imports[name]
            finally:
                self.pool.close_workspace(overlay)

    def _process_file(
        self, path: Path, workspace: Workspace, olean: Path | None, is_target: bool
    ) -> EditedFile[RepairedProof]:
        """A file that was not asked for is only compiled, for those that import it."""
        result = EditedFile[RepairedProof](file=str(path))
        try:
            editor = FileEditor[RepairedProof](path, self.directory, None, write=self.write)
            result = editor.result
            if is_target:
                self._repair_file(editor, workspace, olean)
            else:
                document = editor.open_document(self.pool, workspace, self.repairer.timeout_seconds)
                document.send_request(CheckModule(document.text, str(olean)))
        except LeantrajError as error:
            result.errors.append(str(error))
        return result

    def _repair_file(
        self, editor: FileEditor[RepairedProof], workspace: Workspace, olean: Path | None
    ) -> None:
        open_document = partial(
            editor.open_document, self.pool, workspace, self.repairer.timeout_seconds
        )
        document, olean_path = open_document(), str(olean) if olean else None
        statuses = document.send_request(CheckModule(document.text, olean_path))
        editor.result.errors += [str(s.errors[0]) for s in statuses if not s.is_declaration]
        broken = [status for status in statuses if status.is_declaration]
        for proof, source in self.repairer.generate_repairs(self.pool, document, broken):
            editor.record_proof(proof, source)
            if self.on_proof:
                self.on_proof(proof)
        if editor.result.diff and (olean or editor.result.errors):
            document = open_document()
            statuses = document.send_request(CheckModule(document.text, olean_path))
            editor.result.errors = [str(s.errors[0]) for s in statuses if not s.is_declaration]


def _list_unbuilt(workspace: Workspace, modules: list[str]) -> list[str]:
    """Those that Lake has not built from their current text. The others have no error."""
    if workspace.root is None:
        return modules
    roots = workspace.list_build_roots()
    compiled = [
        m for m in modules if any((r / f"{m.replace('.', '/')}.olean").is_file() for r in roots)
    ]
    current = set(_list_current(workspace, compiled))
    return [module for module in modules if module not in current]


def _list_current(workspace: Workspace, modules: list[str]) -> list[str]:
    if workspace.is_built(modules):
        return modules
    half = len(modules) // 2
    return (
        _list_current(workspace, modules[:half]) + _list_current(workspace, modules[half:])
        if half
        else []
    )
