"""Edits of whole steps: deleting one, changing an earlier one, and what the prover proposes."""

import time
from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.script.repair.arguments import generate_list_changes
from leantraj.prover.script.repair.cases import generate_binder_changes
from leantraj.prover.script.repair.failure import Edit, Failure
from leantraj.prover.script.repair.tactics import generate_relatives
from leantraj.prover.search.expansion import GoalExpansion
from leantraj.prover.search.proofs import generate_proofs

#: How many steps before the failing one may have caused its failure.
MAX_EARLIER_STEPS = 3
MAX_BRIDGES = 24


def generate_deletions(failure: Failure) -> Iterator[Edit]:
    """A step may have nothing left to do, or no goal left to work on."""
    if failure.block and failure.step and failure.run is not None:
        index, count = failure.index, len(failure.block.steps)
        has_goals = failure.command.get_run(failure.run).goal_count > 0
        stop = index + 1 if has_goals else count
        if stop - index < count:
            yield Edit("deletion", failure.replace_steps(index, stop), 1.5 * has_goals)


def generate_earlier_edits(failure: Failure) -> Iterator[Edit]:
    """An earlier step may now do more or less than the failing one expects."""
    command, block = failure.command, failure.block
    for index in range(failure.index - 1, -1, -1)[:MAX_EARLIER_STEPS] if block else ():
        assert block is not None
        nodes, cost = command.list_own_nodes(block.steps[index]), 1 + 0.2 * (failure.index - index)
        for generate in (generate_relatives, generate_list_changes, generate_binder_changes):
            for splices in generate(command.text, nodes):
                yield failure.create_edit("earlier step", splices, cost, index)
        if len(block.steps) > 1:
            yield Edit("deletion", failure.replace_steps(index, index + 1), cost + 1)


def generate_bridges(failure: Failure, expansion: GoalExpansion) -> Iterator[Edit]:
    """The prover's next steps, before the failing step or in its place."""
    assert failure.block is not None
    index, count = failure.index, len(failure.block.steps)
    if expansion.closing_step and not failure.count_remaining_lines():
        yield from generate_proof_edits(failure, expansion.closing_step.result.tactic)
    for rank, step in enumerate(expansion.rank_open_steps()[:MAX_BRIDGES] if failure.step else ()):
        tactic, cost = step.result.tactic, 1.2 + 0.03 * rank
        yield failure.create_edit("new step", failure.replace_steps(index, index, tactic), cost)
        if index + 1 < count:
            splices = failure.replace_steps(index, index + 1, tactic)
            yield Edit("new step", splices, cost, (index, index + 1))


def generate_proof_edits(failure: Failure, proof: str) -> Iterator[Edit]:
    """`proof` closes the main goal. It replaces as few steps as the other goals allow."""
    assert failure.block is not None and failure.run is not None
    index, count = failure.index, len(failure.block.steps)
    if failure.command.get_run(failure.run).goal_count == 1:
        yield Edit("new proof", failure.replace_steps(index, count, proof), 0.5, (index, count))
        return
    for stop in [*range(index + 1, count + 1)[:6], index]:
        is_structured = "\n" in proof or (failure.step and failure.step.kind == "cdot")
        text = _format_bullet(proof) if is_structured else proof
        yield Edit("new proof", failure.replace_steps(index, stop, text), 0.5)


def search_proof(failure: Failure, goal: OpenGoal, deadline: float) -> Iterator[Edit]:
    """A proof of the main goal, or of all goals at the end of a block."""
    assert failure.block is not None and failure.run is not None
    proofs = []
    goal = replace(goal, checker=replace(goal.checker, deadline=float("inf")))
    is_at_end = not failure.step or failure.is_placeholder
    result = goal.checker.run_tactic("skip")
    for index, summary in enumerate(result.goals if is_at_end else result.goals[:1]):
        subgoal = goal.select_subgoal(result, index) if index else goal
        is_hopeless = summary.is_data or subgoal.checker.find_counterexample() is not None
        found = () if is_hopeless else generate_proofs(subgoal, deadline - time.monotonic())
        if not (proof := next(iter(found), None)):
            return
        proofs.append(proof.text)
    if len(proofs) > 1:
        is_uniform = len(set(proofs)) == 1 and "\n" not in proofs[0]
        text = f"all_goals {proofs[0]}" if is_uniform else "\n".join(map(_format_bullet, proofs))
        yield Edit(
            "new proof", failure.replace_steps(failure.index, len(failure.block.steps), text)
        )
    elif proofs:
        yield from generate_proof_edits(failure, proofs[0])


def _format_bullet(proof: str) -> str:
    return "· " + indent(proof, "  ").lstrip()
