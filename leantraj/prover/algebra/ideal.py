"""Writing a polynomial as a combination of equations, by exact linear algebra."""

from collections.abc import Sequence
from itertools import islice

from flint import fmpq, fmpq_mat

from leantraj.prover.algebra.constraints import Constraint
from leantraj.prover.algebra.polynomials import (
    ONE,
    Polynomial,
    PolynomialRing,
    generate_monomials,
    list_coefficients,
    list_generators,
)

MAX_COLUMNS = 500


def solve_linear_system(columns: Sequence[Polynomial], target: Polynomial) -> list[fmpq] | None:
    """Rational weights with which `columns` add up to `target`. Earlier columns are preferred."""
    entries = [polynomial.to_dict() for polynomial in (*columns, target)]
    rows = {monomial: row for row, monomial in enumerate({m: 0 for e in entries for m in e})}
    matrix = fmpq_mat(len(rows), len(entries))
    for column, entry in enumerate(entries):
        for monomial, coefficient in entry.items():
            matrix[rows[monomial], column] = coefficient
    reduced, rank = matrix.rref()
    weights, pivot = [fmpq()] * len(columns), 0
    for row in range(rank):
        while not reduced[row, pivot]:
            pivot += 1
        if pivot == len(columns):
            return None
        weights[pivot] = reduced[row, len(columns)]
    return weights


def find_cofactors(
    target: Polynomial,
    equations: Sequence[Polynomial],
    extra_degree: int = 2,
    remainders: Sequence[Polynomial] = (),
) -> list[Polynomial] | None:
    """Cofactors of `equations`, and then constant ones of `remainders`, that give `target`.

    The products have at most `extra_degree` more than the highest degree among the inputs.
    """
    generators = list_generators([target, *equations])
    max_degree = max(int(p.total_degree()) for p in (target, *equations)) + extra_degree
    multiples = (
        (index, monomial)
        for degree in range(max_degree + 1)
        for index, equation in enumerate(equations)
        if (gap := degree - int(equation.total_degree())) >= 0
        for monomial in generate_monomials(generators, gap, gap)
    )
    columns = list(islice(multiples, MAX_COLUMNS))
    columns += [(len(equations) + index, ONE) for index in range(len(remainders))]
    polynomials = [*equations, *remainders]
    weights = solve_linear_system([polynomials[i] * m for i, m in columns], target)
    if weights is None:
        return None
    cofactors = [ONE * 0 for _ in polynomials]
    for (index, monomial), weight in zip(columns, weights, strict=True):
        cofactors[index] += monomial * weight
    return cofactors


def find_eliminant(
    generator: Polynomial, equations: Sequence[Polynomial], max_degree: int = 4
) -> Polynomial | None:
    """The least polynomial in `generator` alone that is a combination of `equations`."""
    for degree in range(1, max_degree + 1):
        powers = [generator**n for n in range(degree)]
        if cofactors := find_cofactors(generator**degree, equations, 1, powers):
            lower = (
                c * power for c, power in zip(cofactors[len(equations) :], powers, strict=True)
            )
            return generator**degree - sum(lower, ONE * 0)
    return None


def format_combination(
    ring: PolynomialRing, target: Polynomial, equations: Sequence[Constraint]
) -> str | None:
    """A tactic for an equation whose sides differ by `target`."""
    cofactors = find_cofactors(target, [equation.polynomial for equation in equations])
    if cofactors is None:
        return None
    text = ""
    for cofactor, equation in zip(cofactors, equations, strict=True):
        values = list_coefficients(cofactor)
        if not ring.is_field and any(value.denominator > 1 for value in values):
            return None
        if values:
            is_negative = values[0] < 0
            magnitude = -cofactor if is_negative else cofactor
            factor = "" if magnitude == ONE else f"{ring.format_factor(magnitude)} * "
            text += f" {'-' if is_negative else '+'} {factor}{equation.proof}"
    if not text:
        return "ring"
    return f"linear_combination {'-' + text[3:] if text[1] == '-' else text[3:]}"
