"""The score and the reason of a suggestion."""

from math import exp, inf

from leantraj.core.results import Suggestion
from leantraj.delta import delta
from leantraj.lean.protocol import AxiomCheck
from leantraj.prover.context import GoalContext
from leantraj.prover.ranking.ranker import ScoredCandidate


def compute_score(logit: float) -> float:
    """A probability scaled to below 0.9, so that a closing step always comes first."""
    return 0.9 / (1 + exp(min(-logit, 700)))


def round_score(score: float) -> float:
    return float(f"{score:.4g}")


def create_suggestion(
    context: GoalContext,
    step: ScoredCandidate,
    check: AxiomCheck,
    counterexample: str | None = None,
    log_prior: float | None = None,
) -> Suggestion:
    result = step.result
    if result.closes:
        score = 1.0 if log_prior is None else 0.9 + compute_score(log_prior) / 9
        reason = "closes the goal"
    else:
        score, reason = (
            compute_score(step.logit + (log_prior or 0.0)),
            _format_reason(context, step),
        )
    if check.required:
        score *= 0.5
        reason += f"; rests on the admitted {', '.join(check.required)}"
    elif check.admitted:
        reason += f"; the proof so far rests on the admitted {', '.join(check.admitted)}"
    if step.is_loop or not (result.new_goals or result.closes):
        score, reason = score * 1e-3, "leads back to an earlier goal of the proof"
    if counterexample is not None:
        score *= 1e-6
        reason = "leaves a goal that is false" + f" for {counterexample}" * bool(counterexample)
    return Suggestion(
        tactic=result.tactic,
        score=0.0 if log_prior == -inf else round_score(score),
        closes=result.closes,
        uses_sorry=bool(check.admitted),
        state_after=result.state,
        delta=delta(context.location.state, result.state),
        goals=tuple(goal.text for goal in result.new_goals),
        reason=reason,
        admitted=check.admitted,
    )


def _format_reason(context: GoalContext, step: ScoredCandidate) -> str:
    tags, parts = step.candidate.tags, []
    if "from proof" in tags or "from file" in tags:
        parts.append("as earlier in this file")
    elif "from project" in tags:
        parts.append("as in your other proofs")
    if step.alignment > 0.5:
        heads = context.step_history.heads
        parts.append(f"a common step after {heads[-1]}" if heads else "a common first step here")
    step_count = max(round(sum(step.remaining_steps)), 1)
    return "; ".join([*parts, f"about {step_count} more step{'s' * (step_count > 1)}"])
