"""Checking the facts of a goal one by one, and adding those that hold in a single step."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import LimitedTactic
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.bounds import generate_bounds
from leantraj.prover.forward.fact import NAME, Fact
from leantraj.prover.forward.functions import generate_function_facts
from leantraj.prover.forward.instances import generate_instances
from leantraj.prover.forward.lemmas import generate_lemma_instances

FACT_GENERATORS: list[Callable[[GoalContext], Iterator[Fact]]] = [
    generate_instances,
    generate_lemma_instances,
    generate_function_facts,
    generate_bounds,
]
MAX_FACTS = 20
_HAVE = re.compile(r"^have \S+ (.*)", re.MULTILINE)


def generate_new_facts(context: GoalContext) -> Iterator[Fact]:
    """The facts that no earlier step of the proof has added."""
    added = {line for tactic in context.location.written for line in _HAVE.findall(tactic)}
    for generate in FACT_GENERATORS:
        with suppress(ArithmeticError):
            for fact in generate(context):
                lines = {_HAVE.findall(tactic)[0] for tactic in fact}
                if lines and added.isdisjoint(lines):
                    added |= lines
                    yield fact


def screen_facts(checker: Checker, context: GoalContext, heartbeat_limit: int) -> str:
    """The tactics for the facts that Lean accepts, or one that closes the goal, or nothing."""
    facts = list(islice(generate_new_facts(context), MAX_FACTS))
    names = context.create_fresh_names(["h"] * len(facts))
    accepted: dict[int, str] = {}
    pending, attempt = list(range(len(facts))), 0
    while pending := [i for i in pending if i not in accepted and attempt < len(facts[i])]:
        tactics = [facts[index][attempt].replace(NAME, names[index]) for index in pending]
        results = checker.run_tactics([LimitedTactic(text, heartbeat_limit) for text in tactics])
        for index, result in zip(pending, results, strict=False):
            if result.closes:
                return result.tactic
            if result.status == "ok":
                is_trivial = result.goals[0].shape == context.goal.shape
                accepted[index] = "" if is_trivial else result.tactic
        attempt += 1
    return "\n".join(accepted[index] for index in sorted(accepted) if accepted[index])
