from pathlib import Path
from typing import Any

import click

from leantraj.cli.options import (
    SECONDS,
    corpora_option,
    json_option,
    llm_options,
    ranker_option,
    toolchain_option,
)


@click.command("prove")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option("--file", type=click.Path(), help="One Lean file, in place of PATH.")
@click.option("--line", type=click.IntRange(min=1), help="Only the `sorry` on this line.")
@click.option("--timeout", type=SECONDS, default=30, show_default=True, help="Seconds for each.")
@click.option("--write", is_flag=True, help="Put the proofs in the file.")
@click.option("--conditional", is_flag=True, help="Also write proofs that use admitted lemmas.")
@corpora_option
@ranker_option
@llm_options
@toolchain_option
@json_option
def command(
    paths: tuple[str, ...],
    file: str | None,
    line: int | None,
    toolchain: str | None,
    **options: Any,
) -> None:
    """Search for a proof of each `sorry` in a file, a directory or a project.

    Without PATH or --file, it is the project around the current directory. Files are taken in
    import order, and a summary follows.

    A proof is shown once Lean has accepted it in its file with the standard axioms only. One that
    depends on an admitted lemma is reported as conditional. Finding no proof gives exit status 0,
    and a syntax error or a statement that does not elaborate gives 1.

    \b
    Example:
      leantraj prove --file lean_project/Foo.lean
      leantraj prove --file Foo.lean --line 42 --timeout 60 --write
      leantraj prove MyProject/Chapter2 --write
    """
    from leantraj.servers.daemon.client import dispatch_command
    from leantraj.servers.daemon.messages import ProveCommand, ProveFilesCommand

    if file and paths:
        raise click.UsageError("PATH and --file exclude each other. Give only one of them.")
    if file and not Path(file).is_dir():
        dispatch_command(ProveCommand(file=file, line=line, **options), toolchain=toolchain)
    elif line:
        raise click.UsageError("--line needs one file. Name it with --file.")
    else:
        request = ProveFilesCommand(paths=[file] if file else list(paths), **options)
        dispatch_command(request, toolchain=toolchain)
