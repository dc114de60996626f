"""The logistic regression control: multinomial, with its L2 penalty chosen on validation steps."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from leantraj.evaluation.retrieval import LabelEncoding, generate_blocks, rank_targets
from leantraj.training.regression import RegressionSolver

#: scikit-learn's `C`, tried in this order until the validation MRR falls.
_INVERSE_PENALTIES = (1.0, 3.0, 10.0, 30.0, 100.0, 300.0)
#: Only the most frequent labels get weights. The rest follow them in order of frequency.
MAX_LABELS = 500


class Regression(NamedTuple):
    inverse_penalty: float
    columns: np.ndarray
    labels: np.ndarray
    #: [columns + 1, labels]; the last row is the bias.
    weights: np.ndarray
    counts: np.ndarray

    def compute_ranks(self, rows: sparse.csr_matrix, targets: np.ndarray) -> np.ndarray:
        ranks = []
        for block in generate_blocks(len(targets), len(self.counts)):
            scores = np.tile(self.counts - 1e9, (len(targets[block]), 1))
            scores[:, self.labels] = rows[block][:, self.columns] @ self.weights[:-1]
            scores[:, self.labels] += self.weights[-1]
            ranks.append(rank_targets(scores, targets[block]))
        return np.concatenate(ranks)


def fit_regression(
    train: sparse.csr_matrix,
    labels: LabelEncoding,
    validation: sparse.csr_matrix,
    targets: np.ndarray,
    device: str,
) -> tuple[float, Regression]:
    """The regression with the best validation MRR, after that MRR."""
    counts = np.bincount(labels.ids)
    kept_labels = np.argsort(-counts, kind="stable")[: min(MAX_LABELS, max(1, (counts > 1).sum()))]
    class_ids = np.full(len(counts), -1)
    class_ids[kept_labels] = np.arange(len(kept_labels))
    classes = class_ids[labels.ids]
    solver = RegressionSolver(train[classes >= 0], classes[classes >= 0], len(kept_labels), device)
    trials: list[tuple[float, Regression]] = []
    for inverse_penalty in _INVERSE_PENALTIES:
        regression = Regression(
            inverse_penalty,
            solver.used_columns,
            kept_labels,
            solver.fit_weights(inverse_penalty),
            counts,
        )
        trials.append(
            (float(np.mean(1 / regression.compute_ranks(validation, targets))), regression)
        )
        if len(trials) > 1 and trials[-1][0] < trials[-2][0]:
            break
    return max(trials, key=lambda trial: trial[0])
