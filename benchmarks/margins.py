"""The median cosine between steps with the same head word, and with different head words.

    python benchmarks/margins.py CORPUS [--model M]

The medians are over all pairs among at most 6,000 steps: first of all proofs, then of the test
proofs that the model has not seen.
"""

from pathlib import Path

import click
import numpy as np

from leantraj.core.labels import get_head_word
from leantraj.core.splits import list_state_pairs, list_steps, split_proofs
from leantraj.corpus.load import read_corpora
from leantraj.model import load_model

MAX_STEPS = 6000


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--model", "model_path", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path, model_path: Path | None) -> None:
    model, proofs = load_model(model_path), read_corpora([corpus])
    test_proofs = split_proofs(proofs, model.manifest.seed).test
    unseen_proofs = [proof for proof in test_proofs if not model.trained_on(proof.id)]
    for name, subset in {"all proofs": proofs, "test proofs": unseen_proofs}.items():
        steps = list_steps(subset)
        steps = steps[:: 1 + len(steps) // MAX_STEPS]
        vectors = model.embed(list_state_pairs(steps))
        heads = np.unique([get_head_word(step.tactic) for step in steps], return_inverse=True)[1]
        cosines, is_same = np.abs(vectors @ vectors.T), heads[:, None] == heads
        different = np.median(cosines[np.triu(~is_same, 1)])
        same = np.median(cosines[np.triu(is_same, 1)])
        print(
            f"{name}, {len(steps):,} steps: median |cosine| {different:.3f} for different head "
            f"words, {same:.3f} for the same"
        )


if __name__ == "__main__":
    main()
