"""Instances of universal hypotheses, at values that make their applications match the goal's."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.constraints import parenthesize
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.algebra.polynomials import PolynomialRing
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.fact import NAME, Fact, create_term_fact
from leantraj.prover.rules.mathlib.normalization import get_defined_symbol
from leantraj.prover.rules.mathlib.witnesses import solve_linear

type Values = dict[Term, Term]

MAX_INSTANCES, MAX_UNROLLED_INDEX = 8, 16
_CONDITION_TACTICS = ("norm_num", "omega", "positivity", "linarith", "grind")


def generate_instances(context: GoalContext) -> Iterator[Fact]:
    ground = [term for term in context.terms.subterms if is_application(term)]
    for name, statement in context.terms.select_conjuncts("∀", "∀ implicit", "→"):
        if get_defined_symbol(statement):
            continue
        binders, conclusion = terms.split_binders(statement)
        variables = [binder.args[0] for binder in binders if binder.head != "→"]
        patterns = [
            term
            for term in dict.fromkeys(terms.generate_subterms(conclusion, enter_binders=False))
            if is_application(term) and not set(variables).isdisjoint(terms.collect_locals(term))
        ]
        indices = _list_unrolled_indices(variables, patterns, ground)
        matches = _generate_matches(variables, patterns, ground, {}) if patterns else iter(())
        defaults = _generate_defaults(context, variables, conclusion, is_matched=bool(patterns))
        matched = list(islice(matches, 60))
        is_sufficient = matched and len(patterns) == 1
        candidates = indices or [*matched, *islice(defaults, 0 if is_sufficient else MAX_INSTANCES)]
        distinct = {tuple(values[x] for x in variables): values for values in candidates}
        facts = (_create_instance(context, name, binders, values) for values in distinct.values())
        yield from islice(filter(None, facts), len(indices) or MAX_INSTANCES)


def is_application(term: Term) -> bool:
    """Whether it applies a local function to an explicit argument."""
    return term.head == "apply" and len(term.args) > 1


def _list_unrolled_indices(
    variables: list[Term], patterns: list[Term], ground: list[Term]
) -> list[Values]:
    """Every index of a recurrence up to the greatest one that the goal has, if that is small."""
    if [variable.type for variable in variables] != ["ℕ"] or len(patterns) < 2:
        return []
    functions = {pattern.args[0] for pattern in patterns}
    indices = [terms.get_natural(term.args[1]) for term in ground if term.args[0] in functions]
    if (
        not indices
        or None in indices
        or (last := max(filter(None, [1, *indices]))) > MAX_UNROLLED_INDEX
    ):
        return []

    def is_within_range(index: int) -> bool:
        return all((evaluate_term(p.args[1], {variables[0]: index}) or 0) <= last for p in patterns)

    selected = filter(is_within_range, range(last + 1))
    return [{variables[0]: terms.create_number(index, "ℕ")} for index in selected]


def _generate_matches(
    variables: list[Term], patterns: list[Term], ground: list[Term], values: Values
) -> Iterator[Values]:
    """Extensions of `values` to all `variables`, each solved from a pair of applications."""
    if len(values) == len(variables):
        yield values
        return
    for term, pattern in product(ground, patterns):
        if (term.args[0], len(term.args)) == (pattern.args[0], len(pattern.args)):
            extended = values
            for left, right in zip(pattern.args[1:], term.args[1:], strict=True):
                extended = _match_argument(variables, left, right, extended)
            if len(extended) > len(values):
                yield from _generate_matches(variables, patterns, ground, extended)


def _match_argument(variables: list[Term], pattern: Term, term: Term, values: Values) -> Values:
    """`values`, with those that make `pattern` equal to `term` if they can be found."""
    unknown = [x for x in terms.collect_locals(pattern) if x in variables and x not in values]
    if unknown == [pattern]:
        return values | {pattern: term}
    if len(unknown) > 1 and (pattern.head, len(pattern.args)) == (term.head, len(term.args)):
        for left, right in zip(pattern.args, term.args, strict=True):
            values = _match_argument(variables, left, right, values)
    elif len(unknown) == 1 and unknown[0].type == term.type and term.type in terms.NUMBER_TYPES:
        ring = PolynomialRing("ℤ" if term.type == "ℕ" else term.type)
        difference = ring.convert_difference(terms.substitute_locals(pattern, values), term)
        root = solve_linear(ring, difference, unknown[0])
        if root and (term.type != "ℕ" or root.head not in (terms.NEG, terms.DIV)):
            if isinstance(value := evaluate_term(root), int | Fraction):
                root = terms.create_number(value, term.type)
            return values | {unknown[0]: root}
    return values


def _generate_defaults(
    context: GoalContext, variables: list[Term], conclusion: Term, *, is_matched: bool
) -> Iterator[Values]:
    """Values that no application suggests: the goal's variables, and small numbers."""
    local_terms = context.terms.select_subterms("local")

    def list_values(variable: Term) -> list[Term]:
        same_type = [term for term in local_terms if term.type == variable.type]
        if variable.type not in terms.NUMBER_TYPES:
            return [
                term
                for term in context.terms.subterms
                if term.type == variable.type and term.head not in terms.BINDERS
            ][:4]
        numbers = [terms.create_number(n, variable.type) for n in (0, 1, -1, 2)]
        numbers = [n for n in numbers if variable.type != "ℕ" or n.head != terms.NEG]
        if conclusion.head != "Exists" or variable.type != "ℝ":
            count = (2 if is_matched else 4) * context.terms.is_arithmetic
            return numbers[:count] + same_type
        # Half of a tolerance serves wherever the whole does.
        signs = context.terms.select_conjuncts(terms.LT)
        positive = [term.args[1] for _, term in signs if term.args[0].text == "0"]
        halves = [Term(terms.DIV, "", "ℝ", (term, numbers[3])) for term in positive[:1]]
        return halves or [numbers[1], *same_type]

    choices = [list(enumerate(list_values(variable))) for variable in variables]
    rows = sorted(islice(product(*choices), 500), key=lambda row: sum(index for index, _ in row))
    return ({x: value for x, (_, value) in zip(variables, row, strict=True)} for row in rows)


def _create_instance(
    context: GoalContext, name: str, binders: list[Term], values: Values
) -> Fact | None:
    known = {term: proof for proof, term in context.terms.conjuncts}
    arguments, has_open_condition = [], False
    for binder in binders:
        term = terms.substitute_locals(binder.args[0], values)
        is_open = binder.head == "→" and term not in known
        if is_open and (evaluate_term(term) is False or context.terms.is_refuted(term)):
            return None
        if binder.head == "→":
            has_open_condition |= is_open
            arguments.append(known.get(term, "(by ‹tactic›)"))
        else:
            text = terms.format_term(term, terms.ARGUMENT_PRECEDENCE)
            arguments.append(text if binder.head == "∀" else f"({binder.args[0].text} := {text})")
    application = " ".join([parenthesize(name), *arguments])
    tactics = _CONDITION_TACTICS if has_open_condition else ("",)
    fact = create_term_fact(*(application.replace("‹tactic›", tactic) for tactic in tactics))
    if values and not any(map(terms.collect_locals, values.values())):
        return [text + suffix for text in fact for suffix in (f"\nnorm_num at {NAME}", "")]
    return fact
