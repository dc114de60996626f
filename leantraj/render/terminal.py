"""Suggestions and proofs as text."""

import os
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.table import Table

from leantraj._util.terminal import escape_controls, get_console
from leantraj.render.formatting import (
    abbreviate_text,
)
from leantraj.render.printing import print_code, print_wrapped

if TYPE_CHECKING:
    from leantraj.core.results import (
        Attempt,
        FileResult,
        Suggestion,
        SuggestResult,
        Usage,
    )


def print_suggestions(suggestions: Sequence[Suggestion]) -> None:
    for rank, suggestion in enumerate(suggestions, 1):
        get_console().print()
        print_code(suggestion.tactic, f"{rank:>2}  {suggestion.score:.2f}  ")
        print_wrapped((suggestion.reason, "green" if suggestion.closes else "dim"), indent=10)
        if suggestion.also:
            print_wrapped(
                (f"also: {'  |  '.join(suggestion.also)}", "dim"), indent=10, hanging_indent=6
            )
        for goal in suggestion.goals[:3]:
            print_wrapped(
                "⊢ " + " ".join(goal.partition("⊢")[2].split()), indent=10, hanging_indent=2
            )
        if len(suggestion.goals) > 3:
            print_wrapped((f"and {len(suggestion.goals) - 3} more goals", "dim"), indent=10)


def print_suggest_result(result: SuggestResult) -> None:
    print_wrapped(result.goal)
    print_suggestions(result.suggestions)
    if not result.suggestions:
        print_wrapped("\nLean accepted no candidate.")
    for suggestion in result.rejected:
        get_console().print()
        print_code(suggestion.tactic, " ✗  ", "")
        print_wrapped(
            (f"{suggestion.status}: {abbreviate_text(suggestion.error.strip())}", "red"), indent=4
        )
    _print_usage(result.usage)


def _print_usage(usage: Usage | None) -> None:
    if usage:
        print_wrapped(
            (f"model requests: {usage.requests}, tokens: {usage.tokens:,}", "dim"), indent=2
        )


def print_attempt(attempt: Attempt) -> None:
    style = {"proved": "green", "conditional": "yellow", "unproved": "red"}[attempt.status]
    status = attempt.status + (f" on {', '.join(attempt.admitted)}" if attempt.admitted else "")
    location = f"line {attempt.line}" + (f", {attempt.theorem}" if attempt.theorem else "")
    print_wrapped(
        (f"{location}: ", "bold"),
        (status, style),
        (f" ({attempt.seconds:.1f} s)", "dim"),
        hanging_indent=2,
    )
    if attempt.proof:
        print_code(attempt.proof, "  ", "")
    _print_usage(attempt.usage)
    if attempt.note:
        print_wrapped((attempt.note, "dim"), indent=2)


def print_prove_summary(results: Sequence[FileResult]) -> None:
    if not results:
        print_wrapped("No file has a `sorry`.")
        return
    statuses = ("proved", "conditional", "unproved")
    table = Table(box=None, header_style="dim", pad_edge=False)
    table.add_column("file", overflow="fold")
    for title in (*statuses, "errors"):
        table.add_column(title, justify="right")
    groups = [(os.path.relpath(r.file) + " (written)" * r.written, [r]) for r in results]
    for label, group in [*groups, ("total", list(results))]:
        counts = Counter[str](attempt.status for result in group for attempt in result.attempts)
        error_count = sum(len(result.errors) for result in group)
        table.add_row(escape_controls(label), *(str(counts[s]) for s in statuses), str(error_count))
    get_console().print()
    get_console().print(table)
