"""Steps that follow from the shape of a goal: introductions, witnesses, hypotheses, unfolding."""

from collections.abc import Iterator

from leantraj.prover.context import GoalContext
from leantraj.prover.rules.automation import create_list_rule
from leantraj.prover.rules.rule import Candidate, Rule, create_fixed_rule

FIXED_TACTICS = (
    "left", "right", "symm", "exfalso", "subst_vars", "congr 1", "congr", "ext1", "funext",
    "simp at *", "nofun", "repeat' split", "and_intros", "apply Classical.byContradiction",
)  # fmt: skip
RINTRO_PATTERNS = ("rfl", "⟨{a}, {h}⟩", "⟨{a}, {h}, rfl⟩", "({h} | {h})", "{a} {k}")
HYPOTHESIS_FORMS = (
    "exact {}", "exact {}.symm", "apply {}", "rw [{}]", "rw [← {}]", "simp [{}]", "simp at {}",
    "simpa using {}", "subst {}", "simp only [{}]", "split at {}", "apply {} <;> assumption",
    "apply {} <;> simp_all", "exact absurd {} (by simp_all)", "revert {}",
)  # fmt: skip
DEFINITION_FORMS = (
    "unfold {}", "simp [{}]", "simp only [{}]", "rw [{}]", "simp_all [{}]", "grind [{}]",
)  # fmt: skip
DEFINITION_AT_FORMS = ("unfold {} at {}", "simp [{}] at {}", "simp only [{}] at {}")


def format_intro(context: GoalContext, count: int | None = None) -> str:
    names = context.create_fresh_names([name or "h" for name in context.goal.binders])
    return f"intro {' '.join(names[:count])}"


def create_rintro_rule(pattern: str) -> Rule:
    def generate(context: GoalContext) -> list[str]:
        a, h, k = context.create_fresh_names(["a", "h", "h"])
        return [f"rintro {pattern.format(a=a, h=h, k=k)}"]

    return Rule(f"rintro {pattern}", generate, lambda c: c.goal.head in ("∀", "Not", "Ne"))


def list_witnesses(context: GoalContext) -> list[str]:
    witnesses = context.goal.witnesses
    numbers = [x.name for x in reversed(context.locals.values()) if x.head == "Nat"]
    successors = [f"{name} + 1" for name in numbers if name in witnesses]
    return [*witnesses, "0", *successors[:2], "1", "[]"]


def is_existential(context: GoalContext) -> bool:
    return context.goal.head == "Exists"


def create_hypothesis_rule(form: str) -> Rule:
    return Rule(form, lambda context: (form.format(h.name) for h in context.hypotheses[:5]))


def generate_obtain(context: GoalContext) -> Iterator[Candidate]:
    for rank, local in enumerate(context.hypotheses[:5]):
        if local.constructor_count == 1 and local.head != "Eq":
            a, h = context.create_fresh_names(["w" if local.head == "Exists" else "h", "h"])
            yield Candidate(f"obtain ⟨{a}, {h}⟩ := {local.name}", rank=rank)


def generate_congr_arg(context: GoalContext) -> Iterator[Candidate]:
    """From `f a = f b`, for an `f` that may be an involution. It ranks like a retrieved tactic."""
    (h,) = context.create_fresh_names(["h"])
    for local in context.hypotheses[:2]:
        for name in context.local_definitions:
            if local.side_heads == (name, name):
                yield Candidate(f"have {h} := congrArg {name} {local.name}", ("retrieved other",))


def generate_iff_applications(context: GoalContext) -> Iterator[Candidate]:
    for local in context.hypotheses[:5]:
        if local.head == "Iff":
            yield Candidate(f"apply {local.name}.mp")
            yield Candidate(f"apply {local.name}.mpr", rank=1)


def create_definition_rule(form: str) -> Rule:
    return Rule(form.format("def"), lambda context: map(form.format, context.definitions[:4]))


def create_definition_at_rule(form: str) -> Rule:
    def generate(context: GoalContext) -> list[str]:
        users = {definition.name: definition.locals for definition in context.goal.definitions}
        return [
            form.format(name, local_name)
            for local_name in reversed(context.locals)
            for name in context.definitions[:4]
            if local_name in users[name]
        ][:3]

    return Rule(form.format("def", "h"), generate)


RULES = [
    *map(create_fixed_rule, FIXED_TACTICS),
    Rule("intro all", lambda c: [format_intro(c)], lambda c: c.goal.binders),
    Rule("intro", lambda c: (format_intro(c, n) for n in (1, 2, 3)), lambda c: c.goal.binders),
    *map(create_rintro_rule, RINTRO_PATTERNS),
    Rule("witness", lambda c: (f"refine ⟨{t}, ?_⟩" for t in list_witnesses(c)), is_existential),
    Rule(
        "witness by",
        lambda c: (f"exact ⟨{term}, by grind⟩" for term in list_witnesses(c)[:3]),
        is_existential,
    ),
    Rule("exact ⟨_, rfl⟩", lambda _context: ["exact ⟨_, rfl⟩"], is_existential),
    *map(create_hypothesis_rule, HYPOTHESIS_FORMS),
    Rule("obtain", generate_obtain),
    Rule("congrArg", generate_congr_arg),
    Rule("apply iff", generate_iff_applications),
    *map(create_definition_rule, DEFINITION_FORMS),
    create_list_rule("simp only", "defs"),
    create_list_rule("simp", "defs", " at *"),
    *map(create_definition_at_rule, DEFINITION_AT_FORMS),
]
