"""What `repair` and `golf` share: a file whose edits are collected, shown as a diff and written."""

import os
from dataclasses import replace
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.core.results import EditedFile
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.source import MAX_SOURCE_BYTES
from leantraj.lean.workspace import Workspace
from leantraj.prover.script.diff import format_diff, restore_line_ends
from leantraj.prover.script.edits import SourceFile

#: One tactic of a proof that is being opened may take this multiple of the timeout, or the minimum.
TACTIC_TIMEOUT_FACTOR, MIN_TACTIC_TIMEOUT_SECONDS = 4, 120.0


class FileEditor[T]:
    """`source` stands for the text of `path`, which is then neither read nor written."""

    def __init__(self, path: Path, directory: Path, source: str | None, *, write: bool) -> None:
        if write and source is not None:
            raise LeantrajError("Source text is not written. Take the result's `source` instead.")
        if source is not None and len(source) > MAX_SOURCE_BYTES:
            raise LeantrajError(f"The source is over {MAX_SOURCE_BYTES // 10**6} MB. Split it.")
        self.path, self._write = path, write
        self._file = SourceFile(path, will_write=False) if source is None else None
        self._original = self._file.original_source if self._file else source or ""
        self._label = Path(os.path.relpath(path, directory)).as_posix()
        self.result = EditedFile[T](file=str(path), source=self._original)

    def open_document(self, pool: Pool, workspace: Workspace, timeout_seconds: float) -> Document:
        """The text so far, with LF line ends."""
        source = self.result.source.replace("\r\n", "\n")
        tactic_timeout = max(TACTIC_TIMEOUT_FACTOR * timeout_seconds, MIN_TACTIC_TIMEOUT_SECONDS)
        document = Document.open(pool, workspace, self.path, source)
        return replace(document, tactic_timeout=tactic_timeout)

    def record_proof(self, proof: T, source: str) -> None:
        """Each edit is written at once, so an interrupt loses none."""
        result, source = self.result, restore_line_ends(self._original, source)
        result.proofs.append(proof)
        if source == result.source:
            return
        result.source = source
        if self._file:
            result.diff = self._file.format_diff(source, self._label)
        else:
            result.diff = format_diff(self._original, source, self._label)
        if self._file and self._write:
            self._file.save(source)
            result.written = True
