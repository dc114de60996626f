"""Recognizing a source that a corpus already contains."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from leantraj.corpus.importers import list_data_files
from leantraj.corpus.importers.traced_repo import is_traced_repo
from leantraj.corpus.manifest import Source
from leantraj.corpus.read import proof_ids
from leantraj.corpus.shard import Footer
from leantraj.lean.source import read_source
from leantraj.lean.workspace import LAKEFILES

_WORD = re.compile(r"[\w'!?]+")


def get_relative_location(source: Path, corpus: Path) -> str:
    """Relative, so that it still holds when both are moved together."""
    if source.drive != corpus.resolve().drive:
        return source.as_posix()
    return Path(os.path.relpath(source, corpus.resolve())).as_posix()


def compute_digest(path: Path) -> str | None:
    """The SHA-256 of a file, or of the digests of a directory's tables. None for a project."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if is_project(path) or is_traced_repo(path):
        return None
    digests = "".join(compute_digest(table) or "" for table in list_data_files(path))
    return hashlib.sha256(digests.encode()).hexdigest()


def is_project(directory: Path) -> bool:
    return any((directory / name).is_file() for name in LAKEFILES)


def is_same_source(
    path: Path, modules: Mapping[str, Path], stored: Source, footers: list[Footer]
) -> bool:
    """Whether `stored`, which has the name of `path` and no existing location, is `path`.

    `modules` are the Lean files to trace, if any. Without a digest, most of the stored proof
    names must occur in `path`. A false negative is safe: it retains the stored rows.
    """
    if stored.digest:
        return stored.digest == compute_digest(path)
    if modules:
        matches = [
            is_present
            for footer in footers
            if (file := path if path.is_file() else modules.get(footer.unit))
            for is_present in _match_proof_names(footer, file)
        ]
    else:
        ids = set(proof_ids(path))
        matches = [entry.id in ids for footer in footers for entry in footer.proofs]
    return 2 * sum(matches) > len(matches)


def _match_proof_names(footer: Footer, file: Path) -> list[bool]:
    """For each named proof of `footer`, whether its last name component is a word of `file`."""
    words = set(_WORD.findall(read_source(file)))
    names = (entry.id for entry in footer.proofs if ":" not in entry.id)
    return [name.rpartition(".")[2] in words for name in names]
