"""Loading whole corpora into memory, for training and analysis."""

from collections.abc import Iterable
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.corpus.read import read_proofs

MAX_STEPS = 2_000_000


def read_corpora(paths: Iterable[Path | str], top_level: bool = False) -> list[Proof]:
    """The proofs that have steps, from every source that `read_proofs` takes."""

    proofs, step_count = [], 0
    for proof in (proof for path in paths for proof in read_proofs(path)):
        proofs.append(proof.top_level() if top_level else proof)
        step_count += len(proofs[-1].steps)
        if step_count > MAX_STEPS:
            raise LeantrajError(
                f"Training and analysis hold a corpus in memory, and take up to {MAX_STEPS:,} "
                "steps. Choose a part with `leantraj extract --module`."
            )
    return proofs
