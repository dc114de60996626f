"""A goal of a session: the object that a prover's loop works with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from leantraj.core.errors import LeantrajError
from leantraj.core.goal import GoalSummary
from leantraj.core.results import SearchResult, Suggestion, SuggestResult
from leantraj.lean.protocol import LimitedTactic, TacticResult
from leantraj.lean.verifier import verify_candidate
from leantraj.prover.input_candidates import Given, normalize_candidates
from leantraj.prover.llm.policy import Policy, PolicyRunner
from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.rank import rank_candidates
from leantraj.prover.search.best_first import BestFirstSearch
from leantraj.prover.search.lean_checker import LeanGoal
from leantraj.prover.search.proofs import PROOF_SEARCH, generate_proofs
from leantraj.prover.suggest import DEFAULT_TOP, OnFound, suggest_tactics


@dataclass(frozen=True)
class StepResult:
    """What one tactic did. `proved` means that no goal is left and that the verifier accepts."""

    status: Literal["open", "proved", "error", "timeout", "refused"]
    #: The goals that it leaves, unless it failed.
    goal: Goal | None = None
    error: str = ""
    #: With `proved`: the tactics since the goal was opened, and the admitted lemmas under them.
    proof: str | None = None
    admitted: tuple[str, ...] = ()


class Goal:
    """The goals at a position in a proof. It never changes, and `run` and `after` give new ones.

    Goals that are reached from one opened goal are equal if their terms and names are.
    """

    def __init__(self, open_goal: OpenGoal, goals: Sequence[GoalSummary] | None = None) -> None:
        #: The prover's own representation, which may change between releases.
        self.open_goal = open_goal
        self._goals = goals

    @cached_property
    def _key(self) -> tuple[object, tuple[int, ...]]:
        checker = self.open_goal.checker
        goals = checker.run_tactic("skip").goals if self._goals is None else self._goals
        return checker.transport, tuple(goal.key for goal in goals)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Goal) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def state(self) -> str:
        """The goals in scope, as Lean prints them."""
        return self.open_goal.location.state

    @property
    def solved(self) -> bool:
        return self.open_goal.is_solved

    @property
    def notes(self) -> tuple[str, ...]:
        return self.open_goal.notes

    def run(self, tactic: str) -> StepResult:
        """Apply `tactic`, without ranking it."""
        return self.run_all([tactic])[0]

    def run_all(self, tactics: Iterable[str]) -> list[StepResult]:
        """`run` for each of `tactics`, in parallel."""
        candidates = [LimitedTactic(item.text) for item in normalize_candidates(tactics)]
        results = self.open_goal.checker.run_tactics(candidates, explain=True)
        return list(map(self._convert_result, results))

    def _convert_result(self, result: TacticResult) -> StepResult:
        if result.status != "ok":
            return StepResult(result.status, error=result.error)
        after = self.open_goal.apply_tactic(result.tactic, result.state)
        goal = Goal(after, result.goals)
        if result.goals:
            return StepResult("open", goal)
        check = verify_candidate(self.open_goal.checker, result.tactic)
        if not check.is_usable:
            return StepResult("refused", error=check.rejection_reason or "it changes the signature")
        proof = "\n".join(move.tactic for move in after.checker.path)
        return StepResult("proved", goal, proof=proof, admitted=check.admitted)

    def suggest(
        self,
        top: int = DEFAULT_TOP,
        on_found: OnFound | None = None,
        *,
        policy: Policy | None = None,
    ) -> SuggestResult:
        """The best `top` steps of the rules and of `policy`, each with another effect.

        `on_found` is called with each tactic that Lean accepts, and whether it closes the goal.
        """
        return suggest_tactics(self._add_policy(policy), top, on_found)

    def search(
        self,
        timeout: float = 30.0,
        *,
        policy: Policy | None = None,
        value: Callable[[str], float] | None = None,
        use_rules: bool = True,
    ) -> SearchResult:
        """Search for a proof of the main goal, and return it with the search tree.

        `value` estimates the cost of proving a printed goal. The steps' own costs are about 1.
        """
        if self.solved or not (policy or use_rules):
            raise LeantrajError(
                "A search needs an open goal, and a policy or the rules. Give them."
            )
        goal, searches = self._add_policy(policy), list[BestFirstSearch[LeanGoal]]()
        config = replace(PROOF_SEARCH, value=value, use_rules=use_rules)
        proofs = generate_proofs(
            goal, timeout, config, prefer_unconditional=False, on_search=searches.append
        )
        text, admitted = next(proofs, (None, ()))
        nodes = searches[0].list_nodes(lambda node: node.open_goal.location.state)
        notes, usage = (goal.policy.notes, goal.policy.usage) if goal.policy else ([], None)
        return SearchResult(text, admitted, nodes, notes, usage)

    def _add_policy(self, policy: Policy | None) -> OpenGoal:
        return replace(self.open_goal, policy=PolicyRunner(policy) if policy else None)

    def rank(self, candidates: Iterable[str | Given]) -> SuggestResult:
        """Check each candidate. Each is returned once, as a suggestion or as rejected."""
        return rank_candidates(self.open_goal, candidates)

    def after(self, step: Suggestion) -> Goal:
        """The goals that a suggestion for this one leaves."""
        return Goal(self.open_goal.apply_tactic(step.tactic, step.state_after))

    def apply_tactics(self, tactics: Iterable[str]) -> Goal:
        """The goals after `tactics`. One that fails raises `LeantrajError`."""
        goal = self
        for tactic in tactics:
            result = goal.rank([tactic])
            if result.rejected:
                raise LeantrajError(
                    f"`{tactic}` in `after` fails: {result.rejected[0].error}\nFix it or omit it."
                )
            goal = goal.after(result.suggestions[0])
        return goal
