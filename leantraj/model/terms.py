"""The operator encoder's features of one anonymized term."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from leantraj.delta.binders import OPENING_BRACKETS
from leantraj.delta.sorts import RELATIONS, list_outermost

_PLACEHOLDER = re.compile(r"_[xhb]\d+")
#: In order of increasing precedence.
_CONNECTIVES = ({"↔"}, {"→"}, {"∨"}, {"∧"}, RELATIONS)
_PREFIXES = ("∀", "∃", "fun", "let", "have", "if", "match", "¬")


class TermFeatures(NamedTuple):
    #: Unigrams and bigrams, with their counts.
    ngrams: dict[str, int]
    #: The tokens that are neither locals nor brackets.
    constants: frozenset[str]
    #: The outermost connective, or else the head.
    top_symbol: str
    left: tuple[str, ...]
    right: tuple[str, ...]
    #: `top_symbol`, alone and with the heads of its sides.
    outline: tuple[str, ...]


@lru_cache(maxsize=1 << 15)
def normalize_token(token: str) -> str:
    """`token` without a local's index or a name's namespace."""
    if _PLACEHOLDER.fullmatch(token):
        return token[:2]
    return token.rpartition(".")[2] or token


@lru_cache(maxsize=1 << 11)
def analyze_term(tokens: tuple[str, ...]) -> TermFeatures:
    words = [normalize_token(token) for token in tokens]
    unbracketed = [word for word in words if word not in "()"]
    qualified = [token for token in tokens if "." in token[1:]]
    ngrams = Counter([*words, *qualified, *map(" ".join, pairwise(unbracketed))])
    index = _find_connective(tokens, list_outermost(tokens))
    if index is None:
        top_symbol, left, right = _find_head(tokens), tokens, tokens[:0]
    else:
        top_symbol, left, right = tokens[index], tokens[:index], tokens[index + 1 :]
    sides = _find_head(left), _find_head(right)
    outline = (
        f"top {top_symbol}",
        f"left {sides[0]}",
        f"right {sides[1]}",
        f"{sides[0]} {top_symbol} {sides[1]}",
    )
    constants = frozenset(word for word in unbracketed if word[0] != "_")
    return TermFeatures(ngrams, constants, top_symbol, left, right, outline)


def _find_connective(tokens: tuple[str, ...], outer: list[int]) -> int | None:
    if tokens and tokens[0] in _PREFIXES[:-1]:
        return 0
    # A binder's scope extends to the end of the term.
    end = next((index for index in outer if tokens[index] in _PREFIXES[:-1]), len(tokens))
    first_indices = {tokens[index]: index for index in reversed(outer) if index < end}
    for connectives in _CONNECTIVES:
        if connectives is RELATIONS and first_indices.get("¬") == 0:
            return 0
        if indices := [first_indices[token] for token in connectives & first_indices.keys()]:
            return min(indices)
    return None


def _find_head(tokens: tuple[str, ...]) -> str:
    """The outermost operator of a term without connectives, its last field, or its function."""
    if not tokens or tokens[0] in _PREFIXES:
        return "".join(tokens[:1])
    outer = [
        tokens[index] for index in list_outermost(tokens) if tokens[index] not in OPENING_BRACKETS
    ]
    operators = [token for token in outer if not token[0].isalnum() and token[0] not in "_."]
    fields = [token for token in outer if token[0] == "."]
    return normalize_token((operators or fields or tokens[:1])[-1])
