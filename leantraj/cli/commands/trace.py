from pathlib import Path
from typing import Any

import click

from leantraj.cli.options import SECONDS, json_option, model_option, toolchain_option


@click.command("trace")
@click.argument("name")
@click.option("--file", type=click.Path(), help="The file that declares NAME.")
@click.option("--corpus", type=click.Path(), help="Read the steps from a corpus.")
@model_option
@click.option("--no-rank", is_flag=True, help="Skip the alternatives, which take most of the time.")
@click.option("--top-level", is_flag=True, help="Leave out steps inside others, as the papers do.")
@click.option("--golf", is_flag=True, help="Mark the detours, each with a verified shortcut.")
@click.option("--vectors", is_flag=True, help="With --json, include each step's vector.")
@click.option(
    "--html",
    type=click.Path(),
    metavar="OUT",
    help="Also write the proof as a page that works offline.",
)
@click.option("--timeout", type=SECONDS, help="Seconds for Lean to replay it.  [default: 600]")
@toolchain_option
@json_option
def command(
    model: Path | None, no_rank: bool, timeout: float | None, toolchain: str | None, **options: Any
) -> None:
    """Show what each step of a proof changes and costs, its alternatives, and the geometry.

    NAME is looked up in the Lake project around the current directory, then in its dependencies,
    then in Lean's library. It may lack its namespace. Replaying a proof runs its file's code.

    \b
    Example:
      leantraj trace MyTheorem
      leantraj trace MyTheorem --golf --html proof.html
      leantraj trace List.reverse_append --no-rank --json
    """
    from leantraj.servers.daemon.client import dispatch_command
    from leantraj.servers.daemon.messages import TraceCommand

    request = TraceCommand(model=str(model) if model else None, rank=not no_rank, **options)
    dispatch_command(request, toolchain=toolchain, timeout=timeout)
