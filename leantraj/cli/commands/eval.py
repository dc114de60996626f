from pathlib import Path
from typing import Literal

import click

from leantraj.cli.options import json_option, model_option, print_json
from leantraj.cli.training_options import CORPUS, label_option


@click.command("eval")
@click.argument("corpus", metavar="DIR", type=CORPUS)
@model_option
@label_option
@click.option(
    "--reference",
    type=CORPUS,
    metavar="DIR",
    help="Take the training steps from this corpus, and test on all of DIR.",
)
@click.option("--no-controls", is_flag=True, help="Score the model alone; this needs no extra.")
@json_option
def command(
    corpus: Path,
    model: Path | None,
    label: Literal["text", "head"],
    reference: Path | None,
    no_controls: bool,
    as_json: bool,
) -> None:
    """Measure tactic retrieval from a model's step vectors, with controls.

    Only test proofs that the model has not seen are scored.

    \b
    Example:
      leantraj eval corpus --model paper-model --label head
    """
    from leantraj.analysis.report import print_report
    from leantraj.analysis.scores import build_evaluation_section
    from leantraj.evaluation.evaluate import evaluate

    result = evaluate(corpus, model, label, reference=reference, controls=not no_controls)
    if as_json:
        print_json(result)
    else:
        print_report([build_evaluation_section(result)])
