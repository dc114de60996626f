"""Trace formatting shared by the terminal and HTML renderers."""

from collections import Counter
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leantraj.core.results import Shortcut, Trace, TracedStep


def format_number(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def abbreviate_text(tactic: str, width: int = 100) -> str:
    first, newline, _ = tactic.partition("\n")
    return first[:width] + " …" * (bool(newline) or len(first) > width)


def format_summary(trace: Trace) -> str:
    count = len(trace.steps)
    parts = [trace.module, f"{count} step{'s' * (count != 1)}", f"model {trace.model}"]
    return ", ".join(filter(None, parts))


def list_added_words(step: TracedStep) -> list[str]:
    """The lexical tokens of its delta, each once."""
    added = Counter(token.removeprefix("TOK_") for token in step.delta if token.startswith("TOK_"))
    return [word if count == 1 else f"{word}×{count}" for word, count in added.items()]


def list_markers(step: TracedStep) -> list[str]:
    return [token for token in step.delta if not token.startswith("TOK_")]


def format_movement(step: TracedStep) -> str:
    parent = step.parent
    branch = "" if parent is None or parent == step.index - 1 else f", from step {parent + 1}"
    return f"size {format_number(step.size)}, turn {format_number(step.turn)}{branch}"


def format_cost(trace: Trace, step: TracedStep) -> str:
    count = step.heartbeats or 0
    text = f"{count:,} heartbeat{'s' * (count != 1)}"
    if step.costly:
        text += f", {count / sum(other.heartbeats or 0 for other in trace.steps):.0%} of the proof"
    return text


def format_step_range(shortcut: Shortcut) -> str:
    first, last = shortcut.first + 1, shortcut.last + 1
    return f"step {first}" if first == last else f"steps {first}–{last}"
