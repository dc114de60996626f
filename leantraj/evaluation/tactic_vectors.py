"""The first paper's tests, for the word2vec models, which have a vector for each tactic."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from leantraj.core.errors import LeantrajError
from leantraj.core.labels import Label, get_label
from leantraj.core.splits import list_state_pairs
from leantraj.core.steps import Proof, Step
from leantraj.delta import count_state_tokens, get_state_key
from leantraj.evaluation.retrieval import LabelEncoding, Scores, rank_by_similarity, summarize_ranks
from leantraj.model.encoder import Encoder, build_index, normalize_rows


class Analogy(Struct, frozen=True):
    """The mean similarity of `state before + tactic` to the state after."""

    cosine: float
    #: Among the distinct states that test steps end in.
    rank: float
    #: The same without the tactic's vector. This is the control.
    cosine_without_tactic: float
    rank_without_tactic: float
    n_states: int


def score_tactic_retrieval(encoder: Encoder, test: Sequence[Step], label: Label) -> Scores:
    """Rank the tactics' own vectors by their cosine with each step's mean delta token."""
    queries = encoder.embed(list_state_pairs(test))
    targets = _get_tactic_rows(encoder, test, label)
    return summarize_ranks(
        rank_by_similarity(queries, normalize_rows(encoder.weights["tactics"]), targets)
    )


def list_bigrams(proofs: Sequence[Proof]) -> list[tuple[Step, Step]]:
    return [pair for proof in proofs for pair in pairwise(proof.steps)]


def score_next_tactic(encoder: Encoder, test: Sequence[Proof], label: Label) -> Scores:
    """Rank tactics as the successor of each test tactic. An unknown tactic is a miss."""
    if not list_bigrams(test):
        raise LeantrajError(
            "No test proof has two steps, so there is no next tactic to predict. "
            "Use a corpus with longer proofs."
        )
    earlier, later = zip(*list_bigrams(test), strict=True)
    queries = normalize_rows(
        encoder.average_rows([[get_label(step.tactic, label)] for step in earlier])
    )
    is_known = _get_tactic_rows(encoder, earlier, label) >= 0
    targets = np.where(is_known, _get_tactic_rows(encoder, later, label), -1)
    return summarize_ranks(
        rank_by_similarity(queries, normalize_rows(encoder.weights["tactics"]), targets)
    )


def score_analogy(encoder: Encoder, test: Sequence[Step], label: Label) -> Analogy | None:
    """None for the `typed` ablation, which has no token vectors to embed a state with."""
    if encoder.inputs == "typed":
        return None

    def embed_states(states: Sequence[str]) -> np.ndarray:
        return encoder.average_rows(
            [[f"TOK_{t}" for t in count_state_tokens(s).elements()] for s in states]
        )

    keys = [get_state_key(step.state_after) for step in test]
    distinct = dict(zip(keys, (step.state_after for step in test), strict=True))
    ends, targets = normalize_rows(embed_states(list(distinct.values()))), LabelEncoding(keys).ids
    starts = embed_states([step.state_before for step in test])
    rows = _get_tactic_rows(encoder, test, label)
    offsets = encoder.weights["tactics"][rows] * (rows >= 0)[:, None]

    def score_predictions(predictions: np.ndarray) -> tuple[float, float]:
        cosines = np.sum(predictions * ends[targets], axis=1)
        return float(cosines.mean()), float(rank_by_similarity(predictions, ends, targets).mean())

    return Analogy(
        *score_predictions(normalize_rows(starts + offsets)),
        *score_predictions(normalize_rows(starts)),
        len(distinct),
    )


def _get_tactic_rows(encoder: Encoder, steps: Sequence[Step], label: Label) -> np.ndarray:
    rows = build_index(encoder.tactics)
    return np.array([rows.get(get_label(step.tactic, label), -1) for step in steps])
