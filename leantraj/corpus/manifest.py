"""The corpus manifest: format version, sources and parts."""

from pathlib import Path

import msgspec
from msgspec import Struct

from leantraj._util.credentials import redact_urls
from leantraj.core.errors import LeantrajError

FORMAT = 2
#: Arrow, and so pandas, ignores files whose names start with an underscore.
MANIFEST = "_manifest.json"


class Diagnostic(Struct, frozen=True):
    """A module, proof or row that is missing from a corpus, and why."""

    where: str
    reason: str


class _FormatVersion(Struct):
    leantraj_corpus: int


class Source(Struct, kw_only=True):
    """A project, file, repository or data set that a corpus has rows of."""

    source: str
    #: Each shard's footer names its source by this number.
    source_id: int = 0
    #: Its path relative to the corpus, its URL or its name. Corpus format 1 has none.
    location: str | None = None
    #: The SHA-256 of a file, or of the digests of a directory's tables.
    digest: str | None = None
    tracer: str | None = None
    toolchain: str | None = None
    commit: str | None = None
    #: False from the start of a run until its end.
    finished: bool = False
    #: Modules that gave no rows.
    failed: list[Diagnostic] = []
    #: Lean's errors in modules that gave their other proofs.
    errors: list[Diagnostic] = []
    #: Rows of a table that could not be used.
    skipped: list[Diagnostic] = []


class Part(Struct):
    file: str
    source_id: int
    #: The module, or the number of a table's part.
    unit: str
    proofs: int
    steps: int


class Manifest(Source, kw_only=True):
    """The inherited fields describe the source of the latest run."""

    leantraj_corpus: int = FORMAT
    proofs: int = 0
    steps: int = 0
    other_sources: list[Source] = []
    parts: list[Part] = []

    def list_sources(self) -> list[Source]:
        latest = Source(**{name: getattr(self, name) for name in Source.__struct_fields__})
        return [*self.other_sources, latest]


def is_corpus(directory: Path) -> bool:
    return (directory / MANIFEST).is_file()


def read_manifest(directory: Path) -> Manifest:
    if not is_corpus(directory):
        raise LeantrajError(
            f"{directory} is not a corpus: it has no {MANIFEST}. "
            "Create one with: leantraj extract SOURCE -o DIR"
        )
    text = (directory / MANIFEST).read_bytes()
    try:
        version = msgspec.json.decode(text, type=_FormatVersion).leantraj_corpus
        if version > FORMAT:
            raise LeantrajError(
                f"{directory} has corpus format {version}, and this leantraj reads up to {FORMAT}. "
                "Upgrade leantraj."
            )
        manifest = msgspec.json.decode(text, type=Manifest)
        manifest.source = redact_urls(manifest.source)  # Format 1 may hold credentials.
        return manifest
    except msgspec.DecodeError as error:
        raise LeantrajError(
            f"{directory / MANIFEST} is not a leantraj manifest ({error}). "
            "Restore it, or extract into a new directory."
        ) from None
