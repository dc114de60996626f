"""What a step changes in its goals, in the names that the user sees."""

import re
from difflib import SequenceMatcher

from leantraj.core.results import GoalChange
from leantraj.delta.state import Goal, parse_state

_TOKEN = re.compile(r"[\w.'✝]+|\S")

type Spans = list[tuple[int, int]]


def diff_states(before: str, after: str) -> list[GoalChange]:
    """A change for each goal that is new or different. Goals that only wait are omitted."""
    old, new = list(parse_state(before)), list(parse_state(after))
    while old and new and _list_lines(old[-1]) == _list_lines(new[-1]):
        old.pop()
        new.pop()
    if not new:
        return [GoalChange(goal.case, [f"⊢ {goal.target}"], [], is_closed=True) for goal in old]
    changes = []
    for index, goal in enumerate(new):
        bases = old[index : index + 1] if len(old) == len(new) else _find_origin(goal, old)
        base_lines, lines = (
            [line for base in bases for line in _list_lines(base)],
            _list_lines(goal),
        )
        removed = [line for line in base_lines if line not in set(lines)]
        added = [line for line in lines if line not in set(base_lines)]
        if removed or added or len(new) != len(old):
            changes.append(GoalChange(goal.case, removed, added))
    return changes


def _find_origin(goal: Goal, old: list[Goal]) -> list[Goal]:
    """The goal whose tag its own extends, or else the main one."""
    tagged = [other for other in old if other.case and f"{goal.case}.".startswith(f"{other.case}.")]
    return (tagged or old)[:1]


def _list_lines(goal: Goal) -> list[str]:
    lines = (f"{x.name} : {x.type}" + (f" := {x.value}" if x.value else "") for x in goal.locals)
    return [*lines, f"⊢ {goal.target}"]


def find_changed_spans(before: str, after: str) -> tuple[Spans, Spans]:
    """The ranges of words that differ. A line that both texts have is never among them."""
    shared = set(before.split("\n")) & set(after.split("\n"))
    old, new = _tokenize_changed_lines(before, shared), _tokenize_changed_lines(after, shared)
    matcher = SequenceMatcher(None, [token[0] for token in old], [token[0] for token in new])
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    return (
        _join_spans(before, [token for _, a, b, _, _ in changes for token in old[a:b]]),
        _join_spans(after, [token for _, _, _, a, b in changes for token in new[a:b]]),
    )


def _tokenize_changed_lines(text: str, shared: set[str]) -> list[re.Match[str]]:
    lines = (line for line in re.finditer(r".+", text) if line[0] not in shared)
    return [token for line in lines for token in _TOKEN.finditer(text, *line.span())]


def _join_spans(text: str, tokens: list[re.Match[str]]) -> Spans:
    spans: Spans = []
    for token in tokens:
        if spans and not text[spans[-1][1] : token.start()].strip(" "):
            spans[-1] = spans[-1][0], token.end()
        else:
            spans.append(token.span())
    return spans
