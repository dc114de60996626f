"""Witnesses of existential goals, and finite sets, that are solved for or enumerated."""

from collections.abc import Iterator
from itertools import islice

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.polynomials import (
    Polynomial,
    PolynomialRing,
    get_generator_index,
    list_coefficients,
)
from leantraj.prover.algebra.sampling import find_bounds, generate_solutions
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.mathlib.base import concludes, create_rule
from leantraj.prover.rules.mathlib.normalization import get_defined_symbol

MAX_WITNESSES, MAX_LISTED_ELEMENTS = 4, 12


def split_existential(term: Term) -> tuple[list[Term], Term]:
    variables = []
    while term.head == "Exists" and term.args[0].head == "fun":
        variable, term = term.args[0].args
        variables.append(variable)
    return variables, term


def solve_linear(ring: PolynomialRing, polynomial: Polynomial, variable: Term) -> Term | None:
    """The value of `variable` at which `polynomial` is 0, if it is linear in that."""
    generator = ring.convert_term(variable)
    is_nested = any(
        atom != variable and variable in terms.collect_locals(atom) for atom in ring.atoms
    )
    if is_nested or polynomial.degrees()[get_generator_index(generator)] != 1:
        return None
    slope, intercept = divmod(polynomial, generator)
    quotient, remainder = divmod(-intercept, slope)
    is_integral = all(value.denominator == 1 for value in list_coefficients(quotient))
    if remainder.is_zero() and (is_integral or (ring.is_field and quotient.is_constant())):
        return ring.create_term(quotient)
    sign = -1 if list_coefficients(slope)[0] < 0 else 1
    operands = (ring.create_term(-intercept * sign), ring.create_term(slope * sign))
    return Term(terms.DIV, "", ring.type, operands)


def generate_roots(variable: Term, relation: Term) -> Iterator[Term]:
    """Values at which the sides of `relation` are equal."""
    if relation.args[0].type != variable.type:
        return
    ring = PolynomialRing(variable.type)
    difference = ring.convert_difference(*relation.args)
    for factor, _ in difference.factor()[1]:
        if root := solve_linear(ring, factor, variable):
            yield root
    remainder = ring.convert_term(variable) ** 2 - difference
    if variable.type == "ℝ" and variable not in terms.collect_locals(ring.create_term(remainder)):
        yield Term("Real.sqrt", f"√{ring.format_argument(remainder)}", "ℝ")


def generate_bounded_values(variable: Term, conditions: list[Term]) -> Iterator[Term]:
    """Values between the bounds that `conditions` put on `variable`, or beyond a single one."""
    lower, upper = list[Term](), list[Term]()
    for condition in conditions:
        for bound in islice(generate_roots(variable, condition), 1):
            is_lower = variable in terms.collect_locals(condition.args[1])
            (lower if is_lower else upper).append(bound)

    def combine(head: str, left: Term, right: Term | int) -> Term:
        right = terms.create_number(right, variable.type) if isinstance(right, int) else right
        return Term(head, "", variable.type, (left, right))

    if lower and upper and variable.type not in terms.DISCRETE_TYPES:
        yield combine(terms.DIV, combine(terms.ADD, lower[-1], upper[-1]), 2)
    yield from (combine(terms.ADD, bound, 1) for bound in lower)
    yield from (combine(terms.SUB, bound, 1) for bound in upper)


def generate_thresholds(context: GoalContext, variable: Term) -> Iterator[str]:
    """For a limit: the greatest index of the hypotheses, their least radius, or a part of `ε`."""
    bounds = [
        side
        for _, statement in context.terms.conjuncts
        for binder in terms.split_binders(statement)[0]
        if binder.head == "→" and binder.args[0].head in (terms.LE, terms.LT)
        for side in binder.args[0].args
        if side.head == "local" and side.type == variable.type and side.text in context.locals
    ]
    if names := list(dict.fromkeys(bound.text for bound in bounds))[-3:]:
        function, text = "max" if variable.type == "ℕ" else "min", names.pop()
        for name in reversed(names):
            text = f"{function} {name} {f'({text})' if ' ' in text else text}"
        yield text
    elif variable.type == "ℝ":
        numerals = (terms.get_natural(t) for t in terms.generate_subterms(context.terms.target))
        divisor = max(filter(None, numerals), default=1)
        for _, term in context.terms.select_conjuncts(terms.LT):
            if term.args[0].text == "0" and term.args[1].head == "local":
                yield term.args[1].text + f" / {divisor}" * (divisor > 1)


def generate_witness_texts(context: GoalContext) -> Iterator[str]:
    variables, body = split_existential(context.terms.target)
    if not variables or any(x.type not in terms.NUMBER_TYPES for x in variables):
        return
    if set(terms.collect_locals(body)) <= set(variables):
        for solution in islice(generate_solutions([body], variables), 1):
            yield ", ".join(str(solution[variable]) for variable in variables)
    conditions, variable = [term for _, term in terms.split_conjunction(body)], variables[0]
    if any(condition.head == "∀" for condition in conditions):
        yield from generate_thresholds(context, variable)
    for equation in (condition for condition in conditions if condition.head == terms.EQ):
        roots = generate_roots(variable, equation)
        free = (root for root in roots if set(variables).isdisjoint(terms.collect_locals(root)))
        yield from map(terms.format_term, free)
    inequalities = [c for c in conditions if c.head in (terms.LE, terms.LT)]
    yield from map(terms.format_term, generate_bounded_values(variable, inequalities))


def generate_witnesses(context: GoalContext) -> Iterator[str]:
    texts = list(dict.fromkeys(generate_witness_texts(context)))[:MAX_WITNESSES]
    return (f"refine ⟨{text}, ?_⟩" for text in texts)


def is_listed(context: GoalContext, symbol: Term) -> bool:
    return any(f" : {symbol.text} = " in tactic for tactic in context.location.written)


def generate_set_enumerations(context: GoalContext) -> Iterator[str]:
    """For `h : ∀ n, n ∈ s ↔ p n`, the equation of the finite set `s` with a computable one."""
    (name,) = context.create_fresh_names(["hs"])
    for _, statement in context.terms.hypotheses:
        symbol = get_defined_symbol(statement)
        if not symbol or not symbol.type.startswith("Finset") or is_listed(context, symbol):
            continue
        variable, predicate = statement.args[0], statement.args[1].args[1]
        if variable in find_bounds([predicate]):
            values = sorted(row[variable] for row in generate_solutions([predicate], [variable]))
            if values == list(range(values[0], values[-1] + 1)) and len(values) > 3:
                value = f"Finset.Icc {_format_integer(values[0])} {_format_integer(values[-1])}"
            elif len(values) <= MAX_LISTED_ELEMENTS:
                value = f"{{{', '.join(map(str, values))}}}"
            else:
                continue
            yield f"have {name} : {symbol.text} = {value} := ?_"


def _format_integer(value: int) -> str:
    return f"({value})" if value < 0 else str(value)


RULES = [
    create_rule(
        "computed witness",
        generate_witnesses,
        concludes("Exists"),
        step_cost=0.2,
        cost=CostClass.COMPUTED,
    ),
    create_rule(
        "enumerate set", generate_set_enumerations, step_cost=0.15, cost=CostClass.COMPUTED
    ),
]
