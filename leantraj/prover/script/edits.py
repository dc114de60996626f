"""Replacing a `sorry` by a proof, and writing the edited file."""

import codecs
import os
import shutil
from pathlib import Path

from leantraj._util.atomic import open_atomic
from leantraj.core.errors import LeantrajError
from leantraj.lean.protocol import Hole
from leantraj.lean.source import decode_source, read_source_bytes
from leantraj.prover.script.diff import format_diff
from leantraj.prover.script.wrapping import MAX_LINE_LENGTH


def get_indentation(source: str, hole: Hole) -> int:
    """About the column at which the lines of a long proof start in place of `hole`."""
    before = source.split("\n")[hole.line - 1][: hole.column]
    stripped = before.lstrip(" ·")
    if hole.is_body or (hole.is_step and stripped.endswith((" by ", "=> "))):
        return len(before) - len(stripped) + 2
    return hole.column + 4 * hole.is_term


def fill_hole(source: str, hole: Hole, proof: str) -> str:
    """`source` with nothing changed but `hole`. New lines end as its line does."""
    lines = source.split("\n")
    line = lines[hole.line - 1]
    before, after = line[: hole.column], line[hole.column + hole.length :]
    newline = "\r\n" if line.endswith("\r") or (after == "" and "\r\n" in source) else "\n"
    tactics = proof.split("\n")
    rest = after.strip()
    ends_line = not rest or rest.startswith("--")
    is_alone_on_line = not before.strip(" ·.")
    fits_line = len(tactics) == 1 and len(before) + len("by ") + len(proof) <= MAX_LINE_LENGTH

    def format_block(indent: int) -> str:
        return f"{newline}{' ' * indent}".join(tactics)

    if hole.is_aligned:
        opening = "(by " if hole.is_term else "("
        padding = " " * (hole.column + hole.length - 1)
        text = f"{opening}{format_block(hole.column + len(opening))}{newline}{padding})"
    elif hole.is_term and hole.is_body and ends_line:
        indent = len(line) - len(line.lstrip()) + 2
        text = (
            f"by{newline}{' ' * indent}{format_block(indent)}" if not fits_line else f"by {proof}"
        )
    elif hole.is_term:
        text = f"(by {format_block(hole.column + 4)})"
    elif hole.is_step and ends_line and (is_alone_on_line or fits_line):
        text = format_block(hole.column)
    elif hole.is_step and ends_line and before.endswith((" by ", "=> ")):
        stripped = before.lstrip(" ·")
        indent = len(before) - len(stripped) + 2
        before, text = before.rstrip(), f"{newline}{' ' * indent}{format_block(indent)}"
    else:
        text = f"({format_block(hole.column + 1)})"
    lines[hole.line - 1] = before + text + after
    return "\n".join(lines)


class SourceFile:
    """A Lean file that is replaced atomically, and only while nobody else has changed it."""

    def __init__(self, path: Path, *, will_write: bool = True) -> None:
        self._path, self._content = path.resolve(), read_source_bytes(path)
        self.original_source = decode_source(self._content, path)
        self._mark = codecs.BOM_UTF8 if self._content.startswith(codecs.BOM_UTF8) else b""
        if will_write:
            self._check_writable()

    def format_diff(self, source: str, label: str) -> str:
        """From the original text to `source`."""
        mark = self._mark.decode()
        return format_diff(mark + self.original_source, mark + source, label)

    def save(self, source: str) -> None:
        content = self._mark + source.encode()
        if content == self._content:
            return
        self._check_writable()
        with open_atomic(self._path) as stream:
            shutil.copymode(self._path, stream.name)
            stream.write(content)
            if self._path.read_bytes() not in (self._content, content):
                raise LeantrajError(
                    f"{self._path.name} changed while the search ran, so the last proof was not "
                    "written. Paste it, or run again."
                )
        self._content = content

    def _check_writable(self) -> None:
        # A rename would replace a read-only file, and root may write to any file.
        if not (os.access(self._path, os.W_OK) and self._path.stat().st_mode & 0o222):
            raise LeantrajError(f"{self._path} is read-only. Make it writable, or omit --write.")
