from pathlib import Path
from typing import Any

import click

from leantraj._util.terminal import escape_controls
from leantraj.cli.options import json_option, print_json
from leantraj.cli.training_options import (
    CORPUS,
    SEED,
    device_option,
    label_option,
    top_level_option,
)
from leantraj.training.kinds import ABLATIONS, KINDS


@click.command("train")
@click.argument("corpora", metavar="DIR...", nargs=-1, required=True, type=CORPUS)
@click.option(
    "--kind", type=click.Choice([*KINDS, "ranker"]), default="operator", show_default=True
)
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="MODEL")
@click.option("--name", help="The name that traces show. Default: the output directory's name.")
@click.option("--seed", type=SEED, help="For the split and the weights. Default: 9000.")
@label_option
@click.option("--ablation", type=click.Choice(ABLATIONS), help="The delta tokens to use as inputs.")
@click.option("--epochs", type=click.IntRange(0), help="With 0, the model stays untrained.")
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True))
@click.option("--batch-size", type=click.IntRange(1))
@click.option("--dimension", type=click.IntRange(4, 4096), help="The length of a step vector.")
@click.option(
    "--cap", type=click.IntRange(0), help="Maximum training steps per tactic; 0 is no limit."
)
@click.option(
    "--steps", type=click.IntRange(1), help="For a ranker, how many to run Lean at. Default: 400."
)
@top_level_option
@click.option("--hold-out", is_flag=True, help="Exclude the held-out library modules.")
@device_option
@json_option
def command(
    corpora: tuple[Path, ...],
    output: Path,
    name: str | None,
    top_level: bool,
    hold_out: bool,
    device: str,
    steps: int | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Train a model on corpora, Workbook tables or LeanDojo's files.

    Settings default to the papers'. A tenth of the proofs select the best epoch, and another tenth
    is kept for `leantraj eval`. If training is interrupted, the same command resumes it.

    The kind `ranker` adapts the ranker of `suggest` and `prove` to a project's proofs.

    \b
    Example:
      leantraj train corpus --kind delta-transformer -o paper-model
    """
    if settings["kind"] == "ranker":
        from leantraj.training.ranking.project import DEFAULT_STEP_COUNT, train_ranker

        if any(value is not None for key, value in settings.items() if key != "kind"):
            raise click.UsageError("A ranker takes only --steps. Omit the encoders' settings.")
        ranker = train_ranker(corpora, output, steps or DEFAULT_STEP_COUNT)
        summary = escape_controls(f"{output}: ranker, trained on {ranker.goals:,} goals")
        return print_json(ranker) if as_json else click.echo(summary)
    if steps:
        raise click.UsageError("--steps is for --kind ranker. Omit it.")
    from leantraj.training.settings import create_settings
    from leantraj.training.train import train

    manifest = train(
        corpora,
        output,
        create_settings(**settings),
        name=name,
        top_level=top_level,
        hold_out=hold_out,
        device=device,
    ).manifest
    if as_json:
        print_json(manifest)
    else:
        click.echo(
            escape_controls(f"{output}: {manifest.kind}, trained on {manifest.n_train:,} steps")
        )
