"""The words of goals and tactics, for measuring their similarity."""

import re
from collections import Counter
from functools import lru_cache

from leantraj.delta import parse_state

#: A name with its dotted parts. Subscripts, primes, `!` and `?` belong to names.
NAME = re.compile(r"(?<![\w.'!?✝])(?:«[^»]*»|[^\W\d][\w'!?]*)(?:\.(?:«[^»]*»|[\w'!?]+))*")
_WORD = re.compile(r"[^\W\d_][^\W_]{2,}\??|\[\]|\]\?|[-+*/%^<>=&|:~]+|[^\w\s(){}\[\],.✝]")
#: How Lean's naming convention spells notation.
_SPELLING = {
    "+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "^": "pow", "++": "append",
    "::": "cons", "[]": "nil", "∈": "mem", "∉": "mem", "¬": "not", "∧": "and", "∨": "or",
    "↔": "iff", "∃": "exists", "∀": "forall", "∣": "dvd", "⊆": "subset", "∘": "comp",
    "]?": "getElem?", "~": "perm", "<+": "sublist", "==": "beq", "↑": "cast", "∅": "empty",
    "<<<": "shiftLeft", ">>>": "shiftRight", "&&&": "and", "|||": "or", "^^^": "xor",
}  # fmt: skip


@lru_cache(maxsize=1 << 14)
def extract_words(text: str) -> frozenset[str]:
    """The parts of names that have three letters or more, and the notation, spelled as in names."""
    return frozenset(_SPELLING.get(piece, piece).lower() for piece in _WORD.findall(text)) - {":"}


@lru_cache(maxsize=1 << 14)
def list_arguments(tactic: str) -> tuple[str, ...]:
    """The names in a tactic after its first word."""
    return tuple(name for name in NAME.findall(tactic)[1:] if name not in ("only", "at", "with"))


def compute_word_share(text: str, context: frozenset[str]) -> float:
    """The share of the words of `text` that are in `context`."""
    terms = extract_words(text)
    return len(terms & context) / len(terms) if terms else 0.0


def diff_words(before: str, after: str) -> tuple[frozenset[str], frozenset[str]]:
    """The words that the main goal has more of after a step, and those that it has fewer of."""
    old, new = _count_words(before), _count_words(after)
    return frozenset(new - old), frozenset(old - new)


@lru_cache(maxsize=1 << 8)
def _count_words(state: str) -> Counter[str]:
    lines = (line for goal in parse_state(state)[:1] for line in goal.list_token_lines())
    return Counter(word for line in lines for token in line for word in extract_words(token))


@lru_cache(maxsize=1 << 14)
def _extract_terms(tactic: str) -> frozenset[str]:
    return extract_words(tactic).union(NAME.findall(tactic))


def compute_similarity(first: str, second: str) -> float:
    """From 0 for tactics that share no word to 1 for those that share all."""
    terms, other_terms = _extract_terms(first), _extract_terms(second)
    return len(terms & other_terms) / max(len(terms | other_terms), 1)
