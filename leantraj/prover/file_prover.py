"""Filling each `sorry` of a file with a verified proof."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from leantraj.core.errors import LeantrajError
from leantraj.core.results import Attempt
from leantraj.lean.document import Document, Focus
from leantraj.lean.holes import format_file_error
from leantraj.lean.locate import NoGoalError, StatementError, locate_cursor
from leantraj.lean.protocol import (
    Admission,
    Hole,
    ListAdmissions,
    ListHoleGoals,
    ListHoles,
    Verification,
)
from leantraj.lean.verifier import list_assumptions, verify_edit
from leantraj.lean.worker import LeanCrash, LeanTimeout
from leantraj.prover.llm.policy import Policy, PolicyRunner
from leantraj.prover.open_goal import GoalOptions, OpenGoal, open_cursor, open_run
from leantraj.prover.script.edits import fill_hole, get_indentation
from leantraj.prover.script.wrapping import wrap_proof
from leantraj.prover.search.proofs import FoundProof, find_common_proof, generate_proofs

#: Under `decreasing_by sorry`, Lean picks any measure, so the goal at hand may be a false one.
#: These are tried in the file, where Lean picks the measure anew.
TERMINATION_PROOFS = (
    "omega",
    "all_goals omega",
    "all_goals decreasing_tactic",
    "all_goals (simp_all <;> omega)",
    "all_goals grind",
)
#: A goal with a counterexample can still follow from an admitted lemma.
REFUTED_GOAL_TIMEOUT_SECONDS = 3.0


class FileProver:
    """Later searches build on earlier proofs. Conditional ones are put in only on request."""

    def __init__(
        self,
        document: Document,
        timeout_seconds: float,
        conditional: bool,
        options: GoalOptions,
        policy: Policy | None = None,
    ) -> None:
        #: The document with the proofs that have been verified so far.
        self.document = document
        self.errors: list[str] = []
        self._timeout_seconds, self._options, self._policy = timeout_seconds, options, policy
        self._statuses_to_insert = ("proved", "conditional") if conditional else ("proved",)

    def generate_attempts(self, line: int | None) -> Iterator[Attempt]:
        """An attempt for each `sorry`, or for those on `line`."""
        original = self.document
        listing = original.send_request(ListHoles(original.text))
        selected = [index for index, hole in enumerate(listing.holes) if line in (None, hole.line)]
        syntax_errors = [format_file_error(original, error) for error in listing.syntax_errors]
        if syntax_errors and not selected:
            raise LeantrajError(syntax_errors[0])
        self.errors += syntax_errors if line is None else []
        filled_count = 0
        for index in selected:
            start_time, document = time.monotonic(), self.document
            holes = (
                document.send_request(ListHoles(document.text)).holes
                if filled_count
                else listing.holes
            )
            attempt = Attempt(line=listing.holes[index].line, column=listing.holes[index].column)
            runner = PolicyRunner(self._policy) if self._policy else None
            self._fill_hole(holes[index - filled_count], attempt, runner)
            if runner:
                attempt.note = " ".join(filter(None, [attempt.note, *runner.notes]))
                attempt.usage = structs.replace(runner.usage)
            filled_count += self.document is not document
            attempt.seconds = round(time.monotonic() - start_time, 2)
            yield attempt
        if line is None or not selected:
            admissions = [a for a in self._list_admissions(original) if line in (None, a.line)]
            if line is not None and not admissions:
                raise _make_no_sorry_error(original, line, listing.holes)
            yield from admissions

    def _list_admissions(self, document: Document) -> list[Attempt]:
        try:
            admissions = document.send_request(ListAdmissions(document.text))
        except (LeanTimeout, LeanCrash) as error:
            self.errors.append(f"The proofs without a `sorry` could not be checked. {error}")
            return []
        return [
            Attempt(
                line=admission.line,
                column=admission.column,
                theorem=admission.name,
                note=f"{_describe_admission(admission)} admits a goal, but the proof has no "
                "`sorry` to replace. Write one there.",
            )
            for admission in admissions
        ]

    def _fill_hole(self, hole: Hole, attempt: Attempt, runner: PolicyRunner | None) -> None:
        """Complete `attempt`, and put its proof into the document."""
        try:
            located, focus = locate_cursor(self.document, hole.line, hole.column)
        except NoGoalError as error:
            attempt.note = str(error)
            if isinstance(error, StatementError) and attempt.note not in self.errors:
                self.errors.append(attempt.note)
            return
        assert located.run is not None
        goal = replace(open_cursor(located, focus, self._options), policy=runner)
        attempt.theorem, attempt.goal = goal.location.name, goal.location.state.partition("\n\n")[0]
        if not located.has_goal or located.position != (hole.line, hole.column):
            attempt.note = "Lean does not reach this `sorry` with a goal. Fix the error before it."
            return
        attempt.note = " ".join(goal.notes)
        rejection = None
        for proof in self._generate_proofs(located.run, focus, goal, attempt):
            wrapped = wrap_proof(proof.text, get_indentation(self.document.source, hole))
            for text in dict.fromkeys([wrapped, proof.text]):
                source = fill_hole(self.document.source, hole, text)
                verification = verify_edit(focus, located.run, source)
                if not verification.rejection_reason:
                    self._accept_proof(attempt, proof._replace(text=text), verification, source)
                    return
                rejection = rejection or verification.rejection_reason.partition("\n")[0]
        if rejection:
            attempt.note = f"A proof was found, but Lean does not accept it in place: {rejection}"

    def _generate_proofs(
        self, run: int, focus: Focus, goal: OpenGoal, attempt: Attempt
    ) -> Iterator[FoundProof]:
        """Proofs to check in the file. The reason why there may be none is put in `attempt`."""
        hole = focus.send_request(ListHoleGoals(run))
        if any(item.is_data for item in hole.goals):
            attempt.note = (
                "This `sorry` stands for data, which only you can choose. Write the value."
            )
            return
        if any(item.has_sorry for item in hole.goals):
            attempt.note = "The goal contains another `sorry`. Replace that one first."
            return
        goals = [
            goal
            if item.run == run
            else open_run(focus, item.run, goal.proof_indexes, self._options)
            for item in hole.goals
        ]
        timeout_seconds = self._timeout_seconds
        if hole.infers_measure:
            yield from (FoundProof(text, ()) for text in TERMINATION_PROOFS)
        for item in goals:
            counterexample = item.checker.find_counterexample()
            if counterexample is not None:
                timeout_seconds = min(timeout_seconds, REFUTED_GOAL_TIMEOUT_SECONDS)
                attempt.goal = item.location.state.partition("\n\n")[0]
                attempt.note = (
                    f"The goal is false{f' for {counterexample}' * bool(counterexample)}."
                )
                break
        if hole.infers_measure:
            attempt.note = (
                "Lean infers the measure of this recursion. State it with `termination_by`."
            )
        if len(goals) == 1:
            yield from generate_proofs(goal, timeout_seconds)
        elif proof := find_common_proof(goals, timeout_seconds):
            yield proof

    def _accept_proof(
        self, attempt: Attempt, proof: FoundProof, verification: Verification, source: str
    ) -> None:
        attempt.proof, attempt.admitted = proof.text, list_assumptions(verification, proof.required)
        attempt.status = "conditional" if attempt.admitted else "proved"
        attempt.note = ""
        if count := verification.hole_count:
            attempt.note = f"The declaration has {count} other `sorry`{'s' * (count > 1)}."
        if attempt.status in self._statuses_to_insert:
            self.document = replace(self.document, source=source)


def _describe_admission(admission: Admission) -> str:
    return f"`{admission.tactic.split()[0]}`" if admission.tactic else "The declaration"


def _make_no_sorry_error(document: Document, line: int, holes: Sequence[Hole]) -> LeantrajError:
    lines = ", ".join(dict.fromkeys(str(hole.line) for hole in holes[:20]))
    remedy = f"Give one of these lines: {lines}." if holes else "Write one where a proof is needed."
    return LeantrajError(f"There is no `sorry` on line {line} of {document.file.name}. {remedy}")
