"""A goal's hypotheses as polynomial constraints, each with the Lean term that proves it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.evaluation import NotComputableError
from leantraj.prover.algebra.polynomials import Polynomial, PolynomialRing, list_coefficients

MAX_COEFFICIENT_RATIO = 10**9

type Relation = Literal["=", "≠", "≥", ">"]

#: What holds of every application of a function. `{0}` is its last argument.
_PROPERTIES: dict[str, Sequence[tuple[Relation, str]]] = {
    "Real.sqrt": [("≥", "Real.sqrt_nonneg {0}")],
    "Real.exp": [(">", "Real.exp_pos {0}")],
    "Real.pi": [(">", "Real.pi_pos")],
    "abs": [("≥", "abs_nonneg {0}")],
    "Norm.norm": [("≥", "norm_nonneg {0}")],
    "Nat.cast": [("≥", "Nat.cast_nonneg (α := {type}) {0}")],
}


@dataclass(frozen=True, eq=False)
class Constraint:
    """`polynomial` stands in `relation` to 0."""

    polynomial: Polynomial
    relation: Relation
    #: For an inequality, a proof of `0 ≤ polynomial` or `0 < polynomial`. For an equation, a proof
    #: of one whose sides differ by `polynomial`.
    proof: str
    #: Whether `linarith` finds it among the hypotheses.
    is_hypothesis: bool = True


def get_carrier(statement: Term) -> str | None:
    """The type whose elements a (negated) equation or inequality compares."""
    inner = statement.args[0] if statement.head == "Not" and statement.args else statement
    is_relation = inner.head in (terms.EQ, terms.LE, terms.LT) and len(inner.args) == 2
    return inner.args[0].type if is_relation else None


def convert_statement(ring: PolynomialRing, proof: str, statement: Term) -> Constraint | None:
    if get_carrier(statement) != ring.type:
        return None
    is_negated = statement.head == "Not"
    relation = statement.args[0] if is_negated else statement
    head, (left, right) = relation.head, relation.args
    if head == terms.EQ:
        is_zero = terms.get_natural(right) == 0
        if is_negated and not is_zero:
            proof = f"sub_ne_zero.2 {proof}"
        return Constraint(ring.convert_difference(left, right), "≠" if is_negated else "=", proof)
    if is_negated:
        proof = f"({'not_le' if head == terms.LE else 'not_lt'}.1 {proof})"
        head, left, right = terms.LT if head == terms.LE else terms.LE, right, left
    difference = ring.convert_difference(right, left)
    if head == terms.LT and ring.type == "ℤ":
        return Constraint(difference - 1, "≥", f"sub_nonneg.2 (Int.add_one_le_of_lt {proof})")
    if terms.get_natural(left) != 0:
        proof = f"{'sub_pos' if head == terms.LT else 'sub_nonneg'}.2 {proof}"
    return Constraint(difference, ">" if head == terms.LT else "≥", proof)


def collect_constraints(
    ring: PolynomialRing, statements: Sequence[tuple[str, Term]]
) -> list[Constraint]:
    """The constraints among the named `statements`, and those that hold of the atoms of `ring`."""
    constraints = []
    for name, statement in statements:
        for proof, conjunct in terms.split_conjunction(statement, name) if name != "*" else ():
            with suppress(NotComputableError):
                constraint = convert_statement(ring, proof, conjunct)
                if constraint and _is_well_scaled(constraint.polynomial):
                    constraints.append(constraint)
    for atom in list(ring.atoms):
        with suppress(NotComputableError):
            constraints += _generate_properties(ring, atom)
    return constraints


def _is_well_scaled(polynomial: Polynomial) -> bool:
    """Whether it is not 0, and floating-point solvers can tell all its coefficients from 0."""
    sizes = list(map(abs, list_coefficients(polynomial)))
    return bool(sizes) and max(sizes) < MAX_COEFFICIENT_RATIO * min(sizes)


def _generate_properties(ring: PolynomialRing, atom: Term) -> Iterator[Constraint]:
    value = ring.convert_term(atom)
    argument = terms.format_argument(atom.args[-1]) if atom.args else ""
    for relation, proof in _PROPERTIES.get(atom.head, ()):
        yield Constraint(value, relation, proof.format(argument, type=ring.type), False)
    if atom.head == "Complex.I":
        yield Constraint(value**2 + 1, "=", "Complex.I_sq", False)
    elif atom.head == "abs":
        inner = ring.convert_term(atom.args[0])
        yield Constraint(value - inner, "≥", f"sub_nonneg.2 (le_abs_self {argument})", False)
        yield Constraint(value + inner, "≥", f"sub_nonneg.2 (neg_abs_le {argument})", False)
        yield Constraint(value**2 - inner**2, "=", f"sq_abs {argument}", False)
    elif atom.head == "Real.sin":
        cosine = Term("Real.cos", f"Real.cos {argument}", ring.type, atom.args)
        cosine = next(
            (x for x in ring.atoms if (x.head, x.args) == ("Real.cos", atom.args)), cosine
        )
        identity = value**2 + ring.convert_term(cosine) ** 2 - 1
        yield Constraint(identity, "=", f"Real.sin_sq_add_cos_sq {argument}", False)
    elif atom.head == terms.POW and (terms.get_natural(atom.args[0]) or 0) > 0:
        statement = terms.format_term(atom)
        yield Constraint(value, ">", f"(by positivity : (0 : {ring.type}) < {statement})", False)


def parenthesize(proof: str) -> str:
    return f"({proof})" if " " in proof and not proof.startswith("(") else proof
