"""Strengthening a claim about a sum to its closed form, which induction can prove."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import count

from flint import fmpq, fmpq_mat

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.mathlib.base import create_rule

MAX_DEGREE, EXTRA_SAMPLE_COUNT = 5, 4


def list_basis(total: Term, variable: Term) -> list[Term]:
    """Powers of `variable`, and the exponentials and reciprocals that the summand suggests."""
    type_name = total.type
    index = Term("Nat.cast", "", type_name, (variable,))
    one = terms.create_number(1, type_name)
    basis = [one, index]
    basis += [
        Term(terms.POW, "", type_name, (index, terms.create_number(n, "ℕ")))
        for n in range(2, MAX_DEGREE + 1)
    ]
    subterms = list(terms.generate_subterms(total))
    powers = (t for t in subterms if t.head == terms.POW and terms.collect_locals(t.args[1]))
    for base in dict.fromkeys(evaluate_term(power.args[0]) for power in powers):
        for value in (
            (base, 1 / Fraction(base)) if isinstance(base, int | Fraction) and base else ()
        ):
            power = Term(
                terms.POW, "", type_name, (terms.create_number(value, type_name), variable)
            )
            basis += [power, Term(terms.MUL, "", type_name, (index, power))]
    for offset in (1, 2) if any(term.head in (terms.DIV, terms.INV) for term in subterms) else ():
        denominator = Term(
            terms.ADD, "", type_name, (index, terms.create_number(offset, type_name))
        )
        basis.append(Term(terms.DIV, "", type_name, (one, denominator)))
    return list(dict.fromkeys(basis))


def fit_closed_form(total: Term, variable: Term) -> Term | None:
    """A combination of the basis that equals `total` at the first values of `variable`."""
    basis = list_basis(total, variable)
    samples = range(len(basis) + EXTRA_SAMPLE_COUNT)
    values = [evaluate_term(term, {variable: n}) for n in samples for term in (*basis, total)]
    rationals = [fmpq(v.numerator, v.denominator) for v in values if isinstance(v, int | Fraction)]
    if len(rationals) < len(values):
        return None
    reduced, rank = fmpq_mat(len(samples), len(basis) + 1, rationals).rref()
    summands = []
    for row in range(rank):
        pivot = next(column for column in count() if reduced[row, column])
        if pivot == len(basis):
            return None
        if weight := Fraction(str(reduced[row, len(basis)])):
            factors = (terms.create_number(weight, total.type), basis[pivot])
            summands.append(Term(terms.MUL, "", total.type, factors) if pivot else factors[0])
    return (
        reduce(lambda a, b: Term(terms.ADD, "", total.type, (a, b)), summands) if summands else None
    )


def generate_closed_forms(context: GoalContext) -> Iterator[str]:
    """An equation for a sum needs none, since induction applies to it as it is."""
    if any(tactic.startswith(("have hsum", "induction")) for tactic in context.location.written):
        return
    for total in context.terms.select_subterms("Finset.sum")[:2]:
        variables = list(terms.collect_locals(total))
        is_side = context.terms.target.head == terms.EQ and total in context.terms.target.args
        if (total.type in ("ℚ", "ℝ") and [x.type for x in variables] == ["ℕ"] and not is_side) and (
            form := fit_closed_form(total, variables[0])
        ):
            (name,) = context.create_fresh_names(["hsum"])
            yield f"have {name} : ({total.text} : {total.type}) = {terms.format_term(form)} := ?_"


RULES = [create_rule("closed form", generate_closed_forms, step_cost=0.3, cost=CostClass.COMPUTED)]
