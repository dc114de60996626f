"""From proofs to a stored model."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import msgspec

from leantraj._util.terminal import create_progress
from leantraj.core.errors import require_extra
from leantraj.core.holdout import is_held_out
from leantraj.core.splits import split_proofs
from leantraj.core.steps import Proof
from leantraj.corpus.load import read_corpora
from leantraj.model import Model, load_model
from leantraj.model.corpus_index import CorpusIndex
from leantraj.model.manifest import Manifest
from leantraj.model.model import save_model
from leantraj.model.storage import check_destination
from leantraj.training.corpus_index import build_corpus_index, compute_typical_metrics
from leantraj.training.run import FitResult, TrainingRun
from leantraj.training.settings import Settings, create_settings

_TRAINERS = {
    "operator": "operator",
    "delta-transformer": "masked",
    "surface-transformer": "masked",
    "delta-sgns": "word2vec",
    "cbow-delta": "word2vec",
    "sequence-sgns": "word2vec",
}


def train(
    corpora: Sequence[Path],
    output: Path,
    settings: Settings | None = None,
    *,
    name: str | None = None,
    top_level: bool = False,
    hold_out: bool = False,
    device: str = "auto",
) -> Model:
    """Train on the proofs of `corpora`, and store the model in `output`.

    An interrupted call resumes from a checkpoint beside `output`. With `hold_out`, the modules
    selected by `is_held_out` are excluded.
    """
    require_extra("train")
    check_destination(output)
    return train_on_proofs(
        read_corpora(corpora, top_level),
        output,
        settings or create_settings(),
        name=name or output.resolve().name,
        sources=[path.resolve().name for path in corpora],
        top_level=top_level,
        hold_out=hold_out,
        device=device,
    )


def train_on_proofs(
    proofs: Sequence[Proof],
    output: Path,
    settings: Settings,
    *,
    name: str,
    sources: Sequence[str],
    top_level: bool = False,
    hold_out: bool = False,
    device: str = "auto",
) -> Model:
    modules = {proof.module for proof in proofs if proof.module and hold_out}
    held_out = set(filter(is_held_out, modules))
    data = split_proofs((proof for proof in proofs if proof.module not in held_out), settings.seed)
    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    with create_progress() as progress:
        task = progress.add_task(f"Training {settings.kind}, epochs", total=settings.epochs)
        run = TrainingRun(
            data,
            settings,
            device,
            checkpoint,
            lambda completed: progress.update(task, completed=completed),
        )
        encoder, history = fit_encoder(run)
        progress.add_task("Indexing the corpus", total=None)
        seen = [*data.train, *data.validation]
        corpus_index, typical = CorpusIndex({}, [], [proof.id for proof in seen]), {}
        if encoder.inputs != "none":
            paths = encoder.embed_proofs(seen)
            corpus_index = build_corpus_index(seen, paths, settings.seed)
            typical = compute_typical_metrics(
                [path for path, proof in zip(paths, seen, strict=True) if proof.complete]
            )
    manifest = Manifest(
        name=name,
        kind=settings.kind,
        inputs=encoder.inputs,
        dimension=encoder.dimension,
        seed=settings.seed,
        label=settings.label,
        top_level=top_level,
        settings=msgspec.to_builtins(settings),
        sources=list(sources),
        n_train=sum(len(proof.steps) for proof in data.train),
        held_out_modules=sorted(held_out),
        history=[{key: round(value, 5) for key, value in epoch.items()} for epoch in history],
        typical=typical,
    )
    save_model(output, manifest, encoder, corpus_index)
    checkpoint.unlink(missing_ok=True)
    return load_model(output)


def fit_encoder(run: TrainingRun) -> FitResult:
    """Train an encoder without storing it."""
    return import_module(f"leantraj.training.{_TRAINERS[run.settings.kind]}").fit_encoder(run)
