from typing import Any

import click

from leantraj.cli.options import SECONDS, json_option, llm_options, toolchain_option


@click.command("repair")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option(
    "--reference", type=click.Path(), metavar="DIR", help="A corpus from before the update."
)
@click.option("--timeout", type=SECONDS, default=30, show_default=True, help="Seconds for each.")
@click.option("--write", is_flag=True, help="Change the files.")
@llm_options
@toolchain_option
@json_option
def command(paths: tuple[str, ...], toolchain: str | None, **options: Any) -> None:
    """Repair each broken proof of a file, a directory or a project with a small edit.

    Without PATH, it is the project around the current directory. Files are taken in import order.
    The diff goes to stdout. Statements, definitions and proofs that check are never changed.

    The exit status is 0 if the files on disk have no error at the end, and otherwise 1.

    \b
    Example:
      leantraj repair
      leantraj repair MyProject/Basic.lean --write
      leantraj repair --reference corpus-before-update --write
    """
    from leantraj.servers.daemon.client import dispatch_command
    from leantraj.servers.daemon.messages import RepairCommand

    dispatch_command(RepairCommand(paths=list(paths), **options), toolchain=toolchain)
