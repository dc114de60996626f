"""Steps as BERT sequences, masked and packed to minimize padding."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from leantraj.model.encoder import UNKNOWN
from leantraj.training.transformer import MAX_LENGTH

SPECIAL_TOKENS = (UNKNOWN, "[PAD]", "[CLS]", "[SEP]", "[MASK]")
PAD, MASK = SPECIAL_TOKENS.index("[PAD]"), SPECIAL_TOKENS.index("[MASK]")
MASK_RATE = 0.15
#: In `targets`, a position that is not predicted. It is torch's default `ignore_index`.
IGNORE_INDEX = -100


class PackedBatch(NamedTuple):
    """The arguments of `Transformer.forward`, then the token id at each of `target_indices`."""

    tokens: np.ndarray
    positions: np.ndarray
    sequences: np.ndarray
    target_indices: np.ndarray
    targets: np.ndarray


def build_sequence(tokens: Sequence[str], tactic: str, surface: bool) -> list[str]:
    """Truncates from the left, which keeps the tactic, the markers and the end of the target."""
    tail = [*tokens, *["[SEP]"] * surface, f"TACTIC_{tactic}"]
    return ["[CLS]", *tail[1 - MAX_LENGTH :]]


def pad_sequences(sequences: Sequence[Sequence[str]], rows: Mapping[str, int]) -> np.ndarray:
    table = np.full((len(sequences), MAX_LENGTH), PAD, np.int64)
    for row, words in zip(table, sequences, strict=True):
        row[: len(words)] = [rows.get(word, 0) for word in words]
    return table


def mask_tokens(
    tokens: np.ndarray, vocabulary_size: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Inputs and targets. Of the target tokens, 80% are masked and 10% replaced at random."""
    is_target = (tokens >= len(SPECIAL_TOKENS)) & (random.random(tokens.shape) < MASK_RATE)
    corruption_draws = random.random(tokens.shape)
    random_tokens = random.integers(len(SPECIAL_TOKENS), vocabulary_size, tokens.shape)
    corrupted = np.where(
        corruption_draws < 0.8, MASK, np.where(corruption_draws < 0.9, random_tokens, tokens)
    )
    return np.where(is_target, corrupted, tokens), np.where(is_target, tokens, IGNORE_INDEX)


def pack_sequences(inputs: np.ndarray, targets: np.ndarray) -> PackedBatch:
    """Fill rows with the sequences that have a target; the others cannot affect the loss."""
    lengths = np.count_nonzero(inputs != PAD, axis=1) * (targets != IGNORE_INDEX).any(axis=1)
    starts = np.zeros(len(inputs), np.int64)
    row_lengths = np.zeros(len(inputs), np.int64)
    for index in np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]:
        row = np.argmax(row_lengths + lengths[index] <= MAX_LENGTH)
        starts[index] = row * MAX_LENGTH + row_lengths[row]
        row_lengths[row] += lengths[index]
    sequence_ids, positions = np.nonzero(np.arange(MAX_LENGTH) < lengths[:, None])
    flat_indices = starts[sequence_ids] + positions

    def scatter_values(values: np.ndarray, fill_value: int) -> np.ndarray:
        rows = np.full((int(np.count_nonzero(row_lengths)) or 1, MAX_LENGTH), fill_value)
        rows.flat[flat_indices] = values
        return rows

    flat_targets = targets[sequence_ids, positions]
    return PackedBatch(
        scatter_values(inputs[sequence_ids, positions], PAD),
        scatter_values(positions, 0),
        scatter_values(sequence_ids, -1),
        flat_indices[flat_targets != IGNORE_INDEX],
        flat_targets[flat_targets != IGNORE_INDEX],
    )
