"""Reading proofs from a corpus, or straight from a table."""

from collections.abc import Iterator
from pathlib import Path

from leantraj._util.terminal import print_notice
from leantraj.core.steps import Proof
from leantraj.corpus.manifest import Diagnostic, is_corpus, read_manifest


def read_proofs(path: Path | str, *, stepless: bool = False) -> Iterator[Proof]:
    """Stream a corpus, a Lean Workbook table, or LeanDojo's files or directories.

    Proofs without steps, such as those by a term, come only with `stepless`. What cannot be used
    of a table is reported on stderr.
    """
    path = Path(path)
    proofs = (
        (proof for _, proof in read_stored_proofs(path))
        if is_corpus(path)
        else _read_imported_proofs(path)
    )
    return (proof for proof in proofs if proof.steps or stepless)


def find_proofs(corpus: Path | str, name: str) -> list[Proof]:
    """The proofs called `name`, or else those called so without a namespace."""
    from leantraj.corpus.shard import read_footer, read_shard

    def matches_name(full_name: str) -> bool:
        return f".{full_name}".endswith(f".{name}")

    corpus = Path(corpus)
    if is_corpus(corpus):
        matching_shards = (
            s
            for s in _list_corpus_shards(corpus)
            if any(matches_name(e.id) for e in read_footer(s).proofs)
        )
        proofs: Iterator[Proof] = (
            proof for shard in matching_shards for proof in read_shard(shard)
        )
    else:
        proofs = _read_imported_proofs(corpus)
    matches = [proof for proof in proofs if matches_name(proof.id)]
    return [proof for proof in matches if proof.id == name] or matches


def proof_ids(corpus: Path | str) -> list[str]:
    """The name of every proof, those without steps included."""
    from leantraj.corpus.shard import read_footer

    corpus = Path(corpus)
    if not is_corpus(corpus):
        return [proof.id for proof in _read_imported_proofs(corpus)]
    return [
        entry.id for shard in _list_corpus_shards(corpus) for entry in read_footer(shard).proofs
    ]


def _list_corpus_shards(corpus: Path) -> list[Path]:
    from leantraj.corpus.shard import list_shards

    for source in read_manifest(corpus).list_sources():
        if not source.finished:
            print_notice(
                f"{corpus} is unfinished: the extraction of {source.source} did not complete. "
                "Run its `leantraj extract` again."
            )
    return list_shards(corpus)


def read_stored_proofs(corpus: Path) -> Iterator[tuple[int, Proof]]:
    """Every proof of `corpus` in order, each after the id of its source."""
    from leantraj.corpus.shard import read_footer, read_shard

    shards = sorted((read_footer(shard).order, shard) for shard in _list_corpus_shards(corpus))
    for (source_id, _), shard in shards:
        yield from ((source_id, proof) for proof in read_shard(shard))


def _read_imported_proofs(path: Path) -> Iterator[Proof]:
    from leantraj.corpus.importers import import_proofs

    skipped: list[Diagnostic] = []
    yield from import_proofs([path], skipped)
    if skipped:
        print_notice(
            f"Skipped {len(skipped)} in {path}, the first at {skipped[0].where}: "
            f"{skipped[0].reason}. `leantraj extract` lists them all."
        )
