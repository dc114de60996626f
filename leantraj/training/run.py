"""One training run: its data, device, progress callback and checkpoint."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from leantraj._util.atomic import open_atomic
from leantraj._util.terminal import print_notice
from leantraj.core.splits import Split
from leantraj.model.encoder import Encoder
from leantraj.training.settings import Settings

History = list[dict[str, float]]


class FitResult(NamedTuple):
    encoder: Encoder
    #: The validation scores after each epoch.
    history: History


@dataclass
class TrainingRun:
    data: Split
    settings: Settings
    device: str = "auto"
    checkpoint: Path | None = None
    #: Called during training with the fractional number of completed epochs.
    report: Callable[[float], None] = lambda _epochs: None

    def iterate_epochs(self, history: History) -> Iterator[tuple[int, np.random.Generator]]:
        """The epochs still to train. Each has its own generator, so resuming changes nothing."""
        for epoch in range(len(history), self.settings.epochs):
            self.report(epoch)
            yield epoch, np.random.default_rng([self.settings.seed, epoch])

    def save_checkpoint(self, arrays: Mapping[str, np.ndarray], history: History) -> None:
        if self.checkpoint:
            metadata = {"run": self._fingerprint, "history": msgspec.json.encode(history).decode()}
            with open_atomic(self.checkpoint) as file:
                file.write(save(dict(arrays), metadata))

    def load_checkpoint(self) -> tuple[dict[str, np.ndarray], History]:
        """The last checkpoint of a run with these settings and proofs; empty if there is none."""
        if not self.checkpoint or not self.checkpoint.exists():
            return {}, []
        try:
            with safe_open(self.checkpoint, "numpy") as stored:
                metadata = stored.metadata() or {}
                if metadata.get("run") == self._fingerprint:
                    history = msgspec.json.decode(metadata["history"], type=History)
                    print_notice(f"Resuming after epoch {len(history)}, from {self.checkpoint}.")
                    return {name: stored.get_tensor(name) for name in stored.offset_keys()}, history
            print_notice(f"{self.checkpoint} has other settings or proofs. Restarting training.")
        except SafetensorError:
            print_notice(f"{self.checkpoint} is damaged. Restarting training.")
        return {}, []

    @cached_property
    def _fingerprint(self) -> str:
        return compute_fingerprint([self.settings, *self.data.train, *self.data.validation])


def compute_fingerprint(parts: list[object]) -> str:
    digest = sha256()
    for part in parts:
        digest.update(msgspec.json.encode(part))
    return digest.hexdigest()
