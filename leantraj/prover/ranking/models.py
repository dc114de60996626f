"""The fitted parts of the prover: templates, statistics and four small networks."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
from safetensors.numpy import load_file

from leantraj.core.errors import LeantrajError
from leantraj.lean.protocol import HistoryStep
from leantraj.model import Model, load_model
from leantraj.model.encoder import normalize_rows
from leantraj.model.runtime import open_network
from leantraj.prover.ranking.policy_value import Prediction, StepHistory, create_inputs

DEFAULT_DIRECTORY = Path(__file__).parents[1] / "default"
#: The scorers that are adapted to Mathlib's goals.
MATHLIB_DIRECTORY = DEFAULT_DIRECTORY / "mathlib"
TABLES_FILE, MANIFEST_FILE = "tables.json", "ranker.json"
RANKER_FORMAT = 1


class RankerManifest(msgspec.Struct, kw_only=True):
    """Describes a directory of scorers that replace the shipped ones."""

    leantraj_ranker: int = RANKER_FORMAT
    #: The tag of each row of the scorers' tag vectors.
    tags: list[str]
    sources: list[str]
    goals: int


class Tables(msgspec.Struct):
    #: The name of the step encoder that the networks were fitted to.
    encoder: str
    heads: list[str]
    templates: list[str]
    #: How many training proofs name each lemma.
    usage_counts: dict[str, int]
    #: The mean step vector.
    centre: list[float]
    #: The tags that have a vector, in the order of those, each with its mean cost in heartbeats.
    tag_costs: dict[str, float] = {}


class RankingModels:
    def __init__(self, directory: Path, encoder: Model, scorers: Path | None = None) -> None:
        self.directory, self.encoder, self.scorers = directory, encoder, scorers or directory
        try:
            self.tables = msgspec.json.decode((directory / TABLES_FILE).read_bytes(), type=Tables)
        except (OSError, msgspec.DecodeError) as error:
            raise self._create_damage_error(error) from None
        self.tags = read_ranker_manifest(scorers).tags if scorers else None
        self._networks: dict[str, tuple[Any, np.ndarray | None]] = {}

    @cached_property
    def head_indices(self) -> dict[str, int]:
        return {head: index for index, head in enumerate(self.tables.heads)}

    @cached_property
    def template_indices(self) -> dict[str, int]:
        return {template: index for index, template in enumerate(self.tables.templates)}

    def encode_tags(self, tag_lists: Sequence[Sequence[str]]) -> np.ndarray:
        """Indicators [candidates, fitted tags]. A new rule's tag has no column."""
        indices = {tag: index for index, tag in enumerate(self.tags or self.tables.tag_costs)}
        indicators = np.zeros((len(tag_lists), len(indices)), np.float32)
        if "from file" in indices:  # In Lean's library, no tactic comes from a project.
            indices["from project"] = indices["from file"]
        for row, tags in enumerate(tag_lists):
            indicators[row, [indices[tag] for tag in tags if tag in indices]] = 1
        return indicators

    def embed_steps(self, pairs: Iterable[tuple[str, str]]) -> np.ndarray:
        """The direction of each step from the mean step."""
        return normalize_rows(self.encoder.embed(pairs) - np.array(self.tables.centre, np.float32))

    def embed_history(self, history: Sequence[HistoryStep]) -> StepHistory:
        vectors = self.embed_steps((step.before, step.after) for step in history)
        return StepHistory(tuple(step.head for step in history), vectors)

    def predict_next_steps(self, goals: Sequence[tuple[str, StepHistory]]) -> list[Prediction]:
        if not goals:
            return []
        outputs = self._load_network("policy_value")[0].run(None, create_inputs(goals))
        return [Prediction(d, h, t, float(r)) for d, h, t, r in zip(*outputs, strict=True)]

    def compute_logits(
        self,
        scorer: Literal["premise", "prior", "ranker"],
        rows: np.ndarray,
        tags: np.ndarray | None = None,
    ) -> np.ndarray:
        """A network reads a candidate's `tags` only as the sum of their vectors."""
        if not len(rows):
            return np.zeros(0, np.float32)
        network, tag_vectors = self._load_network(scorer)
        # Features are only ever appended, so an older network reads the leading ones.
        rows = np.ascontiguousarray(rows[:, : network.get_inputs()[0].shape[1]])
        inputs = {"rows": rows} if tags is None else {"rows": rows, "offsets": tags @ tag_vectors}
        return network.run(None, inputs)[0]

    def _load_network(self, name: str) -> tuple[Any, np.ndarray | None]:
        if name not in self._networks:
            directory = self.directory if name == "policy_value" else self.scorers
            tag_file = directory / f"{name}.safetensors"
            try:
                network = open_network((directory / f"{name}.onnx").read_bytes())
                has_tags = name in ("prior", "ranker")
                self._networks[name] = network, load_file(tag_file)["tags"] if has_tags else None
            except Exception as error:
                raise self._create_damage_error(error) from None
        return self._networks[name]

    def _create_damage_error(self, error: Exception) -> LeantrajError:
        return LeantrajError(
            f"The ranker in {self.scorers} is damaged ({error}). "
            + (
                "Reinstall leantraj."
                if self.scorers.is_relative_to(DEFAULT_DIRECTORY)
                else "Train it again."
            )
        )


@cache
def load_default_models() -> RankingModels:
    return RankingModels(DEFAULT_DIRECTORY, load_model())


def read_ranker_manifest(directory: Path) -> RankerManifest:
    try:
        content = (directory / MANIFEST_FILE).read_bytes()
        if msgspec.json.decode(content, type=dict).get("leantraj_ranker", 0) > RANKER_FORMAT:
            raise LeantrajError(f"{directory} is from a later release. Upgrade leantraj.")
        return msgspec.json.decode(content, type=RankerManifest)
    except (OSError, msgspec.DecodeError) as error:
        raise LeantrajError(
            f"{directory} is not a ranker ({error}). Make one with: leantraj train DIR --kind "
            f"ranker"
        ) from None


def select_models(scorers: Path | None, imports_mathlib: bool) -> RankingModels:
    """The shipped models, with the user's `scorers` or those that suit the imports."""
    scorers = scorers or (MATHLIB_DIRECTORY if imports_mathlib else None)
    if scorers is None:
        return load_default_models()
    read_ranker_manifest(scorers)
    return _load_with_scorers(scorers, (scorers / MANIFEST_FILE).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load_with_scorers(scorers: Path, _modification_time: int) -> RankingModels:
    return RankingModels(DEFAULT_DIRECTORY, load_model(), scorers)
