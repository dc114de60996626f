"""One Parquet file of a corpus: a row for each step, and a footer that lists the proofs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof, Step
from leantraj.corpus.manifest import Diagnostic

SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("index", pa.int32()),
        ("parent", pa.int32()),
        ("depth", pa.int32()),
        ("tactic", pa.string()),
        ("state_before", pa.string()),
        ("state_after", pa.string()),
        ("lemmas", pa.list_(pa.string())),
        ("module", pa.string()),
        ("line", pa.int32()),
        ("column", pa.int32()),
        ("complete", pa.bool_()),
        ("replayable", pa.bool_()),
        ("elided", pa.bool_()),
    ]
)
_FOOTER_KEY = b"leantraj"
_BATCH_SIZE = 2048


class ProofEntry(Struct, array_like=True):
    """A proof, which owns the next `steps` rows. A proof by a term owns none."""

    id: str
    steps: int
    complete: bool
    module: str | None
    line: int | None


class Footer(Struct, kw_only=True):
    #: The module, or the part of a table, that the rows came from.
    unit: str
    #: For a module, changes whenever anything that its rows depend on does.
    fingerprint: str = ""
    errors: list[Diagnostic] = []
    proofs: list[ProofEntry] = []
    source_id: int = 0

    @property
    def order(self) -> tuple[int, str]:
        return self.source_id, self.unit


def iterate_step_rows(proof: Proof) -> Iterator[dict[str, object]]:
    """The proof's steps, with the corpus's columns in order."""
    for step in proof.steps:
        yield {
            name: getattr(proof if name in ("id", "module", "complete") else step, name)
            for name in _COLUMNS
        }


_COLUMNS = SCHEMA.names


def write_shard(file: BinaryIO, footer: Footer, proofs: Sequence[Proof]) -> None:
    entries = [ProofEntry(p.id, len(p.steps), p.complete, p.module, p.line) for p in proofs]
    rows = (row for proof in proofs for row in iterate_step_rows(proof))
    with pq.ParquetWriter(file, SCHEMA, compression="zstd", write_statistics=False) as writer:
        while batch := list(islice(rows, _BATCH_SIZE)):
            writer.write_table(pa.Table.from_pylist(batch, SCHEMA))
        footer = msgspec.structs.replace(footer, proofs=entries)
        writer.add_key_value_metadata({_FOOTER_KEY: msgspec.json.encode(footer)})


@contextmanager
def _open_shard(path: Path) -> Iterator[tuple[pq.ParquetFile, Footer]]:
    try:
        with pq.ParquetFile(path) as file:
            text = (file.metadata.metadata or {}).get(_FOOTER_KEY, b"")
            yield file, msgspec.json.decode(text, type=Footer)
    except (pa.ArrowException, msgspec.DecodeError, OSError) as error:
        raise LeantrajError(
            f"{path} is damaged ({error}). Delete it, and run `leantraj extract` again."
        ) from None


def read_footer(path: Path) -> Footer:
    with _open_shard(path) as (_, footer):
        return footer


def read_shard(path: Path) -> Iterator[Proof]:
    with _open_shard(path) as (file, footer):
        # Corpus format 1 lacks `replayable`.
        columns = [name for name in Step.__struct_fields__ if name in file.schema_arrow.names]
        batches = file.iter_batches(_BATCH_SIZE, columns=columns, use_threads=False)
        steps = (s for batch in batches for s in msgspec.convert(batch.to_pylist(), list[Step]))
        for entry in footer.proofs:
            yield Proof(
                id=entry.id,
                steps=tuple(islice(steps, entry.steps)),
                complete=entry.complete,
                module=entry.module,
                line=entry.line,
            )


def list_shards(directory: Path) -> list[Path]:
    return sorted(directory.glob("part-*.parquet"))
