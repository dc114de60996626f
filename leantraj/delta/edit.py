"""The diff between the goals before and after a step."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from leantraj.delta.state import Goal, Local, parse_state

_INACCESSIBLE = re.compile("✝[⁰¹²³⁴-⁹]*")


class Change(NamedTuple):
    """A resulting goal, compared with the step's initial main goal."""

    goal: Goal
    added: list[Local]
    removed: list[Local]
    has_same_target: bool


class Edit(NamedTuple):
    #: The goals that the step modified, the main goal first.
    worked: tuple[Goal, ...]
    #: One for each resulting goal. Empty if the step closed its goals.
    changes: list[Change]
    untouched: int


def compute_edit(before: str, after: str) -> Edit:
    old, new = parse_state(before), parse_state(after)
    unchanged_count = 0
    while (
        unchanged_count < min(len(old) - 1, len(new))
        and old[-1 - unchanged_count] == new[-1 - unchanged_count]
    ):
        unchanged_count += 1
    worked = old[: len(old) - unchanged_count]
    changes = [
        Change(
            goal,
            added=_list_unmatched_locals(goal.locals, worked[0].locals),
            removed=_list_unmatched_locals(worked[0].locals, goal.locals),
            has_same_target=strip_inaccessible_marks(goal.target)
            == strip_inaccessible_marks(worked[0].target),
        )
        for goal in (new[: len(new) - unchanged_count] if worked else ())
    ]
    return Edit(worked, changes, unchanged_count)


def strip_inaccessible_marks(text: str) -> str:
    """`text` without the marks that Lean renumbers whenever a name is shadowed."""
    return _INACCESSIBLE.sub("", text) if "✝" in text else text


@lru_cache(maxsize=1 << 11)
def _get_local_key(type_: str, value: str | None) -> str:
    return strip_inaccessible_marks(f"{type_}:={value}")


def _list_unmatched_locals(locals_: Sequence[Local], others: Sequence[Local]) -> list[Local]:
    """Those of `locals_` that `others` has no match for. A renamed local still matches."""
    prefix_length = 0
    for local, other in zip(locals_, others, strict=False):
        if local.type != other.type or local.value != other.value:
            break
        prefix_length += 1
    if prefix_length == len(locals_):
        return []
    unmatched = Counter(
        [_get_local_key(other.type, other.value) for other in others[prefix_length:]]
    )
    missing = []
    for local in locals_[prefix_length:]:
        key = _get_local_key(local.type, local.value)
        unmatched[key] -= 1
        if unmatched[key] < 0:
            missing.append(local)
    return missing
