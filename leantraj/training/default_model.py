"""Rebuilds the default model: `python -m leantraj.training.default_model --help`."""

from pathlib import Path

import click

from leantraj.corpus.load import read_corpora
from leantraj.model.model import DEFAULT
from leantraj.training.settings import create_settings
from leantraj.training.train import train_on_proofs

_SOURCE = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("library", type=_SOURCE)
@click.argument("workbook", type=_SOURCE)
@click.argument("leandojo", type=_SOURCE)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=DEFAULT)
def rebuild_model(library: Path, workbook: Path, leandojo: Path, output: Path) -> None:
    """Train the default model on Init and Std, the Workbook, and LeanDojo's Mathlib theorems."""
    # LeanDojo's other theorems are from Lean's library, Batteries and miniF2F, which are test sets.
    mathlib = [p for p in read_corpora([leandojo]) if (p.module or "").startswith("Mathlib.")]
    train_on_proofs(
        [*read_corpora([library, workbook]), *mathlib],
        output,
        create_settings("operator"),
        name="operator-6",
        sources=["Lean's Init and Std", "Lean Workbook", "LeanDojo Benchmark 4, Mathlib only"],
        hold_out=True,
    )


if __name__ == "__main__":
    rebuild_model()
