from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leantraj._util.terminal import escape_controls, print_notice
from leantraj.cli.options import json_option, print_json, toolchain_option

if TYPE_CHECKING:
    from leantraj.corpus.manifest import Diagnostic

_MAX_PRINTED_DIAGNOSTICS = 10
_POSITIVE = click.FloatRange(0, min_open=True)


@click.command("extract")
@click.argument("source")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="DIR")
@click.option(
    "-m",
    "--module",
    "modules",
    multiple=True,
    metavar="NAME",
    help="Only this module and those below it. It may be a dependency's. Repeatable.",
)
@click.option("--rev", "revision", help="The branch, tag or commit of a git URL or a data set.")
@click.option(
    "--tracer",
    type=click.Choice(["native", "leandojo"]),
    help="Default: native, but a repository that LeanDojo has traced is read as it is.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    metavar="N",
    help="Modules at a time. Default: as many as the cores and the free memory allow.",
)
@click.option("--ray", metavar="ADDRESS", help="Trace on this Ray cluster.")
@click.option(
    "--timeout", type=_POSITIVE, metavar="SECONDS", help="The most for one module. Default: 1800."
)
@click.option(
    "--memory", type=_POSITIVE, metavar="GB", help="The most for one module. Default: 16."
)
@click.option("--full-replay", is_flag=True, help="Take no shortcuts. Slower, with the same rows.")
@click.option(
    "--premises", is_flag=True, help="Also store the declarations that the steps can see."
)
@toolchain_option
@json_option
def command(source: str, output: Path, as_json: bool, **options: Any) -> None:
    """Store the proof steps of SOURCE as a Parquet corpus.

    SOURCE is a Lake project, a .lean file, a git URL, or `library` for Lean's own Init and Std.
    It may also be step data: a Lean Workbook table or its Hugging Face name, LeanDojo Benchmark
    files, or a repository that LeanDojo has traced.

    Tracing a repository builds it and runs its code, so trace only what you trust.

    A second run redoes only what changed or was left unfinished. The exit status is 1 if a module
    failed or has errors; the rest of the corpus is still written.

    \b
    Examples:
      leantraj extract . -o corpus
      leantraj extract . -m Mathlib.Order -o order
      leantraj extract library -m Init.Data.List -o lists
      leantraj extract URL --rev v1.0 -o theirs
      leantraj extract internlm/Lean-Workbook -o workbook
    """
    from leantraj.corpus.extract import extract
    from leantraj.corpus.manifest import MANIFEST

    result = extract(source, output, **{k: v for k, v in options.items() if v is not None})
    _print_diagnostics("Failed", result.failed, output / MANIFEST)
    _print_diagnostics("Errors in Lean", result.errors, output / MANIFEST)
    _print_diagnostics("Skipped", result.skipped, output / MANIFEST)
    if as_json:
        print_json(result)
    else:
        summary = f"{output}: {result.steps:,} steps of {result.proofs:,} proofs"
        if result.tracer:
            summary += f" (modules: {result.traced:,} traced, {result.unchanged:,} unchanged)"
        click.echo(escape_controls(summary))
    if result.failed or result.errors:
        raise SystemExit(1)


def _print_diagnostics(title: str, diagnostics: list[Diagnostic], manifest: Path) -> None:
    if diagnostics:
        print_notice(f"{title}: {len(diagnostics):,}")
    for diagnostic in diagnostics[:_MAX_PRINTED_DIAGNOSTICS]:
        print_notice(f"  {diagnostic.where}: {' '.join(diagnostic.reason.split())[:300]}")
    if len(diagnostics) > _MAX_PRINTED_DIAGNOSTICS:
        print_notice(f"  The rest are in {manifest}.")
