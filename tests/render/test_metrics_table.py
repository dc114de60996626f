"""The metrics table of a constructed trace, in the terminal and in HTML."""

import io
import re

from rich.console import Console

from leantraj.core.results import Metrics, Trace, TracedStep
from leantraj.render.html.trace import write_page
from leantraj.render.trace import print_conclusion

STEP_FIELDS = {"tactic": "skip", "state_before": "⊢ p", "state_after": "⊢ p", "delta": []}
TRACE = Trace(
    theorem="example",
    complete=True,
    pattern=None,
    metrics=Metrics(path_length=123.0, displacement_ratio=0.25),
    typical=Metrics(path_length=110.0, displacement_ratio=0.5),
    random=Metrics(path_length=140.0, displacement_ratio=0.75),
    steps=[
        TracedStep(index=i, parent=None, size=None, turn=None, **STEP_FIELDS) for i in range(100)
    ],
    model="default",
    nearest=[],
)


def test_terminal_shows_random_column_within_80_columns(monkeypatch):
    output = io.StringIO()
    console = Console(file=output, width=80, color_system=None)
    for module in ("trace", "printing"):
        monkeypatch.setattr(f"leantraj.render.{module}.get_console", lambda: console)
    print_conclusion(TRACE)
    rows = [re.split(r" {2,}", line.strip()) for line in output.getvalue().splitlines()]
    assert ["this proof", "typical for 100 steps", "random steps"] in rows
    assert ["displacement ratio", "0.25", "0.50", "0.75"] in rows
    assert ["torsion", "–", "–", "–"] in rows


def test_page_shows_and_explains_random_column(tmp_path):
    write_page(tmp_path / "page.html", TRACE, None)
    body = (tmp_path / "page.html").read_text("utf-8").partition("</main>")[0]
    assert "<th>typical for 100 steps</th><th>random steps</th>" in body
    assert "<td>path length</td><td>123.00</td><td>110.00</td><td>140.00</td>" in body
    assert "median for 100 steps drawn at random" in body
