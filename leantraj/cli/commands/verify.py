from pathlib import Path
from typing import Any

import click

from leantraj.cli.options import SECONDS, json_option, print_json, toolchain_option


@click.command("verify")
@click.argument("attempts", metavar="ATTEMPTS.jsonl", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(), metavar="RESULTS.jsonl")
@click.option("--header", type=click.Path(), help="A Lean file with the imports of every row.")
@click.option(
    "--project",
    type=click.Path(exists=True, file_okay=False),
    default=".",
    help="The Lake project that provides the imports. Default: the current one.",
)
@click.option("--timeout", type=SECONDS, default=60, show_default=True, help="Seconds for each.")
@click.option("-j", "--jobs", type=click.IntRange(1), help="Lean processes. Default: one a core.")
@click.option("--ray", metavar="ADDRESS", help="Check on this Ray cluster.")
@toolchain_option
@json_option
def command(attempts: Path, as_json: bool, **options: Any) -> None:
    """Check a language model's raw proofs, and report pass@k.

    Each line of ATTEMPTS has `name`, `statement` (ending in `:= by`), `proof` and perhaps `header`.
    Results are appended as they arrive, so the same command resumes a run that was killed.

    \b
    Example:
      leantraj verify attempts.jsonl -o results.jsonl --header Header.lean
    """
    from leantraj.api.verify import verify

    summary = verify(attempts, **options)
    if as_json:
        print_json(summary)
        return
    click.echo(f"{summary.solved:,} of {summary.problems:,} problems solved")
    for status, count in summary.statuses.items():
        click.echo(f"  {status:18}{count:,}")
    for k, share in summary.pass_at_k.items():
        click.echo(f"  {f'pass@{k}':18}{share:.1%}")
