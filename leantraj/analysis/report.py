"""Report elements, rendered as terminal text or HTML."""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from leantraj._util.terminal import escape_controls, get_console


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""


class Plot(NamedTuple):
    """A plotly.js figure. Terminal output omits it."""

    traces: Sequence[dict[str, Any]]
    layout: dict[str, Any]
    caption: str = ""


class Script(NamedTuple):
    lines: Sequence[str]


class Section(NamedTuple):
    title: str
    parts: Sequence[str | Table | Plot | Script]


def format_mean(*values: float | None, digits: int = 3) -> str:
    """One value, or the mean and standard deviation of one for each seed."""
    defined = [value for value in values if value is not None]
    if not defined:
        return "–"
    spread = f"±{stdev(defined):.{digits}f}" if len(defined) > 1 else ""
    return f"{fmean(defined):.{digits}f}{spread}"


def print_report(sections: Sequence[Section]) -> None:
    from rich import box, table
    from rich.text import Text

    console = get_console()
    for section in sections:
        console.print(escape_controls(section.title), style="bold")
        for part in section.parts:
            if isinstance(part, str):
                console.print(escape_controls(part))
            elif isinstance(part, Script):
                console.print(
                    escape_controls("\n".join(f"  {line}" for line in part.lines)), style="cyan"
                )
            elif isinstance(part, Table):
                columns = (table.Column(Text(name), overflow="fold") for name in part.columns)
                grid = table.Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
                grid.padding = (0, 1, 0, 0)
                for row in part.rows:
                    grid.add_row(*(Text(escape_controls(cell)) for cell in row))
                console.print(grid)
                if part.caption:
                    console.print(escape_controls(part.caption), style="dim")
                if part is not section.parts[-1]:
                    console.print()
        if section is not sections[-1]:
            console.print()


def render_report(title: str, sections: Sequence[Section]) -> str:
    from leantraj.render.html import shell

    def generate_body() -> Iterator[Any]:
        for section in sections:
            yield shell.render_heading(section.title)
            for part in section.parts:
                if isinstance(part, str):
                    yield shell.render_paragraph(part)
                elif isinstance(part, Script):
                    yield shell.render_code("\n".join(part.lines))
                else:
                    yield (
                        shell.render_table(*part)
                        if isinstance(part, Table)
                        else shell.render_plot(*part)
                    )

    return shell.render_page(title, generate_body())
