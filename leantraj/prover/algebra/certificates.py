"""Certificates for polynomial inequalities, as hints with which `linarith` proves them."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, islice
from math import comb

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.cone import Product, find_contradiction, generate_products
from leantraj.prover.algebra.constraints import (
    Constraint,
    collect_constraints,
    convert_statement,
    parenthesize,
)
from leantraj.prover.algebra.polynomials import (
    ONE,
    Polynomial,
    PolynomialRing,
    generate_monomials,
    list_generators,
    make_primitive,
)

MAX_COLUMNS, MAX_PRODUCTS, MAX_INEQUALITIES, MAX_DEGREE = 3000, 600, 14, 8
#: Limits of the semidefinite program: the rows of one Gram matrix, and the entries of all.
MAX_BLOCK_SIZE, MAX_GRAM_ENTRIES = 36, 2200


class CertificateSearch:
    """Refutes the hypotheses together with the negation of `target`, which `name` would prove."""

    def __init__(
        self, carrier: str, statements: Sequence[tuple[str, Term]], target: Term, name: str
    ) -> None:
        self._ring, self._name = PolynomialRing(carrier), name
        negation = Term(terms.LT if target.head == terms.LE else terms.LE, args=target.args[::-1])
        self._negation = convert_statement(self._ring, name, negation)
        constraints = [
            *filter(None, [self._negation]),
            *collect_constraints(self._ring, statements),
        ]
        self._equations = [c for c in constraints if c.relation == "="]
        inequalities = (_square_disequality(c) for c in constraints if c.relation != "=")
        self._inequalities = list(inequalities)[:MAX_INEQUALITIES]
        polynomials = [constraint.polynomial for constraint in constraints]
        self._generators = list_generators(polynomials)
        self._degree = max((int(p.total_degree()) for p in polynomials), default=0)
        self._is_homogeneous = all(len(set(map(sum, p.monoms()))) <= 1 for p in polynomials)
        self._written_bases = [
            self._ring.convert_term(term.args[0])
            for statement in (target, *(statement for _, statement in statements))
            for term in terms.generate_subterms(statement, enter_binders=False)
            if term.head == terms.POW and term.type == carrier and term.args[1].text == "2"
        ]

    def find_tactic(self, extra_degree: int, *, is_semidefinite: bool) -> str | None:
        """A certificate whose degree exceeds that of the constraints by at most `extra_degree`."""
        degree = self._degree + extra_degree
        if degree > MAX_DEGREE or not self._generators:
            return None
        others = [c for c in self._inequalities if c is not self._negation]
        # A certificate without multiples of the negated goal needs no proof by contradiction.
        for inequalities in (others, self._inequalities)[bool(extra_degree) :]:
            products = list(islice(generate_products(inequalities, degree), MAX_PRODUCTS))
            columns = self._list_columns(products, degree)
            square_sets = (
                self._solve_for_squares(columns, products, degree)
                if is_semidefinite
                else [self._guess_squares(products, degree)]
            )
            for squares in square_sets:
                if certificate := find_contradiction([*columns, *squares][:MAX_COLUMNS]):
                    return self._format_tactic(certificate)
        return None

    def _list_monomials(self, degree: int) -> list[Polynomial]:
        minimum = degree if self._is_homogeneous else 0
        return list(islice(generate_monomials(self._generators, degree, minimum), MAX_PRODUCTS))

    def _list_columns(self, products: list[Product], degree: int) -> list[Product]:
        multiples = [
            Product((equation,), monomial)
            for equation in self._equations
            for monomial in self._list_monomials(degree - int(equation.polynomial.total_degree()))
        ]
        negation = [Product((self._negation,))] if self._negation else []
        return [*negation, *products, *multiples[: MAX_COLUMNS // 3]]

    def _guess_squares(self, products: list[Product], degree: int) -> list[Product]:
        """Squares that the goal has, and those of monomials and their sums and differences."""
        monomials = list(islice(generate_monomials(self._generators, degree // 2), 21))
        bases = [*self._written_bases, *monomials[1:]]
        bases += [p for a, b in combinations(monomials, 2) for p in (a - b, a + b)]
        degrees = [(make_primitive(base), 2 * base.total_degree()) for base in bases]
        squares = (
            Product(product.factors, base)
            for product in products
            for gap in [degree - product.polynomial.total_degree()]
            for base, square_degree in degrees
            if 0 < square_degree <= gap and (square_degree == gap or not self._is_homogeneous)
        )
        return list(islice(squares, MAX_COLUMNS))

    def _solve_for_squares(
        self, columns: list[Product], products: list[Product], degree: int
    ) -> Iterator[list[Product]]:
        from leantraj.prover.algebra.squares import Block, generate_square_sets

        blocks, entry_count = [], 0
        for product in products:
            half, remainder = divmod(degree - int(product.polynomial.total_degree()), 2)
            is_distinct = len(set(product.factors)) == len(product.factors)
            if half and is_distinct and not (self._is_homogeneous and remainder):
                monomials = self._list_monomials(half)
                entry_count += comb(len(monomials) + 1, 2)
                if len(monomials) > MAX_BLOCK_SIZE or entry_count > MAX_GRAM_ENTRIES:
                    break
                blocks.append(Block(product, monomials))
        if blocks:
            yield from generate_square_sets(columns, blocks)

    def _format_tactic(self, certificate: list[Product]) -> str:
        hinted = [product for product in certificate if product.complexity >= 1]
        hints = [self._format_product(product) for product in hinted if not product.is_equation]
        hints += [self._format_multiple(product) for product in hinted if product.is_equation]
        tactic = f"linarith [{', '.join(dict.fromkeys(hints))}]" if hints else "linarith"
        is_indirect = any(self._negation in product.factors for product in hinted)
        return f"by_contra! {self._name}\n{tactic}" if is_indirect else tactic

    def _format_multiple(self, product: Product) -> str:
        proof = product.factors[0].proof
        if product.multiplier == ONE:
            return proof
        reference = f"({proof})" if "." in proof or " " in proof else proof
        return f"congr({self._ring.format_factor(product.multiplier)} * ${reference})"

    def _format_product(self, product: Product) -> str:
        is_strict = product.is_strict
        proofs = [
            f"{parenthesize(c.proof)}.le" if c.relation == ">" and not is_strict else c.proof
            for c in product.factors
        ]
        if product.multiplier != ONE:
            proofs.append(f"sq_nonneg {self._ring.format_argument(product.multiplier)}")
        lemma = "mul_pos" if is_strict else "mul_nonneg"
        return reduce(lambda a, b: f"{lemma} {parenthesize(a)} {parenthesize(b)}", proofs)


def _square_disequality(constraint: Constraint) -> Constraint:
    if constraint.relation != "≠":
        return constraint
    proof = f"mul_self_pos.2 {parenthesize(constraint.proof)}"
    return Constraint(constraint.polynomial**2, ">", proof, is_hypothesis=False)
