"""The trajectories paper's Tables 4 and 5, and the controls for step order."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs

from leantraj.core.results import Metrics
from leantraj.model.geometry import compute_metrics

METRICS = Metrics.__struct_fields__
LENGTH_RANGES = {"2": (2, 2), "3–4": (3, 4), "5+": (5, np.inf)}


class MetricSummary(Struct, frozen=True):
    n: int
    mean: float | None = None
    median: float | None = None
    sd: float | None = None


class GeometrySummary(Struct, frozen=True):
    #: Each metric over the proofs for which it is defined.
    overall: dict[str, MetricSummary]
    #: The same for each of `LENGTH_RANGES`.
    by_length: dict[str, dict[str, MetricSummary]]


def summarize_geometry(trajectories: Sequence[np.ndarray]) -> GeometrySummary:
    values = compute_metric_rows(trajectories)
    lengths = np.array([len(path) for path in trajectories])
    return GeometrySummary(
        _summarize_metrics(values),
        {
            name: _summarize_metrics(values[(minimum <= lengths) & (lengths <= maximum)])
            for name, (minimum, maximum) in LENGTH_RANGES.items()
        },
    )


def compute_metric_rows(trajectories: Sequence[np.ndarray]) -> np.ndarray:
    """[proofs, 6], with NaN where a metric is not defined."""
    rows = [structs.astuple(compute_metrics(path)) for path in trajectories]
    return np.array(rows, dtype=float).reshape(-1, len(METRICS))


def shuffle_within_proofs(trajectories: Sequence[np.ndarray], seed: int) -> list[np.ndarray]:
    """Each proof's own steps, in a random order."""
    random = np.random.default_rng(seed)
    return [random.permutation(path) for path in trajectories]


def shuffle_across_proofs(trajectories: Sequence[np.ndarray], seed: int) -> list[np.ndarray]:
    """Paths of the same lengths, with steps sampled without replacement from all proofs."""
    steps = np.random.default_rng(seed).permutation(np.concatenate(trajectories))
    return np.split(steps, np.cumsum([len(path) for path in trajectories])[:-1])


def _summarize_metrics(values: np.ndarray) -> dict[str, MetricSummary]:
    return {
        name: _summarize_values(column[~np.isnan(column)])
        for name, column in zip(METRICS, values.T, strict=True)
    }


def _summarize_values(values: np.ndarray) -> MetricSummary:
    if not len(values):
        return MetricSummary(0)
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    return MetricSummary(len(values), float(values.mean()), float(np.median(values)), sd)
