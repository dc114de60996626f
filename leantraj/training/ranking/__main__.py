"""Rebuilds the shipped ranking networks: `python -m leantraj.training.ranking --help`."""

from collections import defaultdict
from pathlib import Path

import click
import msgspec

from leantraj.core.holdout import is_held_out
from leantraj.core.steps import Proof
from leantraj.corpus import read_proofs
from leantraj.model import load_model
from leantraj.prover.ranking.models import DEFAULT_DIRECTORY, TABLES_FILE, RankingModels
from leantraj.training.ranking import fit_scorers
from leantraj.training.ranking.collect import collect_records
from leantraj.training.ranking.examples import is_reserved
from leantraj.training.ranking.fit_policy_value import count_tables, fit_policy_value
from leantraj.training.ranking.fit_scorers import fit_scorer

_SOURCE = click.Path(exists=True, path_type=Path)


def fit_ranking_models(
    library: list[Proof], others: list[Proof], output: Path, work: Path, steps: int | None
) -> None:
    """Fit the networks to the shipped encoder. Lean's results are cached in `work`.

    Without `steps`, the scorers in `output` are kept.
    """
    output.mkdir(parents=True, exist_ok=True)
    model = load_model()
    reserved: dict[str, list[Proof]] = defaultdict(list)
    proofs = list(others)
    for proof in library:
        if proof.module and proof.complete and not is_held_out(proof.module):
            (reserved[proof.module] if is_reserved(proof.module) else proofs).append(proof)
    tables = count_tables(proofs, model)
    if steps is None:
        tables.tag_costs = RankingModels(output, model).tables.tag_costs
    (output / TABLES_FILE).write_bytes(msgspec.json.encode(tables))
    models = RankingModels(output, model)
    fit_policy_value(proofs, models, output / "policy_value.onnx")
    if steps is None:
        return

    modules = collect_records(reserved, work / "lemmas", models, 3 * steps, run_candidates=False)
    fit_scorer(
        list(fit_scorers.generate_premise_groups(modules, models)),
        output / "premise.onnx",
        epochs=8,
    )

    modules = collect_records(reserved, work / "candidates", models, steps, run_candidates=True)
    models.tables.tag_costs = fit_scorers.measure_tag_costs(modules)
    (output / TABLES_FILE).write_bytes(msgspec.json.encode(models.tables))
    fit_scorer(
        list(fit_scorers.generate_prior_groups(modules, models)),
        output / "prior.onnx",
        tag_count=len(models.tables.tag_costs),
        epochs=8,
    )
    fit_scorer(
        list(fit_scorers.generate_ranker_groups(modules, models)),
        output / "ranker.onnx",
        tag_count=len(models.tables.tag_costs),
        epochs=6,
    )


@click.command()
@click.argument("library", type=_SOURCE)
@click.argument("workbook", type=_SOURCE)
@click.argument("leandojo", type=_SOURCE)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=DEFAULT_DIRECTORY)
@click.option("--work", type=click.Path(path_type=Path), default=Path(".lake", "ranking"))
@click.option("--steps", default=1200, show_default=True, help="How many to run candidates at.")
@click.option("--policy-only", is_flag=True, help="Keep the scorers, and run no Lean.")
def rebuild_models(
    library: Path,
    workbook: Path,
    leandojo: Path,
    output: Path,
    work: Path,
    steps: int,
    policy_only: bool,
) -> None:
    """Fit the templates and rankers on Init and Std, the Workbook, and LeanDojo's Mathlib part."""
    mathlib = [p for p in read_proofs(leandojo) if (p.module or "").startswith("Mathlib.")]
    fit_ranking_models(
        list(read_proofs(library)),
        [*read_proofs(workbook), *mathlib],
        output,
        work,
        None if policy_only else steps,
    )


if __name__ == "__main__":
    rebuild_models()
