"""Training steps per second: the Delta Transformer beside a plain padded loop on the same data.

    python benchmarks/training_speed.py CORPUS [--device cpu|cuda] [--batches N]

Both train the same network on the same batches with the same masks and optimiser. The plain loop
pads each batch to its longest sequence and computes the output layer at every position.
"""

import time
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn.functional import cross_entropy

from leantraj.core.splits import SEED, list_steps, split_proofs
from leantraj.corpus.load import read_corpora
from leantraj.model.encoder import build_index
from leantraj.training.loop import use_deterministic_torch
from leantraj.training.masked import build_sequences, build_vocabulary, predict_masked
from leantraj.training.masking import PAD, mask_tokens, pack_sequences, pad_sequences
from leantraj.training.settings import create_settings
from leantraj.training.transformer import Transformer

Loss = Callable[[Transformer, np.ndarray, np.ndarray], torch.Tensor]
WARMUP_BATCHES = 2


def compute_packed_loss(
    network: Transformer, inputs: np.ndarray, targets: np.ndarray
) -> torch.Tensor:
    return cross_entropy(*predict_masked(network, pack_sequences(inputs, targets)))


def compute_padded_loss(
    network: Transformer, inputs: np.ndarray, targets: np.ndarray
) -> torch.Tensor:
    max_length = (inputs != PAD).sum(axis=1).max()
    device = network.tokens.weight.device
    tokens, target_ids = (
        torch.as_tensor(array[:, :max_length], device=device) for array in (inputs, targets)
    )
    states = network.tokens(tokens) + network.positions.weight[:max_length]
    logits = network.encoder(states, src_key_padding_mask=tokens == PAD) @ network.tokens.weight.T
    return cross_entropy(logits.flatten(0, 1), target_ids.flatten())


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--device", default="cpu")
@click.option("--batches", default=20)
def main(corpus: Path, device: str, batches: int) -> None:
    settings = create_settings("delta-transformer")
    train = build_sequences(list_steps(split_proofs(read_corpora([corpus]), SEED).train), settings)
    words = build_vocabulary(train)
    tokens = pad_sequences(train, build_index(words))
    print(
        f"{len(train):,} steps, {len(words):,} words, {np.mean([*map(len, train)]):.1f} tokens each"
    )
    clock = time.process_time if device == "cpu" else time.perf_counter
    unit = "CPU second" if device == "cpu" else "second"

    def measure_throughput(loss: Loss) -> float:
        random = np.random.default_rng(SEED)
        network = Transformer(len(words), settings.dimension).to(device)
        optimizer = torch.optim.AdamW(network.parameters(), fused=True)
        times = []
        for _ in range(WARMUP_BATCHES + batches):
            batch = tokens[random.integers(len(tokens), size=settings.batch_size)]
            optimizer.zero_grad()
            loss(network, *mask_tokens(batch, len(words), random)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            if device != "cpu":
                torch.cuda.synchronize()
            times.append(clock())
        return batches * settings.batch_size / (times[-1] - times[WARMUP_BATCHES - 1])

    padded_rate = measure_throughput(compute_padded_loss)
    with use_deterministic_torch(SEED):
        packed_rate = measure_throughput(compute_packed_loss)
    print(
        f"steps per {unit}: plain {padded_rate:,.0f}, leantraj {packed_rate:,.0f} "
        f"({packed_rate / padded_rate:.1f} times)"
    )


if __name__ == "__main__":
    main()
