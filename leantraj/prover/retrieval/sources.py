"""Indexing the user's earlier proofs: those of the file, of its imports, and of corpora."""

from collections.abc import Iterator, Sequence
from os.path import commonpath
from pathlib import Path

from leantraj.lean.document import Document, Focus
from leantraj.lean.protocol import DocumentText, IndexedProof, ListEarlierProofs, ListProofs
from leantraj.lean.source import read_source
from leantraj.prover.retrieval.proof_index import ProofIndex, ProofIndexes
from leantraj.prover.retrieval.templates import MAX_LENGTH

#: Imported modules are read nearest first, up to this much source.
MAX_PROJECT_BYTES = 150_000


def build_proof_indexes(
    focus: Focus, corpora: Sequence[Path] = (), theorem: str | None = None
) -> ProofIndexes:
    """No index holds anything at or after the open proof, whose name is `theorem`."""
    document, cache = focus.document, focus.document.imports.cache
    file_index = ProofIndex(focus.send_request(ListEarlierProofs()))
    stamps = [(path, path.stat().st_mtime_ns) for path in corpora]
    key = (document.module, theorem if corpora else None, *stamps)
    if cache.get("project index key") != key:
        stored = (p for path in corpora for p in _read_corpus(path, document.module, theorem))
        cache["project index"] = ProofIndex([*stored, *_read_imports(document)])
        cache["project index key"] = key
    return ProofIndexes(file_index, cache["project index"])


def _read_imports(document: Document) -> Iterator[IndexedProof]:
    imports, remaining_bytes = document.imports, MAX_PROJECT_BYTES
    root = imports.workspace.root
    files = {
        module.replace(".", "/"): file
        for module, file in sorted(imports.sources.items())
        if root and root in file.parents and not file.is_relative_to(root / ".lake")
    }
    current = document.module.replace(".", "/")
    for module in sorted(files, key=lambda name: -len(commonpath([name, current]))):
        if (size := files[module].stat().st_size) <= remaining_bytes:
            remaining_bytes -= size
            request = ListProofs(DocumentText(str(files[module]), read_source(files[module])))
            yield from imports.get_worker().send_request(request, timeout=imports.timeout_seconds)


def _read_corpus(corpus: Path, module: str, theorem: str | None) -> Iterator[IndexedProof]:
    """A corpus's steps, except those of `module` or `theorem`, which may follow the cursor."""
    from leantraj.corpus import read_proofs

    for proof in read_proofs(corpus):
        if proof.module != module and proof.id != theorem:
            for step in proof.steps:
                if len(step.tactic) <= MAX_LENGTH:
                    target = step.state_before.partition("⊢")[2].partition("\n\n")[0]
                    yield IndexedProof(target, (step.tactic,))
