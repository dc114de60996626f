"""The results of `reproduce`, and their report sections."""

from collections.abc import Sequence

from msgspec import Struct

from leantraj.analysis.corpus import AS_WRITTEN, UNTRAINED, Statistics
from leantraj.analysis.geometry import LENGTH_RANGES
from leantraj.analysis.report import Section, Table, format_mean
from leantraj.analysis.sections import (
    METRIC_NAMES,
    SYMBOLS,
    build_geometry_section,
    build_patterns_section,
    build_statistics_section,
)
from leantraj.core.labels import LABELS, Label
from leantraj.reproduce import experiments, published
from leantraj.reproduce.choices import CHOICES
from leantraj.reproduce.experiments import CONTROLS, ExperimentResult
from leantraj.training.kinds import ABLATIONS

TITLES = {
    "surface-transformer": "surface Transformer",
    "delta-transformer": "Delta Transformer",
    "operator": "operator",
    "delta-sgns": "Δ-SGNS",
    "cbow-delta": "CBOW-Δ",
    "sequence-sgns": "sequence only",
}
_LABEL_TITLES = {"text": "whole text", "head": "head word"}
_STEP_METHODS = (
    experiments.MOST_FREQUENT,
    experiments.UNTRAINED_TABLE,
    experiments.TFIDF_DELTA,
    "surface-transformer",
    "delta-transformer",
    experiments.TFIDF_EFFECT,
    experiments.LOGISTIC,
    "operator",
    experiments.OPERATOR_FREQUENCIES,
)


class Reproduction(Struct, frozen=True):
    corpus: str
    is_papers_corpus: bool
    seeds: list[int]
    #: Set when every model was trained for this many epochs instead of its own number.
    epochs: int | None
    statistics: Statistics
    #: For each experiment, a result for each seed.
    results: dict[str, list[ExperimentResult]]
    choices: dict[str, str] = {}

    def build_summary(self) -> list[Section]:
        return [
            self._build_scope_section(),
            self._build_step_retrieval_section(with_published=False),
        ]

    def build_sections(self) -> list[Section]:
        return [
            self._build_scope_section(),
            build_statistics_section(self.statistics, published.STATISTICS),
            self._build_step_retrieval_section(with_published=True),
            self._build_tactic_retrieval_section(),
            self._build_analogy_section(),
            self._build_geometry_section("delta-transformer"),
            _build_published_geometry_section(),
            self._build_patterns_section(),
            self._build_geometry_section("surface-transformer"),
            self._build_geometry_section("operator"),
            Section(
                "What the papers leave open", [Table(["setting", "choice"], [*CHOICES.items()])]
            ),
        ]

    def format_scores(self, method: str, label: Label, names: Sequence[str]) -> list[str]:
        scores = [
            result.scores[method][label]
            for results in self.results.values()
            for result in results
            if method in result.scores
        ]
        return [format_mean(*(getattr(score, name) for score in scores)) for name in names]

    def _build_scope_section(self) -> Section:
        scope = (
            f"{self.corpus} is the papers' corpus, the Lean Workbook."
            if self.is_papers_corpus
            else f"{self.corpus} is not the papers' corpus. Published figures are from the whole "
            "Lean Workbook, so they can neither confirm nor contradict these."
        )
        notes = [
            scope,
            f"Seeds: {', '.join(map(str, self.seeds))}. Each has its own split and models; "
            "± is the standard deviation over them.",
        ]
        if self.epochs is not None:
            notes.append(
                f"Epochs were set to {self.epochs} for every model, which is not the default."
            )
        return Section("Scope", notes)

    def _build_step_retrieval_section(self, with_published: bool) -> Section:
        parts: list[str | Table] = []
        for label in LABELS:
            has_published = with_published and label == "text"
            rows = [
                [
                    TITLES.get(method, method),
                    *self.format_scores(method, label, ("accuracy", "recall_at_5", "mrr")),
                    *[_join_values(published.STEP_RETRIEVAL.get(method, ()))] * has_published,
                ]
                for method in _STEP_METHODS
            ]
            seen = format_mean(*(result.labels_seen[label] for result in self.results[CONTROLS]))
            columns = [
                _LABEL_TITLES[label],
                "accuracy",
                "R@5",
                "MRR",
                *["published"] * has_published,
            ]
            parts.append(Table(columns, rows, f"Share of test labels seen in training: {seen}."))
        parts.append(
            "For the table, the Transformers and the operator, accuracy is by the nearest training "
            "step, and R@5 and MRR are by centroid. Votes and the regression rank labels directly, "
            "use label frequencies, and are tuned on the validation proofs. The row with label "
            "frequencies gives the operator's centroids the same: a tuned bonus for common labels."
        )
        return Section("Tactic retrieval from step vectors", parts)

    def _build_tactic_retrieval_section(self) -> Section:
        names = ("mrr", "recall_at_1", "recall_at_5", "recall_at_10")
        parts: list[str | Table] = []
        for label in LABELS:
            rows = [
                [
                    TITLES[kind] if kind == "sequence-sgns" else f"{TITLES[kind]}, {ablation}",
                    *self.format_scores(f"{kind}-{ablation}-{label}", label, names),
                    _join_values(values if label == "text" else ()),
                ]
                for (kind, ablation), values in published.TACTIC_RETRIEVAL.items()
            ]
            rows += [
                [method, *self.format_scores(method, label, names), ""]
                for method in _STEP_METHODS[:3]
            ]
            parts.append(
                Table([_LABEL_TITLES[label], "MRR", "R@1", "R@5", "R@10", "published"], rows)
            )
        parts.append(
            "The sequence-only model has another task: to find a tactic from the one before."
        )
        return Section("Tactic retrieval from word2vec tactic vectors", parts)

    def _build_analogy_section(self) -> Section:
        rows = []
        for label in LABELS:
            for ablation in ABLATIONS:
                results = self.results[
                    experiments.create_word2vec_experiment("delta-sgns", label, ablation).name
                ]
                analogies = [result.analogy for result in results if result.analogy]
                rows.append(
                    [
                        f"{_LABEL_TITLES[label]}, {ablation}",
                        format_mean(*(analogy.cosine for analogy in analogies)),
                        format_mean(*(analogy.rank for analogy in analogies), digits=1),
                        format_mean(*(analogy.cosine_without_tactic for analogy in analogies)),
                        format_mean(
                            *(analogy.rank_without_tactic for analogy in analogies), digits=1
                        ),
                        format_mean(*(analogy.n_states for analogy in analogies), digits=0),
                        published.ANALOGY[ablation] if label == "text" else "",
                    ]
                )
        columns = ["Δ-SGNS", "cosine", "rank", "cosine, no tactic", "rank, no tactic", "states"]
        caption = (
            "The similarity of the state before, plus the tactic's vector, to the state after. "
            "The control adds no vector. A lower rank is better."
        )
        return Section("The operator analogy", [Table([*columns, "published"], rows, caption)])

    def _build_geometry_section(self, kind: str) -> Section:
        results = self.results[kind]
        geometry = {
            name: [shape for result in results for shape in result.geometry[name]]
            for name in results[0].geometry
        }
        geometry[UNTRAINED] = [result.geometry[AS_WRITTEN][0] for result in self.results[CONTROLS]]
        return build_geometry_section(f"Geometry under the {TITLES[kind]}", geometry)

    def _build_patterns_section(self) -> Section:
        section = build_patterns_section(
            self.results["delta-transformer"][0].cases, self.statistics.proofs
        )
        rows = [[name, *line.split()] for name, line in published.CASES.items()]
        published_table = Table(["published example", "L", "D", "R", "κ", "τ"], rows)
        return Section(
            "Patterns under the Delta Transformer",
            [section.parts[0], published_table, *section.parts[1:]],
        )


def _build_published_geometry_section() -> Section:
    def split_rows(names: Sequence[str], lines: Sequence[str]) -> list[list[str]]:
        return [[name, *line.split()] for name, line in zip(names, lines, strict=True)]

    return Section(
        "Published geometry under the Delta Transformer",
        [
            Table(
                ["", "proofs", "mean", "median", "SD"], split_rows(METRIC_NAMES, published.OVERALL)
            ),
            Table(["steps", "proofs", *SYMBOLS], split_rows([*LENGTH_RANGES], published.BY_LENGTH)),
        ],
    )


def _join_values(values: Sequence[float]) -> str:
    return " / ".join(f"{value:.3f}" for value in values)
