"""Best-first search over an AND-OR graph: goals are OR nodes, tactic applications are AND nodes."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import Protocol

from leantraj.core.results import SearchEdge, SearchNode
from leantraj.prover.script.tree import ProofTree

#: Subtracted from a subgoal's cost once an earlier subgoal of the same application is proved.
SIBLING_BONUS = 0.5


class SearchGoal(Protocol):
    @property
    def key(self) -> Hashable:
        """Goals with the same key share their proofs."""

    @property
    def tag(self) -> str: ...


@dataclass(frozen=True)
class Application[G]:
    tactic: str
    subgoals: Sequence[G] = ()
    cost: float = 0.0


@dataclass(frozen=True)
class Expansion[G]:
    applications: Sequence[Application[G]] = ()
    is_unprovable: bool = False
    #: A `rename_i` that the applications assume to have run, or nothing.
    renaming: str = ""
    #: Added to the cost of the goal's next level.
    retry_cost: float = 0.0
    #: Whether more applications of this level are on their way, so that it must be asked again.
    is_pending: bool = False


class SearchChecker[G](Protocol):
    def expand_goal(self, goal: G, level: int, may_branch: bool) -> Expansion[G]:
        """The applications that no earlier call returned. A higher `level` has a larger budget.

        At most one of them closes the goal. Without `may_branch`, only that one is needed.
        """

    def verify_application(self, goal: G, application: Application[G]) -> bool: ...


@dataclass(frozen=True)
class SearchLimits:
    #: The cost that each level after the first adds. A goal is expanded once at each level.
    level_costs: tuple[float, ...] = ()
    #: The most applications with subgoals on a path.
    max_depth: int = 12
    max_expansions: float = inf


@dataclass(eq=False)
class _GoalNode[G]:
    goal: G
    depth: int
    level: int = 0
    renaming: str = ""
    proof: ProofTree | None = None
    is_unprovable: bool = False
    is_queued: bool = False
    #: The applications whose next subgoal it is.
    waiting: list[_ApplicationNode[G]] = field(default_factory=list)
    applications: list[Application[G]] = field(default_factory=list)


@dataclass(eq=False)
class _ApplicationNode[G]:
    parent: _GoalNode[G]
    application: Application[G]
    cost: float
    #: The proofs of its first subgoals, which are proved from left to right.
    proofs: list[ProofTree] = field(default_factory=list)


class BestFirstSearch[G: SearchGoal]:
    def __init__(
        self,
        checker: SearchChecker[G],
        root: G,
        limits: SearchLimits,
        is_timed_out: Callable[[], bool] = lambda: False,
    ) -> None:
        self._checker, self._limits, self._is_timed_out = checker, limits, is_timed_out
        self._root = _GoalNode(root, depth=0)
        self._nodes: dict[Hashable, _GoalNode[G]] = {root.key: self._root}
        self._queue: list[tuple[float, int, _GoalNode[G] | _ApplicationNode[G]]] = []
        self._insertion_order = count()
        self._expansion_count = 0

    def generate_proofs(self) -> Iterator[ProofTree]:
        """Proofs of the root. Asking for another rejects the first step of the last one."""
        self._enqueue_goal(self._root, 0.0)
        while self._queue and not self._is_budget_exhausted():
            cost, _, node = heapq.heappop(self._queue)
            if isinstance(node, _GoalNode):
                node.is_queued = False
                if self._is_needed(node):
                    self._expand(node, cost)
            elif self._is_needed(node.parent) and self._checker.verify_application(
                node.parent.goal, node.application
            ):
                self._advance(node)
            if proof := self._root.proof:
                yield proof
                self._root.proof = None
                if not proof.children:
                    self._enqueue_goal(self._root, 0.0)

    def list_nodes(self, get_state: Callable[[G], str]) -> list[SearchNode]:
        """The graph so far, with the root first."""
        indices = {key: index for index, key in enumerate(self._nodes)}

        def create_edge(node: _GoalNode[G], application: Application[G]) -> SearchEdge:
            keys = [goal.key for goal in application.subgoals]
            is_proved = all(key in indices and self._nodes[key].proof for key in keys)
            is_accepted = keys or (node.proof and node.proof.tactic == application.tactic)
            subgoals = tuple(map(indices.get, keys))
            return SearchEdge(
                application.tactic, subgoals, application.cost, is_proved and bool(is_accepted)
            )

        return [
            SearchNode(
                get_state(node.goal),
                tuple(create_edge(node, application) for application in node.applications),
                node.proof.format() if node.proof else None,
            )
            for node in self._nodes.values()
        ]

    def _is_budget_exhausted(self) -> bool:
        return self._expansion_count >= self._limits.max_expansions or self._is_timed_out()

    def _enqueue_goal(self, node: _GoalNode[G], cost: float) -> None:
        if not node.is_queued and node.level <= len(self._limits.level_costs):
            node.is_queued = True
            heapq.heappush(self._queue, (cost, next(self._insertion_order), node))

    def _is_needed(self, node: _GoalNode[G]) -> bool:
        """Whether a chain of open goals leads from the root to `node`."""
        pending, visited = [node], {node}
        while pending:
            current = pending.pop()
            if not (current.proof or current.is_unprovable):
                if current is self._root:
                    return True
                pending += (parents := {a.parent for a in current.waiting} - visited)
                visited |= parents
        return False

    def _expand(self, node: _GoalNode[G], cost: float) -> None:
        may_branch = node.depth < self._limits.max_depth
        expansion = self._checker.expand_goal(node.goal, node.level, may_branch)
        node.is_unprovable, node.renaming = expansion.is_unprovable, expansion.renaming
        if node.is_unprovable:
            return
        self._expansion_count += 1
        node.applications += expansion.applications
        for application in expansion.applications:
            if application.subgoals and may_branch:
                child = _ApplicationNode(node, application, cost + application.cost)
                heapq.heappush(self._queue, (child.cost, next(self._insertion_order), child))
        closing = next((a for a in expansion.applications if not a.subgoals), None)
        if closing is None and expansion.is_pending:
            self._enqueue_goal(node, cost + expansion.retry_cost)
        elif closing is None:
            node.level += 1
            if node.level <= len(self._limits.level_costs):
                level_cost = self._limits.level_costs[node.level - 1]
                self._enqueue_goal(node, cost + level_cost + expansion.retry_cost)
        elif self._checker.verify_application(node.goal, closing):
            self._set_proof(node, ProofTree(closing.tactic, (), node.renaming))
        else:  # The level stays, since the checker may have stopped early at that application.
            self._enqueue_goal(node, cost)

    def _advance(self, node: _ApplicationNode[G]) -> None:
        """Wait for the first subgoal without a proof, or prove the parent if there is none."""
        subgoals = node.application.subgoals
        for goal in subgoals[len(node.proofs) :]:
            child = self._nodes.setdefault(goal.key, _GoalNode(goal, node.parent.depth + 1))
            if child is self._root:
                return
            if child.proof is None:
                child.waiting.append(node)
                self._enqueue_goal(child, node.cost - SIBLING_BONUS * bool(node.proofs))
                return
            node.proofs.append(child.proof)
        tags = tuple(goal.tag for goal in subgoals)
        proof = ProofTree(node.application.tactic, tuple(node.proofs), node.parent.renaming, tags)
        if node.parent is self._root and self._root.proof:
            # It is kept for the case that the root's proof is rejected.
            heapq.heappush(self._queue, (node.cost, next(self._insertion_order), node))
        self._set_proof(node.parent, proof)

    def _set_proof(self, node: _GoalNode[G], proof: ProofTree) -> None:
        if node.proof is None:
            node.proof = proof
            for application in node.waiting:
                self._advance(application)
