"""The three word2vec models, trained by minibatch SGD with negative sampling.

An example is a bag of input words, whose mean embedding predicts one target word.
Δ-SGNS predicts each delta token from the tactic, CBOW-Δ predicts the tactic from its delta
tokens, and the sequence model predicts each neighbouring tactic from the tactic.
"""

from collections.abc import Iterator

import numpy as np
import torch
from torch.nn.functional import embedding_bag

from leantraj.core.errors import LeantrajError
from leantraj.core.labels import get_label
from leantraj.model.encoder import UNKNOWN, Encoder
from leantraj.model.inputs import compute_bags
from leantraj.training.examples import Ragged, encode_bags, list_capped_steps
from leantraj.training.run import FitResult, TrainingRun

WINDOW_SIZE = 4
NEGATIVE_COUNT, SEQUENCE_NEGATIVE_COUNT = 15, 10
#: Consecutive examples of a batch share their negatives in groups of this size.
GROUP_SIZE = 8
#: A pair whose score exceeds this magnitude has no gradient, which bounds every update.
MAX_SCORE = 6.0


def fit_encoder(run: TrainingRun) -> FitResult:
    settings = run.settings
    input_bags, target_bags = zip(*_generate_examples(run), strict=True)
    inputs, outputs = (encode_bags(side, 1, 1 << 30) for side in (input_bags, target_bags))
    targets = torch.from_numpy(outputs.bags.rows).long()
    bag_indices = np.repeat(np.arange(len(input_bags)), np.diff(outputs.bags.starts))
    noise = np.bincount(outputs.bags.rows, minlength=len(outputs.vocabulary)) ** 0.75
    negative_count = SEQUENCE_NEGATIVE_COUNT if settings.kind == "sequence-sgns" else NEGATIVE_COUNT

    shape = (len(inputs.vocabulary), settings.dimension)
    initial = np.random.default_rng(settings.seed).uniform(-1, 1, shape) / settings.dimension
    restored, history = run.load_checkpoint()
    tables = restored or {
        "input": initial.astype(np.float32),
        "output": np.zeros((len(outputs.vocabulary), settings.dimension), np.float32),
    }
    # The tensors share their memory with `tables`.
    input_table, output_table = (torch.from_numpy(tables[name]) for name in ("input", "output"))
    for epoch, random in run.iterate_epochs(history):
        # The first examples are repeated to complete the last group.
        group_count = -(-len(targets) // GROUP_SIZE)
        order = np.resize(random.permutation(len(targets)), (group_count, GROUP_SIZE))
        negatives = random.choice(len(noise), (group_count, negative_count), p=noise / noise.sum())
        groups_per_batch = max(settings.batch_size // GROUP_SIZE, 1)
        for start in range(0, group_count, groups_per_batch):
            batch = order[start : start + groups_per_batch].ravel()
            rate = settings.learning_rate * (1 - (epoch + start / group_count) / settings.epochs)
            _update_tables(
                input_table,
                output_table,
                inputs.bags.select_bags(bag_indices[batch]),
                targets[batch],
                torch.from_numpy(negatives[start : start + groups_per_batch]),
                rate,
            )
        if not input_table.isfinite().all():
            raise LeantrajError("Training diverged. Use a lower --learning-rate.")
        history.append({"learning_rate": rate})
        run.save_checkpoint(tables, history)

    sides = [(inputs, tables["input"]), (outputs, tables["output"])]
    (words, table), (tactics, vectors) = reversed(sides) if settings.kind == "delta-sgns" else sides
    # Row 0 of each table belongs to the unknown word, which no example has.
    weights = {"table": np.vstack([table[1:].mean(axis=0), table[1:]]), "tactics": vectors[1:]}
    vocabulary = [UNKNOWN, *words.vocabulary[1:]]
    encoder = Encoder(
        settings.inputs, vocabulary, weights, settings.dimension, None, tactics.vocabulary[1:]
    )
    return FitResult(encoder, history)


def _update_tables(
    input_table: torch.Tensor,  # [input words, D]
    output_table: torch.Tensor,  # [target words, D]
    input_bags: Ragged,  # B = G * GROUP_SIZE bags
    targets: torch.Tensor,  # [B]
    negatives: torch.Tensor,  # [G, K]
    learning_rate: float,
) -> None:
    """One SGD step on the summed loss. As in word2vec, each word of a bag gets the whole update."""
    rows, starts = (torch.from_numpy(array).long() for array in input_bags)
    hidden = embedding_bag(rows, input_table, starts, include_last_offset=True)  # [B, D]
    grouped = hidden.view(len(negatives), GROUP_SIZE, -1)  # [G, S, D]
    positive, negative = output_table[targets], output_table[negatives]  # [B, D], [G, K, D]

    def compute_step(scores: torch.Tensor, label: int) -> torch.Tensor:
        return learning_rate * (label - scores.sigmoid()) * (scores.abs() < MAX_SCORE)

    positive_step = compute_step((hidden * positive).sum(1, keepdim=True), 1)  # [B, 1]
    negative_step = compute_step(grouped @ negative.mT, 0)  # [G, S, K]
    negative_step *= targets.view(-1, GROUP_SIZE, 1) != negatives[:, None]
    hidden_step = positive_step * positive + (negative_step @ negative).flatten(0, 1)  # [B, D]
    output_table.index_add_(0, targets, positive_step * hidden)
    output_table.index_add_(0, negatives.ravel(), (negative_step.mT @ grouped).flatten(0, 1))
    input_table.index_add_(0, rows, hidden_step.repeat_interleave(starts.diff(), dim=0))


def _generate_examples(run: TrainingRun) -> Iterator[tuple[list[str], list[str]]]:
    """Each input bag with all of its targets."""
    settings = run.settings
    if settings.kind == "sequence-sgns":
        sequences = [
            [get_label(step.tactic, settings.label) for step in proof.steps]
            for proof in run.data.train
        ]
        if all(len(tactics) < 2 for tactics in sequences):
            raise LeantrajError("No training proof has two steps. Use a corpus with longer proofs.")
        for tactics in (tactics for tactics in sequences if len(tactics) > 1):
            for index, tactic in enumerate(tactics):
                before = tactics[max(index - WINDOW_SIZE, 0) : index]
                yield [tactic], before + tactics[index + 1 : index + 1 + WINDOW_SIZE]
        return
    for step in list_capped_steps(run.data.train, settings):
        tokens = list(compute_bags(settings.inputs, step.state_before, step.state_after)[0])
        labels = [get_label(step.tactic, settings.label)]
        yield (labels, tokens) if settings.kind == "delta-sgns" else (tokens, labels)
