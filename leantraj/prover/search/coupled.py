"""Steps on goals that share metavariables. Each proof of one may assign them differently."""

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import LimitedTactic, TacticResult
from leantraj.prover.context import GoalContext

HYPOTHESIS_COUNT, LEMMA_COUNT, MAX_STEPS = 12, 24, 6


def run_unifying_steps(checker: Checker, context: GoalContext, limit: int) -> list[TacticResult]:
    """The ways to close the main goal in one step, and then the turn of the next goal."""
    names = [hypothesis.name for hypothesis in context.hypotheses[:HYPOTHESIS_COUNT]]
    tactics = [f"{head} {name}" for head in ("exact", "apply") for name in names]
    tactics += [f"exact {name}.le" for name in names]
    lemmas = [premise.name for premise, _ in context.premises if premise.use != "reverse"]
    for name in dict.fromkeys([*names, *lemmas[:LEMMA_COUNT]]):
        tactics += [f"apply {name}", f"apply {name} <;> assumption"]
    candidates = [f"· {tactic}" for tactic in dict.fromkeys([*tactics, "rfl"])]
    is_rotated = "rotate_left" in context.location.written[-1:]
    candidates += ["rotate_left"] * (not is_rotated)
    results = checker.run_tactics([LimitedTactic(tactic, limit) for tactic in candidates])
    distinct: dict[tuple[int, ...], TacticResult] = {}
    for result in results:
        if result.status == "ok" and not any(goal.is_data for goal in result.goals[:1]):
            distinct.setdefault(tuple(goal.shape for goal in result.goals), result)
    steps = list(distinct.values())
    return steps if len(steps) <= MAX_STEPS else [*steps[: MAX_STEPS - 1], steps[-1]]
