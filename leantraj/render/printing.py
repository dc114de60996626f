"""Printing text that reads well at 80 columns and in a pipe."""

from rich.text import Text

from leantraj._util.terminal import escape_controls, get_console


def print_wrapped(*parts: str | tuple[str, str], indent: int = 0, hanging_indent: int = 0) -> None:
    """Print styled parts, wrapped to the terminal. `hanging_indent` applies from line two."""
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    text = Text.assemble(*((escape_controls(words), style) for words, style in pairs))
    lines = text.wrap(get_console(), max(get_console().width - indent - hanging_indent, 20))
    for row, line in enumerate(lines):
        line.rstrip()
        get_console().print(
            Text(" " * (indent + hanging_indent * bool(row))) + line, soft_wrap=True
        )


def print_code(text: str, prefix: str, style: str = "bold") -> None:
    """Print text to be pasted: never wrapped or cut."""
    for row, line in enumerate(escape_controls(text).split("\n")):
        start = " " * len(prefix) if row else prefix
        get_console().print(Text.assemble((start, "dim"), (line, style)), soft_wrap=True)
