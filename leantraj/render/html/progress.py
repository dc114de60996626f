"""The curve of the steps that remain, and the shortcuts that skip a part of it."""

from collections.abc import Iterator
from math import exp

from markupsafe import Markup

from leantraj.core.labels import get_head_word
from leantraj.core.results import Trace
from leantraj.prover.ranking.models import select_models
from leantraj.prover.ranking.policy_value import StepHistory
from leantraj.render.formatting import abbreviate_text, format_step_range
from leantraj.render.html import shell


def estimate_remaining_steps(trace: Trace) -> list[float]:
    """For the main goal before each step, from that goal and the path to it."""
    models = select_models(None, False)
    vectors = models.embed_steps((step.state_before, step.state_after) for step in trace.steps)
    histories: list[StepHistory] = []
    for step in trace.steps:
        if (parent := step.parent) is None or parent >= step.index:
            histories.append(StepHistory((), vectors[:0]))
        else:
            head = get_head_word(trace.steps[parent].tactic)
            histories.append(histories[parent].append_step(head, vectors[parent]))
    goals = [(step.state_before, histories[step.index]) for step in trace.steps]
    return [exp(prediction.log_remaining_steps) for prediction in models.predict_next_steps(goals)]


def _count_remaining_steps(trace: Trace) -> list[int]:
    counts = [1] * len(trace.steps)
    for step in reversed(trace.steps):
        if step.parent is not None:
            counts[step.parent] += counts[step.index]
    return counts


def render_progress_plot(trace: Trace) -> Markup:
    numbers = [step.index + 1 for step in trace.steps]
    labels = [shell.escape_plot_text(abbreviate_text(step.tactic, 60)) for step in trace.steps]
    estimates = [round(value, 1) for value in estimate_remaining_steps(trace)]
    curves = [
        ("estimated", estimates, {"color": shell.COLOURS[0]}),
        ("in this proof", _count_remaining_steps(trace), {"color": shell.GREY, "dash": "dot"}),
    ]
    traces = [
        {
            "name": name,
            "x": numbers,
            "y": values,
            "mode": "lines+markers",
            "line": line,
            "text": labels,
        }
        for name, values, line in curves
    ]
    style = {
        "type": "rect",
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"width": 0},
        "opacity": 0.18,
    }
    shapes = [
        style
        | {"x0": shortcut.first + 0.6, "x1": shortcut.last + 1.4, "fillcolor": shell.COLOURS[1]}
        for shortcut in trace.shortcuts or ()
    ]
    layout = {
        "xaxis": {"dtick": -(-len(numbers) // 15)},
        "yaxis": {"rangemode": "tozero"},
        "shapes": shapes,
        "legend": {"orientation": "h", "y": 1.2, "font": {"size": 10}},
    }
    caption = "The steps left for the main goal before each step. The estimate is a model's."
    caption += " Shaded steps have a shortcut." * bool(shapes)
    return shell.render_plot(traces, layout, caption, id="remaining")


def render_shortcuts(trace: Trace) -> Iterator[Markup]:
    if trace.shortcuts is None:
        return
    yield shell.render_heading("Shortcuts")
    rows = [
        [
            Markup('<span data-step="{}">{}</span>').format(s.first, format_step_range(s)),
            Markup("<code>{}</code>").format(s.replacement) if s.replacement else "delete",
            s.saved_tokens,
        ]
        for s in trace.shortcuts
    ]
    if rows:
        yield shell.render_table(["", "verified replacement", "tokens saved"], rows)
    else:
        yield shell.render_paragraph("None was found.")
