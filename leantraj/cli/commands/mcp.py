from pathlib import Path

import click

from leantraj.cli.options import toolchain_option
from leantraj.core.errors import require_extra


@click.command("mcp")
@click.option(
    "--project",
    default=".",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Where names and relative paths are looked up. Default: the current directory.",
)
@toolchain_option
def command(project: Path, toolchain: str | None) -> None:
    """Serve trace, suggest, rank and prove to an agent, by MCP over stdio.

    Lean stays warm between calls and edits are noticed. No tool changes a source file.

    \b
    Example:
      leantraj mcp --project ~/my-project
    """
    require_extra("mcp")
    from leantraj.api.session import Session
    from leantraj.servers.mcp.server import serve_mcp

    with Session(project, toolchain=toolchain) as session:
        serve_mcp(session)
