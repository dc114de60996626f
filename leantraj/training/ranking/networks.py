"""The ranking networks, and their export."""

from pathlib import Path

import torch
from safetensors.numpy import save_file
from torch import Tensor, nn

from leantraj.prover.ranking.policy_value import BUCKET_COUNT
from leantraj.training.export import export_onnx

WIDTH, HIDDEN = 96, 256


class PolicyValueNetwork(nn.Module):
    def __init__(self, dimension: int, heads: int, templates: int) -> None:
        super().__init__()
        self.features = nn.Embedding(BUCKET_COUNT, WIDTH, padding_idx=0)
        nn.init.normal_(self.features.weight[1:], std=0.1)
        self.path = nn.Linear(3 * dimension, WIDTH)
        self.trunk = nn.Sequential(
            nn.Dropout(0.1),
            nn.Linear(2 * WIDTH, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 128),
            nn.ReLU(),
        )
        self.sizes = [dimension, heads, templates, 1]
        self.outputs = nn.Linear(128, sum(self.sizes))

    def forward(self, ids: Tensor, path: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        count = (ids > 0).sum(1, keepdim=True)  # [n, 1]
        if self.training:  # The same sum, without a tensor of [n, FEATURE_COUNT, WIDTH].
            total = nn.functional.embedding_bag(
                ids, self.features.weight, mode="sum", padding_idx=0
            )
        else:
            total = self.features(ids).sum(1)  # [n, WIDTH]
        hidden = self.trunk(torch.cat([total / count.sqrt(), self.path(path)], 1))  # [n, 128]
        direction, heads, templates, remaining = self.outputs(hidden).split(self.sizes, 1)
        direction = nn.functional.normalize(direction, dim=1)
        return direction, heads.log_softmax(1), templates.log_softmax(1), remaining[:, 0]


class Scorer(nn.Module):
    """Log-odds from a row of features: the mean of a few small networks with linear parts."""

    def __init__(self, rows: Tensor, hidden: int, members: int = 3) -> None:
        super().__init__()
        self.mean: Tensor
        self.scale: Tensor
        self.register_buffer("mean", rows.mean(0))
        self.register_buffer("scale", rows.std(0).clamp(min=0.5))
        self.members = members
        self.linear = nn.Linear(rows.shape[1], members)
        self.hidden = nn.Sequential(
            nn.Linear(rows.shape[1], members * hidden), nn.ReLU(), nn.Dropout(0.2)
        )
        self.mix = nn.Parameter(torch.randn(members, hidden) * 0.05)

    def compute_member_logits(self, rows: Tensor) -> Tensor:
        rows = (rows - self.mean) / self.scale  # [n, features]
        hidden = self.hidden(rows).unflatten(1, (self.members, -1))  # [n, members, hidden]
        return self.linear(rows) + (hidden * self.mix).sum(2)  # [n, members]

    def forward(self, rows: Tensor) -> Tensor:
        return self.compute_member_logits(rows).mean(1)


def save_network(network: nn.Module, inputs: dict[str, Tensor], file: Path) -> None:
    shapes = {name: {0: "rows"} for name in inputs}
    file.write_bytes(export_onnx(network, inputs, list(inputs), shapes))


class TaggedScorer(nn.Module):
    """A `Scorer` whose first inputs, the indicators of tags, are replaced by a sum of vectors.

    Its inputs are then the same for any set of rules.
    """

    def __init__(self, scorer: Scorer, tag_count: int) -> None:
        super().__init__()
        layers = [scorer.linear, scorer.hidden.get_submodule("0")]
        weight = torch.cat([layer.get_parameter("weight") for layer in layers]) / scorer.scale
        bias = torch.cat([layer.get_parameter("bias") for layer in layers]) - weight @ scorer.mean
        self.tag_vectors = weight[:, :tag_count].T.detach().contiguous().numpy()  # [tags, width]
        self.weight, self.bias = nn.Parameter(weight[:, tag_count:].clone()), nn.Parameter(bias)
        self.mix, self.members = scorer.mix, scorer.members

    def forward(self, rows: Tensor, offsets: Tensor) -> Tensor:
        activations = nn.functional.linear(rows, self.weight, self.bias) + offsets  # [n, width]
        hidden = activations[:, self.members :].relu().unflatten(1, (self.members, -1))
        return (activations[:, : self.members] + (hidden * self.mix).sum(2)).mean(1)


def save_scorer(scorer: Scorer, tag_count: int, file: Path) -> None:
    rows = scorer.mean.repeat(3, 1)
    if not tag_count:
        return save_network(scorer, {"rows": rows}, file)
    network = TaggedScorer(scorer, tag_count)
    save_file({"tags": network.tag_vectors}, file.with_suffix(".safetensors"))
    inputs = {"rows": rows[:, tag_count:].clone(), "offsets": network.bias.detach().repeat(3, 1)}
    save_network(network, inputs, file)
