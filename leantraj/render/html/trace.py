"""One proof as a page: its source, goal tree and path, and each step with its alternatives."""

from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup
from msgspec import structs

from leantraj._util.atomic import open_atomic
from leantraj.core.results import Trace
from leantraj.model import Model, load_model
from leantraj.render.formatting import format_number, format_summary
from leantraj.render.html import outline, shell, step
from leantraj.render.html.path import render_path_plot
from leantraj.render.html.progress import render_progress_plot, render_shortcuts


def write_page(file: Path, trace: Trace, model: Path | None) -> None:
    asset_directory = Path(__file__).parent
    text = shell.render_page(
        trace.theorem,
        _render_body(trace, load_model(model)),
        style=(asset_directory / "trace.css").read_text("utf-8"),
        script=(asset_directory / "trace.js").read_text("utf-8"),
    )
    with open_atomic(file.resolve()) as stream:
        stream.write(text.encode())


def _render_body(trace: Trace, model: Model) -> Iterator[Markup]:
    keyboard_hint = " The arrow keys select a step." * (len(trace.steps) > 1)
    yield Markup('<p class="muted">{}.{}</p>').format(format_summary(trace), keyboard_hint)
    yield from map(shell.render_paragraph, trace.notes)
    yield Markup('<div class="panels"><section>{}</section><section>{}</section></div>').format(
        Markup().join(_render_overview(trace, model)), Markup().join(_render_details(trace, model))
    )


def _render_overview(trace: Trace, model: Model) -> Iterator[Markup]:
    yield from (shell.render_heading("Source"), outline.render_source(trace))
    if trace.steps:
        yield from (shell.render_heading("Steps remaining"), render_progress_plot(trace))
        yield from (shell.render_heading("Path"), render_path_plot(trace, model))
        yield from (shell.render_heading("Goal tree"), outline.render_goal_tree(trace))


def _render_details(trace: Trace, model: Model) -> Iterator[Markup]:
    yield from (step.render_step(trace, traced) for traced in trace.steps)
    yield from render_shortcuts(trace)
    if trace.open_goal:
        yield from (shell.render_heading("Open goal"), shell.render_code(trace.open_goal))
    if trace.next:
        yield step.render_alternatives(trace.next)
    if len(trace.steps) > 1:
        yield from _render_geometry(trace, model)


def _render_geometry(trace: Trace, model: Model) -> Iterator[Markup]:
    yield shell.render_heading("Geometry")
    yield shell.render_table(
        ["", "this proof", f"typical for {len(trace.steps)} steps", "random steps"],
        (
            [
                name.replace("_", " "),
                format_number(value),
                format_number(getattr(trace.typical, name)),
                format_number(getattr(trace.random, name)),
            ]
            for name, value in structs.asdict(trace.metrics).items()
        ),
        f"Measured in all {model.dimension} dimensions of the step vectors, not on the 2D map.",
    )
    yield shell.render_paragraph(
        f"Random steps: each metric's median for {len(trace.steps)} steps drawn at random, "
        "as a control."
    )
    if trace.pattern:
        yield shell.render_paragraph(f"Pattern: {trace.pattern.name}, as {trace.pattern.reason}.")
    if trace.nearest:
        neighbours = ", ".join(f"{proof.id} ({proof.distance:.2f})" for proof in trace.nearest)
        yield shell.render_paragraph(f"The model's proofs with the nearest paths: {neighbours}.")
