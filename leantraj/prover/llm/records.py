"""A corpus as prompts and completions, in the formats that `--llm` sends."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from leantraj.core.steps import NO_GOALS, Proof, Step
from leantraj.prover.llm.prompts import Query, format_completion, format_prompt
from leantraj.prover.llm.request import MAX_PREMISE_CHARACTERS, PREMISE_COUNT
from leantraj.prover.llm.settings import PromptFormat

#: These act on goals other than the first, so they change meaning once bullets are dropped.
_MULTI_GOAL_TACTICS = ("all_goals", "any_goals", "rotate_", "repeat", "swap", "pick_goal")


def generate_records(
    proofs: Iterable[Proof], prompt_format: PromptFormat, lemma_types: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    """A prompt's premises are the lemmas that the module's earlier proofs named last."""
    module, recent = None, dict[str, None]()
    for proof in proofs:
        if proof.module != module:
            module, recent = proof.module, {}
        premises = tuple(
            f"{name} : {text}" if 0 < len(text) <= MAX_PREMISE_CHARACTERS else name
            for name in list(recent)[: -PREMISE_COUNT - 1 : -1]
            for text in [lemma_types.get(name, "")]
        )
        imports_mathlib = (module or "Mathlib").startswith("Mathlib")
        for state, earlier, tactics in _generate_examples(proof, prompt_format):
            query = Query(state, premises, earlier, proof.id, imports_mathlib)
            yield {
                "id": proof.id,
                "prompt": format_prompt(query, prompt_format),
                "completion": format_completion(tactics, prompt_format),
            }
        for name in (name for step in proof.steps for name in step.lemmas):
            recent.pop(name, None)
            recent[name] = None


def _generate_examples(
    proof: Proof, prompt_format: PromptFormat
) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """The state, the earlier tactics and the expected tactics of each example."""
    if prompt_format == "whole-proof":
        if text := format_whole_proof(proof):
            yield proof.steps[0].state_before, (), text
        return
    has_children = {step.parent for step in proof.steps if _is_nested(proof, step)}
    written: list[str] = []
    for step in proof.steps:
        if step.replayable is not False and step.state_before != NO_GOALS:
            yield step.state_before, tuple(written), dedent_tactic(step)
        written += [step.tactic] * (step.index not in has_children)


def dedent_tactic(step: Step) -> str:
    first, *rest = step.tactic.split("\n")
    widths = (min(step.column or 0, len(line) - len(line.lstrip())) for line in rest)
    return "\n".join([first, *(line[width:] for line, width in zip(rest, widths, strict=True))])


def format_whole_proof(proof: Proof) -> str | None:
    """The top-level tactics in sequence, if they lead from one goal to none in that order."""
    steps = [step for step in proof.steps if step.depth == 0]
    # A step with arms is not replayable by itself, but its text holds the arms.
    parents = {step.parent for step in proof.steps if _is_nested(proof, step)}
    leaves = (step for step in proof.steps if step.index not in parents)
    if not (proof.complete and steps) or any(step.replayable is False for step in leaves):
        return None
    pending = _split_goals(steps[0].state_before)
    if len(pending) != 1:
        return None
    for step in steps:
        before = _split_goals(step.state_before)
        has_other_scope = step.tactic.startswith(_MULTI_GOAL_TACTICS) and before != pending
        if pending[: len(before)] != before or has_other_scope:
            return None
        nested = (s for s in proof.steps if s.parent == step.index and _is_nested(proof, s))
        closed_inside = {goal for child in nested for goal in _split_goals(child.state_before)[:1]}
        pending[: len(before)] = [
            g for g in _split_goals(step.state_after) if g not in closed_inside
        ]
    return None if pending else "\n".join(map(dedent_tactic, steps))


def _is_nested(proof: Proof, step: Step) -> bool:
    return step.parent is not None and proof.steps[step.parent].depth < step.depth


def _split_goals(state: str) -> list[str]:
    """Without their `case` lines, which a bullet or an arm may change."""
    goals = state.split("\n\n") if state != NO_GOALS else []
    return [goal.partition("\n")[2] if goal.startswith("case ") else goal for goal in goals]
