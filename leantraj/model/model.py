"""A stored model. Its parts are decoded when first used."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from safetensors import numpy as tensors

from leantraj.core.results import Metrics
from leantraj.model import storage
from leantraj.model.corpus_index import CorpusIndex, StepMap, rescale_metrics
from leantraj.model.encoder import Encoder
from leantraj.model.manifest import Manifest

DEFAULT = Path(__file__).with_name("default")


class Model:
    def __init__(self, manifest: Manifest, files: Mapping[str, bytes]) -> None:
        self.manifest = manifest
        self.name = manifest.name
        self.dimension = manifest.dimension
        self._files = files

    def embed(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """A float32 unit row for each (state_before, state_after)."""
        return self.encoder.embed(pairs)

    def typical(self, n_steps: int, *, novel: bool = False) -> Metrics:
        """The median metrics of the training proofs that have about `n_steps` steps.

        `novel` selects the medians for steps with out-of-vocabulary features, if the model has
        them. Only operators that shrink the vectors of such steps do, such as `operator-5`.
        """
        medians = (novel and self.manifest.typical_novel) or self.manifest.typical
        if n_steps in medians or not medians:
            return medians.get(n_steps, Metrics())
        return rescale_metrics(
            medians[min(medians, key=lambda length: abs(length - n_steps))], n_steps
        )

    def compute_random_metrics(self, step_count: int) -> Metrics:
        """The median metrics of `step_count` training steps drawn at random. Deterministic."""
        return self._corpus_index.compute_random_metrics(step_count)

    def trained_on(self, proof_id: str) -> bool:
        """Whether `proof_id` is a training or validation proof."""
        return proof_id in self._seen_proofs

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """The positions [n, 2] of `vectors` on `map`."""
        return self._corpus_index.project_vectors(vectors)

    @property
    def map(self) -> StepMap:
        return StepMap(self._corpus_index.arrays["points"], self._corpus_index.heads)

    @property
    def mapped(self) -> np.ndarray:
        """The indices of the vector components that 2D projections use."""
        return np.flatnonzero(self._corpus_index.arrays["anchors"].any(axis=0))

    def nearest(self, vectors: np.ndarray, k: int = 5) -> list[tuple[str, float]]:
        """The ids of the `k` known proofs whose trajectories are nearest, with their distances."""
        return self._corpus_index.find_nearest_proofs(vectors, k)

    @cached_property
    def encoder(self) -> Encoder:
        vocabulary = msgspec.json.decode(self._files[storage.VOCABULARY])
        return Encoder(
            self.manifest.inputs,
            vocabulary["tokens"],
            _migrate_weights(tensors.load(self._files[storage.WEIGHTS])),
            self.dimension,
            self._files.get(storage.NETWORK),
            vocabulary["tactics"],
        )

    @cached_property
    def _corpus_index(self) -> CorpusIndex:
        names = msgspec.json.decode(self._files[storage.INDEX_NAMES])
        return CorpusIndex(
            tensors.load(self._files[storage.INDEX_ARRAYS]), names["heads"], names["proofs"]
        )

    @cached_property
    def _seen_proofs(self) -> frozenset[str]:
        return frozenset(self._corpus_index.proofs)


def load_model(path: Path | None = None) -> Model:
    """The model in the directory `path`, or the default model if `path` is None."""
    return Model(*storage.read_model_files(Path(path or DEFAULT)))


def save_model(path: Path, manifest: Manifest, encoder: Encoder, corpus_index: CorpusIndex) -> None:
    encode = msgspec.json.encode
    files = {
        storage.WEIGHTS: _serialize_arrays(encoder.weights),
        storage.VOCABULARY: encode({"tokens": encoder.vocabulary, "tactics": encoder.tactics}),
        storage.INDEX_ARRAYS: _serialize_arrays(corpus_index.arrays),
        storage.INDEX_NAMES: encode({"heads": corpus_index.heads, "proofs": corpus_index.proofs}),
    }
    if encoder.network:
        files[storage.NETWORK] = encoder.network
    storage.write_model_files(path, manifest, files)


def _migrate_weights(weights: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Format version 2 has `bag_tables`, with a row for every token in every bag."""
    if (tables := weights.pop("bag_tables", None)) is not None:
        weights["bag_table"] = tables.reshape(-1, tables.shape[2])
        weights["bag_rows"] = np.arange(len(weights["bag_table"])).reshape(tables.shape[:2])
    return weights


def _serialize_arrays(arrays: Mapping[str, np.ndarray]) -> bytes:
    return tensors.save({name: np.asarray(array, order="C") for name, array in arrays.items()})
