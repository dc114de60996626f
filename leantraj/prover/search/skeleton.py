"""Keeping the steps of a failed draft that hold, with holes for the search to fill."""

from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple

from leantraj.core.goal import GoalSummary
from leantraj.lean.protocol import ScriptStep
from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.script.draft import Draft
from leantraj.prover.script.tree import HOLE

MAX_HEARTBEATS = 50_000


class Skeleton(NamedTuple):
    #: Tactics, with a line `HOLE` for each of `holes`, in order.
    text: str
    holes: list[tuple[OpenGoal, GoalSummary]]


def build_skeleton(
    goal: OpenGoal, summary: GoalSummary, draft: Draft, steps: Sequence[ScriptStep]
) -> Skeleton:
    """`goal` has one goal. A step that fails is omitted, unless it is a `have` with a block."""
    lines: list[str] = []
    holes: list[tuple[OpenGoal, GoalSummary]] = []
    checker = goal.checker
    for position, step in enumerate(steps):
        text = draft.get_text(step)
        result = checker.run_tactic(text, MAX_HEARTBEATS)
        if result.status == "ok" and not result.has_coupled_goals:
            lines.append(result.tactic)
            branches = [(goal.select_subgoal(result, i), g) for i, g in enumerate(result.goals)]
            if len(branches) != 1:
                parts = _build_branches(branches, draft, steps[position + 1 :])
                lines += ["· " + indent(part.text, "  ").lstrip() for part in parts]
                return Skeleton("\n".join(lines), holes + [h for p in parts for h in p.holes])
            goal, summary = branches[0]
        elif (
            (opening := _get_opening(draft, step))
            and len((result := checker.run_tactic(f"{opening} ?_", MAX_HEARTBEATS)).goals) == 2
            and not result.has_coupled_goals
        ):
            inner_goal = goal.select_subgoal(result, 1)
            inner = build_skeleton(inner_goal, result.goals[1], draft, step.blocks[-1])
            lines.append(f"{opening} by\n{indent(inner.text, '  ')}")
            holes += inner.holes
            goal, summary = goal.select_subgoal(result, 0), result.goals[0]
        checker = goal.checker
    return Skeleton("\n".join([*lines, HOLE]), [*holes, (goal, summary)])


def _get_opening(draft: Draft, step: ScriptStep) -> str | None:
    """For `have … := by …`, its text up to the `:=`."""
    if not (step.blocks and step.blocks[-1] and step.blocks[-1][-1].stop == step.stop):
        return None
    opening, found, _ = draft.get_text(step, step.blocks[-1][0].start).rpartition(":= by")
    return f"{opening}:=" if found and opening.startswith("have") else None


def _build_branches(
    branches: Sequence[tuple[OpenGoal, GoalSummary]], draft: Draft, steps: Sequence[ScriptStep]
) -> list[Skeleton]:
    """Each goal gets its bullet's tactics. Without bullets, each gets all the remaining ones."""
    bullets = [step.blocks[0] for step in steps if draft.text[step.start] in "·." and step.blocks]
    rest = [step for step in steps if draft.text[step.start] not in "·."]
    return [
        build_skeleton(*branch, draft, bullets[index] if index < len(bullets) else rest)
        for index, branch in enumerate(branches)
    ]
