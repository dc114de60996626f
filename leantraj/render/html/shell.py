"""The template and components of every page: one offline file, in light and dark.

A `Markup` is trusted HTML. Any other string is text, and is escaped on its way in.
"""

import html
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup

#: Distinguishable on light and dark backgrounds.
COLOURS = (
    "#3b82d6", "#e8833a", "#2fa876", "#d9506f", "#9470d8",
    "#b89b1e", "#22a9bf", "#c465b8", "#7ba338", "#a9745a",
)  # fmt: skip
GREY = "#8d949e"

_PAGE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data: blob:;
  style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval'">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<h1>{title}</h1>
{body}
</main>
<script>{plotly}</script>
<script>{script}</script>
</body>
</html>
""")


def render_page(title: str, body: Iterable[Markup], *, style: str = "", script: str = "") -> str:
    """A whole document. `style` and `script` are our own code, and follow the shell's.

    `script` can await `plotsDrawn`, and read a `data` block with `readPageData(id)`.
    """
    from plotly.offline import get_plotlyjs

    asset_directory = Path(__file__).parent
    return str(
        _PAGE.format(
            title=title,
            body=Markup("\n").join(body),
            style=Markup((asset_directory / "shell.css").read_text("utf-8") + style),
            plotly=Markup(get_plotlyjs()),
            script=Markup((asset_directory / "shell.js").read_text("utf-8") + script),
        )
    )


def render_data(value: object, id: str = "") -> Markup:
    """`value` as JSON for the page's script, in a form that no text can break out of."""
    text = msgspec.json.encode(value).decode().replace("<", "\\u003c")
    id_attribute = Markup(' id="{}"').format(id) if id else ""
    return Markup('<script type="application/json"{}>{}</script>').format(
        id_attribute, Markup(text)
    )


def render_plot(
    traces: Sequence[Mapping[str, Any]], layout: Mapping[str, Any], caption: str = "", id: str = ""
) -> Markup:
    """A plotly.js figure in the page's colours. Pass users' text through `escape_plot_text`."""
    id_attribute = Markup(' id="{}"').format(id) if id else ""
    return Markup(
        '<figure><div class="plot"{}></div>{}<figcaption>{}</figcaption></figure>'
    ).format(id_attribute, render_data({"data": traces, "layout": layout}), caption)


def escape_plot_text(text: str) -> str:
    """`text` for a plot's labels, where plotly.js would read tags."""
    return html.escape(text, quote=False).replace("\n", "<br>")


def render_heading(text: str) -> Markup:
    return Markup("<h2>{}</h2>").format(text)


def render_paragraph(text: str) -> Markup:
    return Markup("<p>{}</p>").format(text)


def render_code(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def render_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], caption: str = ""
) -> Markup:
    def render_row(tag: str, cells: Sequence[object]) -> Markup:
        joined = Markup().join(Markup("<{0}>{1}</{0}>").format(tag, cell) for cell in cells)
        return Markup("<tr>{}</tr>").format(joined)

    return Markup(
        '<figure class="table"><table><thead>{}</thead><tbody>{}</tbody></table>'
        "<figcaption>{}</figcaption></figure>"
    ).format(
        render_row("th", columns), Markup().join(render_row("td", row) for row in rows), caption
    )
