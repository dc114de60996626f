"""Workers that stay warm for as long as what they imported is unchanged."""

from collections import OrderedDict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.lean.imports import find_module_source
from leantraj.lean.protocol import DocumentText, NormalizeHeader, ParseHeader
from leantraj.lean.worker import LeanCrash, LeanTimeout, Worker
from leantraj.lean.workspace import CONFIG_FILES, Setup, Workspace, find_project_root

MAX_WORKERS = 3
MAX_SETUPS = 64
#: For importing a file's header and reaching a position in it.
DEFAULT_TIMEOUT = 600.0


class FileStamps:
    """The modification times of files, to detect that one was changed, created or deleted."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._stamps = {file: _read_stamp(file) for file in files}

    def is_current(self) -> bool:
        return all(_read_stamp(file) == stamp for file, stamp in self._stamps.items())


def _read_stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Imports:
    """One header, imported by a worker that is restarted whenever it has ended."""

    def __init__(
        self, worker: Worker, file: Path, source: str, setup: Setup, timeout_seconds: float
    ) -> None:
        self.workspace = worker.workspace
        self.setup, self.timeout_seconds = setup, timeout_seconds
        #: The sources of the imported modules, except the toolchain's, by module name.
        self.sources = _find_sources(self.workspace, setup["importArts"])
        compiled = [_get_first_path(artifacts) for artifacts in setup["importArts"].values()]
        self.stamps = FileStamps([*self.sources.values(), *compiled])
        #: The proof that is open in the worker.
        self.focus: object = None
        #: Callers' results that are valid for as long as the imports are unchanged.
        self.cache: dict[object, Any] = {}
        self._header = (file, source, setup)
        self._worker = worker
        worker.load_imports(*self._header, timeout_seconds)

    def get_worker(self) -> Worker:
        if not self._worker.is_alive:
            self._worker, self.focus = Worker(self.workspace, self.setup), None
            self._worker.load_imports(*self._header, self.timeout_seconds)
        return self._worker

    @property
    def running_worker(self) -> Worker | None:
        return self._worker if self._worker.is_alive else None

    def close(self) -> None:
        self._worker.close()


def _get_first_path(artifacts: Any) -> Path:
    return _get_first_path(artifacts[0]) if isinstance(artifacts, list) else Path(artifacts)


def _find_sources(workspace: Workspace, modules: Iterable[str]) -> dict[str, Path]:
    roots = workspace.list_source_roots()
    return {module: file for module in modules if (file := find_module_source(module, roots))}


class Pool:
    def __init__(self, toolchain: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> None:
        self._toolchain, self._timeout = toolchain, timeout
        self._workspaces: dict[Path, tuple[Workspace, FileStamps]] = {}
        self._imports: OrderedDict[object, Imports] = OrderedDict()
        self._setups: dict[object, tuple[str, object]] = {}

    def get_workspace(self, start: Path) -> Workspace:
        start = start.resolve()
        directory = find_project_root(start) or (start if start.is_dir() else start.parent)
        cached = self._workspaces.get(directory)
        if cached is None or not cached[1].is_current():
            if cached:
                self.close_workspace(cached[0])
            workspace = Workspace.find(directory, self._toolchain)
            directories = workspace.packages or [directory]
            cached = (
                workspace,
                FileStamps(package / name for package in directories for name in CONFIG_FILES),
            )
            self._workspaces[directory] = cached
        return cached[0]

    def get_imports(self, workspace: Workspace, file: Path, source: str) -> tuple[Imports, str]:
        """A worker that has imported what `source` imports, and the name of `file`'s module."""
        peers = (
            imports.running_worker
            for imports in self._imports.values()
            if imports.workspace == workspace
        )
        peer = next(filter(None, peers), None)
        reader = peer or Worker(workspace)
        try:
            return self._import_header(reader, peer is not None, file, source)
        finally:
            if not peer and all(
                imports.running_worker is not reader for imports in self._imports.values()
            ):
                reader.close()

    def _import_header(
        self, reader: Worker, is_reader_in_use: bool, file: Path, source: str
    ) -> tuple[Imports, str]:
        workspace, text = reader.workspace, DocumentText(str(file), source)
        header = reader.send_request(NormalizeHeader(text), timeout=self._timeout)
        module, key = self._setups.get((workspace, file, header), ("", None))
        if key not in self._imports or not self._imports[key].stamps.is_current():
            setup = workspace.load_setup(file, _parse_header(reader, text))
            module = setup["name"]
            flags = {k: v for k, v in setup.items() if k not in ("name", "importArts")}
            key = (workspace, header, msgspec.json.encode(flags, order="sorted"))
            if key in self._imports and not self._imports[key].stamps.is_current():
                self._imports.pop(key).close()
            if key not in self._imports:
                can_reuse = not is_reader_in_use and not setup.get("stackKilobytes")
                worker = reader if can_reuse else Worker(workspace, setup)
                self._imports[key] = Imports(worker, file, source, setup, self._timeout)
            if len(self._setups) >= MAX_SETUPS:
                self._setups.clear()
            self._setups[workspace, file, header] = module, key
        self._imports.move_to_end(key)
        while len(self._imports) > MAX_WORKERS:
            self._imports.popitem(last=False)[1].close()
        return self._imports[key], module

    def close_workspace(self, workspace: Workspace) -> None:
        for key, imports in list(self._imports.items()):
            if imports.workspace == workspace:
                self._imports.pop(key).close()

    def close(self) -> None:
        while self._imports:
            self._imports.popitem()[1].close()


def _parse_header(worker: Worker, text: DocumentText) -> dict[str, Any] | None:
    """None where this Lean cannot parse it. Lake then reads the imports from the file on disk."""
    try:
        return worker.send_request(ParseHeader(text), timeout=DEFAULT_TIMEOUT)
    except LeanCrash, LeanTimeout:
        raise
    except LeantrajError:
        return None
