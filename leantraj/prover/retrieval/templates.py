"""Tactics with placeholders for their locals, which another goal fills.

A placeholder is `‹h0›` for a hypothesis, `‹x0›` for a variable and `‹n0›` for a name that is new.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice, product

from leantraj.core.goal import Local
from leantraj.prover.retrieval.words import NAME

_PLACEHOLDER = re.compile(r"‹([hxn])(\d+)›")
_ARMS = re.compile(r"\s+with\s*\|.*", re.DOTALL)
_BINDS = re.compile(r"(?:intros?|ext|funext|rename_i|rintro)\b|.*?\bwith\b")
_LOOKS_LIKE_HYPOTHESIS = re.compile(r"(?:[hH]|ih|IH)\w{0,3}'*|this")
_LOOKS_LIKE_VARIABLE = re.compile(r"[^\W\d_]s?[\d₀-₉]*'*")
MAX_LENGTH = 120


def abstract_tactic(tactic: str, get_kind: Callable[[str], str | None]) -> str:
    """`tactic` on one line without its arms, with a placeholder for each name that has a kind."""
    placeholders: dict[str, str] = {}

    def replace(match: re.Match[str]) -> str:
        root, dot, rest = match[0].partition(".")
        kind = get_kind(root) if match.start() else None
        if kind is None:
            return match[0]
        number = sum(placeholder[1] == kind for placeholder in placeholders.values())
        return placeholders.setdefault(root, f"‹{kind}{number}›") + dot + rest

    return NAME.sub(replace, " ".join(_ARMS.sub("", tactic).split()))


def guess_name_kinds(tactic: str) -> Callable[[str], str | None]:
    """For a tactic whose goal is not known: what its names are, from their spelling."""
    binder = _BINDS.match(tactic)
    bound = set(NAME.findall(tactic[binder.end() :].partition(";")[0])) if binder else set()

    def get_kind(name: str) -> str | None:
        if name in bound and name not in ("rfl", "_"):
            return "n"
        if _LOOKS_LIKE_HYPOTHESIS.fullmatch(name) and name not in ("have", "head"):
            return "h"
        return "x" if _LOOKS_LIKE_VARIABLE.fullmatch(name) else None

    return get_kind


def create_fresh_names(taken: set[str], stems: Sequence[str]) -> list[str]:
    """A name that is not taken for each stem."""
    taken, names = set(taken), []
    for stem in stems:
        # A suffix goes inside the guillemets of an escaped name.
        options = (re.sub("(?=»?$)", suffix, stem, count=1) for suffix in _generate_suffixes())
        names.append(next(name for name in options if name not in taken))
        taken.add(names[-1])
    return names


def _generate_suffixes() -> Iterator[str]:
    yield ""
    for number in count(1):
        yield str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def instantiate_template(template: str, local_list: Sequence[Local], limit: int) -> list[str]:
    """Up to `limit` instances, with late hypotheses and the target's variables first."""
    placeholders = sorted({match[0] for match in _PLACEHOLDER.finditer(template)})
    new = [placeholder for placeholder in placeholders if placeholder[1] == "n"]
    old = [placeholder for placeholder in placeholders if placeholder[1] != "n"]
    taken = {local.name for local in local_list}
    named = dict(zip(new, create_fresh_names(taken, ["a"] * len(new)), strict=True))
    data = [x for x in reversed(local_list) if not x.is_proof and (x.head or x.is_in_target)]
    choices = {
        "h": [local.name for local in reversed(local_list) if local.is_proof][:5],
        "x": [local.name for local in sorted(data, key=lambda x: not x.is_in_target)][:5],
    }
    assignments = (
        named | dict(zip(old, names, strict=True))
        for names in islice(product(*(choices[placeholder[1]] for placeholder in old)), 200)
        if len(set(names)) == len(names)
    )
    return [_fill_placeholders(template, assignment) for assignment in islice(assignments, limit)]


def _fill_placeholders(template: str, names: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: names[match[0]], template)


def remove_placeholder_items(template: str) -> str:
    """`template` without the items of its lemma list that name a local."""

    def prune(match: re.Match[str]) -> str:
        kept = [item for item in split_items(match[1]) if not _PLACEHOLDER.search(item)]
        return f" [{', '.join(kept)}]" if kept else ""

    return re.sub(r" \[(.*)\]", prune, template, count=1)


def split_items(text: str) -> list[str]:
    """The parts of `text` between the commas that are outside all brackets."""
    items, depth, start = [], 0, 0
    for position, character in enumerate(text):
        depth += (character in "([{⟨") - (character in ")]}⟩")
        if character == "," and depth == 0:
            items.append(text[start:position].strip())
            start = position + 1
    return [*items, text[start:].strip()]
