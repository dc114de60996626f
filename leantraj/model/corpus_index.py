"""An index of the training corpus: a 2D map of sampled steps, and compressed trajectories."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec import structs

from leantraj.core.results import Metrics
from leantraj.model.encoder import normalize_rows
from leantraj.model.geometry import compute_window_medians

#: Trajectories are compared at this many evenly spaced points.
_SAMPLE_COUNT = 6
#: The distance between two equal resampled trajectories whose step counts differ by a factor e.
_LENGTH_WEIGHT = 0.25
#: `sketches` are stored as int8 multiples of this value.
_QUANTIZATION_STEP = 1 / 100
_ANCHORS_PER_POINT = 5
_RANDOM_PATH_COUNT = 500


class StepMap(NamedTuple):
    """Training steps projected into the unit square, with the head word of each."""

    points: np.ndarray
    heads: Sequence[str]


@dataclass(frozen=True)
class CorpusIndex:
    #: `anchors` [m, d] and `points` [m, 2] are the map. `sketches` [proofs, k] are resampled
    #: trajectories projected on `basis` [k, 6d], and `lengths` [proofs] their step counts.
    arrays: Mapping[str, np.ndarray]
    heads: Sequence[str]
    #: The ids of the training and validation proofs.
    proofs: Sequence[str]

    def project_vectors(self, vectors: np.ndarray) -> np.ndarray:
        """2D positions: for each vector, a weighted mean of its nearest anchors' `points`."""
        positions = np.empty((len(vectors), 2), np.float32)
        for point, vector in zip(positions, vectors, strict=True):
            distances = np.sqrt(np.maximum(2 - 2 * self._anchors @ vector, 1e-6))
            nearest_rows = np.argsort(distances, kind="stable")[:_ANCHORS_PER_POINT]
            weights = (distances[nearest_rows[0]] / distances[nearest_rows]) ** 8
            point[:] = weights @ self.arrays["points"][nearest_rows] / weights.sum()
        return positions

    def find_nearest_proofs(self, vectors: np.ndarray, k: int) -> list[tuple[str, float]]:
        if not len(vectors):
            return []
        query = compress_trajectories(resample_trajectory(vectors), self.arrays["basis"])
        differences = (self.arrays["sketches"].astype(np.float32) - query) * _QUANTIZATION_STEP
        length_penalties = _LENGTH_WEIGHT * np.log(self.arrays["lengths"] / len(vectors))
        distances = np.sqrt(np.einsum("ij,ij->i", differences, differences) + length_penalties**2)
        order = np.argsort(distances, kind="stable")[:k]
        return [(self.proofs[row], float(distances[row])) for row in order]

    def compute_random_metrics(self, step_count: int) -> Metrics:
        """The median metrics of `step_count` steps drawn at random from the anchors.

        Some older operators, such as `operator-5`, stored only some columns of their anchors.
        Those are not step vectors, so every metric is None.
        """
        if "anchors" not in self.arrays or not self.arrays["anchors"].any(axis=0).all():
            return Metrics()
        # For a given seed, `Random.random` returns the same sequence in every Python version.
        generator, anchors = Random(0), self._anchors
        rows = [
            int(generator.random() * len(anchors)) for _ in range(_RANDOM_PATH_COUNT + step_count)
        ]
        return compute_window_medians(anchors[rows], step_count)

    @cached_property
    def _anchors(self) -> np.ndarray:
        return normalize_rows(self.arrays["anchors"].astype(np.float32))


def resample_trajectory(vectors: np.ndarray) -> np.ndarray:
    """A fixed-length row. The distance between two rows is the RMS distance of their points."""
    positions = np.linspace(0, len(vectors) - 1, _SAMPLE_COUNT)
    weights = np.maximum(0, 1 - np.abs(positions[:, None] - np.arange(len(vectors))))
    return ((weights @ vectors).ravel() / np.sqrt(_SAMPLE_COUNT)).astype(np.float32)


def compress_trajectories(rows: np.ndarray, basis: np.ndarray) -> np.ndarray:
    return np.rint(rows @ basis.T.astype(np.float32) / _QUANTIZATION_STEP).astype(np.int8)


def rescale_metrics(metrics: Metrics, step_count: int) -> Metrics:
    """`metrics` for a path of `step_count` steps with the same mean step and span."""
    if step_count < 2 or metrics.mean_step is None or metrics.span is None:
        return Metrics()
    length = metrics.mean_step * (step_count - 1)
    span = length if step_count == 2 else min(length, metrics.span)
    return structs.replace(
        metrics,
        path_length=length,
        span=span,
        displacement_ratio=span / length if length else None,
        curvature=metrics.curvature if step_count > 2 else None,
        torsion=metrics.torsion if step_count > 3 else None,
    )
