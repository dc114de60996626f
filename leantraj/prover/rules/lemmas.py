"""Steps that use one lemma of the environment."""

from collections.abc import Iterator
from itertools import islice

from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.rule import Candidate, Rule

#: For each use of a premise, its forms, with the number of premises that each is tried for.
#: `@` is the hypothesis that the premise matches.
FORMS = {
    "apply": {"apply {}": 16, "apply {} <;> assumption": 24, "apply {} <;> simp_all": 5},
    "rewrite": {
        "rw [{}]": 20, "simp [{}]": 8, "simp only [{}]": 5, "simp_all [{}]": 4, "apply {}": 10,
        "grind [{}]": 4, "simp [*, {}]": 4,
    },
    "reverse": {"rw [← {}]": 8, "simp [← {}]": 3},
    "about": {"simp [{}]": 5, "grind [{}]": 3, "rw [{}]": 5, "apply {}": 5},
    "hypothesis": {"rw [{}] at @": 8, "simp [{}] at @": 3, "simp_all [{}]": 4, "grind [{}]": 3},
}  # fmt: skip
#: For `where` helpers and `mutual` siblings, which are locals and so in no index.
HELPER_FORMS = ("exact {}", "apply {}", "apply {} <;> assumption", "rw [{}]", "simp [{}]")
#: The rules that the networks were not fitted on rank like the plain application of a lemma.
_APPLY_TAGS = ("apply: apply {}",)


def create_lemma_rule(use: str, form: str, premise_count: int) -> Rule:
    may_loop = form.startswith("simp") and "←" not in form and "only" not in form

    def generate(context: GoalContext) -> Iterator[Candidate]:
        matching = (
            (p, x) for p, x in context.premises if ("hypothesis" if p.location else p.use) == use
        )
        for rank, (premise, logit) in enumerate(islice(matching, premise_count)):
            if not (may_loop and premise.name in context.simp_screening.looping):
                tactic = form.replace("@", premise.location).format(premise.name)
                yield Candidate(tactic, rank=rank, premise_logit=logit)

    return Rule(f"{use}: {form}", generate)


def generate_transitivity(context: GoalContext) -> Iterator[Candidate]:
    """Transitivity with one side given, which determines the middle term."""
    premises = context.premises
    lemmas = [(p, logit) for p, logit in premises if p.use == "apply" and p.name.endswith("trans")]
    links = [h.name for h in context.hypotheses if h.head == context.goal.head][:2]
    links += [f"({p.name} ..)" for p, _ in premises if p.is_in_file and p.use != "reverse"][:3]
    for lemma, logit in lemmas[:1]:
        for rank, link in enumerate(links):
            for sides in (f"{link} ?_", f"?_ {link}"):
                yield Candidate(f"refine {lemma.name} {sides}", _APPLY_TAGS, rank, logit)


def generate_helper_steps(context: GoalContext) -> Iterator[Candidate]:
    for rank, name in enumerate(context.goal.helpers):
        yield from (Candidate(form.format(name), _APPLY_TAGS, rank) for form in HELPER_FORMS)


RULES = [
    Rule("transitivity", generate_transitivity, lambda c: c.goal.head not in ("Eq", "Iff")),
    Rule("helper", generate_helper_steps, cost=CostClass.SEARCH, always_run=True),
    *(create_lemma_rule(use, *item) for use, forms in FORMS.items() for item in forms.items()),
]
