"""Training settings. Defaults are the papers' values, where the papers specify one."""

from typing import Any

from msgspec import Struct

from leantraj.core.errors import LeantrajError
from leantraj.core.labels import Label
from leantraj.core.splits import SEED
from leantraj.model.inputs import Inputs
from leantraj.training.kinds import Ablation, Kind


class Settings(Struct, frozen=True, kw_only=True):
    kind: Kind
    seed: int = SEED
    label: Label = "text"
    ablation: Ablation = "full"
    dimension: int
    epochs: int
    learning_rate: float
    #: Steps in a batch. For the word2vec kinds, pairs of an input and a target.
    batch_size: int
    #: The maximum number of training steps for one label.
    cap: int | None = None

    @property
    def inputs(self) -> Inputs:
        return _INPUTS.get(self.kind, self.ablation)


_INPUTS: dict[Kind, Inputs] = {
    "operator": "effect",
    "surface-transformer": "surface",
    "sequence-sgns": "none",
}
_TRANSFORMER = {"dimension": 256, "epochs": 6, "learning_rate": 1e-3, "batch_size": 128}
_WORD2VEC = {"dimension": 256, "epochs": 15, "learning_rate": 0.03, "cap": 5000}
_DEFAULTS: dict[Kind, dict[str, Any]] = {
    "operator": {"dimension": 256, "epochs": 15, "learning_rate": 4e-3, "batch_size": 512},
    "delta-transformer": _TRANSFORMER,
    "surface-transformer": _TRANSFORMER,
    "delta-sgns": {**_WORD2VEC, "batch_size": 128},
    # Frequent tokens are in most bags, so the summed updates of a larger batch overshoot.
    "cbow-delta": {**_WORD2VEC, "batch_size": 8},
    "sequence-sgns": {**_WORD2VEC, "dimension": 128, "batch_size": 32, "cap": None},
}


def create_settings(kind: Kind = "operator", **changes: Any) -> Settings:
    """The defaults of `kind`, with those of `changes` that are not None."""
    overrides = {name: value for name, value in changes.items() if value is not None}
    if kind == "delta-sgns" and overrides.get("label") == "head":
        # With few distinct inputs, the summed updates of a larger batch overshoot.
        overrides.setdefault("batch_size", 64)
    settings = Settings(kind=kind, **_DEFAULTS[kind] | overrides)
    if settings.ablation != "full" and "delta" not in kind:
        raise LeantrajError(
            f"A model of kind {kind} has no delta tokens to ablate. Omit --ablation."
        )
    if kind == "sequence-sgns" and settings.cap:
        raise LeantrajError("sequence-sgns needs complete tactic sequences. Omit --cap.")
    if "transformer" not in kind and kind != "operator" and not settings.epochs:
        raise LeantrajError(f"An untrained {kind} model has no vectors. Set --epochs to 1 or more.")
    if settings.dimension % 4:
        raise LeantrajError(f"--dimension is {settings.dimension}. Choose a multiple of 4.")
    return settings
