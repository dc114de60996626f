import click

#: Every edit above a `traj?` cancels it. That must not discard an import or the tracer's build.
GRACE_SECONDS = 90.0


@click.command("editor", hidden=True)
def command() -> None:
    """Answer one `traj?`, which runs this command and talks to it over stdio."""
    from leantraj.servers.daemon.client import dispatch_command
    from leantraj.servers.daemon.messages import EditorCommand
    from leantraj.servers.editor import read_query

    query = read_query()
    dispatch_command(EditorCommand(query), toolchain=query.toolchain, grace_seconds=GRACE_SECONDS)
