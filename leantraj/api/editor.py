"""Answers to `traj?` and `traj!`: those of `suggest` and `prove`, with the editor's checker."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from msgspec import structs

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.core.results import SuggestResult
from leantraj.lean.checker import Checker, Transport
from leantraj.lean.protocol import EditorQuery, GoalLocation

if TYPE_CHECKING:
    from leantraj.prover.open_goal import OpenGoal

TACTICS = ("traj?", "traj!")


def suggest_in_editor(
    session: Session, query: EditorQuery, create_transport: Callable[[Transport | None], Transport]
) -> SuggestResult:
    """A tactic cannot see the steps that led to it, so a worker replays those.

    `create_transport` gets that worker's transport, if it has reached the same state.
    """
    replayed, failure = None, ""
    try:
        source = _replace_with_sorry(query)
        replayed = session.goal(
            file=query.file, source=source, line=query.line, column=query.column
        ).open_goal
    except LeantrajError as error:
        failure = str(error)
    # These import numpy, which `session.goal` loads while it waits for Lean.
    from leantraj.prover.open_goal import OpenGoal
    from leantraj.prover.ranking.models import load_default_models
    from leantraj.prover.retrieval.proof_index import ProofIndex, ProofIndexes
    from leantraj.prover.suggest import suggest_tactics

    is_same_state = replayed is not None and replayed.location.state == query.state
    worker_goal = replayed if is_same_state else None
    checker = Checker(create_transport(worker_goal.checker.transport if worker_goal else None))
    if replayed:
        location = structs.replace(replayed.location, state=query.state)
        goal = replace(replayed, checker=checker, location=location)
    else:
        goal = OpenGoal(
            checker,
            load_default_models(),
            GoalLocation(query.state, name=query.name),
            ProofIndexes(ProofIndex(), ProofIndex()),
            (f"Ranked without the earlier steps and proofs. {failure}",),
        )
    if query.search_seconds is None:
        return suggest_tactics(goal)
    return _search_proof(goal, worker_goal or goal, query)


def _search_proof(goal: OpenGoal, search_goal: OpenGoal, query: EditorQuery) -> SuggestResult:
    """The search runs at `search_goal`, which may be in the faster worker. `goal` checks it."""
    from leantraj.prover.rank import rank_candidates
    from leantraj.prover.script.wrapping import wrap_proof
    from leantraj.prover.search.proofs import generate_proofs

    seconds = max(query.search_seconds or 0, 1)
    goal = replace(goal, checker=replace(goal.checker, timeout_seconds=4 * seconds))
    for proof in generate_proofs(search_goal, seconds):
        result = rank_candidates(goal, [wrap_proof(proof.text, query.column), proof.text])
        if result.suggestions:
            return SuggestResult(result.goal, result.suggestions[:1], notes=result.notes)
    note = f"The search took {seconds} s. Allow more with `set_option leantraj.timeout`."
    return SuggestResult(query.state, [], notes=[*goal.notes, note])


def _replace_with_sorry(query: EditorQuery) -> str:
    """The worker finds a `sorry` inside combinators too. All three words have five characters."""
    lines, row, column = query.source.split("\n"), query.line - 1, query.column
    if lines[row].startswith(TACTICS, column):
        lines[row] = f"{lines[row][:column]}sorry{lines[row][column + len('sorry') :]}"
    return "\n".join(lines)
