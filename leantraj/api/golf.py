"""`leantraj golf`: one named proof, or every proof of a file."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from leantraj.api.editing import FileEditor
from leantraj.core.errors import LeantrajError
from leantraj.core.results import EditedFile, GolfedProof
from leantraj.lean import names
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import CommandStatus, ListCommands
from leantraj.lean.theorem import replay_theorem
from leantraj.lean.worker import LeanCrash, LeanTimeout
from leantraj.prover.llm.policy import Policy, PolicyRunner
from leantraj.prover.script.command import OpenCommand
from leantraj.prover.script.golf.golfer import Golfer, NotGolfableError
from leantraj.prover.script.golf.screening import Objective


@dataclass
class GolfRun:
    pool: Pool
    #: Names are looked up from it, and the path in the diff is relative to it.
    directory: Path
    objective: Objective
    timeout_seconds: float
    write: bool
    policy: Policy | None = None
    on_proof: Callable[[GolfedProof], None] | None = None

    def golf_file(
        self, name: str | None, path: Path | None, source: str | None
    ) -> EditedFile[GolfedProof]:
        if self.objective not in ("tokens", "heartbeats"):
            raise LeantrajError(f"The objective is {self.objective!r}. Give tokens or heartbeats.")
        offset = None
        if name and source is None:
            traced, focus = replay_theorem(self.pool, name, path, self.directory)
            path, offset = focus.document.file, traced.offset
            self._check_ownership(focus.document)
        if path is None:
            raise LeantrajError("There is nothing to golf. Give a theorem's name or a file.")
        editor = FileEditor[GolfedProof](path.resolve(), self.directory, source, write=self.write)
        document = editor.open_document(
            self.pool, self.pool.get_workspace(path), self.timeout_seconds
        )
        statuses = document.send_request(ListCommands(document.text))
        editor.result.errors = [str(e) for s in statuses for e in s.errors[:1] if e.is_syntax_error]
        original_size = len(document.source.encode())
        for status in _select_commands(statuses, name, offset):
            shifted = status.offset + len(document.source.encode()) - original_size
            proof = GolfedProof(line=status.line, theorem=next(iter(status.names), None))
            document = replace(document, source=self._golf_command(document, shifted, proof))
            editor.record_proof(proof, document.source)
            if self.on_proof:
                self.on_proof(proof)
        return editor.result

    def _check_ownership(self, document: Document) -> None:
        workspace = document.imports.workspace
        is_library = document.file.is_relative_to(workspace.toolchain.prefix)
        if self.write and (is_library or ".lake" in document.file.parts):
            raise LeantrajError(f"{document.file} is not part of your project. Omit --write.")

    def _golf_command(self, document: Document, offset: int, proof: GolfedProof) -> str:
        """Complete `proof`, and return the file's text."""
        start_time, source = time.monotonic(), document.source
        runner = PolicyRunner(self.policy) if self.policy else None
        try:
            command = OpenCommand.open(document, offset)
            golfer = Golfer(command, self.objective, self.timeout_seconds, runner)
            best = golfer.find_best_version()
            proof.before, proof.after = golfer.original.cost, best.cost
            proof.status = "unchanged" if best is golfer.original else "improved"
            source = command.create_source(best.text)
        except (NotGolfableError, LeanTimeout, LeanCrash) as error:
            proof.note = str(error)
        if runner:
            proof.note = " ".join(filter(None, [proof.note, *runner.notes]))
            proof.usage = structs.replace(runner.usage)
        proof.seconds = round(time.monotonic() - start_time, 2)
        return source


def _select_commands(
    statuses: list[CommandStatus], name: str | None, offset: int | None
) -> list[CommandStatus]:
    if offset is not None:
        return [status for status in statuses if status.offset == offset]
    if name is None:
        return [status for status in statuses if status.is_declaration and status.has_tactics]
    declarations = {names.Declaration(n, Path(), s.line): s for s in statuses for n in s.names}
    if selected := names.choose_declaration(name, declarations):
        return [declarations[selected]]
    raise names.create_unknown_name_error(name, [d.name for d in declarations], "the source")
