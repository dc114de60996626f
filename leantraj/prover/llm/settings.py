"""The settings of a language model. The daemon's client imports this, so it must load quickly."""

from typing import Literal, get_args

from msgspec import Struct

PromptFormat = Literal["chat", "step", "whole-proof"]
PROMPT_FORMATS: tuple[PromptFormat, ...] = get_args(PromptFormat)


class LanguageModel(Struct, frozen=True):
    """An endpoint and a model of it. The budgets are for each goal of `suggest` or `prove`."""

    url: str
    model: str
    format: PromptFormat = "chat"
    samples: int = 4
    max_requests: int = 16
    max_tokens: int = 100_000
    temperature: float = 0.8
    timeout: float = 60.0
