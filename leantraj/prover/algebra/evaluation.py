"""Evaluating terms at numbers, with Lean's conventions for subtraction and division."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms

#: An integer, a fraction, a float for an irrational number, a truth value or a finite set.
type Value = Any
type Assignment = Mapping[Term, Value]
type Evaluator = Callable[[Assignment], Value]

MAX_BITS, MAX_SET_SIZE, TOLERANCE = 20_000, 5000, 1e-9


class NotComputableError(ArithmeticError):
    """The term has a symbol without a meaning here, or a value that is too large.

    A rule that meets this or any other `ArithmeticError` has no further candidate.
    """


def evaluate_term(term: Term, assignment: Assignment | None = None) -> Value | None:
    """None if the value cannot be computed."""
    try:
        return compile_term(term)(assignment or {})
    except ArithmeticError, KeyError, ValueError, TypeError:
        return None


@lru_cache(maxsize=1 << 12)
def compile_term(term: Term) -> Evaluator:
    head = term.head
    if head == "number" and term.type in terms.NUMBER_TYPES:
        number = Fraction(term.text)
        value = int(number) if number.denominator == 1 else number
        return lambda _assignment: value
    if head == "local":
        return operator.itemgetter(term)
    if head == "fun":
        variable, body = term.args[0], compile_term(term.args[1])
        return lambda assignment: lambda value: body({**assignment, variable: value})
    function = _get_function(term)
    match list(map(compile_term, term.args)):
        case [left, right]:
            return lambda assignment: function(left(assignment), right(assignment))
        case arguments:
            return lambda assignment: function(*(item(assignment) for item in arguments))


def _get_function(term: Term) -> Callable[..., Value]:
    if term.head == terms.SUB and term.type in ("ℕ", "ℝ≥0", "NNReal"):
        return lambda a, b: max(a - b, 0)
    if term.head == terms.DIV and term.type in terms.DISCRETE_TYPES:
        return lambda a, b: (a - a % abs(b)) // b if b else 0
    if term.head in _FUNCTIONS:
        return _FUNCTIONS[term.head]
    raise NotComputableError(term.head)


def _compare(relation: Callable[[Value, Value], bool], a: Value, b: Value) -> bool:
    is_approximate = isinstance(a, float) or isinstance(b, float)
    if is_approximate and math.isclose(a, b, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
        return relation(0, 0)
    return relation(a, b)


def _divide(a: Value, b: Value) -> Value:
    return (Fraction(a) if isinstance(a, int) else a) / b if b else 0


def _raise_to_power(base: Value, exponent: Value) -> Value:
    if isinstance(base, float) or exponent != int(exponent):
        return math.pow(base, exponent)
    if abs(exponent) * max(abs(base.numerator), base.denominator).bit_length() > MAX_BITS:
        raise NotComputableError(terms.POW)
    return base ** int(exponent) if exponent >= 0 else _divide(1, base ** -int(exponent))


def _limit_size(size: int, limit: int = MAX_SET_SIZE) -> int:
    if size > limit:
        raise NotComputableError(size)
    return size


def _create_interval(start: int, stop: int) -> range:
    return range(start, start + _limit_size(stop - start))


def _list_divisors(number: int) -> list[int]:
    small = [d for d in range(1, _limit_size(math.isqrt(number)) + 1) if number % d == 0]
    return sorted({*small, *(number // divisor for divisor in small)})


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    terms.ADD: operator.add, terms.SUB: operator.sub, terms.MUL: operator.mul, terms.DIV: _divide,
    terms.MOD: lambda a, b: a % abs(b) if b else a, terms.POW: _raise_to_power,
    terms.NEG: operator.neg, terms.INV: partial(_divide, 1),
    terms.EQ: partial(_compare, operator.eq), terms.LE: partial(_compare, operator.le),
    terms.LT: partial(_compare, operator.lt), terms.DVD: lambda a, b: b % a == 0 if a else b == 0,
    **dict.fromkeys(terms.CASTS, operator.pos),
    "And": operator.and_, "Or": operator.or_, "Not": operator.not_, "Iff": operator.eq,
    "→": operator.le, "True": lambda: True, "False": lambda: False,
    "abs": abs, "Max.max": max, "Min.min": min, "Int.natAbs": abs,
    "Int.floor": math.floor, "Int.ceil": math.ceil,
    "Even": lambda n: n % 2 == 0, "Odd": lambda n: n % 2 == 1,
    **dict.fromkeys(("Nat.ModEq", "Int.ModEq"), lambda n, a, b: (a - b) % n == 0 if n else a == b),
    **dict.fromkeys(("Nat.gcd", "Int.gcd"), math.gcd), "Nat.lcm": math.lcm, "Nat.sqrt": math.isqrt,
    "Nat.Coprime": lambda a, b: math.gcd(a, b) == 1, "Nat.succ": lambda n: n + 1,
    "Nat.Prime": lambda n: len(_list_divisors(n)) == 2, "Nat.divisors": _list_divisors,
    "Nat.factorial": lambda n: math.factorial(_limit_size(n, 1000)),
    "Nat.choose": lambda n, k: math.comb(_limit_size(n), k),
    "Real.sqrt": lambda x: math.sqrt(max(x, 0)), "Real.exp": math.exp, "Real.pi": lambda: math.pi,
    "Real.log": lambda x: math.log(abs(x)) if x else 0, "Real.sin": math.sin, "Real.cos": math.cos,
    "Finset.range": partial(_create_interval, 0), "Finset.Ico": _create_interval,
    "Finset.Icc": lambda a, b: _create_interval(a, b + 1), "Finset.card": len,
    "Finset.filter": lambda predicate, items: list(filter(predicate, items)),
    "Finset.sum": lambda items, function: sum(map(function, items)),
    "Finset.prod": lambda items, function: math.prod(map(function, items)),
}  # fmt: skip
