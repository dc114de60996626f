"""Corpus writes. After an interruption, the directory has complete shards and a manifest."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout
from msgspec import structs

from leantraj._util.atomic import PARTIAL, get_partial_path, open_atomic
from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.corpus.manifest import (
    FORMAT,
    MANIFEST,
    Manifest,
    Part,
    is_corpus,
    read_manifest,
)
from leantraj.corpus.migration import migrate_shards
from leantraj.corpus.shard import Footer, list_shards, read_footer, read_shard, write_shard
from leantraj.corpus.sources import IdentityTest, merge_sources

_LOCK = ".lock"


class CorpusWriter:
    """Changes the shards of one source. Create it with `open_writer`, which takes the lock."""

    def __init__(self, directory: Path, manifest: Manifest, footers: Iterable[Footer]) -> None:
        self.directory = directory
        self.manifest = manifest
        #: The fingerprint of each unit of this source that has a shard.
        self.stored = {f.unit: f.fingerprint for f in footers if f.source_id == manifest.source_id}
        #: The modules of this source that failed in earlier runs.
        self.previous_failures, manifest.failed = manifest.failed, []

    def write(self, footer: Footer, proofs: Sequence[Proof]) -> None:
        with open_atomic(self._get_shard_path(footer.unit)) as file:
            write_shard(file, structs.replace(footer, source_id=self.manifest.source_id), proofs)
        self.stored[footer.unit] = footer.fingerprint

    def remove(self, unit: str) -> None:
        self._get_shard_path(unit).unlink(missing_ok=True)
        self.stored.pop(unit, None)

    def read_stored_proofs(self) -> Iterator[Proof]:
        return (
            proof
            for unit in sorted(self.stored)
            for proof in read_shard(self._get_shard_path(unit))
        )

    def replace_all(self, parts: Iterable[Sequence[Proof]]) -> None:
        """Store `parts` in order. The old shards stay until the last part has been read."""
        staged = {}
        for index, proofs in enumerate(parts):
            unit = f"{index:06}"
            staged[unit] = get_partial_path(self._get_shard_path(unit))
            with open_atomic(staged[unit]) as file:
                write_shard(file, Footer(unit=unit, source_id=self.manifest.source_id), proofs)
        self.save_manifest()
        for unit, path in staged.items():
            path.replace(self._get_shard_path(unit))
            self.stored[unit] = ""
        for unit in self.stored.keys() - staged.keys():
            self.remove(unit)

    def save_manifest(self) -> None:
        with open_atomic(self.directory / MANIFEST) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self.manifest)) + b"\n")

    def finish(self) -> Manifest:
        manifest = self.manifest
        footers = [(read_footer(shard), shard.name) for shard in list_shards(self.directory)]
        manifest.parts = []
        for footer, name in sorted(footers, key=lambda pair: pair[0].order):
            proof_count = sum(entry.steps > 0 for entry in footer.proofs)
            step_count = sum(entry.steps for entry in footer.proofs)
            manifest.parts.append(
                Part(name, footer.source_id, footer.unit, proof_count, step_count)
            )
            manifest.errors += footer.errors if footer.source_id == manifest.source_id else []
        manifest.proofs = sum(part.proofs for part in manifest.parts)
        manifest.steps = sum(part.steps for part in manifest.parts)
        manifest.failed.sort(key=lambda diagnostic: diagnostic.where)
        manifest.finished = True
        self.save_manifest()
        return manifest

    def _get_shard_path(self, unit: str) -> Path:
        # Hugging Face would take a file named after a module `test.Basic` for a test split.
        name = unit if unit.isdigit() else sha256(unit.encode()).hexdigest()[:16]
        prefix = f"s{self.manifest.source_id}-" if self.manifest.source_id else ""
        return self.directory / f"part-{prefix}{name}.parquet"


def check_output_directory(directory: Path) -> None:
    """Fail unless `directory` is a corpus, is empty or does not exist."""
    if directory.exists() and not is_corpus(directory):
        writer_files = {directory / _LOCK, *_list_partial_files(directory)}
        if not directory.is_dir() or not writer_files.issuperset(directory.iterdir()):
            raise LeantrajError(
                f"{directory} exists and is not a corpus, so it was not modified. "
                "Pass -o a new or empty directory."
            )


@contextmanager
def open_writer(
    directory: Path, manifest: Manifest, is_same_source: IdentityTest = lambda *_: True
) -> Iterator[CorpusWriter]:
    """Open the corpus in `directory` to add or update the source that `manifest` describes."""
    check_output_directory(directory)
    if is_corpus(directory):
        read_manifest(directory)  # A foreign manifest is refused before the lock file is made.
    directory.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(directory / _LOCK).acquire(blocking=False)
    except Timeout:
        raise LeantrajError(
            f"Another leantraj is writing to {directory}. Wait for it, or choose another directory."
        ) from None
    with lock:
        try:
            footers = _read_footers(directory)
            stored = read_manifest(directory) if is_corpus(directory) else None
            if stored:
                merge_sources(directory, manifest, stored, footers, is_same_source)
            if stored and stored.leantraj_corpus < FORMAT:
                migrate_shards(directory)
            writer = CorpusWriter(directory, manifest, footers)
            # An existing manifest is replaced only before a shard changes.
            if not stored:
                writer.save_manifest()
            yield writer
        finally:
            for partial in _list_partial_files(directory):
                partial.unlink()


def _read_footers(directory: Path) -> list[Footer]:
    """A corrupt shard is renamed, so that its unit is extracted again."""
    footers = []
    for shard in list_shards(directory):
        try:
            footers.append(read_footer(shard))
        except LeantrajError:
            shard.replace(shard.with_name(f".{shard.name}.damaged"))
    return footers


def _list_partial_files(directory: Path) -> list[Path]:
    return list(directory.glob(f".*{PARTIAL}"))
