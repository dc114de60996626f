"""The papers' 80/10/10 split by proof."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof, Step

SEED = 9000
SEEDS = (SEED, SEED + 1, SEED + 2)


class Split(NamedTuple):
    train: list[Proof]
    validation: list[Proof]
    test: list[Proof]


def split_proofs(proofs: Iterable[Proof], seed: int) -> Split:
    """A proof's part follows from its id and the seed alone. Proofs without steps are left out."""
    parts = Split([], [], [])
    for proof in proofs:
        if proof.steps:
            tenth = int.from_bytes(sha256(f"{seed}:{proof.id}".encode()).digest()[:8]) % 10
            parts[max(0, tenth - 7)].append(proof)
    if not all(parts):
        raise LeantrajError(
            f"The corpus is too small to split 80/10/10: its {sum(map(len, parts))} proofs with "
            f"steps give {len(parts.train)} for training, {len(parts.validation)} for validation "
            f"and {len(parts.test)} for testing. Use a corpus of 50 or more tactic proofs."
        )
    return parts


def list_steps(proofs: Iterable[Proof]) -> list[Step]:
    return [step for proof in proofs for step in proof.steps]


def list_state_pairs(steps: Sequence[Step]) -> list[tuple[str, str]]:
    return [(step.state_before, step.state_after) for step in steps]
