"""The operator encoder's input: a step's effect, as one bag of features for each field.

It depends only on the two states, and not on the names of locals. A stored model's vocabulary
refers to these spellings, so changing one needs a new format version.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from leantraj.delta import Goal, Local
from leantraj.delta.edit import Change, Edit, compute_edit
from leantraj.delta.tokens import list_markers
from leantraj.model.terms import analyze_term

FIELDS = (
    "shape",
    "outline",
    "goal",
    "context",
    "goal_removed",
    "goal_added",
    "locals_removed",
    "locals_added",
)
_MAX_GOALS = 3
_MAX_LOCALS = 12
_TAG_NUMBER = re.compile(r"\d+")


def effect(before: str, after: str) -> list[list[str]]:
    """The bags of `FIELDS`, each without duplicates."""
    step = compute_edit(before, after)
    if not step.worked:
        return [[] for _ in FIELDS]
    goal, changes = step.worked[0], step.changes[:_MAX_GOALS]
    target = analyze_term(goal.tokens)
    results = [
        analyze_term(change.goal.tokens).ngrams for change in changes if not change.has_same_target
    ]
    removed = _count_ngrams(local for change in changes for local in change.removed)
    added = _count_ngrams(local for change in changes for local in change.added)
    outcome = "open" if changes else "closed"
    bags: list[Iterable[str]] = [
        [*(list_markers(before, after) if changes else ()), *_generate_shape_features(step)],
        _generate_outline_features(goal, changes, outcome),
        target.ngrams,
        _generate_context_features(goal),
        [ngram for result in results for ngram in _list_surplus(target.ngrams, result)],
        [ngram for result in results for ngram in _list_surplus(result, target.ngrams)],
        _list_surplus(removed, added),
        _list_surplus(added, removed),
    ]
    return [list(dict.fromkeys(bag)) for bag in bags]


def _generate_shape_features(step: Edit) -> Iterator[str]:
    goal, changes = step.worked[0], step.changes
    yield f"goals {min(len(step.worked), 3)} to {min(len(changes), 5)}"
    outcome = "open" if changes else "closed"
    yield f"{outcome} untouched {min(step.untouched, 2)}"
    yield f"{outcome} size {_bucket_count(len(goal.tokens))}"
    yield f"{outcome} hypotheses {_bucket_count(sum(local.is_hypothesis for local in goal.locals))}"
    yield f"{outcome} tags {_bucket_count(len(_split_case_tag(goal)))}"
    for feature in _generate_goal_features(goal):
        yield f"{outcome} {feature}"
    summaries = []
    for index, change in enumerate(changes[:_MAX_GOALS]):
        added, removed = _encode_sorts(change.added), _encode_sorts(change.removed)
        summaries.append(f"{'=' if change.has_same_target else '~'}{added}/{removed}")
        yield f"became {summaries[-1]}"
        for feature in _generate_change_features(goal, change):
            yield f"{'other' if index else 'first'} {feature}"
    yield f"all {' '.join(summaries)}"


def _generate_goal_features(goal: Goal) -> Iterator[str]:
    """Features that compare the target's sides with each other and with the hypotheses."""
    target = analyze_term(goal.tokens)
    if target.right:
        left, right = analyze_term(target.left), analyze_term(target.right)
        yield f"sides share {_quantize_overlap(left.ngrams, right.ngrams)}"
        if target.left == target.right:
            yield "sides equal"
    hypotheses = [local.tokens for local in goal.locals if local.is_hypothesis][-_MAX_LOCALS:]
    overlaps = [
        _quantize_overlap(analyze_term(tokens).ngrams, target.ngrams) for tokens in hypotheses
    ]
    if overlaps:
        yield f"hypothesis shares {max(overlaps)}"
        yield f"last hypothesis shares {overlaps[-1]}"
    text = " ".join(goal.tokens)
    for tokens in hypotheses:
        hypothesis = analyze_term(tokens)
        is_flipped = (hypothesis.right, hypothesis.left) == (target.left, target.right)
        if tokens == goal.tokens:
            yield "goal is a hypothesis"
        elif tokens[-len(goal.tokens) :] == goal.tokens:
            yield "goal ends a hypothesis"
        elif hypothesis.right and is_flipped:
            yield "goal is a flipped hypothesis"
        elif hypothesis.top_symbol in ("=", "↔") and " ".join(hypothesis.left) in text:
            yield f"a hypothesis rewrites {'a term' if len(hypothesis.left) > 1 else 'a local'}"
        elif hypothesis.top_symbol == "¬" and hypothesis.right in hypotheses:
            yield "hypotheses clash"


def _generate_change_features(goal: Goal, change: Change) -> Iterator[str]:
    new = change.goal
    yield f"added {_bucket_count(len(change.added))}"
    yield f"removed {_bucket_count(len(change.removed))}"
    yield f"net {max(-3, min(4, len(new.locals) - len(goal.locals)))}"
    old_tags, new_tags = _split_case_tag(goal), _split_case_tag(new)
    yield f"tags {max(-1, min(3, len(new_tags) - len(old_tags)))}"
    if new_tags != old_tags and new_tags:
        yield f"tag {new_tags[-1]}"
    inaccessible_counts = [sum("✝" in local.name for local in item.locals) for item in (goal, new)]
    yield f"inaccessible {max(-2, min(3, inaccessible_counts[1] - inaccessible_counts[0]))}"
    old_names, text = {local.name for local in goal.locals}, " ".join(goal.tokens)
    for local in change.added[-_MAX_LOCALS:]:
        origin = "hidden" if "✝" in local.name else "kept" if local.name in old_names else "new"
        yield f"{origin} {_encode_sorts([local])}"
        if local.is_hypothesis:
            yield f"fact in goal {' '.join(local.tokens) in text}"
            hypothesis, target = analyze_term(local.tokens), analyze_term(goal.tokens)
            yield f"fact shares {_quantize_overlap(hypothesis.ngrams, target.ngrams)}"
            yield f"fact is last {local is new.locals[-1]}"
    if not change.has_same_target:
        yield from _generate_rewrite_features(goal, new)


def _generate_rewrite_features(goal: Goal, new: Goal) -> Iterator[str]:
    old_target, new_target = analyze_term(goal.tokens), analyze_term(new.tokens)
    growth = len(new.tokens) - len(goal.tokens)
    yield f"{'grew' if growth > 0 else 'shrank'} {_bucket_count(abs(growth))}"
    yield f"kept {_quantize_overlap(old_target.ngrams, new_target.ngrams)}"
    yield f"constants lost {_bucket_count(len(old_target.constants - new_target.constants))}"
    yield f"constants gained {_bucket_count(len(new_target.constants - old_target.constants))}"
    sides = old_target.left == new_target.left, old_target.right == new_target.right
    yield f"same top {old_target.top_symbol == new_target.top_symbol} sides {sides}"
    if (old_target.left, old_target.right) == (new_target.right, new_target.left):
        yield "sides flipped"
    if " ".join(new.tokens) in " ".join(goal.tokens):
        yield "part of the goal"
    if "?m" in new_target.constants:
        yield "metavariable"


def _generate_outline_features(goal: Goal, changes: list[Change], outcome: str) -> Iterator[str]:
    target = analyze_term(goal.tokens)
    yield from target.outline
    yield f"{outcome} {target.top_symbol}"
    yield from (f"case {tag}" for tag in _split_case_tag(goal)[-1:])
    if goal.locals:
        yield f"last {analyze_term(goal.locals[-1].tokens).top_symbol}"
    for change in changes:
        if not change.has_same_target:
            result = analyze_term(change.goal.tokens)
            yield f"{target.top_symbol} to {result.top_symbol}"
            yield from (f"new {part}" for part in result.outline[:3])
        yield from (
            f"+ {analyze_term(local.tokens).top_symbol}" for local in change.added[-_MAX_LOCALS:]
        )
        yield from (
            f"- {analyze_term(local.tokens).top_symbol}" for local in change.removed[-_MAX_LOCALS:]
        )


def _generate_context_features(goal: Goal) -> Iterator[str]:
    for local in goal.locals[-2 * _MAX_LOCALS :]:
        term = analyze_term(local.tokens)
        yield term.outline[0]
        if local.is_hypothesis:
            yield from sorted(term.constants)
    if goal.locals:
        yield from analyze_term(goal.locals[-1].tokens).ngrams


def _count_ngrams(locals_: Iterable[Local]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for local in locals_:
        for ngram, count in analyze_term(local.tokens).ngrams.items():
            counts[ngram] = counts.get(ngram, 0) + count
    return counts


def _list_surplus(counts: Mapping[str, int], others: Mapping[str, int]) -> list[str]:
    return [ngram for ngram, count in counts.items() if count > others.get(ngram, 0)]


def _quantize_overlap(first: Mapping[str, int], second: Mapping[str, int]) -> int:
    """The Jaccard index of two bags, as an integer from 0 to 5."""
    common = len(first.keys() & second.keys())
    return 5 * common // max(1, len(first) + len(second) - common)


def _bucket_count(count: int) -> int:
    return count if count < 4 else count.bit_length() + 1


def _encode_sorts(locals_: list[Local]) -> str:
    """Up to two each of `x` (a variable), `h` (a hypothesis) and `v` (a local with a value)."""
    sorts = ["v" if local.value else local.placeholder[1] for local in locals_]
    return "".join(sort * min(2, sorts.count(sort)) for sort in "xhv")


def _split_case_tag(goal: Goal) -> list[str]:
    return _TAG_NUMBER.sub("#", goal.case).split(".") if goal.case else []
