"""The papers' delta: the tokens that a step added, then markers of its structural edits."""

from collections.abc import Sequence

from leantraj.delta.state import Goal, get_pooled_tokens, parse_state

EMPTY = "Δ_EMPTY"
_SYMBOLS = "∧*/+-=≤≥"


def delta(before: str, after: str) -> list[str]:
    """`TOK_` tokens in the order of the lines that are new, then `Δ_` markers. Never empty."""
    return [*list_added_tokens(before, after), *list_markers(before, after)] or [EMPTY]


def list_added_tokens(before: str, after: str) -> list[str]:
    old = get_pooled_tokens(before)
    added = {
        token: count - old.get(token, 0)
        for token, count in get_pooled_tokens(after).items()
        if count > old.get(token, 0)
    }
    ordered = []
    if len(added) > 1:
        old_entries = {entry for goal in parse_state(before) for entry in goal.list_token_lines()}
        for goal in parse_state(after):
            for entry in goal.list_token_lines():
                for token in entry if entry not in old_entries else ():
                    if added.get(token):
                        added[token] -= 1
                        ordered.append(token)
    ordered += [token for token, count in added.items() for _ in range(count)]
    return [f"TOK_{token}" for token in ordered]


def list_markers(before: str, after: str) -> list[str]:
    old, new = parse_state(before), parse_state(after)
    markers = []
    if change := _get_max_local_count(new) - _get_max_local_count(old):
        markers.append("Δ_ADD_HYP" if change > 0 else "Δ_REM_HYP")
    if old and not new:
        markers.append("Δ_GOAL_SOLVED")
    elif len(new) != len(old):
        markers.append(f"Δ_GOALS_{len(new) - len(old):+}")
    le, ge = (
        _count_in_targets(new, relation) - _count_in_targets(old, relation) for relation in "≤≥"
    )
    if le * ge < 0:
        markers.append("Δ_REL_GE_TO_LE" if le > 0 else "Δ_REL_LE_TO_GE")
    old_counts, new_counts = get_pooled_tokens(before), get_pooled_tokens(after)
    for symbol in _SYMBOLS:
        if change := new_counts.get(symbol, 0) - old_counts.get(symbol, 0):
            markers.append(f"Δ_{'ADD' if change > 0 else 'REM'}_SYM_{symbol}")
    return markers


def _get_max_local_count(goals: Sequence[Goal]) -> int:
    return max([len(goal.locals) for goal in goals], default=0)


def _count_in_targets(goals: Sequence[Goal], token: str) -> int:
    return max([goal.tokens.count(token) for goal in goals], default=0)
