"""Checking and ranking the user's own candidates."""

import re
from collections.abc import Iterable

from msgspec import structs

from leantraj.core.results import Rejected, SuggestResult
from leantraj.lean.protocol import LimitedTactic, Prefetch
from leantraj.lean.verifier import verify_candidates
from leantraj.prover.input_candidates import Given, compute_log_priors, normalize_candidates
from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.ranking.ranker import ScoredCandidate, score_candidates
from leantraj.prover.ranking.suggestions import create_suggestion
from leantraj.prover.rules.cost import classify_cost
from leantraj.prover.rules.rule import Candidate

#: How many of the best candidates that may leave a false goal are tested for counterexamples.
COUNTEREXAMPLE_COUNT = 5
#: A single tactic that turns a true goal into true goals.
_LOSSLESS = re.compile(r"(r?intros?|d?simp|simp_all|unfold|split|r?cases|induction|ext)\b[^;\n]*")


def rank_candidates(goal: OpenGoal, candidates: Iterable[str | Given]) -> SuggestResult:
    """Each candidate is returned once, as a suggestion or as rejected."""
    inputs = normalize_candidates(candidates)
    log_priors = compute_log_priors(inputs)
    checker, context = goal.checker, goal.create_context()
    # The slow ones start first, so that no thread is left with a long last one.
    texts = sorted(dict.fromkeys(item.text for item in inputs), key=classify_cost, reverse=True)
    lossy = dict.fromkeys(filter(_is_lossy, texts))
    results = checker.run_tactics(
        [LimitedTactic(text) for text in texts],
        explain=True,
        prefetch=Prefetch(tuple(lossy), COUNTEREXAMPLE_COUNT),
        on_result=lambda result: context.precompute_features() if result.is_progress else None,
    )
    steps = {
        text: ScoredCandidate(Candidate(result.tactic, ("input",)), result)
        for text, result in zip(texts, results, strict=True)
    }
    accepted = [result.tactic for result in results if result.status == "ok"]
    checks = dict(zip(accepted, verify_candidates(checker, accepted), strict=True))
    if open_steps := [step for step in steps.values() if step.result.is_progress]:
        score_candidates(context.load_goal(checker, for_rules=False), open_steps)
    leading = sorted(
        (
            -steps[item.text].logit - (log_priors[index] or 0.0),
            index,
            steps[item.text].result.tactic,
        )
        for index, item in enumerate(inputs)
        if item.text in lossy and steps[item.text].result.is_progress
    )
    tested = list(dict.fromkeys(tactic for *_, tactic in leading))[:COUNTEREXAMPLE_COUNT]
    counterexamples = dict(zip(tested, checker.find_counterexamples(tested), strict=True))

    suggestions, rejected = [], []
    for index, item in enumerate(inputs):
        step = steps[item.text]
        result = step.result
        if result.status != "ok":
            rejected.append(Rejected(item.tactic, result.status, result.error, index))
        elif reason := checks[result.tactic].rejection_reason:
            rejected.append(Rejected(item.tactic, "refused", reason, index))
        else:
            check, counterexample = checks[result.tactic], counterexamples.get(result.tactic)
            suggestion = create_suggestion(context, step, check, counterexample, log_priors[index])
            suggestions.append(structs.replace(suggestion, input=index))
    # Scores are rounded, so very small priors would otherwise tie.
    suggestions.sort(key=lambda s: (-s.score, -(log_priors[s.input or 0] or 0.0)))
    return SuggestResult(goal.location.state, suggestions, rejected, list(goal.notes))


def _is_lossy(tactic: str) -> bool:
    return not _LOSSLESS.fullmatch(tactic) or "=>" in tactic or " using " in tactic
