import click

from leantraj._util.terminal import escape_controls
from leantraj.cli.options import json_option, print_json, toolchain_option


@click.command("doctor")
@click.option("--prepare", is_flag=True, help="Install Lean and build the tracer if need be.")
@click.option("--self-test", is_flag=True, help="Prepare, then trace, check and prove examples.")
@toolchain_option
@json_option
def command(prepare: bool, self_test: bool, toolchain: str | None, as_json: bool) -> None:
    """Show the project, Lean, tracer, model and extras that were found.

    \b
    Example:
      leantraj doctor --self-test
    """
    from msgspec import structs

    from leantraj.api.doctor import diagnose_installation

    report = diagnose_installation(toolchain=toolchain, prepare=prepare, self_test=self_test)
    if as_json:
        print_json(report)
    else:
        extras = ", ".join(
            f"{name} {'yes' if has else 'no'}" for name, has in report.extras.items()
        )
        rows = structs.asdict(report) | {"extras": extras, "problems": "\n".join(report.problems)}
        for name, value in rows.items():
            click.echo(escape_controls(f"{name:10}{value or 'none'}"))
    if report.problems:
        raise SystemExit(1)
