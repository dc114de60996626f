"""Corpus statistics, trajectory geometry with controls, and pattern counts."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np
from msgspec import Struct

from leantraj.analysis.geometry import (
    GeometrySummary,
    compute_metric_rows,
    shuffle_across_proofs,
    shuffle_within_proofs,
    summarize_geometry,
)
from leantraj.core.labels import get_label
from leantraj.core.results import Metrics
from leantraj.core.splits import list_steps
from leantraj.core.steps import Proof
from leantraj.model.geometry import compute_metrics
from leantraj.model.patterns import PATTERNS, classify_pattern

AS_WRITTEN = "as written"
SHUFFLED = "steps shuffled"
RANDOM = "steps drawn at random"
UNTRAINED = "untrained table"


class Statistics(Struct, frozen=True):
    proofs: int
    steps: int
    mean_length: float
    median_length: float
    one_step_share: float
    distinct_tactics: int
    distinct_heads: int
    #: The number of proofs of each length.
    lengths: dict[int, int]


class PatternExample(Struct, frozen=True):
    """How many proofs fit a pattern, and the one whose metrics are nearest to their median."""

    count: int
    proof: str
    tactics: list[str]
    reason: str
    metrics: Metrics


def compute_statistics(proofs: Sequence[Proof]) -> Statistics:
    lengths = [len(proof.steps) for proof in proofs]
    tactics = [step.tactic for step in list_steps(proofs)]
    return Statistics(
        proofs=len(proofs),
        steps=len(tactics),
        mean_length=len(tactics) / len(proofs),
        median_length=float(median(lengths)),
        one_step_share=lengths.count(1) / len(proofs),
        distinct_tactics=len({get_label(tactic, "text") for tactic in tactics}),
        distinct_heads=len({get_label(tactic, "head") for tactic in tactics}),
        lengths=dict(sorted(Counter(lengths).items())),
    )


def summarize_with_controls(
    trajectories: Sequence[np.ndarray], seeds: Sequence[int]
) -> dict[str, list[GeometrySummary]]:
    """The geometry of the proofs as written, and of each control for each seed."""
    return {
        AS_WRITTEN: [summarize_geometry(trajectories)],
        SHUFFLED: [summarize_geometry(shuffle_within_proofs(trajectories, seed)) for seed in seeds],
        RANDOM: [summarize_geometry(shuffle_across_proofs(trajectories, seed)) for seed in seeds],
    }


def find_pattern_examples(
    proofs: Sequence[Proof], trajectories: Sequence[np.ndarray]
) -> dict[str, PatternExample]:
    """An example for each pattern that at least one proof matches."""
    patterns = [classify_pattern(*pair) for pair in zip(proofs, trajectories, strict=True)]
    examples = {}
    for name in PATTERNS:
        matches = [
            (index, pattern)
            for index, pattern in enumerate(patterns)
            if pattern and pattern.name == name
        ]
        if matches:
            values = np.nan_to_num(
                compute_metric_rows([trajectories[index] for index, _ in matches])
            )
            deviations = np.abs(values - np.median(values, axis=0)) / (values.std(axis=0) + 1e-9)
            index, pattern = matches[int(deviations.sum(axis=1).argmin())]
            tactics = [step.tactic for step in proofs[index].steps]
            examples[name] = PatternExample(
                len(matches),
                proofs[index].id,
                tactics,
                pattern.reason,
                compute_metrics(trajectories[index]),
            )
    return examples
