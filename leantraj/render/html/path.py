"""A proof's path over the model's map of its corpus."""

from collections import Counter
from typing import Any

import numpy as np
from markupsafe import Markup

from leantraj.core.results import Trace
from leantraj.model import Model
from leantraj.render.formatting import abbreviate_text
from leantraj.render.html import shell

MAX_COLOURED_HEADS = 5
#: Above this step count, labels would obscure the path.
MAX_NUMBERED_STEPS = 20
#: In the projection's coordinates, which span the unit square.
LABEL_MERGE_DISTANCE = 0.06


def render_path_plot(trace: Trace, model: Model) -> Markup:
    """The last two traces are the path and the selected step, which the page's script moves."""
    points, heads = model.map
    common_heads = [head for head, _ in Counter(heads).most_common(MAX_COLOURED_HEADS)]
    traces = []
    for head, colour in [(None, shell.GREY), *zip(common_heads, shell.COLOURS[1:], strict=False)]:
        rows = [
            row
            for row, point_head in enumerate(heads)
            if (point_head if point_head in common_heads else None) == head
        ]
        traces.append(
            _create_scatter(
                points[rows], [heads[row] for row in rows], size=4, color=colour, opacity=0.25
            )
            | {"name": shell.escape_plot_text(head or "others"), "showlegend": True}
        )
    coordinates = model.project(model.embed((s.state_before, s.state_after) for s in trace.steps))
    labels = [f"{step.index + 1}  {abbreviate_text(step.tactic, 60)}" for step in trace.steps]
    is_numbered, blue = len(labels) <= MAX_NUMBERED_STEPS, shell.COLOURS[0]
    traces += [
        _create_scatter(coordinates, labels, size=9 if is_numbered else 6, color=blue)
        | {
            "mode": "lines+markers" + "+text" * is_numbered,
            "text": _format_step_labels(coordinates) if is_numbered else [],
            "textposition": "top center",
            "line": {"color": blue, "width": 2 if is_numbered else 0.5},
        },
        _create_scatter(
            coordinates[:1], [], size=20, color=blue, symbol="circle-open", line={"width": 3}
        )
        | {"hoverinfo": "skip"},
    ]
    hidden = {"visible": False}
    legend = {"orientation": "h", "y": 0, "itemsizing": "constant", "font": {"size": 10}}
    return shell.render_plot(
        traces,
        {"xaxis": hidden, "yaxis": hidden, "legend": legend},
        "Dots are steps of the model's corpus. This 2D view only illustrates: every size, turn and "
        "metric comes from the full space.",
        id="path",
    )


def _format_step_labels(coordinates: np.ndarray) -> list[str]:
    """Steps within `LABEL_MERGE_DISTANCE` share one label, at the first of them."""
    is_near = np.linalg.norm(coordinates[:, None] - coordinates, axis=-1) < LABEL_MERGE_DISTANCE
    first = is_near.argmax(axis=1)
    return [
        ", ".join(map(str, np.flatnonzero(first == row) + 1)) for row in range(len(coordinates))
    ]


def _create_scatter(points: np.ndarray, labels: list[str], **marker: object) -> dict[str, Any]:
    x, y = np.round(points.astype(float), 4).T.tolist()
    return {
        "x": x,
        "y": y,
        "mode": "markers",
        "marker": marker,
        "hovertext": [shell.escape_plot_text(label) for label in labels],
        "hoverinfo": "text",
        "showlegend": False,
    }
