"""`leantraj analyze`, as a function."""

from pathlib import Path

from msgspec import Struct

from leantraj._util.atomic import open_atomic
from leantraj._util.terminal import create_progress
from leantraj.analysis import views
from leantraj.analysis.corpus import (
    UNTRAINED,
    PatternExample,
    Statistics,
    compute_statistics,
    find_pattern_examples,
    summarize_with_controls,
)
from leantraj.analysis.geometry import GeometrySummary, summarize_geometry
from leantraj.analysis.report import Section, render_report
from leantraj.analysis.sections import (
    build_geometry_section,
    build_patterns_section,
    build_statistics_section,
)
from leantraj.core.errors import LeantrajError, require_extra
from leantraj.core.splits import SEEDS, list_state_pairs, list_steps
from leantraj.corpus.load import read_corpora
from leantraj.delta import delta
from leantraj.evaluation.untrained import create_untrained_encoder
from leantraj.model import load_model
from leantraj.model.encoder import split_by_proof


class Analysis(Struct, frozen=True):
    corpus: str
    model: str
    statistics: Statistics
    #: One summary for the proofs as written, and one for each control and seed.
    geometry: dict[str, list[GeometrySummary]]
    patterns: dict[str, PatternExample]

    def build_sections(self) -> list[Section]:
        return [
            build_statistics_section(self.statistics),
            build_geometry_section(f"Geometry under the model {self.model}", self.geometry),
            build_patterns_section(self.patterns, self.statistics.proofs),
        ]


def analyze(
    corpus: Path, model: Path | None = None, *, top_level: bool = False, html: Path | None = None
) -> Analysis:
    """Describe a corpus's complete proofs. `html` also gets the histogram and the UMAP views."""
    if html:
        require_extra("umap")
        if html.is_dir() or not html.parent.is_dir():
            raise LeantrajError(f"Cannot write {html}. Choose a file in an existing directory.")
    loaded_model = load_model(model)
    proofs = [proof for proof in read_corpora([corpus], top_level) if proof.complete]
    if not proofs:
        raise LeantrajError(f"{corpus} has no complete tactic proof. Use another corpus.")
    with create_progress() as progress:
        task = progress.add_task("Embedding and measuring", total=2 + len(SEEDS) + bool(html))
        paths = loaded_model.encoder.embed_proofs(proofs)
        progress.advance(task)
        geometry = {**summarize_with_controls(paths, SEEDS), UNTRAINED: []}
        progress.advance(task)
        deltas = [delta(*pair) for pair in list_state_pairs(list_steps(proofs))]
        for seed in SEEDS:
            vectors = create_untrained_encoder(deltas, seed).embed_bags(
                [tokens] for tokens in deltas
            )
            geometry[UNTRAINED].append(summarize_geometry(split_by_proof(vectors, proofs)))
            progress.advance(task)
        name = corpus.resolve().name
        analysis = Analysis(
            name,
            loaded_model.name,
            compute_statistics(proofs),
            geometry,
            find_pattern_examples(proofs, paths),
        )
        if html:
            view = views.build_step_view(proofs, paths, analysis.patterns, loaded_model.mapped)
            sections = [
                *analysis.build_sections(),
                views.build_views_section({loaded_model.name: view}),
            ]
            with open_atomic(html) as file:
                file.write(render_report(f"Proof trajectories in {name}", sections).encode())
    return analysis
