"""Finding the `sorry`s of a document."""

from leantraj.core.errors import LeantrajError
from leantraj.lean.document import Document
from leantraj.lean.protocol import Diagnostic, Hole, ListHoles


def find_first_hole(document: Document) -> Hole:
    result = document.send_request(ListHoles(document.text))
    if result.holes:
        return result.holes[0]
    if result.syntax_errors:
        raise LeantrajError(format_file_error(document, result.syntax_errors[0]))
    raise LeantrajError("There is no `sorry` to open. Write one, or give a line.")


def format_file_error(document: Document, error: Diagnostic) -> str:
    return f"{document.file.name} has this {error}\nFix that first."
