"""Lean's automation, alone and with the goal's definitions and lemmas."""

from collections.abc import Callable, Sequence
from itertools import product

from leantraj.prover.context import GoalContext
from leantraj.prover.rules.rule import Rule, create_fixed_rule, format_tactic

FIXED_TACTICS = (
    "rfl", "assumption", "trivial", "contradiction", "omega", "decide", "simp", "simp_all",
    "simp [*]", "simp +arith", "simp +contextual", "dsimp only", "ac_rfl", "norm_cast",
    "infer_instance", "solve_by_elim", "bv_omega", "lia", "grind", "grind +locals",
    "simp_all <;> omega", "simp <;> grind", "decide +revert",
)  # fmt: skip

type ArgumentList = Callable[[GoalContext], Sequence[str]]
#: The argument lists that a rule's id names between its brackets.
ARGUMENTS: dict[str, ArgumentList] = {
    "*": lambda _context: ["*"],
    "local": lambda context: context.local_definitions,
    "defs": lambda context: context.definitions[:4],
    "safe": lambda context: context.simp_screening.safe,
    "3 safe": lambda context: context.simp_screening.safe[:3],
    "useful": lambda context: context.simp_screening.useful,
    "2 useful": lambda context: context.simp_screening.useful[:2],
}


def create_list_rule(head: str, arguments: str, suffix: str = "") -> Rule:
    """The rule `head [arguments]suffix`, where `arguments` are keys of `ARGUMENTS`."""

    def generate(context: GoalContext) -> list[str]:
        items = [item for key in arguments.split(", ") for item in ARGUMENTS[key](context)]
        return [format_tactic(head, items) + suffix]

    return Rule(f"{head} [{arguments}]{suffix}", generate)


def format_grind(definitions: Sequence[str], lemmas: Sequence[str]) -> str:
    """`+lax` ignores a lemma in which `grind` finds no pattern."""
    return format_tactic("grind +lax" if len(lemmas) > 1 else "grind", [*definitions, *lemmas])


def create_grind_rules(lemma_count: int) -> list[Rule]:
    return [
        Rule(f"grind [{lemma_count} lemmas]", lambda c: [format_grind([], c.lemmas[:lemma_count])]),
        Rule(
            f"grind [defs, {lemma_count} lemmas]",
            lambda c: [format_grind(c.definitions[:4], c.lemmas[:lemma_count])],
        ),
    ]


def list_grind_definitions(context: GoalContext) -> list[str]:
    definitions = context.goal.definitions
    predicates = [d.name for d in definitions if d.kind == "predicate" and d.is_in_file]
    return [*context.local_definitions, *predicates]


#: The terminal rules that use no lemma.
UNFOLDING_RULES = [
    create_list_rule("simp_all", "local"),
    create_list_rule("simp", "local, *"),
    Rule("grind [local]", lambda c: [format_tactic("grind", list_grind_definitions(c))]),
]
#: These are also tried on all the goals that a case split leaves.
TERMINAL_RULES = [
    *UNFOLDING_RULES,
    Rule(
        "simp_all [local, lemmas]",
        lambda c: [format_tactic("simp_all", [*c.local_definitions, *c.simp_screening.safe[:4]])],
    ),
    Rule(
        "grind [local, lemmas]", lambda c: [format_grind(list_grind_definitions(c), c.lemmas[:6])]
    ),
    create_fixed_rule("rfl"),
]
RULES = [
    *map(create_fixed_rule, FIXED_TACTICS),
    *TERMINAL_RULES,
    *(
        create_list_rule(*pair)
        for pair in product(("simp", "simp_all", "grind"), ("local", "defs"))
    ),
    *(rule for lemma_count in (3, 8, 20) for rule in create_grind_rules(lemma_count)),
    *(
        create_list_rule(head, prefix + lemmas)
        for head in ("simp", "simp_all")
        for lemmas in ("3 safe", "safe", "2 useful", "useful")
        for prefix in ("", "local, ")
    ),
    *(create_list_rule("simp", f"{arguments}, *") for arguments in ("defs", "safe", "defs, safe")),
    create_list_rule("simp +arith", "defs, *"),
    create_list_rule("simp only", "2 useful"),
    Rule("solve_by_elim [lemmas]", lambda c: [format_tactic("solve_by_elim", c.lemmas[:6])]),
    Rule(
        "simp_all [useful] <;> grind",
        lambda c: [f"{format_tactic('simp_all', c.simp_screening.useful[:3])} <;> grind"],
    ),
    Rule(
        "simp only [lemmas]", lambda c: (format_tactic("simp only", c.lemmas[:n]) for n in (2, 3))
    ),
    Rule("rw [lemmas]", lambda c: (format_tactic("rw", c.lemmas[:n]) for n in (2, 3))),
    Rule(
        "simpa [defs] using",
        lambda c: (
            f"{format_tactic('simpa', c.definitions[:4])} using {h.name}" for h in c.hypotheses[:2]
        ),
    ),
    create_list_rule("simp_all", "defs", " <;> omega"),
    create_list_rule("simp_all", "defs", " <;> grind"),
    create_list_rule("simp only", "defs", " <;> grind"),
]
