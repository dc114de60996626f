"""Inductions and case splits, alone and with automation on the goals that they leave."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from leantraj.core.goal import Local
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.automation import TERMINAL_RULES
from leantraj.prover.rules.rule import Candidate, Rule

#: How many candidates of each rule are also combined with the terminal tactics.
COMBINED_COUNT = 3


def list_data(context: GoalContext) -> list[Local]:
    """The variables of inductive types: those in the target first, and then the latest."""
    data = (x for x in reversed(context.locals.values()) if x.constructor_count and not x.is_proof)
    return sorted(data, key=lambda local: not local.is_in_target)


def list_recursive_data(context: GoalContext) -> list[Local]:
    return [local for local in list_data(context) if local.is_recursive][:4]


def list_derivations(context: GoalContext) -> list[Local]:
    return [local for local in context.hypotheses if local.is_recursive]


def format_generalizing(context: GoalContext, major: Local) -> str:
    fixed = (major.name, *(major.dependencies if major.is_proof else ()))
    others = " ".join(
        x.name
        for x in context.locals.values()
        if not x.is_proof and x.is_in_target and x.head and x.name not in fixed
    )
    return f"induction {major.name}" + f" generalizing {others}" * bool(others)


def format_term_splits(context: GoalContext, head: str, terms: Iterable[str]) -> Iterator[str]:
    (h,) = context.create_fresh_names(["h"])
    return (f"{head} {h} : {term}" for term in terms)


def generate_double_cases(context: GoalContext) -> Iterator[str]:
    if len(data := list_data(context)) > 1:
        yield f"cases {data[1].name} <;> cases {data[0].name}"


def generate_fun_induction(context: GoalContext) -> list[str]:
    recursive = {d.name for d in context.goal.definitions if d.kind == "recursive"}
    return [f"fun_induction {name}" for name in context.definitions[:8] if name in recursive][:3]


def add_terminal_tactics(rule: Rule) -> Rule:
    def generate(context: GoalContext) -> Iterator[Candidate]:
        splits = list(rule.propose(context))
        terminals = [c for r in TERMINAL_RULES for c in r.propose(context)] if splits else []
        for split in splits:
            yield split
            if split.rank < COMBINED_COUNT:
                yield from map(split.combine_with, terminals)

    return replace(rule, generate=generate)


SPLIT_RULES = [
    Rule("induction", lambda c: (f"induction {x.name}" for x in list_recursive_data(c))),
    Rule(
        "induction generalizing",
        lambda c: (format_generalizing(c, x) for x in list_recursive_data(c)),
    ),
    Rule("induction proof", lambda c: (f"induction {h.name}" for h in list_derivations(c))),
    Rule("induction proof", lambda c: (format_generalizing(c, h) for h in list_derivations(c))),
    Rule("cases", lambda c: (f"cases {x.name}" for x in list_data(c)[:4])),
    Rule(
        "cases proof",
        lambda c: [f"cases {h.name}" for h in c.hypotheses if h.constructor_count is not None][:3],
    ),
    Rule("cases term", lambda c: format_term_splits(c, "cases", c.goal.scrutinees)),
    Rule("by_cases", lambda c: format_term_splits(c, "by_cases", c.goal.conditions)),
    Rule("cases two", generate_double_cases),
    Rule("fun_induction", generate_fun_induction),
    Rule("fun_cases", lambda c: (f"fun_cases {name}" for name in c.definitions[:2])),
    Rule("unfold <;> split", lambda c: (f"unfold {name} <;> split" for name in c.definitions[:2])),
    Rule("split", lambda _context: ["split"]),
    Rule("ext", lambda _context: ["ext"], lambda c: c.goal.head == "Eq"),
    Rule("constructor", lambda _context: ["constructor"], lambda c: c.goal.head != "Eq"),
]
RULES = list(map(add_terminal_tactics, SPLIT_RULES))
