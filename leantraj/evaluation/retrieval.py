"""The papers' retrieval scores. An unseen label is a miss, and ties count against the model.

Similarities are computed a block of queries at a time, never as one matrix.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from leantraj.model.encoder import build_index, normalize_rows

TIE_TOLERANCE = 1e-6
_MAX_BLOCK_CELLS = 1 << 22


class Scores(Struct, frozen=True, kw_only=True):
    #: By the nearest training step, where there are step vectors; else the same as `recall_at_1`.
    accuracy: float
    recall_at_1: float
    recall_at_5: float
    recall_at_10: float
    mrr: float


class LabelEncoding:
    """Training labels as integer ids, in order of first use."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.index = build_index(dict.fromkeys(labels))
        self.ids = self.encode_labels(labels)

    def encode_labels(self, labels: Sequence[str]) -> np.ndarray:
        """The ids of `labels`; -1 for a label that does not occur in training."""
        return np.array([self.index.get(label, -1) for label in labels], np.int64)


def generate_blocks(query_count: int, column_count: int) -> Iterator[slice]:
    size = max(32, _MAX_BLOCK_CELLS // max(1, column_count))
    return (slice(start, start + size) for start in range(0, query_count, size))


def rank_targets(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The 1-based rank of each row's target column, or infinity where the target is -1."""
    target_scores = scores[np.arange(len(scores)), targets]
    ranks = np.count_nonzero(scores >= target_scores[:, None] - TIE_TOLERANCE, axis=1)
    return np.where(targets >= 0, ranks, np.inf)


def rank_by_similarity(
    queries: np.ndarray, keys: np.ndarray, targets: np.ndarray, bonus: np.ndarray | float = 0
) -> np.ndarray:
    ranks = np.full(len(queries), np.inf)
    seen = np.flatnonzero(targets >= 0)
    for block in generate_blocks(len(seen), len(keys)):
        rows = seen[block]
        ranks[rows] = rank_targets(queries[rows] @ keys.T + bonus, targets[rows])
    return ranks


def summarize_ranks(ranks: np.ndarray, accuracy: float | None = None) -> Scores:
    at_1, at_5, at_10 = (float(np.mean(ranks <= k)) for k in (1, 5, 10))
    return Scores(
        accuracy=at_1 if accuracy is None else accuracy,
        recall_at_1=at_1,
        recall_at_5=at_5,
        recall_at_10=at_10,
        mrr=float(np.mean(1 / ranks)),
    )


def score_retrieval(
    train: np.ndarray, labels: LabelEncoding, test: np.ndarray, targets: np.ndarray
) -> Scores:
    """Accuracy by the nearest training step, and the rest by the labels' centroids."""
    seen = np.flatnonzero(targets >= 0)
    correct_count = 0
    for block in generate_blocks(len(seen), len(train)):
        similarity = test[seen[block]] @ train.T
        nearest = similarity >= similarity.max(axis=1, keepdims=True) - TIE_TOLERANCE
        negatives = nearest & (labels.ids != targets[seen[block], None])
        correct_count += int(np.sum(~negatives.any(axis=1)))
    return summarize_ranks(
        rank_by_centroid(train, labels, test, targets), correct_count / len(test)
    )


def rank_by_centroid(
    train: np.ndarray, labels: LabelEncoding, test: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    return rank_by_similarity(test, compute_centroids(train, labels), targets)


def compute_centroids(train: np.ndarray, labels: LabelEncoding) -> np.ndarray:
    sums = np.zeros((len(labels.index), train.shape[1]), np.float32)
    np.add.at(sums, labels.ids, train)
    return normalize_rows(sums)
