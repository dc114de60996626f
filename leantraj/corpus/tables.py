"""Importing existing step data into a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from leantraj._util.terminal import create_progress
from leantraj.core.steps import Proof
from leantraj.corpus.importers import import_proofs
from leantraj.corpus.names import is_selected
from leantraj.corpus.writer import CorpusWriter

_MAX_SHARD_CHARACTERS = 30_000_000
_MAX_SHARD_PROOFS = 20_000


def import_tables(writer: CorpusWriter, paths: list[Path], modules: Sequence[str] = ()) -> None:
    with create_progress() as progress:
        skipped = writer.manifest.skipped
        proofs = import_proofs(paths, skipped, modules)
        stored = writer.read_stored_proofs() if modules else ()
        retained = (proof for proof in stored if not is_selected(proof.module or "", modules))
        writer.replace_all(
            _partition_proofs(progress.track(chain(retained, proofs), description="Reading proofs"))
        )


def _partition_proofs(proofs: Iterable[Proof]) -> Iterator[list[Proof]]:
    part, size = [], 0
    for proof in proofs:
        part.append(proof)
        size += sum(len(step.state_before) + len(step.state_after) for step in proof.steps)
        if size >= _MAX_SHARD_CHARACTERS or len(part) >= _MAX_SHARD_PROOFS:
            yield part
            part, size = [], 0
    if part:
        yield part
