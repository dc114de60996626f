"""The operator encoder: from the feature bags of a step's effect to a unit vector.

A vector has two halves. The first encodes the predicted distribution over head words, with a fixed,
orthogonal code for each head word, so steps of different kinds are nearly orthogonal. The second
is trained contrastively against the tokens of the tactic, and separates steps of one kind.
Tactics are training targets only, never inputs.

Shapes: B steps, F bags per step, W table width, D vector dimension, H head words.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, gelu, normalize

from leantraj.core.labels import get_head_word, get_label
from leantraj.core.splits import list_steps
from leantraj.core.steps import Proof, Step
from leantraj.delta.lexer import tokenize_term
from leantraj.model.effect import FIELDS, effect
from leantraj.model.encoder import Encoder, build_index, get_token_rows
from leantraj.model.terms import normalize_token
from leantraj.training.examples import Ragged, build_ragged, encode_bags, list_capped_steps
from leantraj.training.export import export_onnx
from leantraj.training.loop import resolve_device, train_network, use_deterministic_torch
from leantraj.training.run import FitResult, TrainingRun


@dataclass(frozen=True)
class OperatorConfig:
    """The hyperparameters that `Settings` does not hold."""

    #: The limit for features, and separately for tactic tokens.
    max_vocabulary_size: int = 30_000
    table_width: int = 64
    hidden_width: int = 256
    table_init_std: float = 0.01
    dropout: float = 0.3
    feature_dropout: float = 0.35
    #: A feature with this count is dropped from a further half of its steps, because the steps
    #: of another project lack most rare features.
    rare_feature_count: int = 10
    weight_decay: float = 0.05
    #: Above 1, so that less probable head words also contribute to a vector.
    head_temperature: float = 2.5
    #: The first half's share of a vector's squared norm.
    head_share: float = 0.6
    contrastive_temperature: float = 0.07
    contrastive_weight: float = 0.5
    #: A step's head-word loss is divided by the square root of its module's step count, or of
    #: this minimum. Otherwise a few large, repetitive modules dominate.
    min_module_size: int = 100


CONFIG = OperatorConfig()


class OperatorNetwork(nn.Module):
    """The exported part. `Encoder.pool_steps` does the table lookup."""

    def __init__(self, head_count: int, dimension: int) -> None:
        super().__init__()
        input_width, half = len(FIELDS) * CONFIG.table_width, dimension // 2
        self.dropout = nn.Dropout(CONFIG.dropout)
        self.hidden = nn.Linear(input_width, CONFIG.hidden_width)
        self.head_output = nn.Linear(input_width + CONFIG.hidden_width, head_count)
        self.detail_output = nn.Linear(input_width + CONFIG.hidden_width, half)
        # Head words are sorted by frequency. Codes are orthogonal within each block of D/2.
        blocks = [nn.init.orthogonal_(torch.empty(half, half)) for _ in range(0, head_count, half)]
        self.codes = nn.Buffer(torch.cat(blocks)[:head_count])  # [H, D/2]

    def compute_outputs(self, pooled: Tensor) -> tuple[Tensor, Tensor]:
        """Head-word logits [B, H] and unit detail vectors [B, D/2], from `pooled` [B, F, W]."""
        bags = normalize(pooled, dim=2) * CONFIG.table_width**0.5  # [B, F, W]
        inputs = self.dropout(bags.flatten(1))  # [B, F * W]
        features = torch.cat([inputs, gelu(self.hidden(inputs))], dim=1)  # [B, F * W + hidden]
        return self.head_output(features), normalize(self.detail_output(features), dim=1)

    def forward(self, pooled: Tensor) -> Tensor:
        logits, detail = self.compute_outputs(pooled)
        probabilities = (logits / CONFIG.head_temperature).softmax(dim=1)  # [B, H]
        head = normalize(probabilities @ self.codes, dim=1)  # [B, D/2]
        share = CONFIG.head_share
        return torch.cat([share**0.5 * head, (1 - share) ** 0.5 * detail], dim=1)  # [B, D]


class BagTable(nn.EmbeddingBag):
    def __init__(self, row_count: int, width: int) -> None:
        super().__init__(row_count, width, mode="sum", include_last_offset=True)
        nn.init.normal_(self.weight, std=CONFIG.table_init_std)

    def sum_rows(self, bags: Ragged) -> Tensor:
        return self(*(torch.as_tensor(array, device=self.weight.device).long() for array in bags))


class OperatorTrainer(nn.Module):
    """The training examples, the parameters and the loss."""

    def __init__(self, proofs: Sequence[Proof], steps: Sequence[Step], dimension: int) -> None:
        super().__init__()
        limit = CONFIG.max_vocabulary_size
        self.vocabulary, self.bags = encode_bags(_generate_bags(steps), 3, limit)
        counts = np.bincount(self.bags.rows)
        self.keep_rates = (
            (1 - CONFIG.feature_dropout) * counts / (counts + CONFIG.rare_feature_count)
        )
        self.keep_rates[0] = 1  # Row 0 represents an empty bag.

        heads = [get_head_word(step.tactic) for step in steps]
        self.head_index = build_index(head for head, _ in Counter(heads).most_common())
        self.head_ids = nn.Buffer(
            torch.tensor([self.head_index[head] for head in heads]), persistent=False
        )
        self.step_weights = nn.Buffer(_compute_step_weights(proofs, steps), persistent=False)
        tactics = [get_label(step.tactic, "text") for step in steps]
        # A tactic is identified by the index of the last step that has it.
        self.tactic_ids = np.array(list(map(build_index(tactics).__getitem__, tactics)))
        tactic_vocabulary, self.tactic_bags = encode_bags(map(_tokenize_tactic, tactics), 2, limit)

        self.table = BagTable(len(self.vocabulary), CONFIG.table_width)
        self.tactic_table = BagTable(len(tactic_vocabulary), dimension // 2)
        self.network = OperatorNetwork(len(self.head_index), dimension)

    def compute_outputs(self, bags: Ragged) -> tuple[Tensor, Tensor]:
        pooled = self.table.sum_rows(bags).unflatten(0, (-1, len(FIELDS)))  # [B, F, W]
        return self.network.compute_outputs(pooled)

    def compute_loss(self, batch: np.ndarray, random: np.random.Generator) -> Tensor:
        bags = self.bags.select_bags(
            (batch[:, None] * len(FIELDS) + np.arange(len(FIELDS))).ravel()
        )
        is_kept = random.random(len(bags.rows)) < self.keep_rates[bags.rows]
        logits, detail = self.compute_outputs(bags.filter_rows(is_kept))
        head_losses = cross_entropy(logits, self.head_ids[batch], reduction="none")  # [B]

        # The negatives of a step are the batch's other distinct tactics, T in all.
        tactic_ids, targets = np.unique(self.tactic_ids[batch], return_inverse=True)
        keys = self.tactic_table.sum_rows(self.tactic_bags.select_bags(tactic_ids))  # [T, D/2]
        scores = detail @ normalize(keys, dim=1).T / CONFIG.contrastive_temperature  # [B, T]
        contrastive_loss = cross_entropy(scores, torch.as_tensor(targets, device=scores.device))
        head_loss = (self.step_weights[batch] * head_losses).mean()
        return head_loss + CONFIG.contrastive_weight * contrastive_loss

    def compute_head_mrr(self, bags: Ragged, steps: Sequence[Step]) -> float:
        """The MRR of the logits. A head word that no training step has is a miss."""
        logits = self.compute_outputs(bags)[0].cpu()  # [B, H]
        targets = torch.tensor([self.head_index.get(get_head_word(s.tactic), -1) for s in steps])
        ranks = (logits >= logits[torch.arange(len(steps)), targets, None]).sum(dim=1)
        return float(((targets >= 0) / ranks).mean())

    def export_encoder(self, dimension: int) -> Encoder:
        # The network normalizes each bag, so the quantized table needs no scale.
        table = self.table.weight.detach().cpu()
        weights = {"table": (table * 127 / table.abs().max()).round().to(torch.int8).numpy()}
        inputs = {"pooled": torch.ones(2, len(FIELDS), CONFIG.table_width)}
        graph = export_onnx(self.network.cpu(), inputs, ["pooled"], {"pooled": {0: "steps"}})
        return Encoder("effect", self.vocabulary, weights, dimension, graph)


def fit_encoder(run: TrainingRun) -> FitResult:
    settings, validation_steps = run.settings, list_steps(run.data.validation)
    steps = list_capped_steps(run.data.train, settings)
    with use_deterministic_torch(settings.seed):
        trainer = OperatorTrainer(run.data.train, steps, settings.dimension)
        rows = build_index(trainer.vocabulary)
        validation_bags = build_ragged(
            [get_token_rows(rows, bag) for bag in _generate_bags(validation_steps)]
        )
        history = train_network(
            run,
            trainer.to(resolve_device(run.device)),
            len(steps),
            trainer.compute_loss,
            lambda: {"head_mrr": trainer.compute_head_mrr(validation_bags, validation_steps)},
            lambda scores: -scores["head_mrr"],
            CONFIG.weight_decay,
        )
    return FitResult(trainer.export_encoder(settings.dimension), history)


def _generate_bags(steps: Sequence[Step]) -> Iterator[list[str]]:
    return (bag for step in steps for bag in effect(step.state_before, step.state_after))


def _tokenize_tactic(tactic: str) -> list[str]:
    """The distinct tokens of `tactic`, and its whole text as one more."""
    return list(dict.fromkeys([tactic, *map(normalize_token, tokenize_term(tactic))]))


def _compute_step_weights(proofs: Sequence[Proof], steps: Sequence[Step]) -> Tensor:
    """A weight for each of `steps`, which belong to `proofs`. The mean is 1."""
    modules = {step: proof.module for proof in proofs for step in proof.steps}
    sizes = Counter(modules[step] for step in steps)
    weights = torch.tensor([max(sizes[modules[s]], CONFIG.min_module_size) ** -0.5 for s in steps])
    return weights / weights.mean()
