"""A fact that may be added to a goal, as the `have` tactics that may prove it."""

from collections.abc import Iterable, Sequence

from leantraj.core.goal import Term
from leantraj.prover.algebra.terms import format_term

#: Stands for the fact's name in its tactics.
NAME = "‹name›"

#: Alternatives, of which the first that works is taken.
type Fact = Sequence[str]


def create_fact(statement: Term | str, tactics: Iterable[str]) -> Fact:
    text = statement if isinstance(statement, str) else format_term(statement)
    return [
        f"have {NAME} : {text} := by"
        + ("\n  " + tactic.replace("\n", "\n  ") if "\n" in tactic else f" {tactic}")
        for tactic in tactics
    ]


def create_term_fact(*proofs: str) -> Fact:
    return [f"have {NAME} := {proof}" for proof in proofs]
