"""The training loop: AdamW, warm-up and decay, gradient clipping and best-epoch selection."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil

import numpy as np
import torch
from torch import nn

from leantraj.core.errors import LeantrajError
from leantraj.training.run import History, TrainingRun

_WARMUP_FRACTION = 0.06
_MAX_GRADIENT_NORM = 1.0


def resolve_device(name: str) -> torch.device:
    """`auto` is CUDA when it is present."""
    if name == "cuda" and not torch.cuda.is_available():
        raise LeantrajError("--device cuda: torch finds no CUDA device. Use --device cpu.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


@contextmanager
def use_deterministic_torch(seed: int) -> Iterator[None]:
    """Seeded, deterministic torch; restores the caller's generator state and setting on exit."""
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    was_deterministic = torch.are_deterministic_algorithms_enabled()
    torch.use_deterministic_algorithms(True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            yield
    finally:
        torch.use_deterministic_algorithms(was_deterministic)


def train_network(
    run: TrainingRun,
    network: nn.Module,
    example_count: int,
    compute_loss: Callable[[np.ndarray, np.random.Generator], torch.Tensor],
    compute_validation_scores: Callable[[], dict[str, float]],
    get_validation_loss: Callable[[dict[str, float]], float],
    weight_decay: float = 0.01,
) -> History:
    """Train on shuffled batches of example indices, then load the best epoch's weights."""
    settings = run.settings
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=weight_decay, fused=True)
    arrays, history = run.load_checkpoint()
    best = _select_tensors(arrays, "best") or _copy_state(network)
    if history:
        network.load_state_dict(_select_tensors(arrays, "network"))
        moments = {
            index: _select_tensors(arrays, str(index))
            for index, _ in enumerate(network.parameters())
        }
        optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    batch_count = ceil(example_count / settings.batch_size)
    for epoch, random in run.iterate_epochs(history):
        torch.manual_seed(int(random.integers(1 << 62)))
        network.train()
        batches = np.array_split(random.permutation(example_count), batch_count)
        for index, batch in enumerate(batches):
            completed_epochs = epoch + (index + 0.5) / batch_count
            progress = completed_epochs / settings.epochs
            rate = min(progress / _WARMUP_FRACTION, (1 - progress) / (1 - _WARMUP_FRACTION))
            optimizer.param_groups[0]["lr"] = settings.learning_rate * rate
            optimizer.zero_grad()
            compute_loss(batch, random).backward()
            nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM, foreach=True)
            optimizer.step()
            run.report(completed_epochs)
        if not all(parameter.isfinite().all() for parameter in network.parameters()):
            raise LeantrajError("Training diverged. Use a lower --learning-rate.")
        network.eval()
        with torch.no_grad():
            history.append(compute_validation_scores())
        if get_validation_loss(history[-1]) <= min(map(get_validation_loss, history)):
            best = _copy_state(network)
        parts = {"best": best, "network": network.state_dict(), **optimizer.state_dict()["state"]}
        if run.checkpoint:
            run.save_checkpoint(
                {
                    f"{prefix}/{name}": tensor.cpu().numpy()
                    for prefix, tensors in parts.items()
                    for name, tensor in tensors.items()
                },
                history,
            )
    network.load_state_dict(best)
    return history


def _copy_state(network: nn.Module) -> dict[str, torch.Tensor]:
    return {name: tensor.clone() for name, tensor in network.state_dict().items()}


def _select_tensors(arrays: dict[str, np.ndarray], prefix: str) -> dict[str, torch.Tensor]:
    return {
        name.removeprefix(f"{prefix}/"): torch.tensor(array)
        for name, array in arrays.items()
        if name.startswith(f"{prefix}/")
    }
