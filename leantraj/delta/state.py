"""A printed state as goals, with its locals anonymized."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from leantraj.delta.binders import parse_term
from leantraj.delta.sorts import Sort, infer_sort

#: A line that is not indented starts a case tag, a local or a target; the others continue one.
_ENTRY = re.compile(r"\n(?=\S)")
_LOCAL = re.compile(r"((?:(?:«[^»]*»|[^\s:«])+\s+)+):(?!=)\s*(.*)", re.DOTALL)
_NAME = re.compile(r"(?:«[^»]*»|\S)+")
_VALUE_DELIMITERS = re.compile(r'"(?:[^"\\]|\\.)*"|[(\[{⟨]|[)\]}⟩]|:=|(?<!\S)(?:let|have)(?!\S)')


class Local(Struct, frozen=True):
    """One name of a goal's context: `a b : ℝ` is two. Texts are unwrapped to one line."""

    name: str
    type: str
    value: str | None
    is_hypothesis: bool
    #: `_x1`, `_x2`, ... for variables and `_h1`, `_h2`, ... for hypotheses.
    placeholder: str
    #: The anonymized type, then `:=` and the value if there is one.
    tokens: tuple[str, ...]


class Goal(Struct, frozen=True):
    case: str | None
    locals: tuple[Local, ...]
    target: str
    #: The anonymized target.
    tokens: tuple[str, ...]

    def list_token_lines(self) -> list[tuple[str, ...]]:
        """The anonymized tokens of each local's line, and then those of the target's."""
        lines = [(local.placeholder, ":", *local.tokens) for local in self.locals]
        return [*lines, ("⊢", *self.tokens)]


@lru_cache(maxsize=1 << 9)
def parse_state(text: str) -> tuple[Goal, ...]:
    """The goals of a state as Lean prints it. `no goals`, like any text without one, has none."""
    goals, entries = [], []
    for entry in _ENTRY.split(text.strip()):
        entries.append(entry.rstrip())
        if entry.startswith(("⊢", "| ")):
            goals.append(_parse_goal(tuple(entries)))
            entries = []
    return tuple(goals)


@lru_cache(maxsize=1 << 9)
def get_pooled_tokens(text: str) -> Counter[str]:
    """The cached result of `count_state_tokens`. Callers must not mutate it."""
    counts = [Counter(chain.from_iterable(goal.list_token_lines())) for goal in parse_state(text)]
    for other in counts[1:]:
        counts[0] |= other
    return counts[0] if counts else Counter(["NO_GOALS"])


def count_state_tokens(text: str) -> Counter[str]:
    """The anonymized tokens of a state, each with its highest count in any one goal."""
    return get_pooled_tokens(text).copy()


@lru_cache(maxsize=1 << 9)
def get_state_key(text: str) -> str:
    """Equal for states that differ only in names, case tags, metavariable numbers and wrapping."""
    goals = parse_state(text)
    key = "\n".join(" ".join(entry) for goal in goals for entry in goal.list_token_lines())
    if "?m" not in key:
        return key
    numbers: dict[str, int] = {}
    metavariable_ids = [
        numbers.setdefault(name, len(numbers))
        for goal in goals
        for term in (*(f"{local.type} {local.value or ''}" for local in goal.locals), goal.target)
        for name in parse_term(term).metavariables
    ]
    return f"{key}\n{metavariable_ids}"


@lru_cache(maxsize=1 << 9)
def _parse_goal(entries: tuple[str, ...]) -> Goal:
    case = None
    locals_ = []
    scope: dict[str, tuple[str, Sort]] = {}
    counts = [0, 0]
    for entry in entries[:-1]:
        names, type_, value = _parse_declaration(entry)
        if not names:
            if entry.startswith("case"):
                case = _join_lines(entry[4:])
            continue
        tokens, sort = _anonymize_term(type_, scope)
        if value is not None:
            tokens = (*tokens, ":=", *_anonymize_term(value, scope)[0])
        is_hypothesis = sort == "hypothesis"
        for name in names:
            counts[is_hypothesis] += 1
            placeholder = f"{'_h' if is_hypothesis else '_x'}{counts[is_hypothesis]}"
            scope[name] = placeholder, sort
            locals_.append(Local(name, type_, value, is_hypothesis, placeholder, tokens))
    target = _join_lines(entries[-1][1:])
    return Goal(case, tuple(locals_), target, _anonymize_term(target, scope)[0])


def _join_lines(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n")).strip()


@lru_cache(maxsize=1 << 12)
def _parse_declaration(entry: str) -> tuple[tuple[str, ...], str, str | None]:
    """The names, type and value of `a b : T := v`."""
    match = _LOCAL.match(entry)
    if not match:
        return (), "", None
    names, body = tuple(_NAME.findall(match[1])), _join_lines(match[2])
    depth = let_depth = 0
    for delimiter in _VALUE_DELIMITERS.finditer(body) if ":=" in body else ():
        depth += (delimiter[0] in "([{⟨") - (delimiter[0] in ")]}⟩")
        if depth == 0:
            let_depth += (delimiter[0] in ("let", "have")) - (delimiter[0] == ":=")
        if let_depth < 0:
            return names, body[: delimiter.start()].rstrip(), body[delimiter.end() :].lstrip()
    return names, body, None


def _anonymize_term(text: str, scope: dict[str, tuple[str, Sort]]) -> tuple[tuple[str, ...], Sort]:
    return _substitute_locals(
        text, tuple([scope.get(parts[0]) for _, parts in parse_term(text).free])
    )


@lru_cache(maxsize=1 << 12)
def _substitute_locals(
    text: str, locals_: tuple[tuple[str, Sort] | None, ...]
) -> tuple[tuple[str, ...], Sort]:
    """The tokens of `text` with each free name that is a local replaced, and its sort as a type."""
    term = parse_term(text)
    tokens: list[str] = []
    offset = 0
    for (index, parts), local in zip(term.free, locals_, strict=True):
        if local:
            tokens += [*term.tokens[offset:index], local[0], *(f".{part}" for part in parts[1:])]
            offset = index + 1
    tokens += term.tokens[offset:]
    return tuple(tokens), infer_sort(tokens, dict(filter(None, locals_)))
