"""Proofs by `linarith` whose hints are computed."""

from collections.abc import Iterator
from functools import partial

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.constraints import get_carrier
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.mathlib.base import create_rule

#: For each search level, the degree that a certificate may add and whether it solves for squares.
ATTEMPTS = (((0, False), (0, True), (1, False)), ((1, True), (2, False)), ((2, True),))
_UNSUPPORTED_CARRIERS = (None, "ℕ", "ℂ", "ℝ≥0", "NNReal", "Prop", "→")


def find_certificate(context: GoalContext, target: Term, level: int = 0) -> str | None:
    """A tactic that proves `target`, which is a comparison or `False`, from the hypotheses."""
    from leantraj.prover.algebra.certificates import CertificateSearch

    statements = [target] if target.head != "False" else context.terms.statements[:0:-1]
    carrier = next(
        (c for c in map(get_carrier, statements) if c not in _UNSUPPORTED_CARRIERS), None
    )
    if not carrier or target.head == "Not" or context.terms.is_refuted(target):
        return None
    if target.head == terms.EQ:
        return _prove_both_bounds(context, target, level)
    (name,) = context.create_fresh_names(["hc"])
    search = CertificateSearch(carrier, context.terms.hypotheses, target, name)
    tactics = (search.find_tactic(n, is_semidefinite=flag) for n, flag in ATTEMPTS[level])
    return next(filter(None, tactics), None)


def _prove_both_bounds(context: GoalContext, equation: Term, level: int) -> str | None:
    lines = ["apply le_antisymm"]
    for sides in (equation.args, equation.args[::-1]):
        bound = terms.create_relation(terms.LE, *sides)
        tactics = (find_certificate(context, bound, n) for n in range(level + 1))
        if not (tactic := next(filter(None, tactics), None)):
            return None
        lines.append("· " + tactic.replace("\n", "\n  "))
    return "\n".join(lines)


def generate_certificates(level: int, context: GoalContext) -> Iterator[str]:
    if tactic := find_certificate(context, context.terms.target, level):
        yield tactic


def has_ring_operations(context: GoalContext) -> bool:
    operations = (terms.MUL, terms.POW, "abs", "Real.sqrt", "Real.exp", "Nat.cast")
    return "linarith" in context.goal.keywords and not context.terms.heads.isdisjoint(operations)


RULES = [
    create_rule(
        "certificate",
        partial(generate_certificates, level),
        has_ring_operations,
        level=level,
        cost=CostClass.COMPUTED,
    )
    for level in range(len(ATTEMPTS))
]
