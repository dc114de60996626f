"""The settings of a search over Lean goals."""

from collections.abc import Callable
from dataclasses import dataclass

from leantraj.lean.protocol import TacticResult
from leantraj.prover.search.best_first import SearchLimits
from leantraj.prover.search.expansion import Budget


@dataclass(frozen=True)
class SearchConfig:
    #: For each level, its budget and how many ranked steps a goal may branch into.
    budgets: tuple[Budget, ...]
    branch_counts: tuple[int, ...]
    limits: SearchLimits
    max_subgoals: int = 6
    use_rules: bool = True
    #: A user's estimate of the cost of proving a printed goal. It is added to a step's cost.
    value: Callable[[str], float] | None = None
    #: For the ablation that measures what the history adds.
    hide_history: bool = False

    def allows_branch(self, result: TacticResult, shapes: frozenset[int]) -> bool:
        """Whether the search can continue from `result`, on a path with the goals `shapes`."""
        if result.has_coupled_goals and (self.limits.max_depth == 1 or result.goals[0].is_data):
            return False
        new_shapes = [goal.shape for goal in result.new_goals]
        return 0 < len(new_shapes) <= self.max_subgoals and shapes.isdisjoint(new_shapes)
