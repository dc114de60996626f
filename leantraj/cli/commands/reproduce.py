from pathlib import Path
from typing import Any

import click

from leantraj._util.terminal import escape_controls
from leantraj.cli.options import json_option, print_json
from leantraj.cli.training_options import CORPUS, SEED, device_option, top_level_option


@click.command("reproduce")
@click.argument("corpus", metavar="[DIR]", type=CORPUS, required=False)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default="reproduction",
    show_default=True,
    help="The directory for report.html and report.json.",
)
@click.option(
    "--seed", "seeds", type=SEED, multiple=True, help="Repeatable. Default: 9000, 9001 and 9002."
)
@top_level_option
@click.option("--epochs", type=click.IntRange(1), help="The epoch count of every model.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Experiments to run at once.")
@device_option
@json_option
def command(
    corpus: Path | None, output: Path, seeds: tuple[int, ...], as_json: bool, **options: Any
) -> None:
    """Run both papers' experiments and their controls, and report beside the published figures.

    Without DIR, this downloads the Lean Workbook from Hugging Face. If it is interrupted, the same
    command resumes it.

    \b
    Example:
      leantraj reproduce corpus -o report --jobs 2
    """
    from leantraj.analysis.report import print_report
    from leantraj.core.splits import SEEDS
    from leantraj.reproduce.reproduce import HTML_REPORT, reproduce

    report = reproduce(corpus, output, seeds=seeds or SEEDS, **options)
    if as_json:
        print_json(report)
    else:
        print_report(report.build_summary())
        click.echo(escape_controls(f"\nThe full report is in {output / HTML_REPORT}"))
