"""The finishing tactics of Mathlib and Aesop, each for the goals that it can close."""

from collections.abc import Iterator
from itertools import combinations

from leantraj.prover.algebra import terms
from leantraj.prover.algebra.constraints import get_carrier
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.mathlib.base import concludes, create_rule, has_numbers, mentions
from leantraj.prover.rules.rule import format_tactic

_FUNCTION_PROPERTIES = (
    "Continuous", "ContinuousAt", "ContinuousOn", "ContinuousWithinAt", "Measurable",
    "AEMeasurable", "Differentiable", "DifferentiableAt", "DifferentiableOn", "ContDiff",
)  # fmt: skip
is_inequality = concludes(terms.LE, terms.LT)


def is_algebraic(context: GoalContext) -> bool:
    """Whether the target is an equation with a ring operation at the top of a side."""
    target, operations = context.terms.target, (terms.ADD, terms.SUB, terms.MUL, terms.DIV)
    heads = (*operations, terms.POW, terms.NEG, terms.INV, "HSMul.hSMul")
    return target.head == terms.EQ and any(side.head in heads for side in target.args)


def is_abstract(context: GoalContext) -> bool:
    return not context.terms.is_arithmetic


def is_abstract_algebraic(context: GoalContext) -> bool:
    return is_abstract(context) and is_algebraic(context)


def is_closed(context: GoalContext) -> bool:
    target = context.terms.target
    is_decidable = all(term.type not in ("ℝ", "ℂ") for term in terms.generate_subterms(target))
    return has_numbers(context) and is_decidable and not terms.collect_locals(target)


def is_discrete(context: GoalContext) -> bool:
    return any(get_carrier(term) in terms.DISCRETE_TYPES for term in context.terms.subterms)


def is_comparison(context: GoalContext) -> bool:
    """Whether the target has a form that `linarith` accepts, and the goal has arithmetic."""
    target = context.terms.target
    has_operations = mentions(terms.ADD, terms.SUB, terms.MUL, terms.NEG, "number")(context)
    return bool((target.head == "False" or get_carrier(target)) and has_operations)


def is_nonlinear(context: GoalContext) -> bool:
    products = context.terms.select_subterms(terms.MUL, terms.POW)
    return is_comparison(context) and any(
        all(map(terms.collect_locals, term.args[: 1 + (term.head == terms.MUL)]))
        for term in products
    )


def is_sign_condition(context: GoalContext) -> bool:
    target = context.terms.target
    relation = target.args[0] if target.head == "Not" and target.args else target
    return bool(get_carrier(target)) and any(side.text == "0" for side in relation.args)


def generate_substituted_cases(context: GoalContext) -> Iterator[str]:
    """For a hypothesis that lists the values of a variable."""
    for name, term in context.terms.select_conjuncts("Or"):
        cases = terms.split_disjunction(term)
        if all(case.head == terms.EQ and case.args[0].head == "local" for case in cases):
            pattern = " | ".join(["rfl"] * len(cases))
            yield f"rcases {name} with {pattern} <;> norm_num"


def generate_nlinarith(context: GoalContext) -> Iterator[str]:
    numbers = [x.name for x in context.locals.values() if x.head in ("Real", "Rat", "Int")][:4]
    squares = [f"sq_nonneg ({a} - {b})" for a, b in combinations(numbers, 2)]
    if squares:
        yield format_tactic("nlinarith", squares)


RULES = [
    create_rule("norm_num", step_cost=0.9),
    create_rule("omega", applies=lambda c: has_numbers(c) and is_discrete(c)),
    create_rule("decide +kernel", applies=is_closed),
    create_rule("ring", applies=is_algebraic),
    create_rule("positivity", applies=is_sign_condition),
    create_rule("linarith", applies=is_comparison),
    create_rule("field", applies=lambda c: is_algebraic(c) and mentions(terms.DIV, terms.INV)(c)),
    create_rule("fun_prop", applies=concludes(*_FUNCTION_PROPERTIES)),
    *(
        create_rule(tactic, applies=is_abstract_algebraic)
        for tactic in ("abel", "group", "noncomm_ring", "module")
    ),
    create_rule("order", applies=lambda c: is_abstract(c) and is_inequality(c)),
    create_rule("grind", applies=has_numbers),
    create_rule(
        "ring_nf at *\nomega",
        applies=lambda c: is_discrete(c) and mentions(terms.POW)(c),
        cost=CostClass.SEARCH,
    ),
    create_rule("split and finish", generate_substituted_cases, has_numbers, cost=CostClass.SEARCH),
    create_rule("simp_all", applies=lambda c: not is_abstract(c), cost=CostClass.SEARCH),
    create_rule(
        "nlinarith", applies=lambda c: is_nonlinear(c) and is_discrete(c), cost=CostClass.SEARCH
    ),
    create_rule("aesop", applies=is_abstract, cost=CostClass.SEARCH),
    *(
        create_rule(tactic, applies=applies, level=1, cost=CostClass.SEARCH)
        for tactic, applies in [
            ("tauto", mentions("And", "Or", "Iff", "Not")),
            ("nlinarith", is_comparison),
            ("bound", is_inequality),
            ("aesop", lambda c: not is_abstract(c)),
        ]
    ),
    create_rule(
        "nlinarith [hints]", generate_nlinarith, is_nonlinear, level=2, cost=CostClass.SEARCH
    ),
]
