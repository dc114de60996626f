"""Options that the commands for training and analysis share."""

from pathlib import Path

import click

CORPUS = click.Path(path_type=Path)
SEED = click.IntRange(0, 2**32 - 1)

top_level_option = click.option(
    "--top-level", is_flag=True, help="Count only top-level tactics as steps, as the papers do."
)
device_option = click.option(
    "--device",
    type=click.Choice(["auto", "cpu", "cuda"]),
    default="auto",
    show_default=True,
    help="The torch device. auto is CUDA when it is present.",
)
label_option = click.option(
    "--label",
    type=click.Choice(["text", "head"]),
    default="text",
    show_default=True,
    help="A tactic's label: its whole text, or its first word.",
)
