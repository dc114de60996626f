"""Options and output that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from leantraj._util.terminal import print_json as print_json

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    help="A model directory made by `leantraj train`. Default: the shipped model.",
)
toolchain_option = click.option(
    "--toolchain",
    metavar="LEAN",
    help="Use this Lean whatever the project pins: a version, an elan name or a directory.",
)


corpora_option = click.option(
    "--corpus",
    "corpora",
    multiple=True,
    type=click.Path(exists=True),
    help="Also draw on the tactics in this corpus. May be repeated.",
)
SECONDS = click.FloatRange(min=0, max=86_400, min_open=True)

ranker_option = click.option(
    "--model", type=click.Path(), help="A ranker made by `leantraj train --kind ranker`."
)
_LLM_OPTIONS = [
    click.option("--llm", metavar="URL", help="Also ask the model at this OpenAI-compatible URL."),
    click.option("--llm-model", metavar="NAME", help="The model's name at that URL."),
    click.option(
        "--llm-format",
        type=click.Choice(["chat", "step", "whole-proof"]),
        help="The prompt format.  [default: chat]",
    ),
    click.option(
        "--llm-samples", type=click.IntRange(1, 128), help="For each request.  [default: 4]"
    ),
    click.option("--llm-requests", type=click.IntRange(1), help="For each goal.  [default: 16]"),
    click.option("--llm-tokens", type=click.IntRange(1), help="For each goal.  [default: 100000]"),
]
_LLM_FIELDS = {
    "llm": "url", "llm_model": "model", "llm_format": "format", "llm_samples": "samples",
    "llm_requests": "max_requests", "llm_tokens": "max_tokens",
}  # fmt: skip


def llm_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the `--llm` options, which reach `function` as its `policy`."""

    @wraps(function)
    def call_with_policy(**options: Any) -> None:
        from leantraj.prover.llm.settings import LanguageModel

        fields = {
            f: value for key, f in _LLM_FIELDS.items() if (value := options.pop(key)) is not None
        }
        if fields and not {"url", "model"} <= fields.keys():
            raise click.UsageError("A language model needs both --llm and --llm-model. Give both.")
        function(policy=LanguageModel(**fields) if fields else None, **options)

    command: Callable[..., None] = call_with_policy
    for option in reversed(_LLM_OPTIONS):
        command = option(command)
    return command
