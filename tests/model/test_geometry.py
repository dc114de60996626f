from math import pi, sqrt

import numpy as np
import pytest
from msgspec import structs

from leantraj.core.results import Metrics
from leantraj.model.geometry import (
    compute_metrics,
    compute_step_sizes,
    compute_torsions,
    compute_turn_angles,
    compute_window_medians,
)


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([], (None,) * 6),
        ([[1, 0]], (None,) * 6),
        ([[0, 0], [3, 4]], (5, 5, 5, 1, None, None)),
        ([[0, 0], [3, 0], [3, 4]], (7, 3.5, 5, 5 / 7, pi / 2, None)),
        # Three edges of a square, then of a cube.
        ([[0, 0], [1, 0], [1, 1], [0, 1]], (3, 1, 1, 1 / 3, pi / 2, 0)),
        ([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]], (3, 1, sqrt(3), sqrt(3) / 3, pi / 2, 1)),
        # The last displacement, (0, 3, 4), has norm 5 and an orthogonal component of 4.
        (
            [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 4, 4]],
            (7, 7 / 3, sqrt(33), sqrt(33) / 7, (pi / 2 + np.arccos(0.6)) / 2, 0.8),
        ),
        # Two collinear displacements span no plane.
        ([[0, 0], [1, 0], [2, 0], [2, 1]], (3, 1, sqrt(5), sqrt(5) / 3, pi / 4, None)),
        ([[0], [1], [0], [1]], (3, 1, 1, 1 / 3, pi, None)),
        # Equal neighbours have no direction.
        ([[0, 0], [0, 0], [1, 0], [1, 1]], (2, 2 / 3, sqrt(2), sqrt(2) / 2, pi / 2, None)),
        ([[1, 0]] * 4, (0, 0, 0, None, None, None)),
    ],
)
def test_metrics_match_analytic_values(points, expected):
    assert structs.astuple(compute_metrics(points)) == pytest.approx(expected)


def test_local_value_is_assigned_to_last_step():
    points = [[0, 0, 0], [2, 0, 0], [2, 1, 0], [2, 1, 3], [2, 1, 3]]
    assert compute_step_sizes(points) == [None, 2, 1, 3, 0]
    assert compute_turn_angles(points) == pytest.approx([None, None, pi / 2, pi / 2, None])
    assert compute_torsions(points) == pytest.approx([None, None, None, 1, None])


@pytest.mark.parametrize("step_count", range(5))
def test_local_values_match_step_count(step_count):
    points = np.eye(step_count, 8, dtype=np.float32)
    assert [
        len(function(points))
        for function in (compute_step_sizes, compute_turn_angles, compute_torsions)
    ] == [step_count] * 3


def test_displacement_below_tolerance_is_ignored():
    noise = 1e-8 * np.random.default_rng(0).standard_normal((4, 3))
    assert (
        structs.replace(compute_metrics(noise), path_length=None, mean_step=None, span=None)
        == Metrics()
    )


@pytest.mark.parametrize("step_count", [2, 3, 4, 9])
def test_window_medians_match_metrics_of_each_window(step_count):
    random = np.random.default_rng(0)
    points = random.standard_normal((5, 4))[random.integers(5, size=60)]  # With equal neighbours.
    windows = [points[start : start + step_count] for start in range(61 - step_count)]
    columns = zip(*(structs.astuple(compute_metrics(window)) for window in windows), strict=True)
    defined = [[value for value in column if value is not None] for column in columns]
    expected = [np.median(values) if values else None for values in defined]
    assert structs.astuple(compute_window_medians(points, step_count)) == pytest.approx(expected)
