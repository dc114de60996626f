"""Searching small values of a goal's variables: for solutions, and for counterexamples."""

import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from leantraj.core.goal import Term
from leantraj.prover.algebra.evaluation import Assignment, evaluate_term
from leantraj.prover.algebra.terms import (
    BIG_OPERATORS,
    DISCRETE_TYPES,
    collect_locals,
    generate_subterms,
)

SAMPLE_COUNT, MAX_POINTS, MAX_VALUE = 150, 10_000, 1200
#: For statements whose evaluation takes time that grows with the values.
MAX_COSTLY_POINTS = 120
_COSTLY_HEADS = (*BIG_OPERATORS, "Finset.filter", "Nat.choose", "Nat.factorial")
_NATURALS = (0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 10, 12)
_INTEGERS = (*_NATURALS, -1, -2, -3, -7)
_RATIONALS = (*_INTEGERS, *(Fraction(1, n) for n in (2, 3, 10, -2)), Fraction(3, 2))
_SAMPLES = {"ℕ": _NATURALS, "ℤ": _INTEGERS, "ℚ": _RATIONALS, "ℝ": _RATIONALS}


def list_variables(statements: Sequence[Term]) -> list[Term]:
    return list({local: None for term in statements for local in collect_locals(term)})


def is_refuted(hypotheses: Sequence[Term], target: Term) -> bool:
    """Whether sampled values satisfy all `hypotheses` and not `target`, up to rounding errors."""
    variables, generator = list_variables([*hypotheses, target]), random.Random(0)
    if any(variable.type not in _SAMPLES for variable in variables):
        return False
    for _ in range(SAMPLE_COUNT if variables else 1):
        assignment = {variable: generator.choice(_SAMPLES[variable.type]) for variable in variables}
        if _satisfies(assignment, hypotheses) and evaluate_term(target, assignment) is False:
            return True
    return False


def get_search_radius(statements: Sequence[Term], variables: Sequence[Term]) -> int:
    """The largest absolute value that `generate_solutions` tries for `variables`."""
    signs = 2 ** sum(variable.type != "ℕ" for variable in variables)
    heads = {term.head for statement in statements for term in generate_subterms(statement)}
    point_count = MAX_POINTS if heads.isdisjoint(_COSTLY_HEADS) else MAX_COSTLY_POINTS
    return min(int((point_count / signs) ** (1 / len(variables))), MAX_VALUE)


def generate_solutions(
    statements: Sequence[Term], variables: Sequence[Term]
) -> Iterator[Assignment]:
    """The integer values of `variables`, within the search radius, that satisfy `statements`."""
    if None in (evaluate_term(term, dict.fromkeys(variables, 1)) for term in statements):
        return
    radius = get_search_radius(statements, variables)
    ranges = [
        sorted(range(0 if variable.type == "ℕ" else -radius, radius + 1), key=abs)
        for variable in variables
    ]
    for values in product(*ranges):
        assignment = dict(zip(variables, values, strict=True))
        if _satisfies(assignment, statements):
            yield assignment


def find_bounds(statements: Sequence[Term]) -> dict[Term, tuple[int, int]]:
    """The least and greatest value of each integer variable that `statements` seem to bound."""
    variables = list_variables(statements)
    if not 1 <= len(variables) <= 3 or any(x.type not in DISCRETE_TYPES for x in variables):
        return {}
    solutions, radius = (
        list(generate_solutions(statements, variables)),
        get_search_radius(statements, variables),
    )
    columns = {x: [solution[x] for solution in solutions] for x in variables if solutions}
    return {
        variable: (min(values), max(values))
        for variable, values in columns.items()
        if max(map(abs, values)) < 0.85 * radius
    }


def _satisfies(assignment: Assignment, statements: Sequence[Term]) -> bool:
    return all(evaluate_term(statement, assignment) for statement in statements)
