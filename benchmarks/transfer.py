"""Tactic retrieval on the held-out library modules and on other projects.

    python benchmarks/transfer.py LIBRARY [PROJECT...] [--model M] [--label L] [--baselines]

Centroids and baselines come from the library's training proofs, without its held-out modules.
The model must have been trained with --hold-out, and not on any PROJECT.
"""

from pathlib import Path

import click

from leantraj.core.holdout import is_held_out
from leantraj.core.labels import LABELS, Label
from leantraj.core.splits import split_proofs
from leantraj.corpus.load import read_corpora
from leantraj.evaluation.benchmark import RetrievalBenchmark
from leantraj.model import load_model

EXISTING_PATH = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("library", type=EXISTING_PATH)
@click.argument("projects", type=EXISTING_PATH, nargs=-1)
@click.option("--model", "model_path", type=EXISTING_PATH)
@click.option("--label", "labels", type=click.Choice(LABELS), multiple=True, default=LABELS)
@click.option("--baselines", is_flag=True, help="Also fit the tuned baselines, which is slow.")
def main(
    library: Path,
    projects: tuple[Path, ...],
    model_path: Path | None,
    labels: tuple[Label, ...],
    baselines: bool,
) -> None:
    model, proofs = load_model(model_path), read_corpora([library])
    seed = model.manifest.seed
    data = split_proofs((proof for proof in proofs if not is_held_out(proof.module or "")), seed)
    test_sets = {"held-out modules": [proof for proof in proofs if is_held_out(proof.module or "")]}
    test_sets |= {project.name: read_corpora([project]) for project in projects}
    for name, test_proofs in test_sets.items():
        unseen_proofs = [proof for proof in test_proofs if not model.trained_on(proof.id)]
        benchmark = RetrievalBenchmark(data._replace(test=unseen_proofs), labels)
        print(
            f"{name}: {len(benchmark.test):,} steps, labels seen "
            f"{benchmark.compute_label_coverage()}"
        )
        methods = {
            "most frequent tactic": benchmark.score_most_frequent(),
            "untrained table": benchmark.score_untrained(seed),
            model.name: benchmark.score_encoder(model.encoder),
            "with label frequencies": benchmark.score_with_frequencies(model.encoder),
        }
        if baselines:
            methods["tf-idf neighbours"] = benchmark.score_neighbours("effect")
            methods["logistic regression"] = benchmark.score_regression("effect")
        for method, by_label in methods.items():
            cells = (
                f"{label}: accuracy {scores.accuracy:.3f}, MRR {scores.mrr:.3f}"
                for label, scores in by_label.items()
            )
            print(f"  {method:24}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main()
