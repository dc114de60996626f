"""The inputs and outputs of the network that predicts the next step from a goal and its history."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from leantraj.delta import parse_state

BUCKET_COUNT = 1 << 13
FEATURE_COUNT = 96


@dataclass(frozen=True)
class StepHistory:
    """The steps that led to a goal: their tactics' head words and their vectors."""

    heads: tuple[str, ...]
    vectors: np.ndarray  # [steps, d]
    #: Set in the ablation, so that a hidden history is not taken for the start of a proof.
    is_hidden: bool = False

    def append_step(self, head: str, vector: np.ndarray) -> StepHistory:
        if self.is_hidden:
            return self
        return StepHistory((*self.heads, head), np.vstack([self.vectors, vector]))

    def hide(self) -> StepHistory:
        return StepHistory((), self.vectors[:0], is_hidden=True)

    def summarize(self) -> np.ndarray:
        """The last two steps and the mean of all: [3 d]."""
        rows = np.zeros((3, self.vectors.shape[1]), np.float32)
        if len(self.vectors):
            recent = self.vectors[:-3:-1]
            rows[: len(recent)], rows[2] = recent, self.vectors.mean(axis=0)
        return rows.ravel()


@dataclass(frozen=True)
class Prediction:
    direction: np.ndarray  # [d], the unit vector expected of the next step
    heads: np.ndarray  # log-probabilities of the next tactic's head word
    templates: np.ndarray  # log-probabilities of its template
    #: The logarithm of how many steps the goal is likely to take.
    log_remaining_steps: float


def _hash_feature(feature: str) -> int:
    return 1 + crc32(feature.encode()) % (BUCKET_COUNT - 1)


@lru_cache(maxsize=1 << 11)
def _compute_goal_ids(state: str) -> tuple[int, ...]:
    goals = parse_state(state)
    if not goals:
        return ()
    goal = goals[0]
    target = [token[:2] if token.startswith("_") else token for token in goal.tokens]
    hypotheses = [local for local in goal.locals if local.is_hypothesis]
    features = [
        f"goals {min(len(goals), 3)}",
        f"facts {min(len(hypotheses), 6)}",
        f"size {len(target).bit_length()}",
        f"case {(goal.case or '').rpartition('.')[2]}",
        f"first {target[:1]}",
        f"hidden {any('✝' in local.name for local in hypotheses)}",
        f"assumed {any(local.tokens == goal.tokens for local in hypotheses)}",
        *(f"goal {token}" for token in target),
        *(f"last {token}" for local in hypotheses[-1:] for token in local.tokens[:12]),
        *(f"type {x.tokens[0]}" for x in goal.locals if x.tokens and not x.is_hypothesis),
        *(f"pair {a} {b}" for a, b in pairwise(target[:16])),
        *(f"fact {token}" for local in reversed(hypotheses) for token in local.tokens),
    ]
    return tuple(map(_hash_feature, dict.fromkeys(features)))


def compute_feature_ids(state: str, history: StepHistory) -> np.ndarray:
    """Hashed features of the main goal and the last head words, padded with 0: [FEATURE_COUNT]."""
    recent = history.heads[:-3:-1]
    path = [f"depth {'?' if history.is_hidden else min(len(history.heads), 6)}", f"after {recent}"]
    path += [f"back {steps} {head}" for steps, head in enumerate(recent)]
    ids = [*map(_hash_feature, path), *_compute_goal_ids(state)][:FEATURE_COUNT]
    return np.array(ids + [0] * (FEATURE_COUNT - len(ids)), np.int64)


def create_inputs(goals: Sequence[tuple[str, StepHistory]]) -> dict[str, np.ndarray]:
    return {
        "ids": np.stack([compute_feature_ids(state, history) for state, history in goals]),
        "path": np.stack([history.summarize() for _, history in goals]),
    }
