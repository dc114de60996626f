"""The experiments of one seed. They are independent, so they can run in parallel."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from leantraj.analysis.corpus import (
    AS_WRITTEN,
    PatternExample,
    find_pattern_examples,
    summarize_with_controls,
)
from leantraj.analysis.geometry import GeometrySummary, summarize_geometry
from leantraj.analysis.views import View, build_step_view, build_tactic_view
from leantraj.core.labels import LABELS, Label
from leantraj.core.splits import Split, list_state_pairs, list_steps, split_proofs
from leantraj.core.steps import Proof
from leantraj.delta import delta
from leantraj.evaluation.benchmark import RetrievalBenchmark, ScoresByLabel
from leantraj.evaluation.tactic_vectors import (
    Analogy,
    list_bigrams,
    score_analogy,
    score_next_tactic,
    score_tactic_retrieval,
)
from leantraj.evaluation.untrained import create_untrained_encoder
from leantraj.model.encoder import Encoder
from leantraj.training.kinds import ABLATIONS, Ablation, Kind
from leantraj.training.run import FitResult, TrainingRun
from leantraj.training.settings import create_settings
from leantraj.training.train import fit_encoder

CONTROLS, BASELINES = "controls", "baselines"
MOST_FREQUENT = "most frequent tactic"
UNTRAINED_TABLE = "untrained table"
TFIDF_DELTA = "tf-idf neighbours, delta tokens"
TFIDF_EFFECT = "tf-idf neighbours, operator's inputs"
LOGISTIC = "logistic regression, operator's inputs"
OPERATOR_FREQUENCIES = "operator, with label frequencies"


class Experiment(NamedTuple):
    name: str
    kind: Kind | None = None
    label: Label = "text"
    ablation: Ablation = "full"


def create_word2vec_experiment(kind: Kind, label: Label, ablation: Ablation = "full") -> Experiment:
    return Experiment(f"{kind}-{ablation}-{label}", kind, label, ablation)


_STEP_KINDS: tuple[Kind, ...] = ("surface-transformer", "operator", "delta-transformer")
_DELTA_KINDS: tuple[Kind, ...] = ("delta-sgns", "cbow-delta")
#: In order of decreasing run time.
EXPERIMENTS = (
    *(Experiment(kind, kind) for kind in _STEP_KINDS),
    Experiment(BASELINES),
    Experiment(CONTROLS),
    *(
        create_word2vec_experiment(kind, label, ablation)
        for kind in _DELTA_KINDS
        for ablation in ABLATIONS
        for label in LABELS
    ),
    *(create_word2vec_experiment("sequence-sgns", label) for label in LABELS),
)


class ExperimentResult(Struct, omit_defaults=True):
    seconds: float = 0
    #: By method, and then by label.
    scores: dict[str, ScoresByLabel] = {}
    labels_seen: dict[Label, float] = {}
    analogy: Analogy | None = None
    history: list[dict[str, float]] = []
    geometry: dict[str, list[GeometrySummary]] = {}
    cases: dict[str, PatternExample] = {}
    view: View | None = None


class Job(NamedTuple):
    experiment: Experiment
    seed: int
    epochs: int | None
    device: str
    checkpoint: Path
    with_view: bool


def run_experiment(job: Job, proofs: Sequence[Proof]) -> ExperimentResult:
    started = time.perf_counter()
    name, kind, label, ablation = job.experiment
    data = split_proofs(proofs, job.seed)
    complete = [proof for proof in proofs if proof.complete]
    if kind is None:
        result = (
            _run_controls(job, data, complete) if name == CONTROLS else _run_baselines(job, data)
        )
    else:
        settings = create_settings(
            kind, seed=job.seed, label=label, ablation=ablation, epochs=job.epochs
        )
        fitted = fit_encoder(TrainingRun(data, settings, job.device, job.checkpoint))
        if fitted.encoder.tactics:
            result = _score_tactic_model(job, data, fitted.encoder)
        else:
            result = _score_step_model(job, data, complete, fitted)
    result.seconds = time.perf_counter() - started
    return result


def _run_controls(job: Job, data: Split, proofs: Sequence[Proof]) -> ExperimentResult:
    benchmark = RetrievalBenchmark(data)
    table = create_untrained_encoder(
        (delta(*pair) for pair in list_state_pairs(benchmark.train)), job.seed
    )
    scores = {
        MOST_FREQUENT: benchmark.score_most_frequent(),
        UNTRAINED_TABLE: benchmark.score_encoder(table),
        TFIDF_DELTA: benchmark.score_neighbours("full"),
    }
    geometry = {AS_WRITTEN: [summarize_geometry(table.embed_proofs(proofs))]}
    return ExperimentResult(
        scores=scores, labels_seen=benchmark.compute_label_coverage(), geometry=geometry
    )


def _run_baselines(job: Job, data: Split) -> ExperimentResult:
    benchmark = RetrievalBenchmark(data)
    return ExperimentResult(
        scores={
            TFIDF_EFFECT: benchmark.score_neighbours("effect"),
            LOGISTIC: benchmark.score_regression("effect", job.device),
        }
    )


def _score_step_model(
    job: Job, data: Split, proofs: Sequence[Proof], fitted: FitResult
) -> ExperimentResult:
    encoder, history = fitted
    benchmark = RetrievalBenchmark(data)
    scores = {job.experiment.name: benchmark.score_encoder(encoder)}
    if job.experiment.kind == "operator":
        scores[OPERATOR_FREQUENCIES] = benchmark.score_with_frequencies(encoder)
    paths = encoder.embed_proofs(proofs)
    examples = find_pattern_examples(proofs, paths)
    view = build_step_view(proofs, paths, examples) if job.with_view else None
    geometry = summarize_with_controls(paths, [job.seed])
    return ExperimentResult(
        scores=scores, geometry=geometry, cases=examples, view=view, history=history
    )


def _score_tactic_model(job: Job, data: Split, encoder: Encoder) -> ExperimentResult:
    name, kind, label, ablation = job.experiment
    result, test = ExperimentResult(), list_steps(data.test)
    if kind != "sequence-sgns":
        result.scores[name] = {label: score_tactic_retrieval(encoder, test, label)}
    elif list_bigrams(data.test):
        result.scores[name] = {label: score_next_tactic(encoder, data.test, label)}
    if kind == "delta-sgns":
        result.analogy = score_analogy(encoder, test, label)
    if job.with_view and (label, ablation) == ("text", "full"):
        result.view = build_tactic_view(encoder, data.train)
    return result
