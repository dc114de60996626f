"""Fitting the policy-value network, and counting its tables, on a corpus alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, nll_loss, smooth_l1_loss

from leantraj._util.terminal import create_progress
from leantraj.core.labels import get_head_word
from leantraj.core.splits import list_state_pairs, list_steps
from leantraj.core.steps import Proof
from leantraj.model import Model
from leantraj.prover.ranking import policy_value
from leantraj.prover.ranking.models import RankingModels, Tables
from leantraj.prover.ranking.policy_value import StepHistory
from leantraj.training.ranking.examples import extract_template, generate_examples
from leantraj.training.ranking.networks import PolicyValueNetwork, save_network

EPOCHS, BATCH = 5, 256
_CENTRE_PROOFS = 3000


def _select_common(
    groups: Iterable[set[str]], min_count: int, max_size: int
) -> list[tuple[str, int]]:
    counts = Counter(item for group in groups for item in sorted(group))
    return [(item, count) for item, count in counts.most_common(max_size) if count >= min_count]


def count_tables(proofs: Sequence[Proof], model: Model) -> Tables:
    """A template must be in two modules and three proofs, so none is one author's proof."""
    used = [set(filter(None, map(extract_template, proof.steps))) for proof in proofs]
    by_module: dict[str, set[str]] = {}
    for proof, group in zip(proofs, used, strict=True):
        by_module.setdefault(proof.module or proof.id, set()).update(group)
    spread = dict(_select_common(by_module.values(), 2, 1 << 30))
    templates = [
        text for text, _ in _select_common((group & spread.keys() for group in used), 3, 2000)
    ]
    heads = _select_common(
        ({get_head_word(step.tactic) for step in proof.steps} for proof in proofs), 3, 200
    )
    lemmas = ({name for step in proof.steps for name in step.lemmas} for proof in proofs)
    usage_counts = dict(_select_common(lemmas, 2, 8000))
    sample = list_state_pairs(list_steps(proofs[:: 1 + len(proofs) // _CENTRE_PROOFS]))
    centre = model.embed(sample).mean(axis=0, dtype=float).round(4).tolist()
    return Tables(model.name, ["", *dict(heads)], ["", *templates], usage_counts, centre)


def _create_tensors(proofs: Sequence[Proof], models: RankingModels) -> dict[str, torch.Tensor]:
    """Each step twice: with its history, and with that hidden."""
    heads, templates, dimension = (
        models.head_indices,
        models.template_indices,
        models.encoder.dimension,
    )
    columns: dict[str, list] = {k: [] for k in ("ids", "path", "vector", "labels", "remaining")}
    with create_progress() as progress:
        for proof in progress.track(proofs, description="Embedding"):
            examples = list(generate_examples(proof))
            pairs = [(step.state_before, step.state_after) for step in proof.steps]
            pairs = list(
                dict.fromkeys(
                    [*pairs, *((e.before, e.after) for x in examples for e in x.history[-1:])]
                )
            )
            vectors = dict(zip(pairs, models.embed_steps(pairs), strict=True))
            for example in examples:
                step, history = example.step, example.history
                path = np.array([vectors[e.before, e.after] for e in history], np.float32)
                step_history = StepHistory(
                    tuple(e.head for e in history), path.reshape(-1, dimension)
                )
                views = [
                    policy_value.compute_feature_ids(step.state_before, t)
                    for t in (step_history, step_history.hide())
                ]
                columns["ids"].append(np.stack(views))
                columns["path"].append(step_history.summarize())
                columns["vector"].append(vectors[step.state_before, step.state_after])
                template = templates.get(extract_template(step) or "", 0)
                columns["labels"].append([heads.get(get_head_word(step.tactic), 0), template])
                columns["remaining"].append(np.float32(log(example.remaining)))
    return {name: torch.from_numpy(np.array(rows)) for name, rows in columns.items()}


def fit_policy_value(proofs: Sequence[Proof], models: RankingModels, file: Path) -> None:
    data, tables = _create_tensors(proofs, models), models.tables
    count = len(data["ids"])
    torch.manual_seed(0)
    network = PolicyValueNetwork(models.encoder.dimension, len(tables.heads), len(tables.templates))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(count).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=len(batches))
    with create_progress() as progress:
        for batch in progress.track(batches, description="Fitting the policy-value network"):
            hidden = (torch.rand(len(batch)) < 0.3).long()  # [n]
            path = data["path"][batch] * (1 - hidden[:, None])  # [n, 3 d]
            direction, heads, templates, remaining = network(data["ids"][batch, hidden], path)
            similarities = 8 * direction @ data["vector"][batch].T  # [n, n]
            loss = (
                cross_entropy(similarities, torch.arange(len(batch)))
                + nll_loss(heads, data["labels"][batch, 0])
                + nll_loss(templates, data["labels"][batch, 1])
                + 2 * smooth_l1_loss(remaining, data["remaining"][batch])
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    save_network(network, {"ids": data["ids"][:3, 0], "path": data["path"][:3]}, file)
