"""Training steps as rows of a vocabulary."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from leantraj.core.labels import get_label
from leantraj.core.splits import list_steps
from leantraj.core.steps import Proof, Step
from leantraj.model.encoder import UNKNOWN
from leantraj.training.settings import Settings


class Ragged(NamedTuple):
    """Concatenated bags: bag `i` is `rows[starts[i] : starts[i + 1]]`."""

    rows: np.ndarray
    starts: np.ndarray

    def select_bags(self, bags: np.ndarray) -> Ragged:
        sizes = self.starts[bags + 1] - self.starts[bags]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        shifts = np.repeat(self.starts[bags] - starts[:-1], sizes)
        return Ragged(self.rows[np.arange(starts[-1]) + shifts], starts)

    def filter_rows(self, is_kept: np.ndarray) -> Ragged:
        """The same bags, with only the `rows` at which `is_kept` is true."""
        return Ragged(self.rows[is_kept], np.concatenate([[0], np.cumsum(is_kept)])[self.starts])


def build_ragged(bags: Sequence[Sequence[int]]) -> Ragged:
    return Ragged(np.concatenate(bags), np.cumsum([0, *map(len, bags)]))


def list_capped_steps(proofs: Sequence[Proof], settings: Settings) -> list[Step]:
    """The steps in order, randomly subsampled to at most `settings.cap` for each label."""
    steps = list_steps(proofs)
    if not settings.cap:
        return steps
    label_counts: Counter[str] = Counter()
    kept = []
    for index in np.random.default_rng(settings.seed).permutation(len(steps)):
        label = get_label(steps[index].tactic, settings.label)
        label_counts[label] += 1
        if label_counts[label] <= settings.cap:
            kept.append(index)
    return [steps[index] for index in sorted(kept)]


class EncodedBags(NamedTuple):
    vocabulary: list[str]
    bags: Ragged


def encode_bags(bags: Iterable[Sequence[str]], min_count: int, max_size: int) -> EncodedBags:
    """The `max_size` most frequent tokens with at least `min_count` uses, and `bags` as rows.

    As when embedding, other tokens are omitted, and an empty bag holds row 0.
    """
    token_ids: defaultdict[str, int] = defaultdict(count().__next__)
    flat, sizes = array("i"), array("i")
    for bag in bags:
        flat.extend(map(token_ids.__getitem__, bag))
        sizes.append(len(bag))
    counts = np.bincount(flat, minlength=len(token_ids))
    kept_count = min(max_size, int(np.count_nonzero(counts >= min_count)))
    kept = np.argsort(-counts, kind="stable")[:kept_count]
    renumber = np.zeros(len(counts), np.int32)
    renumber[kept] = np.arange(1, len(kept) + 1)
    rows = renumber[np.asarray(flat)]
    row_counts = np.bincount(
        np.repeat(np.arange(len(sizes)), sizes)[rows > 0], minlength=len(sizes)
    )
    rows = np.insert(rows[rows > 0], np.cumsum(row_counts)[row_counts == 0], 0)
    tokens = list(token_ids)
    starts = np.concatenate([[0], np.cumsum(np.maximum(row_counts, 1))])
    vocabulary = [UNKNOWN, *(tokens[index] for index in kept)]
    return EncodedBags(vocabulary, Ragged(rows, starts))
