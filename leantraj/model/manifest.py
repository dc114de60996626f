"""`model.json`: a model's kind, settings and training data."""

from typing import Any

from msgspec import Struct

from leantraj.core.labels import Label
from leantraj.core.results import Metrics
from leantraj.model.inputs import Inputs

FORMAT = "leantraj-model"
VERSION = 3


class Header(Struct, kw_only=True):
    """The part of the manifest that every version has."""

    format: str
    version: int


class Manifest(Header, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    name: str
    kind: str
    inputs: Inputs
    dimension: int
    #: Determines both the split and the weights.
    seed: int
    label: Label
    top_level: bool
    settings: dict[str, Any]
    sources: list[str]
    n_train: int
    held_out_modules: list[str]
    #: The validation scores after each epoch.
    history: list[dict[str, float]]
    #: Median metrics by number of steps.
    typical: dict[int, Metrics]
    #: The same for proofs with out-of-vocabulary features. Training no longer writes it.
    typical_novel: dict[int, Metrics] = {}
    #: The CRC-32 of each other file.
    files: dict[str, int] = {}
