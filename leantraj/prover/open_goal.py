"""A state that is open in Lean, with what the prover knows about its position."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from leantraj.core.goal import GoalSummary
from leantraj.core.holdout import is_held_out
from leantraj.core.labels import get_head_word
from leantraj.core.steps import NO_GOALS
from leantraj.lean.checker import DEFAULT_TIMEOUT_SECONDS, Checker, WorkerTransport
from leantraj.lean.document import Focus
from leantraj.lean.imports import is_mathlib
from leantraj.lean.locate import format_earlier_errors
from leantraj.lean.protocol import Describe, GoalLocation, HistoryStep, Located, TacticResult
from leantraj.prover.context import GoalContext
from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.ranking.models import RankingModels, select_models
from leantraj.prover.retrieval.proof_index import ProofIndexes
from leantraj.prover.retrieval.sources import build_proof_indexes


@dataclass(frozen=True)
class GoalOptions:
    #: For each candidate.
    timeout_seconds: float | None = None
    corpora: Sequence[Path] = ()
    #: A ranker that `train` made.
    model: Path | None = None


@dataclass(frozen=True)
class OpenGoal:
    checker: Checker
    models: RankingModels
    location: GoalLocation
    proof_indexes: ProofIndexes
    notes: tuple[str, ...] = ()
    policy: PolicyRunner | None = None

    @property
    def is_solved(self) -> bool:
        return self.location.state == NO_GOALS

    def create_context(self) -> GoalContext:
        """A context without the structured goal, which `load_goal` requests."""
        return GoalContext(self.models, self.location, self.proof_indexes)

    def apply_tactic(self, tactic: str, state: str) -> OpenGoal:
        """The goals after `tactic`, which leads to `state`."""
        step = HistoryStep(get_head_word(tactic), self.location.state, state)
        location = structs.replace(
            self.location,
            state=state,
            history=(*self.location.history, step),
            written=(*self.location.written, tactic),
        )
        return replace(self, checker=self.checker.apply_tactic(tactic), location=location)

    def select_subgoal(self, result: TacticResult, index: int) -> OpenGoal:
        """The goal `index` of `result` alone."""
        state = "\n\n".join(goal.text for goal in result.new_goals or result.goals)
        location = self.apply_tactic(result.tactic, state).location
        return replace(
            self,
            checker=self.checker.apply_tactic(result.tactic, index),
            location=structs.replace(location, state=result.goals[index].text),
        )

    def select_main_goal(self) -> tuple[OpenGoal, GoalSummary]:
        summary = self.checker.inspect_goal()
        location = structs.replace(self.location, state=summary.text)
        return replace(
            self, checker=self.checker.apply_tactic("skip", 0), location=location
        ), summary


def open_cursor(located: Located, focus: Focus, options: GoalOptions) -> OpenGoal:
    assert located.run is not None
    location = focus.send_request(Describe(located.run))
    notes = format_earlier_errors(located.earlier_errors)
    if located.is_inside_step and located.position:
        line, column = located.position
        notes.append(
            f"The cursor is inside one step. This is the goal before that step, at line {line}, "
            f"column {column}, and the suggestions belong there."
        )
    indexes = build_proof_indexes(focus, options.corpora, location.name)
    return _create_goal(focus, located.run, location, indexes, options, notes)


def open_run(
    focus: Focus, run: int, proof_indexes: ProofIndexes, options: GoalOptions | None = None
) -> OpenGoal:
    """The goal before a run of the open proof."""
    location = focus.send_request(Describe(run))
    return _create_goal(focus, run, location, proof_indexes, options or GoalOptions(), [])


def _create_goal(
    focus: Focus,
    run: int,
    location: GoalLocation,
    proof_indexes: ProofIndexes,
    options: GoalOptions,
    notes: Sequence[str],
) -> OpenGoal:
    document = focus.document
    models = select_models(options.model, any(map(is_mathlib, document.imports.sources)))
    if location.state == NO_GOALS:
        notes = [*notes, "There is no goal left here."]
    library = document.imports.workspace.toolchain.library_source
    is_training_module = (
        document.file.is_relative_to(library)
        and document.module.startswith(("Init", "Std"))
        and not is_held_out(document.module)
    )
    if is_training_module or models.encoder.trained_on(location.name or ""):
        notes = [*notes, f"The model was trained on {location.name}, so its ranking is optimistic."]
    checker = Checker(
        WorkerTransport(focus, run), options.timeout_seconds or DEFAULT_TIMEOUT_SECONDS
    )
    return OpenGoal(checker, models, location, proof_indexes, tuple(notes))
