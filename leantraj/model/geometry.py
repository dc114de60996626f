"""The metrics of a trajectory: a proof's step vectors, in order, as rows.

A per-step value is assigned to the last step that it depends on.
"""

from math import isnan
from statistics import fmean, median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from leantraj.core.results import Metrics

TOLERANCE = 1e-6


def compute_metrics(vectors: ArrayLike) -> Metrics:
    points = np.asarray(vectors, dtype=np.float64)
    if len(points) < 2:
        return Metrics()
    length = sum(size or 0.0 for size in compute_step_sizes(points))
    span = float(np.linalg.norm(points[-1] - points[0]))
    return Metrics(
        path_length=length,
        mean_step=length / (len(points) - 1),
        span=span,
        displacement_ratio=min(1.0, span / length) if length > TOLERANCE else None,
        curvature=_average_defined(compute_turn_angles(points)),
        torsion=_average_defined(compute_torsions(points)),
    )


def compute_window_medians(vectors: ArrayLike, step_count: int) -> Metrics:
    """The median of each metric over all windows of `step_count` consecutive `vectors`.

    Overlapping windows share their local values, so each is computed once.
    """
    points = np.asarray(vectors, dtype=np.float64)
    if step_count < 2:
        return Metrics()

    def average_windows(values: list[float | None], offset: int) -> np.ndarray:
        """The first `offset` values of a window depend on steps before it."""
        if step_count <= offset:
            return np.empty(0)
        windows = sliding_window_view(np.array(values, float), step_count)[:, offset:]
        return np.nansum(windows, axis=1) / np.count_nonzero(~np.isnan(windows), axis=1)

    spans = np.linalg.norm(points[step_count - 1 :] - points[: 1 - step_count], axis=1)
    with np.errstate(invalid="ignore"):  # An undefined metric is NaN.
        mean_steps = average_windows(compute_step_sizes(points), 1)
        lengths = mean_steps * (step_count - 1)
        ratios = np.minimum(1, spans / np.where(lengths > TOLERANCE, lengths, np.nan))
        curvatures = average_windows(compute_turn_angles(points), 2)
        torsions = average_windows(compute_torsions(points), 3)
    columns = lengths, mean_steps, spans, ratios, curvatures, torsions
    defined = (column[~np.isnan(column)].tolist() for column in columns)
    return Metrics(*(median(values) if values else None for values in defined))


def compute_step_sizes(vectors: ArrayLike) -> list[float | None]:
    """Each step's distance from the previous step."""
    points = np.asarray(vectors, dtype=np.float64)
    return _align_to_steps(np.linalg.norm(np.diff(points, axis=0), axis=-1), len(points))


def compute_turn_angles(vectors: ArrayLike) -> list[float | None]:
    """The angle in radians between the displacement to each step and the previous displacement."""
    points = np.asarray(vectors, dtype=np.float64)
    if len(points) < 3:
        return [None] * len(points)
    directions = _compute_directions(np.diff(points, axis=0))
    cosines = np.sum(directions[:-1] * directions[1:], axis=1)
    return _align_to_steps(np.arccos(np.clip(cosines, -1, 1)), len(points))


def compute_torsions(vectors: ArrayLike) -> list[float | None]:
    """The fraction of each displacement that is orthogonal to the previous two."""
    points = np.asarray(vectors, dtype=np.float64)
    if len(points) < 4:
        return [None] * len(points)
    directions = _compute_directions(np.diff(points, axis=0))
    first, third = directions[:-2], directions[2:]
    second = _compute_directions(_remove_component(directions[1:-1], first))
    orthogonal = _remove_component(_remove_component(third, first), second)
    return _align_to_steps(np.minimum(np.linalg.norm(orthogonal, axis=1), 1), len(points))


def _compute_directions(rows: np.ndarray) -> np.ndarray:
    """Unit rows; NaN where the norm is at most `TOLERANCE`."""
    norms = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(norms > TOLERANCE, norms, np.nan)


def _remove_component(rows: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return rows - np.sum(rows * directions, axis=1, keepdims=True) * directions


def _align_to_steps(values: np.ndarray, step_count: int) -> list[float | None]:
    if step_count < 2:
        return [None] * step_count
    converted = [None if isnan(value) else value for value in values.tolist()]
    return [*[None] * (step_count - len(converted)), *converted]


def _average_defined(values: list[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
