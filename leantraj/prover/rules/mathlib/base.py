"""What the rules of this package share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from leantraj.core.goal import Term
from leantraj.prover.algebra.terms import generate_subterms
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.rule import Rule

type Generator = Callable[[GoalContext], Iterable[str]]
type Predicate = Callable[[GoalContext], object]


def create_rule(
    rule_id: str,
    generate: Generator | None = None,
    applies: Predicate = lambda _context: True,
    *,
    step_cost: float | None = None,
    level: int = 0,
    cost: CostClass = CostClass.SIMPLIFIER,
) -> Rule:
    """A rule whose tactic is `rule_id` unless it has `generate`.

    Without `step_cost`, a tactic counts only if it closes the goal. A tactic is omitted where its
    first word is not imported, and so is the whole rule where `norm_num` and `aesop` are not.
    """

    def generate_imported(context: GoalContext) -> Iterator[str]:
        with suppress(ArithmeticError):
            for tactic in generate(context) if generate else [rule_id]:
                if tactic.split()[0].rstrip(";!") in context.goal.keywords:
                    yield tactic

    def is_applicable(context: GoalContext) -> object:
        return has_mathlib(context) and applies(context)

    return Rule(
        rule_id,
        generate_imported,
        is_applicable,
        cost,
        level=level,
        step_cost=step_cost,
        is_terminal=step_cost is None,
    )


def has_mathlib(context: GoalContext) -> bool:
    return not context.goal.keywords.isdisjoint(("norm_num", "aesop"))


def has_numbers(context: GoalContext) -> bool:
    return context.terms.has_numbers


def mentions(*heads: str) -> Predicate:
    return lambda context: not context.terms.heads.isdisjoint(heads)


def concludes(*heads: str) -> Predicate:
    return lambda context: context.terms.target.head in heads


def format_location(context: GoalContext, is_selected: Callable[[Term], object]) -> str | None:
    """` at h ⊢` for the statements with a selected subterm, or None if there is no such one."""
    statements = [*context.terms.hypotheses, ("⊢", context.terms.target)]
    names = [name for name, term in statements if any(map(is_selected, generate_subterms(term)))]
    return None if not names else "" if names == ["⊢"] else f" at {' '.join(names)}"


def generate_at(tactic: str, is_selected: Callable[[Term], object]) -> Generator:
    """`tactic` at the statements that have a selected subterm."""

    def generate(context: GoalContext) -> list[str]:
        location = format_location(context, is_selected)
        return [] if location is None else [tactic + location]

    return generate
