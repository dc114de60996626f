"""The best premises at the arguments of the user's functions, so that `linarith` can use them."""

from collections.abc import Iterator
from itertools import islice

from leantraj.prover.algebra import terms
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.fact import Fact, create_term_fact

PREMISE_COUNT, APPLICATION_COUNT = 4, 3


def generate_lemma_instances(context: GoalContext) -> Iterator[Fact]:
    if context.terms.is_arithmetic or not context.terms.has_numbers:
        return
    applications = (
        term
        for term in context.terms.subterms
        if term.type in terms.NUMBER_TYPES
        and any(f".{term.head}".endswith(f".{name}") for name in context.local_definitions)
    )
    argument_lists = [
        " ".join(dict.fromkeys(map(terms.format_argument, term.args)))
        for term in islice(applications, APPLICATION_COUNT)
    ]
    if not argument_lists:
        return
    lemmas = (p.name for p, _ in context.premises if p.is_in_file and not p.hypothesis_count)
    for name in list(dict.fromkeys(lemmas))[:PREMISE_COUNT]:
        yield from (create_term_fact(f"{name} {arguments}") for arguments in argument_lists)
