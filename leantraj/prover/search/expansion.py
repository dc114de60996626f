"""Running the most promising candidates for one goal, within a budget of heartbeats."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, log1p

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import LimitedTactic, TacticResult
from leantraj.prover.context import GoalContext, SimpScreening
from leantraj.prover.forward.screening import screen_facts
from leantraj.prover.ranking.prior import estimate_cost, order_candidates
from leantraj.prover.ranking.ranker import ScoredCandidate, rank_distinct_steps
from leantraj.prover.rules.automation import UNFOLDING_RULES
from leantraj.prover.rules.cost import CostClass, classify_cost
from leantraj.prover.rules.mathlib.base import has_mathlib
from leantraj.prover.rules.registry import generate_candidates, list_direct_rules
from leantraj.prover.rules.rule import SAFE_STEP_COST, Candidate, Rule
from leantraj.prover.script.draft import Draft

LIBRARY_SEARCH = Candidate("exact?", ("exact?",))
#: Candidates that are expected to cost more heartbeats run only while the goal is open.
MAX_CHEAP_COST = 120.0
SCREENED_LEMMA_COUNT = 8
FORWARD_STEP_COST = 0.25
#: Mathlib's tactics are interpreted, so they get a multiple of a budget's limit.
_LIMIT_FACTORS = {CostClass.SIMPLIFIER: 2, CostClass.SEARCH: 4, CostClass.COMPUTED: 30}


@dataclass(frozen=True)
class Budget:
    #: The expected heartbeats of all candidates together, and the limit of each.
    total: float
    limit: int
    #: How many of the best steps are combined with terminal tactics.
    lookahead_count: int = 0
    library_search: bool = False
    #: The direct rules up to this level run.
    level: int = 0


def get_draft_cost(rank: int) -> float:
    return 0.3 + 0.3 * log1p(rank)


def limit_candidate(candidate: Candidate, limit: int) -> LimitedTactic:
    """A `simp` that runs long is nearly always in a loop, so only a search gets the whole limit."""
    if candidate.is_terminal or candidate.step_cost is not None:
        return LimitedTactic(candidate.tactic, limit * _LIMIT_FACTORS[candidate.cost])
    is_search = CostClass.SEARCH in (candidate.cost, classify_cost(candidate.tactic))
    return LimitedTactic(candidate.tactic, limit if is_search else limit // 5)


def screen_simp_lemmas(checker: Checker, context: GoalContext) -> SimpScreening:
    """Run `simp` with each of the best lemmas alone, as one that loops spoils any set it is in."""
    usable = (p.name for p, _ in context.premises if not p.is_simp and p.use != "reverse")
    names = list(dict.fromkeys(usable))[:SCREENED_LEMMA_COUNT]
    plain = checker.run_tactic("simp", 500)
    if plain.status == "timeout":
        return SimpScreening()
    limit = 2 * plain.heartbeats + 100
    tactics = [LimitedTactic(f"simp [{name}]", limit) for name in names]
    results = dict(zip(names, checker.run_tactics(tactics), strict=True))
    looping = [name for name, result in results.items() if result.heartbeats > 0.8 * limit]
    useful = [
        name
        for name, result in results.items()
        if result.status == "ok" and (result.closes or result.state != plain.state)
    ]
    return SimpScreening([name for name in names if name not in looping], useful, looping)


@dataclass
class GoalExpansion:
    """A later `run` continues an earlier one. The order of candidates depends on no clock."""

    checker: Checker
    context: GoalContext
    #: Whether a closing step is good enough to end the expansion.
    is_acceptable: Callable[[TacticResult], bool] = lambda _result: True
    on_result: Callable[[TacticResult], None] | None = None
    steps: list[ScoredCandidate] = field(default_factory=list)
    closing_step: ScoredCandidate | None = None
    #: For each tactic that has run, the heartbeat limit up to which its result is known.
    _limits: dict[str, float] = field(default_factory=dict)
    #: The candidates of the direct rules that have been asked, and the step that adds facts.
    _generated: dict[Rule | None, list[Candidate]] = field(default_factory=dict)

    @cached_property
    def _queue(self) -> list[Candidate]:
        self.context.simp_screening = screen_simp_lemmas(self.checker, self.context)
        return order_candidates(self.context, generate_candidates(self.context))

    def run(self, budget: Budget) -> None:
        """Run candidates until one closes the goal or `budget` is used up."""
        self._run_direct_rules(budget, lambda rule: rule.cost == CostClass.SIMPLIFIER)
        self._run_direct_rules(budget, lambda rule: rule.cost == CostClass.COMPUTED)
        # The ranked rules mostly apply lemmas, which seldom helps with concrete numbers.
        if (budget.level or not self.context.terms.is_arithmetic) and self._is_open():
            self.run_candidates(self._select_candidates(budget.total), budget.limit)
        self._run_direct_rules(budget, lambda rule: rule.cost == CostClass.SEARCH)
        if self._is_open() and has_mathlib(self.context):
            self._run_forward_step(budget.limit)
        if budget.lookahead_count and self._is_open():
            self.run_candidates(self._combine_best_steps(budget.lookahead_count), budget.limit)
        if budget.library_search and (budget.level > 1 or not self.context.terms.is_arithmetic):
            self.run_candidates([LIBRARY_SEARCH], 2 * budget.limit)

    def find_safe_step(self, budget: Budget) -> ScoredCandidate | None:
        """The first step that loses nothing and changes the goal."""
        self._run_direct_rules(budget, lambda rule: rule.step_cost == SAFE_STEP_COST)
        safe = (step for step in self.steps if step.candidate.step_cost == SAFE_STEP_COST)
        shape = self.context.goal.shape
        return next((s for s in safe if all(goal.shape != shape for goal in s.result.goals)), None)

    def run_drafts(self, drafts: Sequence[Draft], limit: int, *, stop_when_closed: bool) -> None:
        """Run each draft whole, and its first step alone. An earlier draft costs less."""
        candidates = [
            Candidate(text, ("input",), cost=CostClass.COMPUTED, step_cost=get_draft_cost(rank))
            for rank, draft in enumerate(drafts)
            for tactics in [list(map(draft.get_text, draft.steps))]
            for text in ("\n".join(tactics), tactics[0])
        ]
        self.run_candidates(candidates, limit, stop_when_closed=stop_when_closed)

    def run_cheap_candidates(self, budget: Budget) -> None:
        """Run all the leading cheap candidates, even once the goal is closed."""
        leading = (c for c in self._select_candidates(budget.total / 3) if not self._is_exempt(c))
        cheap = [c for c in leading if estimate_cost(self.context, c) < MAX_CHEAP_COST]
        self.run_candidates(cheap, budget.limit, stop_when_closed=False)

    def run_candidates(
        self, candidates: Sequence[Candidate], limit: int, *, stop_when_closed: bool = True
    ) -> None:
        """Run those whose result within `limit` is not known yet."""
        unique: dict[str, Candidate] = {}
        for candidate in candidates:
            unique.setdefault(candidate.tactic, candidate)
        pending = [c for c in unique.values() if self._limits.get(c.tactic, 0) < limit]
        while pending and not (stop_when_closed and self.closing_step):
            batch = [limit_candidate(candidate, limit) for candidate in pending]
            results = self.checker.run_tactics(
                batch, stop_when_closed=stop_when_closed, on_result=self.on_result
            )
            for candidate, result in zip(pending, results, strict=False):
                self._limits[candidate.tactic] = limit if result.status == "timeout" else inf
                if result.closes or (result.status == "ok" and not candidate.is_terminal):
                    self.steps.append(ScoredCandidate(candidate, result))
            self.closing_step = self.closing_step or self._find_closing_step()
            pending = pending[len(results) :]

    def discard_closing_step(self) -> None:
        """Drop the closing step, so that the next one replaces it."""
        self.steps = [step for step in self.steps if step is not self.closing_step]
        self.closing_step = self._find_closing_step()

    def list_closing_steps(self) -> list[ScoredCandidate]:
        """The steps that close the goal, the simplest first."""
        closing = (step for step in self.steps if step.result.closes)
        return sorted(closing, key=lambda step: step.complexity_key)

    def rank_open_steps(self, context: GoalContext | None = None) -> list[ScoredCandidate]:
        return rank_distinct_steps(context or self.context, self.steps)

    def _is_open(self) -> bool:
        return not self.closing_step and time.monotonic() < self.checker.deadline

    def _run_direct_rules(self, budget: Budget, is_selected: Callable[[Rule], bool]) -> None:
        """Those that compute their candidates are asked one at a time, while the goal is open."""
        rules = list(filter(is_selected, list_direct_rules(budget.level)))
        is_computed = any(rule.cost == CostClass.COMPUTED for rule in rules)
        for group in ([rule] for rule in rules) if is_computed else [rules]:
            if self._is_open():
                for rule in group:
                    if rule not in self._generated:
                        self._generated[rule] = list(rule.propose(self.context))
                self.run_candidates([c for r in group for c in self._generated[r]], budget.limit)

    def _run_forward_step(self, limit: int) -> None:
        if None not in self._generated:
            tactic = screen_facts(self.checker, self.context, 2 * limit)
            # Facts lead to more facts, so each further round costs more.
            rounds = 1 + sum(text.startswith("have") for text in self.context.location.written[-2:])
            step = Candidate(
                tactic, ("facts",), cost=CostClass.COMPUTED, step_cost=FORWARD_STEP_COST * rounds
            )
            self._generated[None] = [step] if tactic else []
        self.run_candidates(self._generated[None], limit)

    def _find_closing_step(self) -> ScoredCandidate | None:
        return next((s for s in self.list_closing_steps() if self.is_acceptable(s.result)), None)

    def _is_exempt(self, candidate: Candidate) -> bool:
        """Whether it runs outside the budget. The prior cannot judge a rule that it never saw."""
        return candidate.always_run or candidate.tags[0] not in self.context.models.tables.tag_costs

    def _select_candidates(self, total_cost: float) -> list[Candidate]:
        selected, cost = [], 0.0
        for candidate in self._queue:
            is_exempt = self._is_exempt(candidate)
            cost += 0 if is_exempt else estimate_cost(self.context, candidate)
            if is_exempt or cost <= total_cost:
                selected.append(candidate)
        return selected

    def _combine_best_steps(self, step_count: int) -> list[Candidate]:
        terminals = [
            candidate for rule in UNFOLDING_RULES for candidate in rule.propose(self.context)
        ]
        steps = [s for s in self.rank_open_steps() if not (s.is_loop or s.result.has_coupled_goals)]
        steps = [step for step in steps if step.candidate.step_cost is None]
        return [step.candidate.combine_with(t) for step in steps[:step_count] for t in terminals]
