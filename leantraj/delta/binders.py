"""Binder resolution for printed terms.

Lean lets a bound variable share a local's name, so only the scope distinguishes them.
"""

from functools import lru_cache
from typing import NamedTuple

from leantraj.delta.lexer import is_metavariable, split_name, tokenize_term

OPENING_BRACKETS = frozenset("([{⟨⦃⟦⌊⌈")
CLOSING = frozenset(")]}⟩⦄⟧⌋⌉")
_QUANTIFIERS = frozenset({"∀", "∃", "∃!", "∀ᶠ", "∃ᶠ", "∀ᵐ", "Π", "Π₀", "Σ", "Σ'"})
_BIG_OPERATORS = frozenset({"∑", "∑'", "∑ᶠ", "∏", "∏'", "∏ᶠ", "⋃", "⋂", "⨆", "⨅", "⨁", "∫"})
#: For each binder keyword, the tokens that start its body.
_BODY_STARTS = {
    **dict.fromkeys(_QUANTIFIERS | _BIG_OPERATORS, (",",)),
    **dict.fromkeys(("fun", "λ"), ("=>", "↦")),
    **dict.fromkeys(("let", "have"), (";",)),
}
_LOWER_PRECEDENCE_OPERATORS = frozenset("=≠<≤>≥∈⊆∣∧∨↔→≡")
_CONSTRUCTORS = frozenset({"none", "some", "true", "false", "isTrue", "isFalse", "nil", "zero"})
#: Maximum tokens scanned for the end of a binder, which keeps parsing linear.
_MAX_LOOKAHEAD = 400


class Term(NamedTuple):
    #: Bound variables read `_b1`, `_b2`, ... by depth, and metavariables read `?m`.
    tokens: tuple[str, ...]
    #: Position and components of each name that may start with a local.
    free: tuple[tuple[int, tuple[str, ...]], ...]
    metavariables: tuple[str, ...]


class _Scope(NamedTuple):
    keyword: str
    depth: int
    #: The position of the token that starts the body.
    body: int
    names: list[str]


@lru_cache(maxsize=1 << 12)
def parse_term(text: str) -> Term:
    source = tokenize_term(text)
    tokens: list[str] = []
    free: list[tuple[int, tuple[str, ...]]] = []
    scopes: list[_Scope] = []
    declared: dict[int, _Scope] = {}
    bound: list[str] = []
    depth = 0
    for index, token in enumerate(source):
        depth += (token in OPENING_BRACKETS) - (token in CLOSING)
        while scopes and _is_scope_end(scopes[-1], token, index, depth):
            del bound[len(bound) - len(scopes.pop().names) :]
        if index in declared:
            declared[index].names.append(token)
            bound.append(token)
        elif binder_span := _parse_binder(source, index):
            # The body of `(x : T) → ...` lies outside the bracket that declares `x`.
            is_body_outside = token in OPENING_BRACKETS and source[binder_span[0]] not in (
                "|",
                "//",
            )
            scopes.append(_Scope(token, depth - is_body_outside, binder_span[0], []))
            declared.update(dict.fromkeys(binder_span[1], scopes[-1]))
        parts = split_name(token)
        if not parts or (
            index not in declared and source[index + 1 : index + 2] == [":="] and depth
        ):
            tokens.append("?m" if is_metavariable(token) else token)
        elif parts[0] in bound:
            tokens.append(f"_b{len(bound) - bound[::-1].index(parts[0])}")
            tokens.extend(f".{part}" for part in parts[1:])
        else:
            free.append((len(tokens), parts))
            tokens.append(token)
    return Term(tuple(tokens), tuple(free), tuple(filter(is_metavariable, source)))


def _is_scope_end(scope: _Scope, token: str, index: int, depth: int) -> bool:
    if depth != scope.depth or index <= scope.body or token in CLOSING:
        return depth < scope.depth
    if scope.keyword in _BIG_OPERATORS:
        return token in _LOWER_PRECEDENCE_OPERATORS
    return token == scope.keyword == "|"


def _parse_binder(source: list[str], index: int) -> tuple[int, list[int]] | None:
    """For a binder at `index`, the index of its body and the indices of its names."""
    token = source[index]
    if token in _BODY_STARTS:
        body = _find_top_level(source, index + 1, _BODY_STARTS[token])
        return body, _find_declared_names(source, index + 1, body)
    if token == "if" and source[index + 2 : index + 3] == [":"]:
        return index + 2, [index + 1]
    if token == "|":
        body = _find_top_level(source, index + 1, ("=>", "|", "fun"))
        if source[body : body + 1] == ["=>"]:
            return body, [i for i in range(index + 1, body) if _is_pattern_variable(source[i])]
    elif token in ("(", "{", "[", "⦃"):
        names = _find_declared_names(
            source, index + 1, index + 1 + _count_leading_names(source, index + 1)
        )
        next_tokens = source[index + 1 + len(names) : index + 2 + len(names)]
        if names and next_tokens == [":"]:
            end = _find_top_level(source, index + 1, ())
            if source[end + 1 : end + 2] in (["→"], ["×"], ["×'"]):
                return end + 1, names
        if token == "{" and len(names) == 1:
            body = _find_top_level(source, index + 1, ("|", "//"))
            if source[body : body + 1] in (["|"], ["//"]):
                return body, names
    return None


def _find_top_level(source: list[str], start: int, terminators: tuple[str, ...]) -> int:
    """The index of the first top-level terminator, or else of the enclosing closing bracket."""
    depth = 0
    end = min(len(source), start + _MAX_LOOKAHEAD)
    for index in range(start, end):
        depth += (source[index] in OPENING_BRACKETS) - (source[index] in CLOSING)
        if depth < 0 or (depth == 0 and source[index] in terminators):
            return index
    return end


def _count_leading_names(source: list[str], start: int) -> int:
    end = start
    while end < len(source) and len(split_name(source[end])) == 1:
        end += 1
    return end - start


def _find_declared_names(source: list[str], start: int, end: int) -> list[int]:
    """The names in `x y : T`, `x ∈ s`, `⟨x, y⟩` or `(x y : T) [C x] {z : U}`."""
    names = []
    index = start
    while index < end:
        token = source[index]
        if token in OPENING_BRACKETS:
            closing_index = _find_top_level(source, index + 1, ())
            if token != "[" or source[index + 2 : index + 3] == [":"]:
                names += _find_declared_names(source, index + 1, min(closing_index, end))
            index = closing_index
        elif len(split_name(token)) == 1:
            names.append(index)
        elif token not in ("_", ","):
            break
        index += 1
    return names


def _is_pattern_variable(token: str) -> bool:
    return len(split_name(token)) == 1 and token not in _CONSTRUCTORS
