"""UMAP views of steps, tactics and trajectories. No metric is computed from them."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from leantraj.analysis.corpus import PatternExample
from leantraj.analysis.report import Plot, Section
from leantraj.core.labels import get_head_word, get_label
from leantraj.core.splits import SEED, list_steps
from leantraj.core.steps import Proof
from leantraj.model.encoder import Encoder, normalize_rows
from leantraj.render.html.shell import COLOURS, GREY, escape_plot_text

_MAX_STEPS = 2000
_MAX_TACTICS = 600
_MAX_TRAJECTORIES = 12
_MAX_HOVER_LENGTH = 90
_ALL_COLUMNS = slice(None)
_HIDDEN_AXIS = {"visible": False}


class View(Struct, frozen=True):
    """Points to project together: `n_steps` steps, and then tactics."""

    #: float16 rows.
    vectors: bytes
    texts: list[str]
    n_steps: int = 0
    #: The row indices of some proofs' steps, keyed by display name.
    sampled: dict[str, list[int]] = {}
    cases: dict[str, list[int]] = {}


def build_step_view(
    proofs: Sequence[Proof],
    paths: Sequence[np.ndarray],
    cases: Mapping[str, PatternExample],
    mapped: slice | np.ndarray = _ALL_COLUMNS,
) -> View:
    """A sample of whole proofs, the same under every encoder, with the commonest tactics.

    `mapped` selects the vector components to project.
    """
    trajectories = [normalize_rows(path[:, mapped]) for path in paths]
    order = np.random.default_rng(SEED).permutation(len(proofs))
    cumulative_steps = np.cumsum([len(proofs[index].steps) for index in order])
    sample = order[: 1 + np.searchsorted(cumulative_steps, _MAX_STEPS)].tolist()
    indices = {proof.id: index for index, proof in enumerate(proofs)}
    included = list(dict.fromkeys([*sample, *(indices[case.proof] for case in cases.values())]))
    texts: list[str] = []
    rows = {}
    for index in included:
        rows[index] = list(range(len(texts), len(texts) + len(proofs[index].steps)))
        texts += [get_label(step.tactic, "text") for step in proofs[index].steps]
    members = defaultdict(list)
    for step, vector in zip(list_steps(proofs), np.concatenate(trajectories), strict=True):
        members[get_label(step.tactic, "text")].append(vector)
    tactics = sorted(members, key=lambda tactic: -len(members[tactic]))[:_MAX_TACTICS]
    centroids = normalize_rows(np.array([np.mean(members[tactic], axis=0) for tactic in tactics]))
    sampled = [index for index in sample if 3 <= len(rows[index]) <= 10][:_MAX_TRAJECTORIES]
    return View(
        np.vstack([*(trajectories[index] for index in included), centroids])
        .astype(np.float16)
        .tobytes(),
        [*texts, *tactics],
        len(texts),
        {proofs[index].id: rows[index] for index in sampled},
        {name: rows[indices[case.proof]] for name, case in cases.items()},
    )


def build_tactic_view(encoder: Encoder, proofs: Sequence[Proof]) -> View:
    """A word2vec model's own vectors for the commonest tactics."""
    counts = Counter(get_label(step.tactic, "text") for step in list_steps(proofs))
    rows = sorted(range(len(encoder.tactics)), key=lambda row: -counts[encoder.tactics[row]])
    vectors = normalize_rows(encoder.weights["tactics"][rows[:_MAX_STEPS]])
    return View(
        vectors.astype(np.float16).tobytes(), [encoder.tactics[r] for r in rows[:_MAX_STEPS]]
    )


def build_views_section(views: Mapping[str, View]) -> Section:
    heads = Counter(get_head_word(text) for view in views.values() for text in view.texts)
    colours = dict(zip((head for head, _ in heads.most_common()), COLOURS, strict=False))
    plots = [plot for name, view in views.items() for plot in _generate_plots(name, view, colours)]
    note = "These views are qualitative. Every metric is computed in the full space."
    return Section("UMAP views", [note, *plots])


def _generate_plots(name: str, view: View, colours: Mapping[str, str]) -> Iterator[Plot]:
    points = _compute_layout(np.frombuffer(view.vectors, np.float16).reshape(len(view.texts), -1))

    def build_trace(rows: Sequence[int], label: str, **style: Any) -> dict[str, Any]:
        x, y = points[list(rows)].T.tolist()
        texts = [escape_plot_text(view.texts[row][:_MAX_HOVER_LENGTH]) for row in rows]
        return {
            "x": x,
            "y": y,
            "name": escape_plot_text(label),
            "hovertext": texts,
            "hoverinfo": "text",
        } | style

    def build_scatter(
        rows: Sequence[int], label: str, colour: str, opacity: float
    ) -> dict[str, Any]:
        return build_trace(
            rows, label, mode="markers", marker={"color": colour, "size": 5, "opacity": opacity}
        )

    def group_by_head(rows: range) -> list[dict[str, Any]]:
        groups: dict[str, list[int]] = {head: [] for head in ("", *colours)}
        for row in rows:
            groups.get(get_head_word(view.texts[row]), groups[""]).append(row)
        return [
            build_scatter(group, head or "others", colours.get(head, GREY), 0.7)
            for head, group in groups.items()
            if group
        ]

    def build_paths(proofs: Mapping[str, list[int]]) -> list[dict[str, Any]]:
        lines = [
            build_trace(rows, label, mode="lines+markers+text", text=list(range(1, len(rows) + 1)))
            | {"textposition": "top center", "line": {"color": COLOURS[index % len(COLOURS)]}}
            for index, (label, rows) in enumerate(proofs.items())
        ]
        return [build_scatter(range(view.n_steps), "steps", GREY, 0.2), *lines]

    layout = {"height": 460, "xaxis": _HIDDEN_AXIS, "yaxis": _HIDDEN_AXIS}
    if view.n_steps:
        yield Plot(group_by_head(range(view.n_steps)), layout, f"{name}: a sample of steps.")
    tactics = group_by_head(range(view.n_steps, len(view.texts)))
    yield Plot(tactics, layout, f"{name}: the commonest tactics.")
    if view.sampled:
        yield Plot(build_paths(view.sampled), layout, f"{name}: trajectories drawn at random.")
    if view.cases:
        yield Plot(build_paths(view.cases), layout, f"{name}: each pattern's typical proof.")


def _compute_layout(vectors: np.ndarray) -> np.ndarray:
    from umap import UMAP

    # Equal steps are common, and would be each other's only neighbours.
    distinct, indices = np.unique(vectors.astype(np.float32), axis=0, return_inverse=True)
    if len(distinct) < 4:
        return np.eye(3, 2)[indices.ravel()]
    with warnings.catch_warnings(action="ignore"):
        layout = UMAP(min_dist=0.4, init="random", random_state=SEED, n_jobs=1).fit_transform(
            distinct
        )
    return layout.astype(float).round(2)[indices.ravel()]
