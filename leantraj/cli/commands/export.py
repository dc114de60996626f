from pathlib import Path

import click

from leantraj._util.terminal import escape_controls
from leantraj.cli.options import json_option, print_json


@click.command("export")
@click.argument("corpus", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--format",
    type=click.Choice(["jsonl", "leandojo", "chat", "step", "whole-proof"]),
    default="jsonl",
    show_default=True,
    help="A step a line, LeanDojo's array of theorems, or prompts as --llm-format sends them.",
)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE")
@json_option
def command(corpus: Path, format: str, output: Path, as_json: bool) -> None:
    """Write a corpus as JSON Lines, in LeanDojo's format, or as prompts and completions.

    \b
    Example:
      leantraj export corpus --format jsonl -o steps.jsonl
      leantraj export corpus --format whole-proof -o train.jsonl
    """
    from leantraj.api.export import export

    result = export(corpus, format, output)
    if as_json:
        print_json(result)
    else:
        count = (
            f"{result.steps:,} steps" if result.records is None else f"{result.records:,} records"
        )
        click.echo(escape_controls(f"{output}: {count} of {result.proofs:,} proofs"))
