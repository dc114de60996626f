"""Every tactic retrieval method, scored on one split."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from leantraj.core.labels import LABELS, Label, get_label
from leantraj.core.splits import Split, list_state_pairs, list_steps
from leantraj.evaluation.retrieval import (
    LabelEncoding,
    Scores,
    compute_centroids,
    rank_by_similarity,
    rank_targets,
    score_retrieval,
    summarize_ranks,
)
from leantraj.evaluation.untrained import create_untrained_encoder
from leantraj.model.encoder import Encoder
from leantraj.model.inputs import Inputs, compute_bags

ScoresByLabel = dict[Label, Scores]
#: Votes and bonuses are tuned on at most this many validation steps, evenly spaced.
_MAX_TUNING_STEPS = 4000
_FREQUENCY_WEIGHTS = (0, 0.005, 0.01, 0.02, 0.04, 0.06, 0.09)


class RetrievalBenchmark:
    def __init__(self, data: Split, labels: Sequence[Label] = LABELS) -> None:
        self.train, self.validation, self.test = map(list_steps, data)
        self.labels = {
            label: LabelEncoding([get_label(step.tactic, label) for step in self.train])
            for label in labels
        }
        self._tuning_slice = slice(None, None, 1 + len(self.validation) // _MAX_TUNING_STEPS)
        self._cached_vectors: tuple[Encoder, np.ndarray, np.ndarray] | None = None

    def compute_label_coverage(self) -> dict[Label, float]:
        """The fraction of test steps whose label occurs in training: an upper bound on scores."""
        return {label: float(np.mean(self._encode_targets(label)[1] >= 0)) for label in self.labels}

    def score_most_frequent(self) -> ScoresByLabel:
        def compute_ranks(labels: LabelEncoding, _: np.ndarray, targets: np.ndarray) -> np.ndarray:
            counts = np.bincount(labels.ids)
            return np.concatenate([rank_targets(counts[None], target[None]) for target in targets])

        return self._score_labels(compute_ranks)

    def score_untrained(self, seed: int) -> ScoresByLabel:
        deltas = (compute_bags("full", *pair)[0] for pair in list_state_pairs(self.train))
        return self.score_encoder(create_untrained_encoder(deltas, seed))

    def score_encoder(self, encoder: Encoder) -> ScoresByLabel:
        """The papers' protocol: the nearest training step, and the labels' centroids."""
        train, test = self._embed_splits(encoder)
        return {
            label: score_retrieval(train, labels, test, self._encode_targets(label)[1])
            for label, labels in self.labels.items()
        }

    def score_with_frequencies(self, encoder: Encoder) -> ScoresByLabel:
        """Centroid ranks with a label-frequency prior, which the tuned baselines also have.

        The bonus is the logarithm of a label's count, times a weight tuned on validation steps.
        """
        train, test = self._embed_splits(encoder)
        validation = encoder.embed(list_state_pairs(self.validation[self._tuning_slice]))

        def compute_ranks(
            labels: LabelEncoding, validation_targets: np.ndarray, targets: np.ndarray
        ) -> np.ndarray:
            keys = compute_centroids(train, labels)
            counts = np.log(np.bincount(labels.ids), dtype=np.float32)

            def compute_mrr(weight: float) -> float:
                validation_ranks = rank_by_similarity(
                    validation, keys, validation_targets[self._tuning_slice], weight * counts
                )
                return float(np.mean(1 / validation_ranks))

            return rank_by_similarity(
                test, keys, targets, max(_FREQUENCY_WEIGHTS, key=compute_mrr) * counts
            )

        return self._score_labels(compute_ranks)

    def score_neighbours(self, inputs: Inputs) -> ScoresByLabel:
        from leantraj.evaluation.neighbours import find_neighbours, rank_by_votes, tune_voting

        train, validation, test = self._compute_tfidf(inputs)
        validation_neighbours = {
            key: find_neighbours(train[key], validation[key][self._tuning_slice]) for key in train
        }
        test_neighbours = {key: find_neighbours(train[key], test[key]) for key in train}

        def compute_ranks(
            labels: LabelEncoding, validation_targets: np.ndarray, targets: np.ndarray
        ) -> np.ndarray:
            voting = tune_voting(
                validation_neighbours, labels, validation_targets[self._tuning_slice]
            )
            return rank_by_votes(test_neighbours, voting, labels, targets)

        return self._score_labels(compute_ranks)

    def score_regression(self, inputs: Inputs, device: str = "auto") -> ScoresByLabel:
        from leantraj.evaluation.logistic import fit_regression

        train, validation, test = self._compute_tfidf(inputs)

        def compute_ranks(
            labels: LabelEncoding, validation_targets: np.ndarray, targets: np.ndarray
        ) -> np.ndarray:
            regressions = {
                key: fit_regression(train[key], labels, validation[key], validation_targets, device)
                for key in train
            }
            best = max(regressions, key=lambda key: regressions[key][0])
            return regressions[best][1].compute_ranks(test[best], targets)

        return self._score_labels(compute_ranks)

    def _embed_splits(self, encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
        """The vectors of the training and test steps, cached for the last `encoder`."""
        if self._cached_vectors is None or self._cached_vectors[0] is not encoder:
            self._cached_vectors = None
            train, test = (
                encoder.embed(list_state_pairs(steps)) for steps in (self.train, self.test)
            )
            self._cached_vectors = encoder, train, test
        return self._cached_vectors[1:]

    def _compute_tfidf(self, inputs: Inputs) -> list[dict[bool, Any]]:
        from leantraj.evaluation.tfidf import compute_tfidf

        parts = self.train, self.validation, self.test
        return compute_tfidf(
            *([compute_bags(inputs, *pair) for pair in list_state_pairs(steps)] for steps in parts)
        )

    def _score_labels(
        self, compute_ranks: Callable[[LabelEncoding, np.ndarray, np.ndarray], np.ndarray]
    ) -> ScoresByLabel:
        return {
            label: summarize_ranks(compute_ranks(labels, *self._encode_targets(label)))
            for label, labels in self.labels.items()
        }

    def _encode_targets(self, label: Label) -> list[np.ndarray]:
        """The label ids of the validation steps, and those of the test steps."""
        return [
            self.labels[label].encode_labels([get_label(step.tactic, label) for step in steps])
            for steps in (self.validation, self.test)
        ]
