"""Adapting the shipped scorers to other proofs, by continuing their training."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import onnx
import torch
from safetensors.numpy import load_file

from leantraj.prover.ranking.models import MANIFEST_FILE, RankerManifest, RankingModels
from leantraj.training.ranking import fit_scorers
from leantraj.training.ranking.collect import Module
from leantraj.training.ranking.networks import Scorer, save_scorer

EPOCHS, LEARNING_RATE = 4, 1e-3


def adapt_scorers(
    modules: Sequence[Module], models: RankingModels, output: Path, sources: Sequence[str]
) -> RankerManifest:
    """Write the scorers of `models`, trained further on `modules`, to the directory `output`."""
    tags = list(models.tables.tag_costs)
    for name, generate_groups, tag_count in (
        ("premise", fit_scorers.generate_premise_groups, 0),
        ("prior", fit_scorers.generate_prior_groups, len(tags)),
        ("ranker", fit_scorers.generate_ranker_groups, len(tags)),
    ):
        groups = list(generate_groups(modules, models))
        scorer = load_scorer(
            models.directory / f"{name}.onnx", groups[0][0].shape[1] if groups else 0
        )
        if groups:
            fit_scorers.optimize_scorer(scorer, groups, EPOCHS, LEARNING_RATE)
        save_scorer(scorer, tag_count, output / f"{name}.onnx")
    goal_count = sum(len(module.records) for module in modules)
    manifest = RankerManifest(tags=tags, sources=list(sources), goals=goal_count)
    (output / MANIFEST_FILE).write_bytes(msgspec.json.encode(manifest))
    return manifest


def load_scorer(file: Path, feature_count: int) -> Scorer:
    """The inverse of `save_scorer`. Features that the stored network lacks get zero weights."""
    initializers = onnx.load(file).graph.initializer
    stored = {item.name: torch.tensor(onnx.numpy_helper.to_array(item)) for item in initializers}
    members, hidden = stored["mix"].shape
    if "weight" in stored:
        tag_vectors = torch.tensor(load_file(file.with_suffix(".safetensors"))["tags"])
        weight, bias = torch.cat([tag_vectors.T, stored["weight"]], 1), stored["bias"]
    else:
        mean = next(value for name, value in stored.items() if name.startswith("mean"))
        weight = torch.cat([stored["linear.weight"], stored["hidden.0.weight"]]) / stored["scale"]
        bias = torch.cat([stored["linear.bias"], stored["hidden.0.bias"]]) - weight @ mean
    weight = torch.nn.functional.pad(weight, (0, max(feature_count - weight.shape[1], 0)))
    scorer = Scorer(torch.zeros(2, weight.shape[1]), hidden, members)
    state = {"mean": scorer.mean, "scale": torch.ones(weight.shape[1]), "mix": stored["mix"]}
    for layer, rows in (("linear", slice(members)), ("hidden.0", slice(members, None))):
        state |= {f"{layer}.weight": weight[rows], f"{layer}.bias": bias[rows]}
    scorer.load_state_dict(state)
    return scorer
