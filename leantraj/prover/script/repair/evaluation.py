"""Checking edits in Lean, and measuring how far each gets past a failure."""

import time
from collections.abc import Iterable, Iterator
from itertools import batched, groupby
from typing import NamedTuple

from leantraj.lean.protocol import LimitedTactic, VariantResult
from leantraj.prover.script.repair.failure import PLACEHOLDER, Edit, Failure
from leantraj.prover.script.splices import apply_splices, shift_offset

#: The edits are checked in groups, so that one that works ends the checks early.
BATCH_SIZE = 8
#: Of the edits that pass their screening in one call, this many are checked in the whole command.
MAX_SCREENED_SURVIVORS = 12
MAX_SCREENING_HEARTBEATS = 30_000


class Progress(NamedTuple):
    edit: Edit
    text: str
    #: Whether the failing block now has no error.
    is_resolved: bool
    #: How many steps after the failing one now succeed.
    passed_steps: int = 0
    #: How many errors remain, if it is resolved.
    error_count: int = 0
    #: The next failure, if the command need not be elaborated again to find it.
    next_failure: Failure | None = None


def evaluate_edits(
    failure: Failure, edits: Iterable[Edit], tried: set[str], deadline: float, grace_seconds: float
) -> Iterator[Progress]:
    """The edits that make progress, the cheapest first. `tried` gains each text that is checked.

    The check of a whole command, which is already known to be promising, gets `grace_seconds` more.
    """
    command, survivor_count = failure.command, 0
    allowed = (edit for edit in edits if all(map(command.allows_splice, edit.splices)))
    for batch in batched(sorted(allowed, key=lambda edit: edit.cost), BATCH_SIZE, strict=False):
        if time.monotonic() > deadline:
            return
        is_full = survivor_count >= MAX_SCREENED_SURVIVORS
        selected = [edit for edit in batch if not (is_full and edit.screened_steps)]
        variants: dict[str, Edit] = {}
        for edit, closes_block in _screen_edits(failure, selected, deadline):
            text = apply_splices(command.text, failure.combine_splices(edit))
            if closes_block and (next_failure := failure.find_next(edit)):
                yield Progress(edit, text, is_resolved=True, next_failure=next_failure)
            elif text not in tried:
                variants.setdefault(text, edit)
        survivor_count += sum(bool(edit.screened_steps) for edit in variants.values())
        results = command.check_variants(list(variants), deadline + grace_seconds)
        for (text, edit), result in zip(variants.items(), results, strict=False):
            tried.add(text)
            if result.is_complete and (progress := _measure_progress(failure, edit, text, result)):
                yield progress


def _screen_edits(
    failure: Failure, edits: list[Edit], deadline: float
) -> Iterator[tuple[Edit, bool]]:
    """Those whose steps run, each with whether they are known to complete the block."""
    command, block = failure.command, failure.block
    for steps, group in groupby(edits, lambda edit: edit.screened_steps):
        if not (steps and block) or (run := block.runs[steps[0]]) is None:
            yield from ((edit, False) for edit in group)
            continue
        pending = list(group)
        texts = (
            command.extract_edited_steps(block, steps[0], steps[1], e.splices) for e in pending
        )
        limit = None if pending[0].kind == "new proof" else MAX_SCREENING_HEARTBEATS
        candidates = [LimitedTactic(text, limit) for text in texts]
        results = command.create_checker(run, deadline).run_tactics(candidates)
        for edit, result in zip(pending, results, strict=True):
            if result.status == "ok" and not (steps[1] == len(block.steps) and result.goals):
                yield (
                    edit,
                    block.must_close and steps[1] + 1 >= len(block.steps) and not result.goals,
                )


def _measure_progress(
    failure: Failure, edit: Edit, text: str, result: VariantResult
) -> Progress | None:
    if not result.errors:
        return Progress(edit, text, is_resolved=True)
    first = min(result.errors, key=lambda error: error.position)
    error, splices = failure.error, failure.combine_splices(edit)
    if "syntax" in (error.kind, first.kind):
        is_later = first.kind != "syntax" or first.start > shift_offset(error.stop, splices)
        return Progress(edit, text, False) if error.kind == "syntax" and is_later else None
    if first.position > shift_offset(failure.get_closing_stop(), splices):
        is_fewer = len(result.errors) < len(failure.command.outline.errors)
        return Progress(edit, text, bool(failure.block) or is_fewer, 0, len(result.errors))
    stop = failure.step.stop if failure.is_nested and failure.step else error.stop
    is_later = first.position >= shift_offset(stop, splices)
    if error.kind == "unsolved_goals" and not failure.is_nested:
        is_later = edit.kind == "new proof" and is_later
    is_known = edit.kind in ("rename", "omitted lemma") and first.kind != "unknown_name"
    has_new_goal = first.kind == "unsolved_goals" and any(
        PLACEHOLDER in s.text for s in edit.splices
    )
    if not (is_later or is_known or has_new_goal or edit.screened_steps):
        return None
    later_steps = failure.block.steps[failure.index + 1 :] if failure.block else []
    kept = (s for s in later_steps if not any(a <= s.start < b for a, b, _ in splices))
    passed = sum(shift_offset(step.stop, splices) <= first.position for step in kept)
    return Progress(edit, text, False, passed)
