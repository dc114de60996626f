"""Building a model's corpus index and typical metrics from its trajectories."""

from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec import structs

from leantraj.core.labels import get_head_word
from leantraj.core.results import Metrics
from leantraj.core.splits import list_steps
from leantraj.core.steps import Proof
from leantraj.model.corpus_index import (
    CorpusIndex,
    compress_trajectories,
    resample_trajectory,
    rescale_metrics,
)
from leantraj.model.geometry import compute_metrics

_MAX_MAP_POINTS = 2500
_COMPONENT_COUNT = 64
_MAX_BASIS_PROOFS = 8000
#: The medians for a step count use at least this many proofs, the nearest in step count.
_MIN_TYPICAL_PROOFS = 30


def build_corpus_index(
    proofs: Sequence[Proof], trajectories: Sequence[np.ndarray], seed: int
) -> CorpusIndex:
    from sklearn.manifold import TSNE
    from sklearn.utils.extmath import randomized_svd

    random = np.random.default_rng(seed)
    steps, vectors = list_steps(proofs), np.concatenate(trajectories)
    anchor_indices = np.sort(random.permutation(len(steps))[:_MAX_MAP_POINTS])
    anchors = vectors[anchor_indices]
    points = np.zeros((len(anchor_indices), 2), np.float32)
    if np.ptp(anchors, axis=0).any():
        layout = TSNE(perplexity=min(30, len(anchor_indices) / 3), max_iter=500, random_state=seed)
        points = layout.fit_transform(anchors)
        points = (points - points.min(axis=0)) / np.ptp(points, axis=0).max()
    sample = [
        resample_trajectory(trajectories[index])
        for index in random.permutation(len(proofs))[:_MAX_BASIS_PROOFS]
    ]
    basis = randomized_svd(np.array(sample), _COMPONENT_COUNT, random_state=seed)[2].astype(
        np.float16
    )
    axes = basis.astype(np.float32)
    arrays = {
        "anchors": np.rint(127 * anchors / np.abs(anchors).max()).astype(np.int8),
        "points": points,
        "basis": basis,
        "sketches": np.array(
            [compress_trajectories(resample_trajectory(path), axes) for path in trajectories]
        ),
        "lengths": np.array([len(path) for path in trajectories], np.int32),
    }
    return CorpusIndex(
        arrays,
        [get_head_word(steps[index].tactic) for index in anchor_indices],
        [p.id for p in proofs],
    )


def compute_typical_metrics(trajectories: Sequence[np.ndarray]) -> dict[int, Metrics]:
    proof_metrics = [compute_metrics(path) for path in trajectories if len(path) > 1]
    lengths = np.array([len(path) for path in trajectories if len(path) > 1])
    typical = {}
    for length in sorted(set(lengths.tolist())):
        distances = np.abs(np.log(lengths / length))
        radius = np.sort(distances)[:_MIN_TYPICAL_PROOFS][-1]
        neighbours = [
            rescale_metrics(proof_metrics[index], length)
            for index in np.flatnonzero(distances <= radius)
        ]
        columns = zip(*map(structs.astuple, neighbours), strict=True)
        defined = [[value for value in column if value is not None] for column in columns]
        typical[length] = Metrics(
            *(round(median(values), 4) if values else None for values in defined)
        )
    return typical
