from typing import Any

import click

from leantraj.cli.options import SECONDS, json_option, llm_options, toolchain_option


@click.command("golf")
@click.argument("name", required=False)
@click.option("--file", type=click.Path(), help="Without NAME, each of its proofs is golfed.")
@click.option(
    "--objective",
    type=click.Choice(["tokens", "heartbeats"]),
    default="tokens",
    show_default=True,
    help="What to reduce.",
)
@click.option("--timeout", type=SECONDS, default=30, show_default=True, help="Seconds for each.")
@click.option("--write", is_flag=True, help="Change the file.")
@llm_options
@toolchain_option
@json_option
def command(name: str | None, file: str | None, toolchain: str | None, **options: Any) -> None:
    """Make a correct proof shorter, or faster to check.

    The diff goes to stdout. A result has the same statement and no new linter warning. With no
    gain, the file is unchanged.

    \b
    Example:
      leantraj golf MyTheorem
      leantraj golf --file lean_project/Lists.lean --write
      leantraj golf MyTheorem --objective heartbeats
    """
    from leantraj.servers.daemon.client import dispatch_command
    from leantraj.servers.daemon.messages import GolfCommand

    if not (name or file):
        raise click.UsageError("There is nothing to golf. Give NAME, --file or both.")
    dispatch_command(GolfCommand(name=name, file=file, **options), toolchain=toolchain)
