"""Steps that lose nothing: introducing, destructuring, substituting and unfolding."""

from collections.abc import Iterator

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.mathlib.base import (
    concludes,
    create_rule,
    format_location,
    has_numbers,
)
from leantraj.prover.rules.rule import SAFE_STEP_COST, format_tactic

#: The lemmas that state a predicate in terms that `omega` and the other rules read.
_UNFOLDING = {
    "Nat.ModEq": ["Nat.ModEq"], "Int.ModEq": ["Int.ModEq"], "Real.logb": ["Real.logb"],
    "IsLeast": ["IsLeast", "mem_lowerBounds", "Set.mem_setOf_eq"],
    "IsGreatest": ["IsGreatest", "mem_upperBounds", "Set.mem_setOf_eq"],
    "Even": ["Nat.even_iff", "Int.even_iff"], "Odd": ["Nat.odd_iff", "Int.odd_iff"],
    "Nat.Coprime": ["Nat.coprime_iff_gcd_eq_one"],
    "ExistsUnique": ["ExistsUnique"],
    **{f"Function.{n}": [f"Function.{n}"] for n in ("Injective", "Surjective", "Bijective")},
}  # fmt: skip
#: Predicates that have lemmas of their own, and so are unfolded only as an alternative.
_MONOTONICITY = ("Monotone", "StrictMono", "Antitone", "StrictAnti", "MonotoneOn", "StrictMonoOn")
_MEMBERSHIP = {
    "setOf": "Set.mem_setOf_eq", "Finset.range": "Finset.mem_range", "Finset.Icc": "Finset.mem_Icc",
    "Finset.filter": "Finset.mem_filter", "Set.Icc": "Set.mem_Icc", "Set.Ioo": "Set.mem_Ioo",
}  # fmt: skip


def suggest_name(statement: Term) -> str:
    """`hx` for a hypothesis whose first variable is `x`."""
    names = (local.text for local in terms.collect_locals(statement) if local.type != "→")
    return "h" + next((name for name in names if len(name) == 1), "")


def generate_destructuring(context: GoalContext) -> Iterator[str]:
    """One `obtain` for each conjunction or existential among the hypotheses."""
    stems: list[str] = []

    def create_pattern(term: Term) -> list[str]:
        if term.head == "And":
            left, right = map(create_pattern, term.args)
            return [left[0] if len(left) == 1 else f"⟨{', '.join(left)}⟩", *right]
        is_existential = term.head == "Exists" and term.args[0].head == "fun"
        stems.append(term.args[0].args[0].text or "x" if is_existential else suggest_name(term))
        return ["{}", *create_pattern(term.args[0].args[1])] if is_existential else ["{}"]

    patterns = [
        (name, create_pattern(term))
        for name, term in context.terms.hypotheses
        if term.head == "And" or (term.head == "Exists" and term.args[0].head == "fun")
    ]
    names = iter(context.create_fresh_names(stems))
    lines = [
        f"obtain ⟨{', '.join(parts).format(*(next(names) for _ in range(size)))}⟩ := {name}"
        for name, parts in patterns
        for size in ["".join(parts).count("{}")]
    ]
    if lines:
        yield "\n".join(lines)


def generate_substitution(context: GoalContext) -> Iterator[str]:
    eliminated: dict[Term, str] = {}
    for name, term in context.terms.hypotheses:
        for side, other in (term.args, term.args[::-1]) if term.head == terms.EQ else ():
            is_variable = side.head == "local" and side not in terms.collect_locals(other)
            if is_variable and side not in eliminated and name not in eliminated.values():
                eliminated[side] = name
    if names := list(eliminated.values()):
        yield f"subst {' '.join(names)}"
        yield f"subst {names[0]}"


def get_defined_symbol(statement: Term) -> Term | None:
    """The local that `∀ x, f x = …` or `∀ x, x ∈ s ↔ …` defines without recursion."""
    binders, conclusion = terms.split_binders(statement)
    if not binders or conclusion.head not in (terms.EQ, "Iff"):
        return None
    left, right = conclusion.args
    if left.head not in ("apply", "Membership.mem") or any(b.head == "→" for b in binders):
        return None
    symbol, *arguments = left.args
    is_definition = arguments == [binder.args[0] for binder in binders] and symbol.head == "local"
    return symbol if is_definition and symbol not in terms.collect_locals(right) else None


def generate_definition_rewrites(context: GoalContext) -> Iterator[str]:
    for name, statement in context.terms.hypotheses:
        if symbol := get_defined_symbol(statement):
            users = [
                n
                for n, term in [*context.terms.hypotheses, ("⊢", context.terms.target)]
                if n != name and _applies(term, symbol)
            ]
            if users:
                yield f"simp only [{name}]" + f" at {' '.join(users)}" * (users != ["⊢"])
                return


def _applies(statement: Term, symbol: Term) -> bool:
    uses = (t for t in terms.generate_subterms(statement) if t.head in ("apply", "Membership.mem"))
    return any(term.args[0] == symbol for term in uses)


def generate_local_unfolding(context: GoalContext) -> Iterator[str]:
    """The user's definitions and the monotonicity predicates, wherever they occur."""
    names = {*context.local_definitions, *_MONOTONICITY}
    definitions = [d for d in context.goal.definitions if d.name in names]
    hypotheses = [
        h.name for h in context.hypotheses[::-1] if any(h.name in d.locals for d in definitions)
    ]
    in_target = [d.name for d in definitions if d.is_in_target]
    if definitions:
        location = f" at {' '.join(hypotheses)}" + " ⊢" * bool(in_target)
        yield format_tactic("simp only", (d.name for d in definitions)) + location * bool(
            hypotheses
        )


def list_unfolding_lemmas(term: Term) -> list[str]:
    if term.head == "Membership.mem":
        collection = term.args[0]
        if collection.head not in ("Insert.insert", "Singleton.singleton"):
            return [_MEMBERSHIP[collection.head]] if collection.head in _MEMBERSHIP else []
        if collection.type.startswith("Set"):
            return ["Set.mem_insert_iff", "Set.mem_singleton_iff"]
        return ["Finset.mem_insert", "Finset.mem_singleton"]
    return _UNFOLDING.get(term.head, [])


def generate_unfolding(context: GoalContext) -> Iterator[str]:
    if (location := format_location(context, list_unfolding_lemmas)) is not None:
        subterms = (t for s in context.terms.statements for t in terms.generate_subterms(s))
        lemmas = (lemma for term in subterms for lemma in list_unfolding_lemmas(term))
        yield format_tactic("simp only", lemmas) + location


def generate_conjunction_split(context: GoalContext) -> Iterator[str]:
    term, size = context.terms.target, 2
    while (term := term.args[1]).head == "And":
        size += 1
    yield "constructor" if size == 2 else f"refine ⟨{', '.join(['?_'] * size)}⟩"


def generate_intro(context: GoalContext) -> Iterator[str]:
    binders = terms.split_binders(context.terms.target)[0]
    defaults = [*(suggest_name(binder.args[0]) for binder in binders), "h"]
    stems = [name or stem for name, stem in zip(context.goal.binders, defaults, strict=False)]
    if stems:
        yield f"intro {' '.join(context.create_fresh_names(stems))}"


def is_unfolding_safe(context: GoalContext) -> bool:
    """Whether unfolding leaves a goal about numbers alone."""
    in_file = [definition for definition in context.goal.definitions if definition.is_in_file]
    is_numeric = any(local.head in ("Real", "Rat", "Int", "∀") for local in context.locals.values())
    return (has_numbers(context) or (is_numeric and bool(in_file))) and all(
        d.kind == "function" for d in in_file
    )


RULES = [
    create_rule(
        "unfold definitions", generate_local_unfolding, is_unfolding_safe, step_cost=SAFE_STEP_COST
    ),
    create_rule("destructure", generate_destructuring, has_numbers, step_cost=SAFE_STEP_COST),
    create_rule("introduce", generate_intro, has_numbers, step_cost=SAFE_STEP_COST),
    create_rule("substitute", generate_substitution, has_numbers, step_cost=SAFE_STEP_COST),
    create_rule("rewrite by definitions", generate_definition_rewrites, step_cost=SAFE_STEP_COST),
    create_rule("unfold predicates", generate_unfolding, has_numbers, step_cost=SAFE_STEP_COST),
    create_rule(
        "split conjunction",
        generate_conjunction_split,
        lambda context: has_numbers(context) and concludes("And")(context),
        step_cost=SAFE_STEP_COST,
    ),
    create_rule(
        "constructor",
        applies=lambda context: has_numbers(context) and concludes("Iff")(context),
        step_cost=SAFE_STEP_COST,
    ),
    create_rule("unfold definitions", generate_local_unfolding, step_cost=0.3),
    create_rule("destructure", generate_destructuring, step_cost=0.5),
    create_rule("introduce", generate_intro, step_cost=0.5),
]
