"""Finding the squares of a certificate by semidefinite programming.

An interior-point solution has the largest rank, so the range of each Gram matrix is a rational
subspace, even where the inequality is tight. Its basis is rounded, and the linear program selects
among squares in that basis, so no exact Gram matrix is needed.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from math import sqrt
from typing import NamedTuple

import clarabel
import numpy as np
from scipy import linalg, sparse

from leantraj.prover.algebra.cone import Product, list_entries
from leantraj.prover.algebra.polynomials import ONE, Polynomial, create_constant, make_primitive

MAX_ITERATIONS, MAX_DENOMINATOR = 40, 4000
#: Smaller eigenvalues, relative to the largest of all blocks, count as 0.
RANK_TOLERANCE = 1e-5
#: The coarse rounding absorbs the solver's error, and the fine one finds larger denominators.
BASIS_TOLERANCES = (0.004, 0.0003)


class Block(NamedTuple):
    """`product` times a sum of squares of polynomials over `monomials`."""

    product: Product
    monomials: Sequence[Polynomial]


def generate_square_sets(
    products: Sequence[Product], blocks: Sequence[Block]
) -> Iterator[list[Product]]:
    """Sets of products with squares that may complete `products`, the simplest set first."""
    grams = _solve_program(products, blocks)
    if not grams:
        return
    threshold = RANK_TOLERANCE * max(np.linalg.eigvalsh(gram)[-1] for gram in grams)
    previous = None
    for basis_tolerance in BASIS_TOLERANCES:
        pairs = zip(blocks, grams, strict=True)
        ranges = [_compute_range(*pair, threshold, basis_tolerance) for pair in pairs]
        if (bases := [basis for basis, _ in ranges]) == previous:
            return
        previous = bases
        for tolerance in (None, 0.1, 0.002):
            yield [
                Product(block.product.factors, make_primitive(polynomial))
                for block, (basis, gram) in zip(blocks, ranges, strict=True)
                for polynomial in _generate_bases(basis, gram, tolerance)
                if not polynomial.is_zero()
            ]


def _solve_program(products: Sequence[Product], blocks: Sequence[Block]) -> list[np.ndarray]:
    """The Gram matrix of each block in a contradiction, or nothing."""
    rows: dict[tuple, int] = {(): 0}
    signed = [product for product in products if not product.is_equation]
    columns = [(p.polynomial, 1.0, p.is_strict) for p in signed]
    for product, monomials in blocks:
        # Clarabel reads upper triangles by column, with the off-diagonal entries times √2.
        for j, i in np.transpose(np.tril_indices(len(monomials))).tolist():
            entry = product.polynomial * monomials[i] * monomials[j]
            columns.append((entry, 1.0 if i == j else sqrt(2), False))
    cone_size = len(columns)
    columns += [(p.polynomial, 1.0, False) for p in products if p.is_equation]
    starts, indices, values = [0], [], []
    for polynomial, scale, is_strict in columns:
        row_indices, coefficients = list_entries(polynomial, rows)
        indices += row_indices + [0] * is_strict
        values += [scale * value for value in coefficients] + [1.0] * is_strict
        starts.append(len(indices))
    equations = sparse.csc_matrix((values, indices, starts), (len(rows), len(columns)))
    matrix = sparse.vstack([equations, -sparse.eye(cone_size, len(columns))], format="csc")
    matrix.sort_indices()
    cones = [clarabel.ZeroConeT(len(rows)), clarabel.NonnegativeConeT(len(signed))]
    cones += [clarabel.PSDTriangleConeT(len(block.monomials)) for block in blocks]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, MAX_ITERATIONS, 1
    objective = sparse.csc_matrix((len(columns), len(columns))), np.zeros(len(columns))
    bounds = np.eye(1, matrix.shape[0])[0]
    solution = clarabel.DefaultSolver(*objective, matrix, bounds, cones, settings).solve()
    if "Solved" not in str(solution.status):
        return []
    grams, entries = [], iter(solution.x[len(signed) :])
    for block in blocks:
        gram = np.zeros((len(block.monomials),) * 2)
        for j, i in zip(*np.tril_indices(len(gram)), strict=True):
            gram[i, j] = gram[j, i] = next(entries) / (1 if i == j else sqrt(2))
        grams.append(gram)
    return grams


def _compute_range(
    block: Block, gram: np.ndarray, threshold: float, tolerance: float
) -> tuple[list[Polynomial], np.ndarray]:
    """A rational basis of the range of `gram`, and the Gram matrix in that basis."""
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    vectors = eigenvectors[:, eigenvalues > threshold].T  # [rank, monomials]
    if not len(vectors):
        return [], gram[:0, :0]
    pivots = linalg.qr(vectors, mode="r", pivoting=True)[1][: len(vectors)]
    echelon = np.linalg.solve(vectors[:, pivots], vectors)
    return [_combine(row, block.monomials, tolerance) for row in echelon], gram[
        np.ix_(pivots, pivots)
    ]


def _generate_bases(
    basis: list[Polynomial], gram: np.ndarray, tolerance: float | None
) -> Iterator[Polynomial]:
    """Polynomials whose squares span the Gram matrices that are diagonally dominant in a basis.

    That is `basis` itself without a `tolerance`, and else a rounded one that diagonalizes `gram`.
    """
    scales = np.ones(len(basis))
    if tolerance and basis:
        if np.linalg.eigvalsh(gram)[0] <= 0:
            return
        lower = np.linalg.cholesky(gram)
        scales = np.diag(lower)
        basis = [_combine(column, basis, tolerance) for column in (lower / scales).T]
    yield from basis
    for (i, first), (j, second) in combinations(enumerate(basis), 2):
        ratio = create_constant(Fraction(2) ** round(np.log2(scales[j] / scales[i])))
        yield from (first + ratio * second, first - ratio * second)


def _combine(weights: np.ndarray, basis: Sequence[Polynomial], tolerance: float) -> Polynomial:
    """The combination whose weights are the simplest fractions within `tolerance`."""

    def round_weight(weight: float) -> Polynomial:
        fractions = (Fraction(round(weight * n), n) for n in range(1, MAX_DENOMINATOR))
        return create_constant(next(x for x in fractions if abs(x - weight) < tolerance))

    return sum((round_weight(float(w)) * p for w, p in zip(weights, basis, strict=True)), ONE * 0)
