"""The `leantraj` group. Library errors become CLI errors here and nowhere else."""

import io
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Any

import click

from leantraj._util.credentials import redact_urls
from leantraj._util.terminal import escape_controls
from leantraj.cli import commands
from leantraj.core.errors import LeantrajError


class _Group(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # An encoding such as cp1252 lacks most of Lean's notation.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LeantrajError as error:
            raise click.ClickException(escape_controls(redact_urls(str(error)))) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(
                escape_controls(
                    f"{error}. Check the path, its permissions and the free disk space."
                )
            ) from None


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="leantraj")
def main() -> None:
    """See and steer Lean 4 proofs."""
    # Unwinding, unlike the default action, stops the Lean processes that a command started.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(import_module(f"{commands.__name__}.{_module.name}").command)
