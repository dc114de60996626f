"""Repairing the broken declarations of one file, in order."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from msgspec import structs

from leantraj.core.results import RepairedProof
from leantraj.core.steps import Proof
from leantraj.lean.checker import Checker, WorkerTransport
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import CommandStatus
from leantraj.lean.verifier import verify_edit
from leantraj.lean.worker import LeanCrash, LeanTimeout
from leantraj.prover.llm.policy import Policy, PolicyRunner
from leantraj.prover.script.command import OpenCommand
from leantraj.prover.script.diff import count_changed_lines
from leantraj.prover.script.repair.failure import Failure
from leantraj.prover.script.repair.imports import add_missing_imports
from leantraj.prover.script.repair.reference import Trajectory
from leantraj.prover.script.repair.search import RepairSearch, Revision
from leantraj.prover.script.repair.strategies import RepairMemory, StrategyFactory
from leantraj.prover.script.syntax import walk_nodes


@dataclass
class Repairer:
    timeout_seconds: float
    policy: Policy | None = None
    #: Gives the recorded proof that has a name.
    find_reference: Callable[[str], Proof | None] = lambda _name: None
    _memory: RepairMemory = field(default_factory=RepairMemory)
    #: The declarations that have been found broken. They were true before the update.
    _broken_names: set[str] = field(default_factory=set)

    def generate_repairs(
        self, pool: Pool, document: Document, broken: list[CommandStatus]
    ) -> Iterator[tuple[RepairedProof, str]]:
        """Each result comes with the file's text so far. `document` has LF line ends."""
        original = document.source
        document = add_missing_imports(pool, document, broken)
        indirect_edit = "earlier repair" if document.source == original else "import"
        for status in broken:
            start_time = time.monotonic()
            self._broken_names.update(status.names)
            result = RepairedProof(
                line=status.line,
                theorem=next(iter(status.names), None),
                error=str(status.errors[0]),
            )
            offset = status.offset + len(document.source.encode()) - len(original.encode())
            runner = PolicyRunner(self.policy) if self.policy else None
            try:
                command = OpenCommand.open(document, offset)
                if command.outline.errors:
                    source = self._repair_command(command, result, runner) or document.source
                else:
                    source, revision = document.source, Revision(command.text)
                    result.reason = self._accept_revision(command, revision, result)
                    result.edits, result.changed_lines = (
                        (indirect_edit,),
                        int(indirect_edit == "import"),
                    )
            except (LeanTimeout, LeanCrash) as error:
                source, result.reason = document.source, str(error)
            if result.diverges_at:
                result.diverges_at -= document.source.count("\n") - original.count("\n")
            if runner:
                result.note, result.usage = " ".join(runner.notes), structs.replace(runner.usage)
            document = replace(document, source=source)
            result.seconds = round(time.monotonic() - start_time, 2)
            yield result, source

    def _repair_command(
        self, command: OpenCommand, result: RepairedProof, runner: PolicyRunner | None
    ) -> str | None:
        """Complete `result`, and return the file's new text if there is one."""
        if reason := _find_obstacle(command):
            result.reason = reason
            return None
        reference = self.find_reference(result.theorem) if result.theorem else None
        if reference and (failure := Failure.find_first(command)).block:
            index = Trajectory(reference, failure).find_divergence()
            if index is not None:
                result.diverges_at = command.get_line(failure.block.steps[index].start)
        result.reason = "No repair was found."
        factory = StrategyFactory(reference, runner, self._memory)
        for revision in RepairSearch(command, factory, self.timeout_seconds).generate_repairs():
            if reason := self._accept_revision(command, revision, result):
                result.reason = f"A repair was found, but {reason.partition('\n')[0]}"
            else:
                return command.create_source(revision.text)
        result.reason += _describe_counterexample(Failure.find_first(command))
        return None

    def _accept_revision(
        self, command: OpenCommand, revision: Revision, result: RepairedProof
    ) -> str:
        """Complete `result` if the verifier accepts `revision`, or else return the reason."""
        source = command.create_source(revision.text)
        check = verify_edit(command.focus, None, source, allow_new_axioms=True)
        if check.rejection_reason or check.error_count:
            return (
                f"Lean does not accept it in place: {check.rejection_reason or 'an error remains'}"
            )
        if check.has_sorry and not check.hole_count:
            return "it admits a goal."
        inserted = " ".join(splice.text for _, edit in revision.edits for splice in edit.splices)
        for name in set(check.admitted) - self._broken_names:
            if (suffix := name.rpartition(".")[2]) in inserted and suffix not in command.text:
                return f"it newly depends on {name}, which is admitted."
        for text, edit in revision.edits:
            self._memory.record_edit(text, edit)
        result.status, result.reason, result.admitted = "repaired", "", check.admitted
        result.edits = tuple(edit.kind for _, edit in revision.edits)
        result.changed_lines = count_changed_lines(command.text, revision.text)
        return ""


def _describe_counterexample(failure: Failure) -> str:
    command, run = failure.command, failure.run
    if run is None or not command.get_run(run).goal_count:
        return ""
    values = Checker(WorkerTransport(command.focus, run)).find_counterexample()
    return (
        ""
        if values is None
        else f" The goal at the error is false{f' for {values}' * bool(values)}."
    )


def _find_obstacle(command: OpenCommand) -> str:
    """Why no edit of a proof can remove every error, or nothing."""
    proofs, nodes = command.outline.proofs, walk_nodes(command.outline.nodes)
    # Lean reports a failure of termination or of the kernel at the name of a theorem.
    name_starts = [node.start for node in nodes if node.kind == "declId" and command.blocks]
    for error in command.outline.errors:
        is_in_proof = any(proof.start <= error.position <= proof.stop for proof in proofs)
        if not (is_in_proof or (error.start in name_starts and proofs[0].is_body)):
            return "It has an error in a statement or a definition, which only you can fix."
    return ""
