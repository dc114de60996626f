"""A proof that the search found, formatted as a person would write it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile

from leantraj.core.goal import GoalInfo
from leantraj.prover.retrieval.templates import create_fresh_names
from leantraj.prover.retrieval.words import NAME

#: Syntax that would take the next tactic as a part of itself.
_OPEN_ENDED = re.compile(r"\b(by|try|first|repeat'?|all_goals|any_goals|let|have)\b|=>|·\s")
#: Ends a `have` whose statement is its second goal.
_POSTPONED = " := ?_"
#: Ends a line of a tactic, and stands for the proof of its next subgoal.
HOLE = "‹hole›"


@dataclass(frozen=True)
class ProofTree:
    tactic: str
    #: A proof of each goal that the tactic leaves.
    children: tuple[ProofTree, ...]
    #: A `rename_i` that comes before the tactic, or nothing.
    renaming: str = ""
    #: The case tag of each goal that the tactic leaves.
    tags: tuple[str, ...] = ()
    #: Whether the children are written as the tactic's arms, and not as bullets.
    has_arms: bool = False

    def format(self) -> str:
        return "\n".join(self._format_lines())

    def format_on_one_line(self) -> str:
        """The tactics in sequence, which can be pasted at any indentation."""
        tactic = f"({self.tactic})" if _OPEN_ENDED.search(self.tactic) else self.tactic
        children = (child.format_on_one_line() for child in self.children)
        return "; ".join([*self.list_used_renaming(), tactic, *children])

    def _collect_names(self) -> set[str]:
        names = {name.partition(".")[0] for name in NAME.findall(self.tactic)}
        return names.union(*(child._collect_names() for child in self.children))

    def list_used_renaming(self) -> list[str]:
        new_names = set(self.renaming.split()[1:]) - {"_"}
        return [self.renaming] if self._collect_names() & new_names else []

    def _format_lines(self, *, is_renamed: bool = False) -> list[str]:
        start = [] if is_renamed else self.list_used_renaming()
        if self.has_arms:
            return [*start, f"{self.tactic} with", *self._format_arms()]
        blocks = [child._format_lines() for child in self.children]
        if HOLE in self.tactic:
            return [*start, *self._fill_holes(iter(blocks))]
        if self.tactic.endswith(_POSTPONED) and len(blocks) == 2:
            opening = f"{self.tactic.removesuffix(_POSTPONED)} := by"
            return [*start, opening, *(f"  {line}" for line in blocks[1]), *blocks[0]]
        if len(blocks) > 1 and len(blocks[0]) == 1 and all(b == blocks[0] for b in blocks):
            closing = f"all_goals {blocks[0][0].removeprefix('all_goals ')}"
            return [*start, *self.tactic.split("\n"), closing]
        is_bullet = self.tactic.startswith("·") and not any(b[0].startswith("·") for b in blocks)
        if len(blocks) > 1 or is_bullet:
            blocks = [[f"· {block[0]}", *(f"  {line}" for line in block[1:])] for block in blocks]
        return [*start, *self.tactic.split("\n"), *(line for block in blocks for line in block)]

    def _fill_holes(self, blocks: Iterator[list[str]]) -> Iterator[str]:
        for line in self.tactic.split("\n"):
            if not line.endswith(HOLE):
                yield line
                continue
            prefix, (first, *rest) = line.removesuffix(HOLE), next(blocks)
            yield from [prefix + first, *(" " * len(prefix) + text for text in rest)]

    def _format_arms(self) -> Iterator[str]:
        for tag, child in zip(self.tags, self.children, strict=True):
            head = " ".join(["|", tag or "_", *child.renaming.split()[1:], "=>"])
            body = child._format_lines(is_renamed=True)
            if len(body) == 1:
                yield f"{head} {body[0]}"
            else:
                yield from [head, *(f"  {line}" for line in body)]


def format_renaming(goal: GoalInfo) -> str:
    """The `rename_i` that names the goal's inaccessible locals, or nothing if it has none."""
    inaccessible = (local for local in goal.locals if not local.is_accessible)
    renamed = list(dropwhile(lambda local: local.is_instance, inaccessible))
    stems = ["ih" if x.name.endswith("ih") else "h" if x.is_proof else x.name for x in renamed]
    if goal.tag == "succ" and stems[-1:] == ["h"]:
        stems[-1] = "ih"
    names = create_fresh_names({x.name for x in goal.locals if x.is_accessible}, stems)
    names = ["_" if x.is_instance else name for x, name in zip(renamed, names, strict=True)]
    return f"rename_i {' '.join(names)}" if names else ""
