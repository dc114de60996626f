"""The tf-idf neighbours control: the nearest training steps vote on the label."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from leantraj.evaluation.retrieval import TIE_TOLERANCE, LabelEncoding, generate_blocks

_NEIGHBOUR_COUNTS = (10, 50, 300)
_TEMPERATURES = (0.01, 0.02, 0.035, 0.05, 0.07, 0.1, 0.15, 0.3)


class Neighbours(NamedTuple):
    #: Both [queries, k], nearest first.
    rows: np.ndarray
    similarities: np.ndarray


class VotingConfig(NamedTuple):
    balanced: bool
    neighbours: int
    temperature: float


def find_neighbours(train: sparse.csr_matrix, queries: sparse.csr_matrix) -> Neighbours:
    k = min(max(_NEIGHBOUR_COUNTS), train.shape[0])
    # Frequent columns are multiplied as dense matrices, which is much faster.
    by_frequency = np.argsort(-train.getnnz(axis=0), kind="stable")
    common, rare = by_frequency[:512], by_frequency[512:]
    dense, postings = train[:, common].toarray().T, train[:, rare].T.tocsr()
    rows, similarities = [], []
    for block in generate_blocks(queries.shape[0], train.shape[0]):
        part = queries[block]
        similarity = part[:, common].toarray() @ dense + (part[:, rare] @ postings).toarray()
        top = np.argpartition(-similarity, k - 1, axis=1)[:, :k]
        values = np.take_along_axis(similarity, top, axis=1)
        order = np.argsort(-values, axis=1, kind="stable")
        rows.append(np.take_along_axis(top, order, axis=1))
        similarities.append(np.take_along_axis(values, order, axis=1))
    return Neighbours(np.concatenate(rows), np.concatenate(similarities))


def rank_by_votes(
    neighbours: Mapping[bool, Neighbours],
    voting: VotingConfig,
    labels: LabelEncoding,
    targets: np.ndarray,
) -> np.ndarray:
    """Labels without a vote follow those with one. Frequency breaks ties."""
    rows, similarities = (array[:, : voting.neighbours] for array in neighbours[voting.balanced])
    weights = np.exp((similarities - similarities[:, :1]) / voting.temperature, dtype=np.float64)
    counts = np.bincount(labels.ids)
    queries = np.repeat(np.arange(len(rows)), rows.shape[1])
    votes = sparse.coo_matrix((weights.ravel(), (queries, labels.ids[rows].ravel())))
    votes = votes.tocsr().tocoo()
    target_votes = np.bincount(votes.row, votes.data * (votes.col == targets[votes.row]))
    is_as_frequent = counts[votes.col] >= counts[targets[votes.row]]
    margin = votes.data / np.maximum(target_votes[votes.row], 1e-300) - 1
    ahead = np.bincount(
        votes.row, np.where(np.abs(margin) < TIE_TOLERANCE, is_as_frequent, margin > 0)
    )
    as_frequent_counts = len(counts) - np.searchsorted(np.sort(counts), counts[targets])
    unvoted_ahead = as_frequent_counts - np.bincount(votes.row, is_as_frequent)
    return np.where(targets >= 0, ahead + (target_votes == 0) * unvoted_ahead, np.inf)


def tune_voting(
    neighbours: Mapping[bool, Neighbours], labels: LabelEncoding, targets: np.ndarray
) -> VotingConfig:
    """The `VotingConfig` with the highest MRR for `targets`."""
    grid = [
        VotingConfig(*values) for values in product(neighbours, _NEIGHBOUR_COUNTS, _TEMPERATURES)
    ]
    return max(
        grid, key=lambda voting: np.mean(1 / rank_by_votes(neighbours, voting, labels, targets))
    )
