"""Opening the goal of a whole statement: one that is given as text, or a project's theorem."""

import re
from dataclasses import replace
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.lean.document import Document, Focus
from leantraj.lean.locate import NoGoalError, StatementError, locate_cursor
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import Diagnostic, Located
from leantraj.lean.theorem import replay_theorem
from leantraj.lean.worker import LeanCrash, LeanTimeout

_BODY = re.compile(r"(?::=\s*(?:by\s*)?(?:sorry\s*)?)?\Z")


def append_hole(prefix: str) -> str:
    """`prefix`, which ends in a statement with or without `:= by`, with a `sorry` as its proof."""
    return _BODY.sub("", prefix.rstrip(), count=1) + "\n  := by\n  sorry"


def locate_final_hole(document: Document, *, is_strict: bool) -> tuple[Located, Focus]:
    """Open the `sorry` that `append_hole` put at the end of `document`.

    With `is_strict`, an error before the statement is an error of the statement.
    """
    line = document.source.count("\n") + 1
    try:
        located, focus = locate_cursor(document, line, 2)
    except (NoGoalError, LeanTimeout, LeanCrash) as error:
        cause = error.cause if isinstance(error, NoGoalError) else None
        raise (_create_statement_error(cause) if cause else StatementError(str(error))) from None
    errors = located.earlier_errors * is_strict + located.errors
    if errors or located.position != (line, 2) or not located.has_goal:
        raise _create_statement_error(next(iter(errors), None))
    return located, focus


def _create_statement_error(error: Diagnostic | None) -> StatementError:
    cause = error.format_in_full() if error else "it is not one declaration's signature"
    return StatementError(f"The statement does not elaborate: {cause}\nFix that first.")


def cut_at_theorem(pool: Pool, name: str, file: Path | None, start: Path) -> Document:
    """The file that declares `name`, up to that declaration, with a `sorry` for its proof."""
    traced, focus = replay_theorem(pool, name, file, start)
    if traced.body is None:
        raise LeantrajError(f"{name} is declared by a custom command. Open it by its line.")
    prefix = focus.document.source.replace("\r\n", "\n")[: traced.body[0]]
    return replace(focus.document, source=append_hole(prefix))
