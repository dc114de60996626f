"""Tracking goals across steps by their printed text."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import structs

from leantraj.core.steps import NO_GOALS, Step


def split_goals(state: str) -> list[str]:
    return [] if state == NO_GOALS else state.split("\n\n")


def list_goal_keys(state: str) -> list[str]:
    """Each goal without what focusing on it may change: its tag and its line breaks."""
    return [
        " ".join((goal.partition("\n")[2] if goal.startswith("case ") else goal).split())
        for goal in split_goals(state)
    ]


class OpenGoal(NamedTuple):
    """A goal that a step left open."""

    key: str
    #: The last step that listed the goal, and where in its list.
    step: int
    position: int
    #: The parent of the next step on this goal.
    owner: int | None


class OpenGoals:
    """The goals that earlier steps listed and no later step has consumed."""

    def __init__(self) -> None:
        self._goals: list[OpenGoal] = []

    def find(self, key: str) -> OpenGoal | None:
        return next((open_goal for open_goal in self._goals if open_goal.key == key), None)

    def find_nearest(self, key: str) -> OpenGoal | None:
        """The goal with most words in common, since `case h x =>` renames locals."""
        words = Counter(key.split())

        def compute_distance(open_goal: OpenGoal) -> int:
            others = Counter(open_goal.key.split())
            return (words - others).total() + (others - words).total()

        return min(self._goals, key=compute_distance, default=None)

    def advance(
        self, index: int, before: list[str], after: list[str], main: OpenGoal | None
    ) -> None:
        """Step `index` consumes `main` and the rest of `before`, and leaves `after`."""
        if main:
            self._goals.remove(main)
        owners: dict[str, int | None] = {}
        for key in before[1:]:
            if open_goal := self.find(key):
                self._goals.remove(open_goal)
            owners[key] = open_goal.owner if open_goal else None
        remaining = [OpenGoal(key, index, i, owners.get(key, index)) for i, key in enumerate(after)]
        self._goals[:0] = remaining


def assign_parents(steps: Sequence[Step], fixed_parents: Collection[int] = ()) -> tuple[Step, ...]:
    """`steps`, numbered and linked. Those at the positions `fixed_parents` keep their parent."""
    goals = OpenGoals()
    linked = []
    for index, step in enumerate(steps):
        before = list_goal_keys(step.state_before)
        main, parent = None, step.parent
        if before and index not in fixed_parents:
            main = goals.find(before[0]) or goals.find_nearest(before[0])
            parent = main.owner if main else None
        goals.advance(index, before, list_goal_keys(step.state_after), main)
        linked.append(structs.replace(step, index=index, parent=parent))
    return tuple(linked)
