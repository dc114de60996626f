"""Products of constraints and squares, and the linear program that finds a contradiction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations_with_replacement
from math import prod

import highspy
import numpy as np

from leantraj.prover.algebra.constraints import Constraint
from leantraj.prover.algebra.polynomials import ONE, Polynomial

MAX_FACTORS, MAX_ITERATIONS = 4, 5000


@dataclass(frozen=True, eq=False)
class Product:
    """Inequalities times the square of `multiplier`, or one equation times `multiplier`."""

    factors: tuple[Constraint, ...]
    multiplier: Polynomial = field(default_factory=lambda: ONE)

    @property
    def is_equation(self) -> bool:
        return any(factor.relation == "=" for factor in self.factors)

    @property
    def is_strict(self) -> bool:
        return self.multiplier == ONE and all(factor.relation == ">" for factor in self.factors)

    @cached_property
    def polynomial(self) -> Polynomial:
        start = self.multiplier if self.is_equation else self.multiplier**2
        return prod((factor.polynomial for factor in self.factors), start=start)

    @property
    def complexity(self) -> float:
        """About the length of its proof."""
        if self.multiplier == ONE and len(self.factors) <= 1:
            return 0.1 if all(factor.is_hypothesis for factor in self.factors) else 1.0
        return len(self.factors) + len(self.multiplier)


def generate_products(inequalities: Sequence[Constraint], max_degree: int) -> Iterator[Product]:
    """The products up to `max_degree`, those of fewer factors first."""
    for count in range(MAX_FACTORS + 1):
        for factors in combinations_with_replacement(inequalities, count):
            if sum(factor.polynomial.total_degree() for factor in factors) <= max_degree:
                yield Product(factors)


def list_entries(polynomial: Polynomial, rows: dict[tuple, int]) -> tuple[list[int], list[float]]:
    """The row and the value of each coefficient. New monomials are added to `rows`."""
    indices = [rows.setdefault(monomial, len(rows)) for monomial in polynomial.monoms()]
    return indices, list(map(float, polynomial.coeffs()))


def find_contradiction(products: Sequence[Product]) -> list[Product] | None:
    """A few products of which a combination is 0, although it has a strict one.

    The weights are omitted, since `linarith` finds exact ones.
    """
    # Row 0 requires the weights of the strict products to add up to 1.
    rows: dict[tuple, int] = {(): 0}
    columns = [(p, sign) for p in products for sign in ((1, -1) if p.is_equation else (1,))]
    starts, indices, values = [0], [], []
    for product, sign in columns:
        row_indices, coefficients = list_entries(product.polynomial, rows)
        scale = sign / max(map(abs, coefficients), default=1)
        indices += row_indices + [0] * product.is_strict
        values += [scale * value for value in coefficients] + [1.0] * product.is_strict
        starts.append(len(indices))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = np.array([product.complexity for product, _ in columns])
    program.col_lower_, program.col_upper_ = np.zeros(len(columns)), np.full(len(columns), np.inf)
    program.row_lower_ = program.row_upper_ = np.eye(1, len(rows))[0]
    matrix = program.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, indices, values
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("simplex_iteration_limit", MAX_ITERATIONS)
    solver.setOptionValue("primal_feasibility_tolerance", 1e-9)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    weights = zip(columns, solver.getSolution().col_value, strict=True)
    return [product for (product, _), weight in weights if weight > 1e-11]
