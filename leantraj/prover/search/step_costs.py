"""Selecting the steps that a search branches into, and costing them."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, log

import numpy as np

from leantraj.core.labels import get_head_word
from leantraj.lean.protocol import TacticResult
from leantraj.prover.context import GoalContext
from leantraj.prover.ranking.ranker import ScoredCandidate
from leantraj.prover.search.config import SearchConfig
from leantraj.prover.search.expansion import GoalExpansion

#: The weights, in a step's cost, of its negative log-probability and of its remaining steps.
PROBABILITY_WEIGHT, REMAINING_WEIGHT = 0.6, 0.5
#: A library has a lemma for most goals, so the ranker underrates induction. This replaces its
#: negative log-probability.
INDUCTION_COST = 1.0
#: Added to a ranked step on a goal about concrete numbers.
ARITHMETIC_PENALTY = 1.0


def generate_step_costs(
    expansion: GoalExpansion, config: SearchConfig, level: int, shapes: frozenset[int]
) -> Iterator[tuple[float, TacticResult]]:
    """The steps that state their cost, and the best ranked ones. `shapes` are on the path."""
    context = expansion.context
    for step in expansion.steps:
        if step.candidate.step_cost is not None and not step.result.closes:
            yield step.candidate.step_cost, step.result
    if context.terms.is_arithmetic and not level:
        return
    ranking_context = replace(context, hide_history=True) if config.hide_history else context
    ranked = expansion.rank_open_steps(ranking_context)
    ranked = [step for step in ranked if config.allows_branch(step.result, shapes)]
    steps = [step for step in ranked if not step.result.has_coupled_goals]
    leading = steps[: config.branch_counts[level]]
    total = np.logaddexp.reduce([-inf, *(step.logit for step in leading)])
    costs = [(float(total - step.logit), step) for step in leading]
    if config.limits.max_depth > 1:
        inductions = _select_inductions(context, steps)[: 2 + 2 * level]
        costs += [(INDUCTION_COST + 0.3 * rank, step) for rank, step in enumerate(inductions)]
        coupled = [step for step in ranked if step.result.has_coupled_goals][: 2 * level]
        costs += [(max(float(total - step.logit), 0), step) for step in coupled]
    penalty = ARITHMETIC_PENALTY * context.terms.is_arithmetic
    for cost, step in costs:
        remaining = REMAINING_WEIGHT * log(1 + sum(step.remaining_steps))
        yield PROBABILITY_WEIGHT * cost + remaining + penalty, step.result


def _select_inductions(context: GoalContext, steps: list[ScoredCandidate]) -> list[ScoredCandidate]:
    """The inductions among `steps`, if the goal is about the file's recursion and has had none."""
    is_recursive = any(d.is_in_file and d.kind != "function" for d in context.goal.definitions)
    if not is_recursive or any("induction" in step.head for step in context.history):
        return []
    return [step for step in steps if "induction" in get_head_word(step.result.tactic)]
