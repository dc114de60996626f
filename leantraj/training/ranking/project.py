"""`train --kind ranker`: adapting the scorers to the proofs of a user's corpora."""

import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from leantraj.core.errors import LeantrajError, require_extra
from leantraj.core.steps import Proof
from leantraj.corpus.manifest import read_manifest
from leantraj.corpus.read import read_stored_proofs
from leantraj.lean.document import Document
from leantraj.lean.imports import find_module_source
from leantraj.lean.pool import Pool
from leantraj.lean.source import read_source
from leantraj.prover.ranking.models import MANIFEST_FILE, RankerManifest, load_default_models
from leantraj.training.ranking.collect import OpenedProofs, collect_records

DEFAULT_STEP_COUNT = 400


def train_ranker(
    corpora: Sequence[Path], output: Path, step_count: int = DEFAULT_STEP_COUNT
) -> RankerManifest:
    """Run candidates at about `step_count` steps of `corpora`, and fit the scorers to the results.

    The corpora's sources must still be where they were extracted. An interrupted call resumes.
    """
    require_extra("train")
    from leantraj.training.ranking.adapt import adapt_scorers

    if output.exists() and not (output / MANIFEST_FILE).exists() and any(output.glob("*")):
        raise LeantrajError(f"{output} exists and is not a ranker. Pass -o another directory.")
    modules, roots = defaultdict[str, list[Proof]](list), dict[str, Path]()
    for root, proof in (pair for corpus in corpora for pair in _generate_proofs(corpus)):
        modules[proof.module or ""].append(proof)
        roots[proof.module or ""] = root
    if not modules:
        raise LeantrajError(
            "A ranker is fitted by running Lean, and these corpora have no complete proof whose "
            "source is on this machine. Extract your project, and give that corpus."
        )

    def open_documents(pool: Pool, module: str, proofs: Sequence[Proof]) -> OpenedProofs:
        root = roots[module]
        workspace = pool.get_workspace(root)
        file = root if root.is_file() else find_module_source(module, workspace.list_source_roots())
        if file is None:
            raise LeantrajError(f"It is no longer in {root}. Extract the project again.")
        document = Document.open(pool, workspace, file, read_source(file))
        return [(document, proof.line) for proof in proofs], True

    work = output.resolve().with_name(f".{output.resolve().name}.records")
    models = load_default_models()
    records = collect_records(modules, work, models, step_count, True, open_documents)
    if not any(module.records for module in records):
        shutil.rmtree(work)
        raise LeantrajError("No proof could be replayed. Check that `lake build` passes.")
    staging = work / "ranker"
    staging.mkdir(exist_ok=True)
    manifest = adapt_scorers(records, models, staging, [path.resolve().name for path in corpora])
    output.mkdir(parents=True, exist_ok=True)
    for file in sorted(staging.iterdir(), key=lambda path: path.name == MANIFEST_FILE):
        file.replace(output / file.name)
    shutil.rmtree(work)
    return manifest


def _generate_proofs(corpus: Path) -> Iterator[tuple[Path, Proof]]:
    sources = read_manifest(corpus).list_sources()
    roots = {
        s.source_id: (corpus / s.location).resolve() for s in sources if s.location and s.tracer
    }
    for source_id, proof in read_stored_proofs(corpus):
        if source_id in roots and roots[source_id].exists() and proof.complete and proof.steps:
            yield roots[source_id], proof
