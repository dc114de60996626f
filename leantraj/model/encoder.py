"""From states to step vectors: a mean of table rows for each bag, then the network if any."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from leantraj.core.splits import list_state_pairs, list_steps
from leantraj.core.steps import Proof
from leantraj.model.inputs import Inputs, compute_bags
from leantraj.model.parallel import map_chunks
from leantraj.model.runtime import open_network

#: The first token of every vocabulary. Its row represents a bag with no known token.
UNKNOWN = "[UNK]"
_BATCH_SIZE = 256


@dataclass(frozen=True)
class Encoder:
    inputs: Inputs
    #: Tokens past the last row of `table` occurred in training, but have no row.
    vocabulary: Sequence[str]
    #: `table` has a row for each token, and `tactics` one for each of `self.tactics`.
    #: `bag_table` adds columns that depend on which of a step's bags a token is in, and `bag_rows`
    #: [bags, tokens] gives its row there. The others are inputs of `network`.
    weights: Mapping[str, np.ndarray]
    dimension: int
    #: An ONNX graph from the arrays of `pool_steps` to vectors.
    network: bytes | None = None
    #: The labels that a word2vec model has vectors for.
    tactics: Sequence[str] = field(default_factory=list)

    def embed(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """A float32 unit row for each (state_before, state_after)."""
        # A copy has no cached properties, which cannot be pickled.
        chunks = map_chunks(self._embed_chunk, replace(self)._embed_chunk, pairs)
        return np.fromiter(chain.from_iterable(chunks), np.dtype((np.float32, self.dimension)))

    def _embed_chunk(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        return self.embed_bags(compute_bags(self.inputs, before, after) for before, after in pairs)

    def embed_proofs(self, proofs: Sequence[Proof]) -> list[np.ndarray]:
        """The step vectors of each proof."""
        return split_by_proof(self.embed(list_state_pairs(list_steps(proofs))), proofs)

    def is_mostly_oov(self, pairs: Sequence[tuple[str, str]]) -> bool:
        """Whether most of `pairs` have an out-of-vocabulary token."""
        steps = (chain.from_iterable(compute_bags(self.inputs, *pair)) for pair in pairs)
        return sum(map(self._token_set.issuperset, steps)) < len(pairs) / 2

    def embed_bags(self, steps: Iterable[Sequence[Sequence[str]]]) -> np.ndarray:
        empty = np.empty((0, self.dimension), np.float32)
        return np.concatenate([empty, *self._embed_batches(iter(steps))])

    def average_rows(self, tokens: Sequence[Sequence[str]]) -> np.ndarray:
        """The mean of the table's rows for each bag."""
        return self._pool_bags(tokens)[0]

    def pool_steps(self, steps: Sequence[Sequence[Sequence[str]]]) -> dict[str, np.ndarray]:
        """Two arrays [steps, bags, ...]: each bag's mean row, and three `sizes`.

        `sizes` counts the rows in that mean, the out-of-vocabulary tokens, and all tokens.
        """
        tokens = [bag for step in steps for bag in step]
        means, row_counts = self._pool_bags(tokens)
        oov_counts = [len(set(bag).difference(self._token_set)) for bag in tokens]
        sizes = np.array([row_counts, oov_counts, list(map(len, tokens))], np.float32).T
        parts = {"pooled": means, "sizes": sizes}
        return {
            name: array.reshape(len(steps), -1, array.shape[1]) for name, array in parts.items()
        }

    def _pool_bags(self, tokens: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        table, bag_table = self.weights["table"], self.weights.get("bag_table")
        width = table.shape[1]
        # Sorting makes the sums of equal bags bitwise equal.
        row_lists = [sorted(get_token_rows(self._token_rows, bag)) for bag in tokens]
        sizes = np.array(list(map(len, row_lists)), int)
        sums = np.empty(
            (len(row_lists), width + (0 if bag_table is None else bag_table.shape[1])), np.float32
        )
        for size in np.unique(sizes):  # Bags of one size are summed together.
            indices = np.flatnonzero(sizes == size)
            rows = np.array([row_lists[index] for index in indices]).T  # [size, bags]
            sums[indices, :width] = table[rows].sum(0, np.float32)
            if bag_table is not None:
                bag_rows = self.weights["bag_rows"]
                sums[indices, width:] = bag_table[bag_rows[indices % len(bag_rows), rows]].sum(
                    0, np.float32
                )
        return sums / sizes[:, None].astype(np.float32), sizes

    def _embed_batches(self, steps: Iterator[Sequence[Sequence[str]]]) -> Iterator[np.ndarray]:
        while batch := list(islice(steps, _BATCH_SIZE)):
            inputs = self.pool_steps(batch)
            vectors = inputs["pooled"][:, 0]
            if self.network:
                inputs |= self._parameters
                (vectors,) = self._session.run(None, {name: inputs[name] for name in self._inputs})
            yield normalize_rows(vectors)

    @cached_property
    def _token_rows(self) -> dict[str, int]:
        return build_index(self.vocabulary[: len(self.weights["table"])])

    @cached_property
    def _token_set(self) -> frozenset[str]:
        return frozenset(self.vocabulary)

    @cached_property
    def _parameters(self) -> dict[str, np.ndarray]:
        return {
            name: self.weights[name].astype(np.float32) for name in self._inputs & {*self.weights}
        }

    @cached_property
    def _inputs(self) -> set[str]:
        return {node.name for node in self._session.get_inputs()}

    @cached_property
    def _session(self) -> Any:
        assert self.network is not None
        return open_network(self.network)


def split_by_proof(vectors: np.ndarray, proofs: Sequence[Proof]) -> list[np.ndarray]:
    return np.split(vectors, np.cumsum([len(proof.steps) for proof in proofs], dtype=int))[:-1]


def build_index(tokens: Iterable[str]) -> dict[str, int]:
    return {token: row for row, token in enumerate(tokens)}


def get_token_rows(rows: Mapping[str, int], bag: Iterable[str]) -> list[int]:
    return list(filter(None, map(rows.get, bag))) or [0]


def normalize_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
