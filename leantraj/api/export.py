"""`leantraj export`: a corpus as steps, or as records for training a language model."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.corpus import export as corpus_export
from leantraj.corpus.premises import read_lemma_types
from leantraj.prover.llm.settings import PROMPT_FORMATS


def export(corpus: Path | str, format: str, output: Path | str) -> corpus_export.ExportResult:
    """`format` is `jsonl`, `leandojo` or one of the prompt formats."""
    if format in corpus_export.ENCODERS:
        return corpus_export.write_export(corpus, corpus_export.ENCODERS[format], output)
    if format not in PROMPT_FORMATS:
        choices = ", ".join([*corpus_export.ENCODERS, *PROMPT_FORMATS])
        raise LeantrajError(f"Unknown export format {format!r}. Choose from {choices}.")
    from leantraj.prover.llm.records import generate_records

    record_count = 0

    def encode_records(pairs: corpus_export.SourcedProofs) -> Iterator[bytes]:
        nonlocal record_count
        proofs = (proof for _, proof in pairs)
        for record in generate_records(proofs, format, read_lemma_types(Path(corpus))):
            record_count += 1
            yield msgspec.json.encode(record) + b"\n"

    result = corpus_export.write_export(corpus, encode_records, output)
    result.records = record_count
    return result
