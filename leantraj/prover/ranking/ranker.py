"""Scoring checked candidates by the delta that they cause and by how that extends the path."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log1p

import numpy as np

from leantraj.core.labels import get_head_word
from leantraj.core.steps import NO_GOALS
from leantraj.delta import get_state_key, parse_state
from leantraj.lean.protocol import TacticResult
from leantraj.model.geometry import compute_step_sizes, compute_torsions, compute_turn_angles
from leantraj.prover.context import GoalContext
from leantraj.prover.ranking.prior import compute_candidate_features
from leantraj.prover.retrieval.words import diff_words
from leantraj.prover.rules.rule import Candidate

_MAX_SCORED_GOALS = 6


@dataclass
class ScoredCandidate:
    """A candidate that ran without an error. `score_candidates` sets its scores."""

    candidate: Candidate
    result: TacticResult
    #: The log-odds that a proof's author takes this step, given that it does not close the goal.
    logit: float = 0.0
    #: The cosine between its vector and the predicted one.
    alignment: float = 0.0
    #: How many steps each goal that it opens or changes is likely to take.
    remaining_steps: tuple[float, ...] = ()
    #: Whether it leads back to a goal on the path.
    is_loop: bool = False
    #: How many candidates had the same effect.
    vote_count: int = 1

    @property
    def complexity_key(self) -> tuple[bool, int]:
        """Of the tactics with one effect, a single, short one is shown."""
        return "<;>" in self.result.tactic, len(self.result.tactic)


def is_closing_step(state_before: str, state_after: str) -> bool:
    """Whether a recorded step closed its main goal and opened none."""
    goal_count = 0 if state_after == NO_GOALS else state_after.count("\n\n") + 1
    return goal_count < state_before.count("\n\n") + 1 and (
        not goal_count or get_state_key(state_before).endswith(get_state_key(state_after))
    )


def compute_step_features(context: GoalContext, steps: Sequence[ScoredCandidate]) -> np.ndarray:
    """The prior's features with those of each step's effect. It sets the steps' estimates too."""
    models, history, state = context.models, context.step_history, context.location.state
    vectors = models.embed_steps((state, step.result.state) for step in steps)
    opened = [[goal.text for goal in step.result.new_goals[:_MAX_SCORED_GOALS]] for step in steps]
    predictions = iter(
        models.predict_next_steps(
            [
                (goal, history.append_step(get_head_word(step.result.tactic), vector))
                for step, vector, goals in zip(steps, vectors, opened, strict=True)
                for goal in goals
            ]
        )
    )
    states = (state, *(step.before for step in context.history))
    visited = {get_state_key(text.partition("\n\n")[0]) for text in states}
    sizes_before = _measure_main_goal(state)
    last_added, last_removed = context.last_word_diff
    rows = []
    for step, vector, goals in zip(steps, vectors, opened, strict=True):
        step.remaining_steps = tuple(exp(next(predictions).log_remaining_steps) for _ in goals)
        step.alignment = float(vector @ context.prediction.direction)
        step.is_loop = any(get_state_key(goal) in visited for goal in goals)
        path = np.vstack([history.vectors[-3:], vector])
        measures = (compute_step_sizes, compute_turn_angles, compute_torsions)
        geometry = [measure(path)[-1] for measure in measures]
        sizes_after = _measure_main_goal("".join(goals[:1]))
        added, removed = diff_words(state, goals[0] if goals else state)
        rows.append(
            [
                _compute_overlap(added, last_removed),
                _compute_overlap(removed, last_added),
                _compute_overlap(removed, last_removed),
                _compute_overlap(added, last_added),
                log1p(len(added)),
                log1p(len(removed)),
                bool(goals) and not added and not removed,
                step.alignment,
                log1p(sum(step.remaining_steps)),
                log1p(sum(step.remaining_steps)) - context.prediction.log_remaining_steps,
                log1p(max(step.remaining_steps, default=0)),
                step.is_loop,
                *(value or 0.0 for value in geometry),
                *(value is None for value in geometry),
                float((history.vectors @ vector).max(initial=0)),
                history.heads[-1:] == (get_head_word(step.result.tactic),),
                history.is_hidden,
                log1p(step.vote_count),
                log1p(len(goals)),
                *(new - old for new, old in zip(sizes_after, sizes_before, strict=True)),
                step.result.has_coupled_goals,
                any(goal.endswith("⊢ False") for goal in goals),
                any("✝" in goal.rpartition("⊢")[2] for goal in goals),
            ]
        )
    evidence = compute_candidate_features(context, [step.candidate for step in steps])
    return np.hstack([evidence, np.array(rows, np.float32)])


def _compute_overlap(words: frozenset[str], other_words: frozenset[str]) -> float:
    return len(words & other_words) / (len(words) + 0.5)


def _measure_main_goal(state: str) -> tuple[float, float, float]:
    """Logarithms of the target's length, the number of locals and the context's length."""
    for goal in parse_state(state)[:1]:
        context_length = sum(len(local.tokens) for local in goal.locals)
        return log1p(len(goal.tokens)), log1p(len(goal.locals)), log1p(context_length)
    return 0.0, 0.0, 0.0


def score_candidates(context: GoalContext, steps: Sequence[ScoredCandidate]) -> None:
    if steps:
        rows = compute_step_features(context, steps)
        tags = context.models.encode_tags([step.candidate.tags for step in steps])
        logits = context.models.compute_logits("ranker", rows, tags)
        for step, logit in zip(steps, logits, strict=True):
            step.logit = float(logit)


def group_by_effect(steps: Sequence[ScoredCandidate]) -> dict[str, list[ScoredCandidate]]:
    """Groups of steps with the same state up to renaming, the simplest tactic first."""
    groups: dict[str, list[ScoredCandidate]] = {}
    for step in steps:
        groups.setdefault(get_state_key(step.result.state), []).append(step)
    for group in groups.values():
        group.sort(key=lambda step: step.complexity_key)
        for step in group:
            step.vote_count = len(group)
    return groups


def select_distinct_steps(
    context: GoalContext, steps: Sequence[ScoredCandidate]
) -> list[ScoredCandidate]:
    """One step for each effect that changes the goal without closing it."""
    groups = group_by_effect([step for step in steps if not step.result.closes])
    groups.pop(get_state_key(context.location.state), None)
    return [group[0] for group in groups.values()]


def rank_distinct_steps(
    context: GoalContext, steps: Sequence[ScoredCandidate]
) -> list[ScoredCandidate]:
    distinct = select_distinct_steps(context, steps)
    score_candidates(context, distinct)
    return sorted(distinct, key=lambda step: (step.is_loop, -step.logit))
