"""Scoring a stored model on proofs that it has not seen."""

from pathlib import Path

from msgspec import structs

from leantraj.core.errors import LeantrajError, require_extra
from leantraj.core.labels import Label
from leantraj.core.splits import Split, list_steps, split_proofs
from leantraj.corpus.load import read_corpora
from leantraj.evaluation.benchmark import RetrievalBenchmark
from leantraj.evaluation.retrieval import Scores
from leantraj.evaluation.tactic_vectors import (
    Analogy,
    list_bigrams,
    score_analogy,
    score_next_tactic,
    score_tactic_retrieval,
)
from leantraj.model import Model, load_model


class Evaluation(Scores, frozen=True, kw_only=True):
    model: str
    kind: str
    label: Label
    #: Steps. For sequence-sgns, `n_test` counts pairs of neighbouring steps.
    n_train: int
    n_test: int
    #: Test proofs that were excluded because the model was trained on them.
    n_seen_proofs: int
    #: The share of test steps whose label is among the training steps'.
    labels_seen: float
    controls: dict[str, Scores]
    #: Centroid ranks with a tuned label-frequency prior, comparable with the baselines.
    with_frequencies: Scores | None = None
    #: For Δ-SGNS and CBOW-Δ, ranking by the tactic vectors that they learned.
    by_tactic_vectors: Scores | None = None
    analogy: Analogy | None = None


def evaluate(
    corpus: Path,
    model: Path | None = None,
    label: Label = "text",
    *,
    reference: Path | None = None,
    controls: bool = True,
) -> Evaluation:
    """Retrieve the tactics of the corpus's test steps from its training steps.

    With `reference`, every proof of `corpus` is a test proof, and the training steps are those of
    `reference`. Either way, proofs that the model has seen are never scored.
    """
    if controls:
        require_extra("train", "sklearn")
    loaded_model = load_model(model)
    manifest, encoder = loaded_model.manifest, loaded_model.encoder
    data, seen_count = _split_unseen_proofs(corpus, reference, loaded_model)
    benchmark = RetrievalBenchmark(data, [label])
    test_count, by_tactic_vectors, analogies, control_scores = len(benchmark.test), None, None, {}
    if manifest.inputs == "none":
        if label != manifest.label:
            raise LeantrajError(
                f"This model was trained with another label. Use --label {manifest.label}."
            )
        scores, test_count = (
            score_next_tactic(encoder, data.test, label),
            len(list_bigrams(data.test)),
        )
    else:
        scores = benchmark.score_encoder(encoder)[label]
        if encoder.tactics and label == manifest.label:
            by_tactic_vectors = score_tactic_retrieval(encoder, benchmark.test, label)
            analogies = score_analogy(encoder, benchmark.test, label)
    with_frequencies = None
    if controls:
        control_scores["most frequent tactic"] = benchmark.score_most_frequent()[label]
    if controls and manifest.inputs != "none":
        with_frequencies = benchmark.score_with_frequencies(encoder)[label]
        control_scores["untrained table"] = benchmark.score_untrained(manifest.seed)[label]
        control_scores["tf-idf neighbours"] = benchmark.score_neighbours(manifest.inputs)[label]
    return Evaluation(
        **structs.asdict(scores),
        model=loaded_model.name,
        kind=manifest.kind,
        label=label,
        n_train=len(list_steps(data.train)),
        n_test=test_count,
        n_seen_proofs=seen_count,
        labels_seen=benchmark.compute_label_coverage()[label],
        controls=control_scores,
        with_frequencies=with_frequencies,
        by_tactic_vectors=by_tactic_vectors,
        analogy=analogies,
    )


def _split_unseen_proofs(corpus: Path, reference: Path | None, model: Model) -> tuple[Split, int]:
    manifest = model.manifest
    data = split_proofs(read_corpora([reference or corpus], manifest.top_level), manifest.seed)
    candidates = read_corpora([corpus], manifest.top_level) if reference else data.test
    test = [proof for proof in candidates if not model.trained_on(proof.id)]
    test_ids = {proof.id for proof in test}
    train, validation = ([proof for proof in part if proof.id not in test_ids] for part in data[:2])
    if not test:
        raise LeantrajError(
            f"The model has seen all {len(candidates)} test proofs of {corpus}. "
            "Evaluate it on another corpus."
        )
    if not train or not validation:
        raise LeantrajError(
            f"{reference} has too few proofs outside {corpus}. Use another --reference."
        )
    return Split(train, validation, test), len(candidates) - len(test)
