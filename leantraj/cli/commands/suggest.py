from typing import IO, Any

import click

from leantraj.cli.options import (
    SECONDS,
    corpora_option,
    json_option,
    llm_options,
    ranker_option,
    toolchain_option,
)


@click.command("suggest")
@click.option("--file", required=True, type=click.Path(), help="The Lean file.")
@click.option("--line", required=True, type=click.IntRange(min=1), help="From 1.")
@click.option("--column", type=click.IntRange(min=0), help="In code points, from 0.")
@click.option(
    "--top",
    default=5,
    show_default=True,
    type=click.IntRange(1, 1000),
    metavar="K",
    help="How many to show.",
)
@click.option("--timeout", type=SECONDS, help="Seconds for each candidate.  [default: 5]")
@click.option(
    "--candidates",
    type=click.File("rb"),
    help="Rank only these, one a line: a tactic, a JSON string, or {tactic, prior}. - is stdin.",
)
@corpora_option
@ranker_option
@llm_options
@toolchain_option
@json_option
def command(candidates: IO[bytes] | None, toolchain: str | None, **options: Any) -> None:
    """Suggest next tactics, each checked in Lean at that position.

    The goal is the one before the first step or `sorry` on the line, or on a blank line the one
    there. Nothing at or after it affects the answer.

    \b
    Example:
      leantraj suggest --file lean_project/Foo.lean --line 42
      echo omega | leantraj suggest --file Foo.lean --line 42 --candidates -
    """
    from leantraj.prover.input_candidates import read_candidates
    from leantraj.servers.daemon.client import dispatch_command
    from leantraj.servers.daemon.messages import SuggestCommand

    inputs = read_candidates(candidates) if candidates else None
    dispatch_command(SuggestCommand(candidates=inputs, **options), toolchain=toolchain)
