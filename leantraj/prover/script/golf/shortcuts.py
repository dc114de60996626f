"""Candidate rewrites that the prover finds: one step, or a short proof, for a stretch of steps."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from math import inf

from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.script.command import Block, OpenCommand
from leantraj.prover.script.golf.rewrites import Rewrite, rewrite_steps
from leantraj.prover.search.proofs import generate_proofs
from leantraj.prover.suggest import expand_goal

#: A `simp` that leaves a goal breaks whenever the simp set changes.
_FLEXIBLE = re.compile(r"\b(simp|simp_all|norm_num|aesop)\b(?! only)")
#: How many of the states after a step are compared with the results of the prover's steps.
MAX_STRETCH_LENGTH = 12


def generate_shortcuts(
    command: OpenCommand, block: Block, index: int, deadline: float, policy: PolicyRunner | None
) -> Iterator[Rewrite]:
    """Each step from the state before the step `index` that reaches one of the later states."""
    run, count = block.runs[index], len(block.steps)
    assert run is not None
    goal = command.open_goal(run, deadline, policy)
    stops: dict[tuple[int, ...], int] = {(): count}
    checker = goal.checker
    for stop in range(index + 1, min(count, index + MAX_STRETCH_LENGTH + 1)):
        result = checker.run_tactic(command.extract_edited_steps(block, stop - 1, stop - 1, []))
        if result.status != "ok":
            break
        checker = checker.apply_tactic(result.tactic)
        stops[tuple(summary.key for summary in result.goals)] = stop
    for step in sorted(expand_goal(goal).steps, key=lambda step: step.complexity_key):
        result = step.result
        end = stops.get(tuple(summary.key for summary in result.goals))
        if end and (result.closes or not _FLEXIBLE.search(result.tactic)):
            rewrite = rewrite_steps(command, block, index, end, result.tactic, 1.0)
            yield rewrite._replace(is_speculative=True)


def generate_new_proof(
    command: OpenCommand, block: Block, index: int, deadline: float, policy: PolicyRunner | None
) -> Iterator[Rewrite]:
    run = block.runs[index]
    assert run is not None
    goal = command.open_goal(run, inf, policy)
    with suppress(StopIteration):
        proof = next(generate_proofs(goal, deadline - time.monotonic()))
        yield rewrite_steps(command, block, index, len(block.steps), proof.text, 1.0)


def generate_explicit_simp(
    command: OpenCommand, block: Block, index: int, deadline: float, policy: PolicyRunner | None
) -> Iterator[Rewrite]:
    """`simp only` with the lemmas that `simp` uses, which saves the search for them."""
    run, text = block.runs[index], command.get_text(block.steps[index])
    if run is not None and (match := re.match(r"simp(a|_all)?\b(?! only)", text)):
        checker = command.create_checker(run, deadline)
        result = checker.run_tactic(f"{match[0]}?{text[match.end() :]}")
        if result.status == "ok" and " only" in result.tactic:
            yield rewrite_steps(
                command, block, index, index + 1, " ".join(result.tactic.split()), 1
            )
