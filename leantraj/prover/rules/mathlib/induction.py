"""Induction on a natural number that a sum, a power, a factorial or a sequence depends on."""

from collections.abc import Iterator

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.mathlib.base import create_rule, has_numbers

#: For each head, the arguments on which it is defined by recursion.
_RECURSIVE_ARGUMENTS = {
    terms.POW: slice(1, 2), "Nat.factorial": slice(1), "Nat.fib": slice(1), "apply": slice(1, None),
    "Finset.sum": slice(1), "Finset.prod": slice(1),
}  # fmt: skip


def list_induction_variables(context: GoalContext) -> list[Term]:
    if any("induction" in step.head for step in context.location.history):
        return []
    variables = {
        variable: None
        for term in terms.generate_subterms(context.terms.target)
        for argument in term.args[_RECURSIVE_ARGUMENTS.get(term.head, slice(0))]
        for variable in terms.collect_locals(argument)
    }
    return [x for x in variables if x.type == "ℕ" and x.text in context.locals][:2]


def generate_inductions(context: GoalContext) -> Iterator[str]:
    """An induction starts at the lower bound that a hypothesis gives."""
    for variable in list_induction_variables(context):
        bounds = [
            name
            for name, term in context.terms.hypotheses
            if term.head in (terms.LE, terms.LT)
            and term.args[1] == variable
            and variable not in terms.collect_locals(term.args[0])
        ]
        if bounds:
            yield f"induction {variable.text}, {bounds[-1]} using Nat.le_induction"
        else:
            yield f"induction {variable.text}"


def generate_two_step_inductions(context: GoalContext) -> Iterator[str]:
    """For a recurrence that reaches back two terms."""
    has_recurrence = any(
        term.head == "apply"
        and any(a.head == terms.ADD and a.args[1].text == "2" for a in term.args)
        for _, statement in context.terms.select_conjuncts("∀")
        for term in terms.generate_subterms(statement)
    )
    for variable in list_induction_variables(context) if has_recurrence else ():
        yield f"induction {variable.text} using Nat.twoStepInduction"


RULES = [
    create_rule("induction on index", generate_inductions, has_numbers, step_cost=0.5),
    create_rule("two-step induction", generate_two_step_inductions, step_cost=0.45),
]
