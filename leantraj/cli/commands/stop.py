import click

from leantraj.cli.options import json_option, print_json


@click.command("stop")
@json_option
def command(as_json: bool) -> None:
    """Stop the daemons that keep Lean warm, and free their memory.

    They also end by themselves after ten idle minutes, or after LEANTRAJ_KEEP_WARM seconds. With
    LEANTRAJ_KEEP_WARM=0 none is started.

    \b
    Example:
      leantraj stop
    """
    from leantraj.servers.daemon.client import stop_daemons

    stopped, busy = stop_daemons()
    if as_json:
        print_json({"stopped": stopped, "busy": busy})
    else:
        click.echo(f"Stopped {stopped}." + f" Left {busy} that a command is using." * bool(busy))
