"""Tactics that have been written before: the model's templates, and the user's own."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np

from leantraj.core.labels import get_head_word
from leantraj.prover.context import GoalContext
from leantraj.prover.retrieval import templates
from leantraj.prover.retrieval.proof_index import RetrievedTactic
from leantraj.prover.retrieval.words import list_arguments
from leantraj.prover.rules.rule import Candidate, Rule

TEMPLATE_COUNT, TACTIC_COUNT = 24, 40


def generate_from_templates(context: GoalContext) -> Iterator[Candidate]:
    # Template 0 stands for a tactic that has no template.
    indices = np.argsort(-context.prediction.templates[1:])[:TEMPLATE_COUNT] + 1
    for rank, index in enumerate(indices):
        template = context.models.tables.templates[index]
        for tactic in templates.instantiate_template(template, [*context.locals.values()], 3):
            yield Candidate(tactic, (get_cost_tag(tactic), "template"), rank)


def generate_from_proofs(source: str, context: GoalContext) -> Iterator[Candidate]:
    unique: dict[str, RetrievedTactic] = {}
    for retrieved in context.retrieved_tactics[source]:
        if get_head_word(retrieved.tactic) not in ("sorry", "admit"):
            unique.setdefault(retrieved.tactic, retrieved)
    for rank, retrieved in enumerate(islice(unique.values(), TACTIC_COUNT)):
        for tactic, adaptation in adapt_tactic(retrieved.tactic, context):
            tags = (
                get_cost_tag(tactic),
                f"from {source}",
                adaptation,
                *["analogy"] * retrieved.by_analogy,
            )
            yield Candidate(tactic, tags, rank, similarity=retrieved.similarity)


def adapt_tactic(written: str, context: GoalContext) -> Iterator[tuple[str, str]]:
    """The tactic as it is if its locals exist here, else with this goal's locals in their place."""
    tactic, get_kind = " ".join(written.split()), templates.guess_name_kinds(written)
    roots = {name.partition(".")[0] for name in list_arguments(tactic)}
    missing = {
        r: kind for r in roots - context.locals.keys() if (kind := get_kind(r)) in ("h", "x")
    }
    if not missing:
        yield tactic, "as written"
        return
    template = templates.abstract_tactic(tactic, missing.get)
    for variant in templates.instantiate_template(template, [*context.locals.values()], 2):
        yield variant, "rebound"
    if "‹" not in (pruned := templates.remove_placeholder_items(template)):
        yield pruned, "pruned"


def get_cost_tag(tactic: str) -> str:
    """The tag under which the heartbeats of such tactics were measured."""
    return f"retrieved {next((w for w in ('grind', 'simp', 'omega') if w in tactic), 'other')}"


RULES = [
    Rule("template", generate_from_templates),
    *(
        Rule(f"from {source}", partial(generate_from_proofs, source))
        for source in ("proof", "file", "project")
    ),
]
