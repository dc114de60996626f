"""The best next tactics for a goal, from the rules."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from msgspec import structs

from leantraj.core.results import Suggestion, SuggestResult
from leantraj.delta import get_state_key
from leantraj.lean.protocol import AxiomCheck, TacticResult
from leantraj.lean.verifier import verify_candidate, verify_candidates
from leantraj.prover.llm.request import PolicyRequest
from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.ranking.ranker import ScoredCandidate, group_by_effect
from leantraj.prover.ranking.suggestions import create_suggestion
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.rule import Candidate
from leantraj.prover.script.minimize import minimize_tactic
from leantraj.prover.search.best_first import BestFirstSearch, SearchLimits
from leantraj.prover.search.config import SearchConfig
from leantraj.prover.search.expansion import Budget, GoalExpansion
from leantraj.prover.search.lean_checker import LeanGoal, LeanSearchChecker

DEFAULT_TOP = 5
BUDGET = Budget(total=9000, limit=3000, library_search=True, level=1)
#: If no candidate closes the goal, three of the goals that the best steps leave are expanded.
TWO_STEP_SEARCH = SearchConfig(
    budgets=(Budget(total=1500, limit=2000),),
    branch_counts=(4,),
    limits=SearchLimits(max_depth=1, max_expansions=4),
    max_subgoals=2,
)

#: Called with each tactic that Lean accepts, and whether it closes the goal.
type OnFound = Callable[[str, bool], None]


def suggest_tactics(
    goal: OpenGoal, top: int = DEFAULT_TOP, on_found: OnFound | None = None
) -> SuggestResult:
    suggestions = [] if goal.is_solved else select_suggestions(expand_goal(goal, on_found), top)
    notes, policy = list(goal.notes), goal.policy
    if policy:
        return SuggestResult(
            goal.location.state, suggestions, [], notes + policy.notes, policy.usage
        )
    return SuggestResult(goal.location.state, suggestions, notes=notes)


def expand_goal(goal: OpenGoal, on_found: OnFound | None = None) -> GoalExpansion:
    checker = goal.checker
    verify = cache(partial(verify_candidate, checker))

    def report_result(result: TacticResult) -> None:
        if on_found and result.status == "ok":
            on_found(result.tactic, result.closes)

    context = goal.create_context().load_goal(checker)
    expansion = GoalExpansion(
        checker, context, lambda result: verify(result.tactic).is_unconditional, report_result
    )
    request = PolicyRequest(goal.policy, checker, context) if goal.policy else None
    expansion.run_cheap_candidates(BUDGET)
    expansion.run(BUDGET)
    if request:
        expansion.run_drafts(request.wait_for_drafts(), BUDGET.limit, stop_when_closed=False)
    if not expansion.list_closing_steps():
        root = LeanGoal(replace(goal, policy=None), context.goal, expansion=expansion)
        search = BestFirstSearch(LeanSearchChecker(TWO_STEP_SEARCH), root, TWO_STEP_SEARCH.limits)
        if tree := next(search.generate_proofs(), None):
            text = tree.format() if "\n" in tree.format_on_one_line() else tree.format_on_one_line()
            candidate = Candidate(text, ("search",), cost=CostClass.SEARCH)
            expansion.run_candidates([candidate], 10 * BUDGET.limit)
    if closing := expansion.closing_step:
        minimized = minimize_tactic(checker, closing.result)
        closing.result = minimized if expansion.is_acceptable(minimized) else closing.result
    return expansion


def select_suggestions(
    expansion: GoalExpansion, top: int, *, hide_history: bool = False
) -> list[Suggestion]:
    """The best `top` steps that pass the verifier, each with another effect."""
    checker = expansion.checker
    context = replace(expansion.context, hide_history=True) if hide_history else expansion.context
    suggestions = []
    closing_steps = (
        [expansion.closing_step] if expansion.closing_step else expansion.list_closing_steps()
    )
    for step in closing_steps:
        check = verify_candidate(checker, step.result.tactic)
        if not check.rejection_reason:
            alternatives = _list_alternatives(expansion, step, check)
            suggestions.append(
                structs.replace(create_suggestion(context, step, check), also=alternatives)
            )
            break
    sound_count, steps = len(suggestions), expansion.rank_open_steps(context)[: top + 8]
    while batch := steps[: max(top - sound_count, 0)]:
        del steps[: len(batch)]
        tactics = [step.result.tactic for step in batch]
        checks, counterexamples = (
            verify_candidates(checker, tactics),
            checker.find_counterexamples(tactics),
        )
        for step, check, counterexample in zip(batch, checks, counterexamples, strict=True):
            if not check.rejection_reason:
                suggestions.append(create_suggestion(context, step, check, counterexample))
                sound_count += counterexample is None and not check.required
    return sorted(suggestions, key=lambda suggestion: -suggestion.score)[:top]


def _list_alternatives(
    expansion: GoalExpansion, step: ScoredCandidate, check: AxiomCheck
) -> tuple[str, ...]:
    """Up to three other tactics with the effect and the dependencies of `step`."""
    group = group_by_effect(expansion.steps)[get_state_key(step.result.state)]
    distinct = dict.fromkeys(other.result.tactic for other in group)
    tactics = [tactic for tactic in distinct if tactic != step.result.tactic][:3]
    checks = verify_candidates(expansion.checker, tactics)
    return tuple(
        tactic
        for tactic, other in zip(tactics, checks, strict=True)
        if structs.replace(other, standard_axioms=check.standard_axioms) == check
    )
