"""Source order and nesting for LeanDojo Benchmark's tactics, which come without positions.

They are listed outer block first, so a tactic comes after the one that left its goal open, and
after the one that it is written in.
"""

import re
from collections import defaultdict

from leantraj.core.steps import Step
from leantraj.corpus.importers.blocks import Tactic
from leantraj.corpus.importers.goals import OpenGoals, list_goal_keys

_START = -1


def nest_tactics(steps: list[Step]) -> list[Tactic]:
    tactics = [Tactic(step) for step in steps]
    #: Each tactic's text, with the inner tactics found so far blanked out.
    unmatched_texts = [" ".join(step.tactic.split()) for step in steps]
    enclosing_indices: list[int | None] = []
    depths: list[int] = []
    #: For each tactic, those that come next: blocks inside it by offset, then goals by position.
    successors: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    goals = OpenGoals()

    def match_enclosing_tactic(index: int, candidates: list[int]) -> tuple[int, int] | None:
        tactic_text = unmatched_texts[index]
        for enclosing in candidates:
            if tactic_text in unmatched_texts[enclosing] and (
                match := re.search(
                    rf"(?<=[ ({{]){re.escape(tactic_text)}(?![\w'.])", unmatched_texts[enclosing]
                )
            ):
                text = unmatched_texts[enclosing]
                unmatched_texts[enclosing] = (
                    text[: match.start()] + " " * len(tactic_text) + text[match.end() :]
                )
                return enclosing, match.start()
        return None

    for index, step in enumerate(steps):
        before = list_goal_keys(step.state_before)
        open_goal = goals.find(before[0])
        location = (
            None
            if open_goal
            else match_enclosing_tactic(index, sorted(range(index), key=lambda i: -depths[i]))
        )
        if location:
            enclosing: int | None = location[0]
            tactics[index].opens_block = True
            successors[location[0]].append((0, location[1], index))
        elif open_goal := open_goal or goals.find_nearest(before[0]):
            enclosing = enclosing_indices[open_goal.step]
            match_enclosing_tactic(index, [] if enclosing is None else [enclosing])
            successors[open_goal.step].append((1, open_goal.position, index))
        else:
            enclosing = None
            successors[_START].append((0, 0, index))
        enclosing_indices.append(enclosing)
        depths.append(0 if enclosing is None else depths[enclosing] + 1)
        goals.advance(index, before, list_goal_keys(step.state_after), open_goal)

    roots: list[Tactic] = []
    pending = [_START]
    while pending:
        index = pending.pop()
        if index != _START:
            enclosing = enclosing_indices[index]
            (roots if enclosing is None else tactics[enclosing].inner).append(tactics[index])
        pending += [successor for *_, successor in sorted(successors[index], reverse=True)]
    return roots
