"""The five proof patterns that the trajectories paper describes by example.

The paper gives no rule for them. These rules use each step's goal diff, which is
independent of the model; the trajectory determines whether repeated steps are aligned.
"""

import re

import numpy as np

from leantraj.core.labels import get_head_word
from leantraj.core.results import Pattern
from leantraj.core.steps import Proof, Step
from leantraj.delta.edit import compute_edit
from leantraj.model.geometry import compute_metrics, compute_step_sizes

TWO_STEP = "two-step closure"
ALIGNED = "aligned accumulation"
SCAFFOLDED = "scaffolded enrichment"
BOOKKEEPING = "bookkeeping-heavy restructuring"
CONTRADICTION = "repeated contradiction work"
PATTERNS = (TWO_STEP, ALIGNED, SCAFFOLDED, BOOKKEEPING, CONTRADICTION)

#: A path is indirect when its displacement ratio is below this value.
_MAX_INDIRECT_RATIO = 0.5
_NEGATION_TACTICS = re.compile(r"contrapose|by_contra|exfalso|false_or_by_contra|absurd")


def classify_pattern(proof: Proof, vectors: np.ndarray) -> Pattern | None:
    """The pattern of a complete proof with a row of `vectors` for each step, if it fits one."""
    steps = _list_outer_steps(proof)
    roles = "".join(map(_classify_step, steps))
    if not proof.complete or not roles.endswith("C"):
        return None
    path = np.asarray(vectors)[[step.index for step in steps]]
    fact_count = roles.count("F")
    if re.fullmatch("[FGH]C", roles):
        return Pattern(TWO_STEP, "one step sets the goal up and the next closes it")
    refutation_index = next(
        (index for index, step in enumerate(steps) if _is_refutation(step)), len(steps)
    )
    if (round_count := len(re.findall("F+[HC]", roles[refutation_index:]))) > 1:
        return Pattern(
            CONTRADICTION,
            f"it argues by contradiction, deriving and using a fact {round_count} times",
        )
    if re.fullmatch("FF+C", roles):
        *between, last = (size or 0.0 for size in compute_step_sizes(path)[1:])
        if (mean_distance := float(np.mean(between))) >= last:
            return None
        return Pattern(
            ALIGNED,
            f"{fact_count} like steps add facts, {mean_distance:.2f} apart, then a move of "
            f"{last:.2f} closes",
        )
    if re.fullmatch("F*[GH]+F[FH]*[GH]?C", roles) and fact_count > 1:
        return Pattern(
            SCAFFOLDED, f"it reshapes the goal, adds {fact_count} facts, and only then closes"
        )
    rewrite_count = sum(role in "GHS" for role in roles)
    if "S" in roles and len(roles) > 3 and 5 * rewrite_count >= 2 * len(roles) >= 8 * fact_count:
        ratio = compute_metrics(path).displacement_ratio
        if ratio is not None and ratio < _MAX_INDIRECT_RATIO:
            return Pattern(
                BOOKKEEPING,
                f"{rewrite_count} of {len(roles)} steps split or reshape goals, "
                f"on a winding path (R {ratio:.2f})",
            )
    return None


def _list_outer_steps(proof: Proof) -> list[Step]:
    """The steps, except those nested in a step such as `have`. The arms of a split are kept."""
    kept: list[Step] = []
    skipped_depth: int | None = None
    for step in proof.steps:
        if skipped_depth is None or step.depth <= skipped_depth:
            kept.append(step)
            skipped_depth = step.depth if _classify_step(step) in "FC" else None
    return kept


def _classify_step(step: Step) -> str:
    """Closes a goal, Splits it, adds a Fact, changes a Hypothesis, changes the Goal, or `-`."""
    changed_goals, changes, _ = compute_edit(step.state_before, step.state_after)
    if len(changes) != len(changed_goals):
        return "S" if len(changes) > len(changed_goals) else "C"
    if not changes:
        return "-"
    change = changes[0]
    if not change.has_same_target:
        return "G"
    if change.removed:
        return "H"
    return "F" if change.added else "-"


def _is_refutation(step: Step) -> bool:
    goals = compute_edit(step.state_before, step.state_after).worked[:1]
    return bool(_NEGATION_TACTICS.match(get_head_word(step.tactic))) or any(
        goal.target == "False" for goal in goals
    )
