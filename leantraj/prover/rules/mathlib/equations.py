"""Steps that are computed from polynomial equations: combinations, quotients and factors."""

from collections.abc import Iterator
from functools import reduce

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.constraints import (
    Constraint,
    collect_constraints,
    get_carrier,
    parenthesize,
)
from leantraj.prover.algebra.ideal import find_eliminant, format_combination
from leantraj.prover.algebra.polynomials import (
    ONE,
    Polynomial,
    PolynomialRing,
    list_coefficients,
    list_generators,
    make_primitive,
)
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.mathlib.automation import is_algebraic
from leantraj.prover.rules.mathlib.base import concludes, create_rule, has_numbers

MAX_EQUATIONS, MAX_ELIMINATED_VARIABLES = 10, 4


def list_constraints(context: GoalContext, ring: PolynomialRing, relation: str) -> list[Constraint]:
    constraints = collect_constraints(ring, context.terms.hypotheses)
    return [c for c in constraints if c.relation == relation][-MAX_EQUATIONS:]


def generate_combinations(context: GoalContext) -> Iterator[str]:
    """The target as a combination of hypotheses, perhaps after multiplying by a nonzero one."""
    target = context.terms.target
    ring = PolynomialRing(target.args[0].type)
    difference = ring.convert_difference(*target.args)
    if not (equations := list_constraints(context, ring, "=")):
        return
    if tactic := format_combination(ring, difference, equations):
        yield tactic
        return
    for factor in list_constraints(context, ring, "≠")[:4]:
        if tactic := format_combination(ring, factor.polynomial * difference, equations):
            yield f"apply mul_left_cancel₀ {parenthesize(factor.proof)}\n{tactic}"
            return


def generate_quotients(context: GoalContext) -> Iterator[str]:
    """The witness of a divisibility, by dividing with one equation subtracted from the dividend."""
    divisor_term, dividend_term = context.terms.target.args
    ring = PolynomialRing(divisor_term.type)
    divisor, dividend = ring.convert_term(divisor_term), ring.convert_term(dividend_term)
    equations = list_constraints(context, ring, "=")
    if divisor.is_zero():
        return
    for correction in (ONE * 0, *(n * e.polynomial for e in equations for n in range(-6, 7) if n)):
        quotient, remainder = divmod(dividend - correction, divisor)
        if remainder.is_zero() and all(v.denominator == 1 for v in list_coefficients(quotient)):
            if tactic := format_combination(ring, correction, equations):
                yield f"exact ⟨{terms.format_term(ring.create_term(quotient))}, by {tactic}⟩"
            return


def generate_factor_splits(context: GoalContext) -> Iterator[str]:
    """A case for each factor of an equation, or of its consequence in one variable."""
    equations = context.terms.select_conjuncts(terms.EQ)
    carriers = (get_carrier(term) for _, term in reversed(equations))
    if not (carrier := next((c for c in carriers if c in ("ℤ", "ℚ", "ℝ", "ℂ")), None)):
        return
    ring = PolynomialRing(carrier)
    constraints = list_constraints(context, ring, "=")
    polynomials = [constraint.polynomial for constraint in constraints]
    generators = list_generators(polynomials)
    if len(polynomials) > 1 and len(generators) <= MAX_ELIMINATED_VARIABLES:
        polynomials += filter(None, (find_eliminant(x, polynomials) for x in generators))
    distinct = {str(p): p for p in map(make_primitive, polynomials)}.values()
    for polynomial in distinct:
        factors = [(make_primitive(factor), int(n)) for factor, n in polynomial.factor()[1]]
        is_known = any(str(factor) in map(str, distinct) for factor, _ in factors)
        if (
            not is_known
            and factors
            and (tactic := format_combination(ring, polynomial, constraints))
        ):
            yield _format_factor_split(context, ring, factors, tactic)


def _format_factor_split(
    context: GoalContext, ring: PolynomialRing, factors: list[tuple[Polynomial, int]], tactic: str
) -> str:
    powers = [
        Term(terms.POW, "", ring.type, (base, Term("number", str(n), "ℕ"))) if n > 1 else base
        for factor, n in factors
        for base in [ring.create_term(factor)]
    ]
    product = reduce(lambda left, right: Term(terms.MUL, "", ring.type, (left, right)), powers)
    (name,) = context.create_fresh_names(["h"])
    lines = [f"have {name} : {terms.format_term(product)} = 0 := by {tactic}"]
    if any(n > 1 for _, n in factors):
        lemmas = "mul_eq_zero, " * (len(factors) > 1)
        lines.append(f"simp (disch := decide) only [{lemmas}pow_eq_zero_iff] at {name}")
    elif len(factors) > 2:
        lines.append(f"simp only [mul_eq_zero] at {name}")
    if len(factors) > 1:
        pattern = reduce(
            lambda left, right: f"({left}) | {right}",
            [f"{name} | {name}"] + [name] * (len(factors) - 2),
        )
        lines.append(f"rcases {name if len(lines) > 1 else f'mul_eq_zero.1 {name}'} with {pattern}")
    return "\n".join(lines)


RULES = [
    create_rule(
        "linear_combination",
        generate_combinations,
        lambda c: is_algebraic(c) or (has_numbers(c) and concludes(terms.EQ)(c)),
        cost=CostClass.COMPUTED,
    ),
    create_rule("quotient", generate_quotients, concludes(terms.DVD), cost=CostClass.COMPUTED),
    create_rule("factor", generate_factor_splits, step_cost=0.3, cost=CostClass.COMPUTED),
]
