"""Adding to a trace what its author can act on: unused and costly steps, and shortcuts."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from textwrap import dedent

from msgspec import structs

from leantraj.core.results import Shortcut, Trace
from leantraj.lean.document import Document

MAX_COSTLY_STEPS = 3
#: The least that a costly step takes: a share of the heartbeats, a multiple of the mean, a count.
COSTLY_SHARE, COSTLY_FACTOR, MIN_COSTLY_HEARTBEATS = 0.1, 1.5, 10
SHORTCUT_TIMEOUT_SECONDS = 30.0


def add_costs(trace: Trace, heartbeats: Sequence[int], unused: Sequence[bool]) -> None:
    """`heartbeats` include those of the steps inside a step."""
    own, enclosing = list(heartbeats), list[int]()
    for step, count in zip(trace.steps, heartbeats, strict=True):
        del enclosing[step.depth :]
        if enclosing:
            own[enclosing[-1]] = max(own[enclosing[-1]] - count, 0)
        enclosing.append(step.index)
    share = max(COSTLY_SHARE, COSTLY_FACTOR / max(len(own), 1))
    threshold = max(share * sum(own), MIN_COSTLY_HEARTBEATS, *sorted(own)[-MAX_COSTLY_STEPS:][:1])
    trace.steps = [
        structs.replace(step, heartbeats=count, unused=is_unused, costly=count >= threshold)
        for step, count, is_unused in zip(trace.steps, own, unused, strict=True)
    ]


def add_shortcuts(trace: Trace, document: Document, offset: int) -> None:
    """`offset` is that of the traced command."""
    from leantraj.prover.script.command import OpenCommand
    from leantraj.prover.script.golf.golfer import Golfer, NotGolfableError
    from leantraj.prover.script.splices import get_column

    trace.shortcuts = []
    document = replace(document, source=document.source.replace("\r\n", "\n"))
    command = OpenCommand.open(document, offset)
    try:
        golfer = Golfer(command, "tokens", SHORTCUT_TIMEOUT_SECONDS)
    except NotGolfableError as error:
        trace.notes.append(f"No shortcut was sought. {error}")
        return
    positions = sorted((step.line or 0, step.column or 0, step.index) for step in trace.steps)

    def count_earlier_steps(offset: int) -> int:
        return bisect_left(positions, (command.get_line(offset), get_column(command.text, offset)))

    for rewrite, saved_tokens in golfer.generate_independent_rewrites():
        block, first, stop, replacement = (
            rewrite.block,
            rewrite.first,
            rewrite.stop,
            rewrite.replacement,
        )
        low, high = map(count_earlier_steps, (block.steps[first].start, block.steps[stop - 1].stop))
        indexes = [index for *_, index in positions[min(low, high - 1) : high]]
        if replacement is None:
            replacement = dedent(command.extract_edited_steps(block, first, first, rewrite.splices))
        if indexes:
            trace.shortcuts.append(Shortcut(min(indexes), max(indexes), replacement, saved_tokens))
    trace.shortcuts.sort(key=lambda shortcut: shortcut.first)
