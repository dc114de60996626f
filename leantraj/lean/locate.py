"""Opening the proof at a line."""

from collections.abc import Iterator
from dataclasses import replace

from leantraj.core.errors import LeantrajError
from leantraj.lean.document import Document, Focus
from leantraj.lean.protocol import Diagnostic, Locate, Located

#: Written on a blank line, so that Lean's parser decides which block the cursor is in.
_PLACEHOLDER = "skip"
_MAX_BLANK_LINE_COLUMN = 1000


class NoGoalError(LeantrajError):
    """The cursor is at no goal."""

    def __init__(self, message: str, cause: Diagnostic | None = None) -> None:
        super().__init__(message)
        self.cause = cause


class StatementError(NoGoalError):
    """The statement of the declaration at the cursor does not elaborate."""


def locate_cursor(document: Document, line: int, column: int | None) -> tuple[Located, Focus]:
    name, lines = document.file.name, document.source.split("\n")
    if not 1 <= line <= len(lines):
        count = len(lines) - (lines[-1] == "")
        raise NoGoalError(f"{name} has {count} lines. Give a line inside a proof.")
    is_blank = not lines[line - 1].strip()
    result = None
    if is_blank and column is not None:
        result = _locate_placeholder(document, line, min(max(column, 0), _MAX_BLANK_LINE_COLUMN))
    if result is None:
        if column is not None:
            column = min(max(column, 0), len(lines[line - 1].removesuffix("\r")))
        result = document.open_proof(Locate(document.text, line, column))
    if is_blank and result[0].run is None:
        attempts = (_locate_placeholder(document, line, c) for c in _guess_columns(lines, line))
        result = next(filter(None, attempts), result)
    located = result[0]
    if located.statement_errors:
        raise StatementError(
            f"The statement does not elaborate. {name} has this "
            f"{located.statement_errors[0].format_in_full()}\nFix that first.",
            located.statement_errors[0],
        )
    if located.run is not None:
        return result
    syntax_errors = [
        error
        for error in (*located.errors, *reversed(located.earlier_errors))
        if error.is_syntax_error
    ]
    if error := next(iter(syntax_errors or located.errors), None):
        raise NoGoalError(
            f"There is no goal on line {line}. {name} has this {error}\nFix that first.", error
        )
    where = "past the end of its proof" if located.is_in_proof else "outside any tactic proof"
    raise NoGoalError(f"Line {line} of {name} is {where}. Give a line with a tactic or a `sorry`.")


def _locate_placeholder(document: Document, line: int, column: int) -> tuple[Located, Focus] | None:
    """The goal of a tactic at `column` of the blank `line`, if one may stand there."""
    lines = document.source.split("\n")
    lines[line - 1] = " " * column + _PLACEHOLDER
    edited = replace(document, source="\n".join(lines))
    located, focus = edited.open_proof(Locate(edited.text, line, column))
    return (located, focus) if located.position == (line, column) and located.has_goal else None


def _guess_columns(lines: list[str], line: int) -> Iterator[int]:
    """The blank line's own indentation, and then that of a block that the previous line opens."""
    if indentation := len(lines[line - 1].removesuffix("\r")):
        yield indentation
    previous = next((text for text in reversed(lines[: line - 1]) if text.strip()), "")
    yield len(previous) - len(previous.lstrip()) + 2


def format_earlier_errors(errors: list[Diagnostic]) -> list[str]:
    """A note on the errors before a proof. A syntax error is the likeliest cause of the others."""
    if not errors:
        return []
    first = next((error for error in errors if error.is_syntax_error), errors[0])
    return [f"Earlier in the file, {first}. Fix it if this proof needs what is there."]
