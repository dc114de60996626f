"""The search's checker over Lean: the rules expand a goal, and the ranker costs the steps."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import inf
from operator import itemgetter

from msgspec import structs

from leantraj.core.goal import GoalSummary
from leantraj.lean.protocol import TacticResult
from leantraj.lean.verifier import verify_candidate
from leantraj.prover.llm.request import PolicyRequest
from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.rule import SAFE_STEP_COST, Candidate
from leantraj.prover.script.draft import Draft
from leantraj.prover.script.tree import HOLE, format_renaming
from leantraj.prover.search.best_first import Application, Expansion
from leantraj.prover.search.config import SearchConfig
from leantraj.prover.search.coupled import run_unifying_steps
from leantraj.prover.search.expansion import Budget, GoalExpansion, get_draft_cost
from leantraj.prover.search.skeleton import build_skeleton
from leantraj.prover.search.step_costs import generate_step_costs

#: Added to a step that leaves metavariables, and the cost of each step that then assigns them.
COUPLING_PENALTY, UNIFYING_STEP_COST = 0.7, 0.3
#: Added to the next level of a goal that has a safe step.
SAFE_STEP_RETRY_COST = 1.0
#: The search goes on with cheaper nodes, up to this cost, before it waits for the policy.
PENDING_RETRY_COST = 1.0


@dataclass(eq=False)
class LeanGoal:
    open_goal: OpenGoal
    summary: GoalSummary
    #: The shapes of the goals on the path to it.
    ancestor_shapes: frozenset[int] = frozenset()
    #: It is created when the goal is first expanded, unless its candidates have run before.
    expansion: GoalExpansion | None = None
    renaming: str = ""
    #: The effects of the applications that have been returned.
    returned: set[tuple[int, ...]] = field(default_factory=set)
    #: The goals behind it that share a metavariable with it, and so stay in scope.
    coupled: tuple[GoalSummary, ...] = ()
    #: The request to the policy whose drafts have not run yet.
    request: PolicyRequest | None = None

    @property
    def key(self) -> tuple[int, ...]:
        return tuple(goal.key for goal in (self.summary, *self.coupled))

    @property
    def tag(self) -> str:
        return self.summary.tag

    @property
    def path_shapes(self) -> frozenset[int]:
        return self.ancestor_shapes | {self.summary.shape}


class LeanSearchChecker:
    def __init__(self, config: SearchConfig, *, allow_admitted: bool = True) -> None:
        self._config, self._allow_admitted = config, allow_admitted
        #: The admitted lemmas that have been found, where those are not allowed.
        self._excluded_lemmas: set[str] = set()

    def expand_goal(self, goal: LeanGoal, level: int, may_branch: bool) -> Expansion[LeanGoal]:
        if goal.expansion is None:
            if goal.ancestor_shapes and goal.open_goal.checker.find_counterexample() is not None:
                return Expansion(is_unprovable=True)
            goal.expansion = self._create_expansion(goal)
            terms = goal.expansion.context.terms
            if goal.ancestor_shapes and terms.is_arithmetic and terms.is_refuted(terms.target):
                return Expansion(is_unprovable=True)
        elif goal.expansion.closing_step:
            goal.expansion.discard_closing_step()
        expansion, budget = goal.expansion, self._config.budgets[level]
        if goal.coupled:
            results = run_unifying_steps(expansion.checker, expansion.context, budget.limit)
            costs = [(UNIFYING_STEP_COST, result) for result in results]
            return Expansion(self._create_applications(goal, costs), False, goal.renaming, inf)
        if may_branch and not level and (safe := self._list_safe_applications(goal, expansion)):
            return Expansion(safe, False, goal.renaming, SAFE_STEP_RETRY_COST)
        applications = self._run_rules_and_policy(goal, expansion, budget)
        if closing := expansion.closing_step:
            return Expansion([Application(closing.result.tactic)], renaming=goal.renaming)
        if may_branch:
            steps = generate_step_costs(expansion, self._config, level, goal.path_shapes)
            applications += self._create_applications(goal, sorted(steps, key=itemgetter(0)))
        is_pending = goal.request is not None
        retry_cost = PENDING_RETRY_COST * is_pending
        return Expansion(applications, False, goal.renaming, retry_cost, is_pending)

    def _list_safe_applications(
        self, goal: LeanGoal, expansion: GoalExpansion
    ) -> list[Application[LeanGoal]]:
        """One safe step, where no other candidate needs to run before it.

        A policy sees the root as it is, and lemmas about a user's definitions are tried near it.
        """
        terms, depth = expansion.context.terms, len(goal.ancestor_shapes)
        is_routine = terms.is_arithmetic or (terms.has_numbers and depth > 1)
        if not (self._config.use_rules and is_routine) or (goal.open_goal.policy and not depth):
            return []
        step = expansion.find_safe_step(self._config.budgets[0])
        return self._create_applications(goal, [(SAFE_STEP_COST, step.result)] if step else [])

    def _run_rules_and_policy(
        self, goal: LeanGoal, expansion: GoalExpansion, budget: Budget
    ) -> list[Application[LeanGoal]]:
        """Returns the skeletons of failed drafts. A late reply is awaited by the next call."""
        policy, is_resumed = goal.open_goal.policy, goal.request is not None
        if policy and not is_resumed and not expansion.closing_step and policy.can_submit():
            goal.request = PolicyRequest(policy, expansion.checker, expansion.context)
        if self._config.use_rules:
            expansion.run(budget)
        may_wait = is_resumed or not self._config.use_rules
        if not goal.request or expansion.closing_step or not (may_wait or goal.request.is_finished):
            return []
        drafts, goal.request = goal.request.wait_for_drafts(), None
        expansion.run_drafts(drafts, budget.limit, stop_when_closed=True)
        return list(self._generate_skeletons(goal, expansion, drafts, budget.limit))

    def verify_application(self, goal: LeanGoal, application: Application[LeanGoal]) -> bool:
        """A skeleton cannot run with its holes, so it is verified with the whole proof."""
        return HOLE in application.tactic or self._verify_tactic(goal, application.tactic)

    def _generate_skeletons(
        self, goal: LeanGoal, expansion: GoalExpansion, drafts: list[Draft], limit: int
    ) -> Iterator[Application[LeanGoal]]:
        shapes = goal.path_shapes
        for rank, draft in enumerate(drafts):
            if expansion.closing_step or (len(draft.steps) == 1 and not draft.steps[0].blocks):
                continue
            text, holes = build_skeleton(goal.open_goal, goal.summary, draft, draft.steps)
            effect = tuple(summary.shape for _, summary in holes)
            if not holes:
                candidate = Candidate(text, ("input",), cost=CostClass.COMPUTED, is_terminal=True)
                expansion.run_candidates([candidate], limit)
            elif shapes.isdisjoint(effect) and effect not in goal.returned:
                goal.returned.add(effect)
                subgoals = [LeanGoal(*hole, shapes) for hole in holes]
                yield Application(
                    text, subgoals, get_draft_cost(rank) + self._estimate_cost(subgoals)
                )

    def _estimate_cost(self, subgoals: list[LeanGoal]) -> float:
        value = self._config.value
        return sum(float(value(goal.summary.text)) for goal in subgoals) if value else 0.0

    def _verify_tactic(self, goal: LeanGoal, tactic: str) -> bool:
        check = verify_candidate(goal.open_goal.checker, tactic)
        if check.required and not self._allow_admitted:
            self._excluded_lemmas.update(check.required)
            return False
        return check.is_usable

    def _create_expansion(self, goal: LeanGoal) -> GoalExpansion:
        checker = goal.open_goal.checker
        if goal.summary.has_inaccessible_names and (
            renaming := format_renaming(checker.inspect_goal())
        ):
            result = checker.run_tactic(renaming)
            if result.status == "ok":
                location = structs.replace(goal.open_goal.location, state=result.state)
                checker, goal.renaming = checker.apply_tactic(renaming), renaming
                goal.open_goal = replace(goal.open_goal, checker=checker, location=location)
        context = goal.open_goal.create_context()
        context.load_goal(checker, excluded_lemmas=self._excluded_lemmas)
        return GoalExpansion(
            checker,
            context,
            is_acceptable=lambda result: self._verify_tactic(goal, result.tactic),
        )

    def _create_applications(
        self, goal: LeanGoal, costs: Iterable[tuple[float, TacticResult]]
    ) -> list[Application[LeanGoal]]:
        """One for each effect that has not been returned."""
        applications, shapes = [], goal.path_shapes
        for cost, result in costs:
            effect = tuple(subgoal.shape for subgoal in result.goals)
            if effect in goal.returned or not (
                goal.coupled or self._config.allows_branch(result, shapes)
            ):
                continue
            goal.returned.add(effect)
            if result.has_coupled_goals:
                open_goal = goal.open_goal.apply_tactic(result.tactic, result.state)
                subgoals = [LeanGoal(open_goal, result.goals[0], shapes, coupled=result.goals[1:])]
            else:
                subgoals = [
                    LeanGoal(goal.open_goal.select_subgoal(result, index), subgoal, shapes)
                    for index, subgoal in enumerate(result.goals)
                    if subgoal.is_new or goal.coupled
                ]
            penalty = COUPLING_PENALTY * (result.has_coupled_goals and not goal.coupled)
            total = cost + penalty + self._estimate_cost(subgoals)
            applications.append(Application(result.tactic, subgoals, total))
        return applications
