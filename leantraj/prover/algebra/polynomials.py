"""Terms as polynomials over their non-arithmetic subterms, and polynomials as terms."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import gcd, lcm, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.evaluation import NotComputableError

type Polynomial = fmpq_mpoly

MAX_ATOMS, MAX_DEGREE, MAX_TERMS, MAX_CONSTANT_EXPONENT = 24, 16, 2000, 256
MAX_COEFFICIENT_BITS = 4000
_CONTEXT = fmpq_mpoly_ctx.get(("x", MAX_ATOMS), "degrevlex")
ONE, _GENERATORS = _CONTEXT.constant(1), _CONTEXT.gens()


def create_constant(value: int | Fraction) -> Polynomial:
    return _CONTEXT.constant(fmpq(value.numerator, value.denominator))


def list_coefficients(polynomial: Polynomial) -> list[Fraction]:
    return [Fraction(int(value.p), int(value.q)) for value in polynomial.coeffs()]


def get_constant(polynomial: Polynomial) -> Fraction | None:
    return sum(list_coefficients(polynomial), Fraction()) if polynomial.is_constant() else None


def list_generators(polynomials: Sequence[Polynomial]) -> list[Polynomial]:
    """The variables that occur in `polynomials`."""
    degrees = [polynomial.degrees() for polynomial in polynomials]
    return [x for index, x in enumerate(_GENERATORS) if any(row[index] > 0 for row in degrees)]


def get_generator_index(generator: Polynomial) -> int:
    return generator.degrees().index(1)


def generate_monomials(
    generators: Sequence[Polynomial], max_degree: int, min_degree: int = 0
) -> Iterator[Polynomial]:
    for degree in range(max(min_degree, 0), max_degree + 1):
        for factors in combinations_with_replacement(generators, degree):
            yield prod(factors, start=ONE)


def make_primitive(polynomial: Polynomial) -> Polynomial:
    """The multiple with coprime integer coefficients whose leading one is positive."""
    values = list_coefficients(polynomial)
    if not values:
        return polynomial
    scale = Fraction(lcm(*(v.denominator for v in values)), gcd(*(v.numerator for v in values)))
    return polynomial * create_constant(scale if values[0] > 0 else -scale)


class PolynomialRing:
    """The polynomials over the atoms of one type. `ring` normalizes terms in the same way."""

    def __init__(self, type_name: str) -> None:
        self.type = type_name
        self.atoms: list[Term] = []
        self.is_field = type_name not in terms.DISCRETE_TYPES

    def convert_difference(self, left: Term, right: Term) -> Polynomial:
        return self.convert_term(left) - self.convert_term(right)

    def convert_term(self, term: Term) -> Polynomial:
        """Raises `NotComputableError` if it exceeds the limits."""
        polynomial = self._convert_operation(term)
        if polynomial is None:
            return self._get_atom(term)
        if len(polynomial) > MAX_TERMS or polynomial.total_degree() > MAX_DEGREE:
            raise NotComputableError(term.head)
        if any(value.height_bits() > MAX_COEFFICIENT_BITS for value in polynomial.coeffs()):
            raise NotComputableError(term.head)
        return polynomial

    def _get_atom(self, term: Term) -> Polynomial:
        if term not in self.atoms:
            if len(self.atoms) == MAX_ATOMS:
                raise NotComputableError(term.head)
            self.atoms.append(term)
        return _GENERATORS[self.atoms.index(term)]

    def _convert_operation(self, term: Term) -> Polynomial | None:
        convert = self.convert_term
        match term.head, term.args:
            case "number", _ if len(term.text) <= terms.MAX_DIGITS:
                return create_constant(Fraction(term.text))
            case terms.ADD, (left, right):
                return convert(left) + convert(right)
            case terms.SUB, (left, right) if self.type != "ℕ":
                return convert(left) - convert(right)
            case terms.MUL, (left, right):
                return convert(left) * convert(right)
            case terms.NEG, (operand,):
                return -convert(operand)
            case terms.DIV, (left, right) if self.is_field:
                return convert(left) * self._invert(right)
            case terms.INV, (operand,) if self.is_field:
                return self._invert(operand)
            case terms.POW, (base, exponent) if exponent.type == "ℕ":
                return self._convert_power(base, exponent)
        return None

    def _invert(self, term: Term) -> Polynomial:
        value = get_constant(self.convert_term(term))
        if value is not None:
            return create_constant(1 / value if value else 0)
        return self._get_atom(Term(terms.INV, "", self.type, (term,)))

    def _convert_power(self, base: Term, exponent: Term) -> Polynomial | None:
        if (count := terms.get_natural(exponent)) is not None:
            polynomial = self.convert_term(base)
            is_small = count <= 4 or len(polynomial) ** count < 10**7
            is_small &= count <= (MAX_CONSTANT_EXPONENT if polynomial.is_constant() else MAX_DEGREE)
            return polynomial**count if is_small else None
        if exponent.head == terms.ADD:
            factors = (Term(terms.POW, "", self.type, (base, part)) for part in exponent.args)
            return prod(map(self.convert_term, factors), start=ONE)
        return None

    def create_term(self, polynomial: Polynomial) -> Term:
        """The polynomial as a person would write it, with a positive summand first."""
        summands = list(zip(list_coefficients(polynomial), polynomial.monoms(), strict=True))
        if not summands:
            return terms.create_number(0, self.type)
        first = next((summand for summand in summands if summand[0] > 0), summands[0])
        summands.remove(first)
        total = self._create_product(*first)
        for coefficient, exponents in summands:
            operands = (total, self._create_product(abs(coefficient), exponents))
            total = Term(terms.ADD if coefficient > 0 else terms.SUB, "", self.type, operands)
        return total

    def format_argument(self, polynomial: Polynomial) -> str:
        return terms.format_argument(self.create_term(polynomial))

    def format_factor(self, polynomial: Polynomial) -> str:
        return terms.format_term(self.create_term(polynomial), terms.PRODUCT_PRECEDENCE)

    def _create_product(self, coefficient: Fraction, exponents: Sequence[int]) -> Term:
        factors = [
            Term(terms.POW, "", self.type, (atom, Term("number", str(n), "ℕ"))) if n > 1 else atom
            for atom, n in zip(self.atoms, exponents, strict=False)
            if n
        ]
        if factors and coefficient == -1:
            factors[0] = Term(terms.NEG, "", self.type, (factors[0],))
        elif coefficient != 1 or not factors:
            factors.insert(0, terms.create_number(coefficient, self.type))
        return reduce(lambda left, right: Term(terms.MUL, "", self.type, (left, right)), factors)
