"""The values of `--kind` and `--ablation`."""

from typing import Literal, get_args

Kind = Literal[
    "operator",
    "delta-transformer",
    "surface-transformer",
    "delta-sgns",
    "cbow-delta",
    "sequence-sgns",
]
Ablation = Literal["full", "tokens", "typed"]
KINDS: tuple[Kind, ...] = get_args(Kind)
ABLATIONS: tuple[Ablation, ...] = get_args(Ablation)
