"""Training the Delta Transformer and its surface-syntax control."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from leantraj.core.labels import get_label
from leantraj.core.splits import list_steps
from leantraj.core.steps import Step
from leantraj.model.encoder import Encoder, build_index
from leantraj.model.inputs import compute_bags
from leantraj.training.examples import list_capped_steps
from leantraj.training.loop import resolve_device, train_network, use_deterministic_torch
from leantraj.training.masking import (
    SPECIAL_TOKENS,
    PackedBatch,
    build_sequence,
    mask_tokens,
    pack_sequences,
    pad_sequences,
)
from leantraj.training.run import FitResult, TrainingRun
from leantraj.training.settings import Settings
from leantraj.training.transformer import Transformer


def fit_encoder(run: TrainingRun) -> FitResult:
    settings, device = run.settings, resolve_device(run.device)
    train = build_sequences(list_capped_steps(run.data.train, settings), settings)
    words = build_vocabulary(train)
    rows = build_index(words)
    tokens = pad_sequences(train, rows)
    validation_tokens = pad_sequences(
        build_sequences(list_steps(run.data.validation), settings), rows
    )
    # Validation masks are fixed, so that the losses of different epochs are comparable.
    inputs, targets = mask_tokens(
        validation_tokens, len(words), np.random.default_rng(settings.seed)
    )
    batch_size = settings.batch_size
    validation_batches = [
        pack_sequences(inputs[start : start + batch_size], targets[start : start + batch_size])
        for start in range(0, len(validation_tokens), batch_size)
    ]
    # bfloat16 doubles throughput on CPUs with native support; others would emulate it.
    use_bfloat16 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def compute_loss(batch: np.ndarray, random: np.random.Generator) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=use_bfloat16):
            logits, target_ids = predict_masked(
                network, pack_sequences(*mask_tokens(tokens[batch], len(words), random))
            )
            return cross_entropy(logits, target_ids, reduction="sum") / max(1, len(target_ids))

    def compute_validation_scores() -> dict[str, float]:
        total = hits = 0.0
        for logits, target_ids in (predict_masked(network, batch) for batch in validation_batches):
            total += float(cross_entropy(logits, target_ids, reduction="sum"))
            hits += float((logits.argmax(dim=1) == target_ids).sum())
        target_count = max(1, sum(len(batch.target_indices) for batch in validation_batches))
        return {"masked_loss": total / target_count, "masked_accuracy": hits / target_count}

    with use_deterministic_torch(settings.seed):
        network = Transformer(len(words), settings.dimension).to(device)
        history = train_network(
            run,
            network,
            len(tokens),
            compute_loss,
            compute_validation_scores,
            lambda scores: scores["masked_loss"],
        )
    kept_rows = [0, *(row for row, word in enumerate(words) if word.startswith(("TOK_", "Δ_")))]
    table = network.tokens.weight.detach().cpu().numpy()[kept_rows]
    encoder = Encoder(
        settings.inputs, [words[row] for row in kept_rows], {"table": table}, settings.dimension
    )
    return FitResult(encoder, history)


def build_sequences(steps: Sequence[Step], settings: Settings) -> list[list[str]]:
    return [
        build_sequence(
            compute_bags(settings.inputs, step.state_before, step.state_after)[0],
            get_label(step.tactic, settings.label),
            surface=settings.inputs == "surface",
        )
        for step in steps
    ]


def build_vocabulary(train: Sequence[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(chain(SPECIAL_TOKENS, *train)))


def predict_masked(network: Transformer, batch: PackedBatch) -> tuple[Tensor, Tensor]:
    """The logits at `batch.target_indices`, and the target token ids."""
    device = network.tokens.weight.device
    *arguments, targets = (torch.as_tensor(array, device=device) for array in batch)
    return network(*arguments), targets
