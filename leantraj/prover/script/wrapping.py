"""Breaking the long lines of a proof. The result is verified like any other proof."""

from collections.abc import Iterator

MAX_LINE_LENGTH = 100
_MIN_WIDTH = 40
#: After these, the rest of a line can move to the next one. An earlier separator is preferred.
_SEPARATORS = (" := by ", " => ", " := ", " <;> ", ", ", " ∨ ", ") ", " + ", " - ", " ")


def wrap_proof(proof: str, indentation: int) -> str:
    """`proof` with no line that passes the limit when all of them are indented by `indentation`."""
    width = max(MAX_LINE_LENGTH - indentation, _MIN_WIDTH)
    return "\n".join(part for line in proof.split("\n") for part in _wrap_line(line, width))


def _wrap_line(line: str, width: int, continuation: int | None = None) -> Iterator[str]:
    start = len(line) - len(line.lstrip(" ·"))
    separator, index = _find_break(line, start, width) if len(line) > width else ("", 0)
    if not separator:
        yield line
        return
    yield line[:index].rstrip()
    indentation = continuation or start + 2
    # A tactic that starts a line must have its own continuation lines to its right.
    opens_block = separator in _SEPARATORS[:2]
    rest = " " * indentation + line[index:]
    yield from _wrap_line(rest, width, None if opens_block else indentation)


def _find_break(line: str, start: int, width: int) -> tuple[str, int]:
    """A separator outside as many brackets as possible, and the index after it."""
    breaks, depth = [], 0
    for index, character in enumerate(line[:width]):
        depth += (character in "([{⟨") - (character in ")]}⟩")
        for rank, separator in enumerate(_SEPARATORS):
            end = index + len(separator)
            is_long_enough = rank < 5 or index > (start + width) / 2
            if (
                line.startswith(separator, index)
                and index > start
                and end <= width
                and is_long_enough
            ):
                breaks.append((separator == " ", depth, rank, -end, separator))
    if not breaks:
        return "", 0
    *_, negated_end, separator = min(breaks)
    return separator, -negated_end
