"""Steering a proof back to the states that it had before the update."""

from collections.abc import Callable, Iterator
from functools import cache

from leantraj.core.steps import Proof, Step
from leantraj.delta import get_state_key, parse_state
from leantraj.lean.protocol import Describe, SyntaxNode
from leantraj.prover.script.repair.failure import Edit, Failure
from leantraj.prover.search.expansion import GoalExpansion

#: Proofs of a goal from `{}`, a statement that differs from it by simplification.
_TRANSFERS = ("simpa using {}", "simp_all", "grind", "omega")


class Trajectory:
    """The recorded steps of a proof, aligned with the failing block of its current text."""

    def __init__(self, proof: Proof, failure: Failure) -> None:
        assert failure.block is not None
        self._failure, self._block, command = failure, failure.block, failure.command
        steps = sorted((s for block in command.blocks for s in block.steps), key=lambda s: s.start)

        def find_recorded_step(node: SyntaxNode) -> Step | None:
            words = command.get_text(node).split()
            recorded = [step for step in proof.steps if step.tactic.split() == words]
            count = sum(command.get_text(s).split() == words for s in steps if s.start < node.start)
            return recorded[min(count, len(recorded) - 1)] if recorded else None

        self._recorded = list(map(find_recorded_step, self._block.steps))
        self._get_state = cache(lambda run: command.focus.send_request(Describe(run)).state)

    def find_divergence(self) -> int | None:
        """The first step up to the failing one whose effect is not the recorded one."""
        for index, step in enumerate(self._recorded[: self._failure.index + 1]):
            run = self._block.runs[index + 1]
            if step and (
                index == self._failure.index
                or (run is not None and not _is_same(self._get_state(run), step.state_after))
            ):
                return index
        return None

    def generate_edits(self, expand_goal: Callable[[int], GoalExpansion]) -> Iterator[Edit]:
        """`expand_goal` gives the prover's steps at a run."""
        index = self.find_divergence()
        if index is None or (run := self._block.runs[index]) is None:
            return
        step, failure = self._recorded[index], self._failure
        assert step is not None
        for tactic in _generate_restorations(self._get_state(run), step.state_after, step.tactic):
            yield self._create_edit(index, index + 1, tactic, 0.6)
        if index < failure.index and (next_run := self._block.runs[index + 1]) is not None:
            for tactic in _generate_restorations(self._get_state(next_run), step.state_after):
                yield self._create_edit(index + 1, index + 1, tactic, 0.7)
        targets = {
            get_state_key(later.state_after): stop
            for stop, later in reversed(list(enumerate(self._recorded, 1)))
            if later and stop > index
        }
        for candidate in sorted(expand_goal(run).steps, key=lambda step: step.complexity_key):
            if stop := targets.pop(get_state_key(candidate.result.state), None):
                yield self._create_edit(index, stop, candidate.result.tactic, 0.3)

    def _create_edit(self, first: int, stop: int, tactic: str, cost: float) -> Edit:
        splices = self._failure.replace_steps(first, stop, tactic)
        first = min(first, len(self._block.steps) - 1)
        return Edit("reference", splices, cost, (first, max(stop - 1, first)))


def _is_same(first: str, second: str) -> bool:
    return get_state_key(first) == get_state_key(second)


def _generate_restorations(state: str, recorded: str, tactic: str = "") -> Iterator[str]:
    """Tactics that turn the main goal of `state` into that of `recorded`, where one part differs.

    `tactic` is the step that did so before the update.
    """
    goals, recorded_goals = parse_state(state), parse_state(recorded)
    if not goals or len(goals) != len(recorded_goals):
        return
    goal, expected = goals[0], recorded_goals[0]
    types = {local.name: local.type for local in goal.locals}
    changed = [x for x in expected.locals if types.get(x.name, x.type) != x.type]
    arguments = tactic[tactic.find("[") : tactic.rfind("]") + 1].replace("\n", " ")
    transfers = [f"simpa {arguments} using {{}}", f"grind {arguments}"] * bool(arguments)
    for transfer in [*transfers, *_TRANSFERS]:
        lines = [
            f"replace {x.name} : {x.type} := by {transfer.replace('{}', x.name)}" for x in changed
        ]
        if goal.target != expected.target:
            lines.append(f"suffices {expected.target} by {transfer.replace('{}', 'this')}")
        if lines:
            yield "\n".join(lines)
    if not changed and goal.target != expected.target:
        yield f"change {expected.target}"
