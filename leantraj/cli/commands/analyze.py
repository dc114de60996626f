from pathlib import Path

import click

from leantraj.cli.options import json_option, model_option, print_json
from leantraj.cli.training_options import CORPUS, top_level_option


@click.command("analyze")
@click.argument("corpus", metavar="DIR", type=CORPUS)
@model_option
@top_level_option
@click.option(
    "--html",
    type=click.Path(path_type=Path),
    metavar="OUT",
    help="Also write an HTML report, with UMAP views of steps, tactics and trajectories.",
)
@json_option
def command(
    corpus: Path, model: Path | None, top_level: bool, html: Path | None, as_json: bool
) -> None:
    """Describe a corpus: its lengths, its geometry beside controls, and its patterns.

    \b
    Example:
      leantraj analyze corpus --html corpus.html
    """
    from leantraj.analysis.analyze import analyze
    from leantraj.analysis.report import print_report

    analysis = analyze(corpus, model, top_level=top_level, html=html)
    if as_json:
        print_json(analysis)
    else:
        print_report(analysis.build_sections())
