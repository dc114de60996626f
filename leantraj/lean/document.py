"""One text of one file, and the proof that is open in it."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from leantraj.lean.module_names import unquote_module_name
from leantraj.lean.pool import Imports, Pool
from leantraj.lean.protocol import DocumentRequest, DocumentText, Request
from leantraj.lean.worker import OnPart
from leantraj.lean.workspace import Workspace

_focus_ids = count()


@dataclass(frozen=True)
class Document:
    imports: Imports
    file: Path
    source: str
    #: The module's name as Lean reads it.
    lean_name: str
    #: The time limit of each tactic of the open proof, in seconds.
    tactic_timeout: float | None = None

    @classmethod
    def open(cls, pool: Pool, workspace: Workspace, file: Path, source: str) -> Document:
        imports, module = pool.get_imports(workspace, file, source)
        return cls(imports, file, source, module)

    @property
    def module(self) -> str:
        """The module's name as corpora spell it."""
        return unquote_module_name(self.lean_name)

    @property
    def text(self) -> DocumentText:
        return DocumentText(str(self.file), self.source, self.lean_name, report_positions=True)

    def send_request[T](self, request: DocumentRequest[T]) -> T:
        """Send a request that may close the open proof."""
        worker = self.imports.get_worker()
        self.imports.focus = None
        timeout = self.imports.timeout_seconds
        return worker.send_request(request, timeout=timeout, tactic_timeout=self.tactic_timeout)

    def open_proof[T](self, request: DocumentRequest[T]) -> tuple[T, Focus]:
        """Send a request that opens a proof in the worker."""
        result = self.send_request(request)
        focus = self.imports.focus = Focus(self, request, next(_focus_ids))
        return result, focus


@dataclass(frozen=True, eq=False)
class Focus:
    """An open proof. It is opened again after a restart, or after another proof was opened."""

    document: Document
    opening_request: DocumentRequest[Any]
    id: int

    def send_request[T](
        self, request: Request[T], *, timeout: float | None = None, on_part: OnPart | None = None
    ) -> T:
        imports = self.document.imports
        worker = imports.get_worker()
        if imports.focus is not self:
            self.document.send_request(self.opening_request)
            imports.focus = self
        timeout = timeout or imports.timeout_seconds
        return worker.send_request(request, timeout=timeout, on_part=on_part)
