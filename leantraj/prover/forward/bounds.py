"""Bounds on integer variables, which are guessed by enumeration and enable `interval_cases`."""

from collections.abc import Iterator

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.algebra.sampling import find_bounds, list_variables
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.fact import Fact, create_fact
from leantraj.prover.rules.mathlib.enumeration import MAX_CASES, find_stated_ranges
from leantraj.prover.rules.mathlib.inequalities import find_certificate

MAX_BOUNDED_VARIABLES = 3


def generate_bounds(context: GoalContext) -> Iterator[Fact]:
    """For each variable the tightest bound is tried first, and a numeral of the goal last."""
    statements = [
        term
        for _, term in context.terms.conjuncts
        if evaluate_term(term, dict.fromkeys(terms.collect_locals(term), 1)) is not None
    ]
    nontrivial = [term for term in statements if any(side.args for side in term.args)]
    groups = [[term] for term in nontrivial[-4:]] + [statements] * (len(statements) > 1)
    guesses = list(map(find_bounds, groups))
    numerals = [
        n
        for term in nontrivial
        for t in terms.generate_subterms(term)
        if (n := terms.get_natural(t))
    ]
    stated = find_stated_ranges(context)
    for variable in list_variables(nontrivial)[:MAX_BOUNDED_VARIABLES]:
        ranges = [guess[variable] for guess in guesses if variable in guess]
        if not ranges or variable in stated:
            continue
        fallback = [n for n in [max(numerals, default=0)] if n < MAX_CASES]
        uppers = sorted({*(upper for _, upper in ranges), *fallback})
        yield [t for n in uppers for t in _create_bound(context, variable, n, is_upper=True)]
        if variable.type == "ℤ":
            lowers = sorted({lower for lower, _ in ranges}, reverse=True)
            yield [t for n in lowers for t in _create_bound(context, variable, n, is_upper=False)]


def _create_bound(context: GoalContext, variable: Term, value: int, *, is_upper: bool) -> Fact:
    sides = (variable, terms.create_number(value, variable.type))
    statement = terms.create_relation(terms.LE, *(sides if is_upper else sides[::-1]))
    (name,) = context.create_fresh_names(["hc"])
    for term in context.terms.select_subterms(terms.POW) if is_upper else ():
        if term.args[1] == variable and term.args[0].head == "number":
            least = terms.substitute_locals(term, {variable: terms.create_number(value + 1, "ℕ")})
            growth = terms.format_term(terms.create_relation(terms.LE, least, term))
            tactic = f"by_contra! {name}\nhave : {growth} := by gcongr <;> omega\nomega"
            return create_fact(statement, [tactic])
    return create_fact(statement, ["omega", find_certificate(context, statement) or "nlinarith"])
