"""A trace as text, a step at a time."""

from collections.abc import Iterator

from msgspec import structs
from rich.table import Table

from leantraj._util.terminal import get_console
from leantraj.core.results import GoalChange, Trace, TracedStep
from leantraj.delta.changes import Spans, find_changed_spans
from leantraj.render.formatting import (
    abbreviate_text,
    format_cost,
    format_movement,
    format_number,
    format_step_range,
    format_summary,
    list_added_words,
    list_markers,
)
from leantraj.render.printing import print_code, print_wrapped
from leantraj.render.terminal import print_suggestions

MAX_ALTERNATIVES, MAX_TOKENS, MAX_GOALS = 3, 24, 6


def _split_at_spans(line: str, spans: Spans, style: str) -> Iterator[tuple[str, str]]:
    offset = 0
    for start, stop in spans:
        yield from [(line[offset:start], style), (line[start:stop], f"bold underline {style}")]
        offset = stop
    yield line[offset:], style


def _print_change(change: GoalChange, *, shows_removed: bool) -> None:
    """The two versions of a line are neighbours, with their difference marked."""
    removed = {line.partition(" ")[0]: line for line in change.removed}
    added = {line.partition(" ")[0]: line for line in change.added}
    for name in sorted(removed | added, key=lambda name: name == "⊢"):
        old, new = removed.get(name, ""), added.get(name, "")
        old_spans, new_spans = find_changed_spans(old, new) if old and new else ([], [])
        if old and (shows_removed or not new):
            print_wrapped(
                ("- ", "red"), *_split_at_spans(old, old_spans, "red"), indent=4, hanging_indent=4
            )
        if new:
            print_wrapped(
                ("+ ", "green"),
                *_split_at_spans(new, new_spans, "green"),
                indent=4,
                hanging_indent=4,
            )


def _print_changes(changes: tuple[GoalChange, ...]) -> None:
    if not changes:
        print_wrapped(("no visible change", "dim"), indent=4)
    for number, change in enumerate(changes[:MAX_GOALS], 1):
        if change.is_closed:
            print_wrapped(
                ("closes ", "green"),
                abbreviate_text(change.removed[0], 300),
                indent=4,
                hanging_indent=7,
            )
            continue
        if len(changes) > 1:
            print_wrapped(
                (f"goal {number}" + (f", case {change.case}" if change.case else ""), "dim"),
                indent=4,
            )
        _print_change(change, shows_removed=number == 1)
    if len(changes) > MAX_GOALS:
        print_wrapped((f"and {len(changes) - MAX_GOALS} more goals", "dim"), indent=4)


def _print_delta(step: TracedStep) -> None:
    words = list_added_words(step)
    if len(words) > MAX_TOKENS:
        words[MAX_TOKENS:] = [f"… {len(words) - MAX_TOKENS} more"]
    if words:
        print_wrapped(("adds   ", "dim"), (" ".join(words), "green"), indent=4, hanging_indent=7)
    if markers := list_markers(step):
        print_wrapped(("marks  ", "dim"), (" ".join(markers), "cyan"), indent=4, hanging_indent=7)


def _print_ranking(step: TracedStep) -> None:
    assert step.ranking is not None and step.author is not None
    author = step.author
    for rank, suggestion in enumerate(step.ranking[:MAX_ALTERNATIVES], 1):
        is_author_effect = author.proposed and rank == author.place
        print_wrapped(
            (f"{'ranked' if rank == 1 else '':7}#{rank} {suggestion.score:.2f} ", "dim"),
            abbreviate_text(suggestion.tactic),
            (" ✓ closes" * suggestion.closes + " (sorry)" * suggestion.uses_sorry, "green"),
            (
                f" ← author's {'step' if suggestion.tactic == step.tactic else 'effect'}"
                * is_author_effect,
                "yellow",
            ),
            indent=4,
            hanging_indent=15,
        )
    if not author.proposed or author.place > MAX_ALTERNATIVES:
        label = "← author's step" + ", not proposed" * (not author.proposed)
        print_wrapped((f"#{author.place} {author.score:.2f} ", "dim"), (label, "yellow"), indent=11)


def _print_title(trace: Trace) -> None:
    print_wrapped((trace.theorem, "bold"), (f"  {format_summary(trace)}", "dim"), hanging_indent=2)


def print_step(trace: Trace, step: TracedStep) -> None:
    """The first step comes with the title."""
    if not step.index:
        _print_title(trace)
    get_console().print()
    print_wrapped(
        (f"{step.index + 1:>2}  ", "dim"),
        (abbreviate_text(step.tactic, 200), "bold"),
        ("  ← unused" * step.unused + "  ← costly" * step.costly, "yellow"),
        hanging_indent=4,
    )
    _print_changes(step.diff)
    _print_delta(step)
    if step.heartbeats is not None:
        print_wrapped(("cost   ", "dim"), format_cost(trace, step), indent=4)
    if step.size is not None:
        print_wrapped(("path   ", "dim"), format_movement(step), indent=4)
    if step.ranking is not None:
        _print_ranking(step)


def _print_findings(trace: Trace) -> None:
    if trace.shortcuts is not None or any(step.unused or step.costly for step in trace.steps):
        get_console().print()
    for step in trace.steps:
        location = f"step {step.index + 1}, line {step.line}"
        if step.unused:
            print_wrapped(
                ("unused   ", "yellow"),
                f"{location}: the proof does not depend on it",
                hanging_indent=9,
            )
        if step.costly:
            print_wrapped(
                ("costly   ", "yellow"), f"{location}: {format_cost(trace, step)}", hanging_indent=9
            )
    for shortcut in trace.shortcuts or ():
        action = "replace with" if shortcut.replacement else "delete"
        location = f"{format_step_range(shortcut)}, line {trace.steps[shortcut.first].line}"
        saved = f"{shortcut.saved_tokens} token{'s' * (shortcut.saved_tokens != 1)}"
        print_wrapped(("detour   ", "yellow"), f"{location}: to save {saved}, {action}")
        if shortcut.replacement:
            print_code(shortcut.replacement, " " * 11)
    if trace.shortcuts == []:
        print_wrapped(("detour   ", "dim"), "none found")


def print_conclusion(trace: Trace) -> None:
    """All that follows the steps."""
    if not trace.steps:
        _print_title(trace)
    if len(trace.steps) > 1:
        _print_metrics(trace)
    _print_findings(trace)
    if trace.open_goal:
        get_console().print()
        print_wrapped(("Open goal", "bold"))
        print_wrapped(trace.open_goal, indent=2)
        print_suggestions(trace.next or [])


def _print_metrics(trace: Trace) -> None:
    table = Table(box=None, header_style="dim", pad_edge=False)
    table.add_column("")
    for title in ("this proof", f"typical for {len(trace.steps)} steps", "random steps"):
        table.add_column(title, justify="right")
    for name, value in structs.asdict(trace.metrics).items():
        table.add_row(
            name.replace("_", " "),
            format_number(value),
            format_number(getattr(trace.typical, name)),
            format_number(getattr(trace.random, name)),
        )
    get_console().print()
    get_console().print(table)
    get_console().print()
    pattern = f"{trace.pattern.name}: {trace.pattern.reason}" if trace.pattern else "none"
    print_wrapped(("pattern  ", "dim"), pattern, hanging_indent=9)
    if trace.nearest:
        neighbours = ", ".join(f"{proof.id} ({proof.distance:.2f})" for proof in trace.nearest)
        print_wrapped(("nearest  ", "dim"), neighbours, hanging_indent=9)
