"""LeanDojo's tactics as steps.

LeanDojo records every member of every tactic sequence: bullets, the insides of combinators, and
the rules of a `rw`. Given which tactic is written inside which, this keeps the steps.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec import structs

from leantraj.core.steps import NO_GOALS, Step
from leantraj.corpus.importers.goals import assign_parents, split_goals
from leantraj.corpus.importers.rows import SORRY

_HEAD = re.compile(r"[\w']+|\S")
_BY = re.compile(r"\bby\b")
_NO_HYPOTHESES = re.compile(r"(^case .*\n|\n\n)\n(?=⊢)", re.MULTILINE)
_STRUCTURE = {"·", ".", "case", "case'", "next", "(", "{", "focus", "classical"}
_ARMS = {"induction", "cases", "match", "fun_induction", "fun_cases", "calc", "if", "intro"}
_COMBINATORS = {"first", "try", "repeat", "repeat'", "all_goals", "any_goals", "iterate", "conv"}


@dataclass(eq=False)
class Tactic:
    #: Its `lemmas` have an entry for each mention, those in inner tactics included.
    step: Step
    #: The tactics written inside this one, in source order.
    inner: list[Tactic] = field(default_factory=list)
    #: Whether it starts a `by` block or an arm of the tactic around it.
    opens_block: bool = False


def normalize_state(state: str) -> str:
    """`state` without the empty line that LeanDojo prints for a goal with no hypotheses."""
    return _NO_HYPOTHESES.sub(r"\1", state)


def convert_to_steps(tactics: list[Tactic]) -> tuple[Step, ...]:
    steps: list[Step] = []
    fixed_parents = set()

    def add_step(tactic: Tactic, depth: int, parent_index: int | None) -> None:
        index, head = len(steps), _get_head_word(tactic)
        inner = [] if _is_chain(tactic) else list(_flatten_structure(tactic.inner))
        step = tactic.step
        if parent_index is not None and step.tactic not in SORRY:
            fixed_parents.add(index)
        if head in _ARMS and inner:
            arms = [arm.step.state_before for arm in inner if arm.opens_block]
            state = "\n\n".join(arms + split_goals(step.state_after))
            step = structs.replace(step, state_after=state or NO_GOALS)
        elif head in _COMBINATORS or not _BY.search(step.tactic):
            inner = []
        if step.tactic not in SORRY:
            lemma_counts = Counter(step.lemmas) - Counter(n for t in inner for n in t.step.lemmas)
            steps.append(
                structs.replace(step, depth=depth, parent=parent_index, lemmas=tuple(lemma_counts))
            )
        for child in inner:
            add_step(child, depth + 1, index if child.opens_block and head not in _ARMS else None)

    for tactic in _flatten_structure(tactics):
        add_step(tactic, 0, None)
    return assign_parents(steps, fixed_parents)


def _get_head_word(tactic: Tactic) -> str:
    return "".join(_HEAD.findall(tactic.step.tactic[:40])[:1])


def _flatten_structure(tactics: list[Tactic]) -> Iterator[Tactic]:
    """`tactics` with bullets, whole sequences and the like replaced by what they hold."""
    for tactic in tactics:
        before, after = _get_surrounding_text(tactic)
        is_sequence = not before and after in ("", ";")
        if (
            tactic.inner
            and (is_sequence or _get_head_word(tactic) in _STRUCTURE)
            and not _is_chain(tactic)
        ):
            for position, inner in enumerate(_flatten_structure(tactic.inner)):
                inner.opens_block = tactic.opens_block and position == 0
                yield inner
        else:
            yield tactic


def _is_chain(tactic: Tactic) -> bool:
    """Whether it is `a <;> b`, where `a` is recorded too, or is a group such as `(a; b)`."""
    if not tactic.inner:
        return False
    rest = _normalize_text(tactic).removeprefix(_normalize_text(tactic.inner[0]))
    return rest.lstrip().startswith("<;>") or "<;>" in _get_surrounding_text(tactic)[1]


def _get_surrounding_text(tactic: Tactic) -> tuple[str, str]:
    """The text before its first inner tactic, and after its last."""
    text = _normalize_text(tactic)
    if not tactic.inner:
        return text, ""
    return text.partition(_normalize_text(tactic.inner[0]))[0], text.rpartition(
        _normalize_text(tactic.inner[-1])
    )[2]


def _normalize_text(tactic: Tactic) -> str:
    return " ".join(tactic.step.tactic.split())
