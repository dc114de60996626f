"""The kinds of model, and the bags of tokens that each reads from a step's two states."""

from collections import Counter
from typing import Literal

from leantraj.core.errors import LeantrajError
from leantraj.delta import count_state_tokens, parse_state
from leantraj.delta.tokens import EMPTY, list_added_tokens, list_markers
from leantraj.model.effect import effect

Inputs = Literal["effect", "full", "tokens", "typed", "surface", "none"]


def compute_bags(inputs: Inputs, before: str, after: str) -> list[list[str]]:
    """Several bags for `effect`, and one for the papers' inputs."""
    if inputs == "effect":
        return effect(before, after)
    if inputs == "surface":
        return [_list_surface_tokens(before)]
    if inputs == "none":
        raise LeantrajError(
            "A sequence-sgns model has no state inputs, so it cannot embed a step. "
            "Use a model of another kind."
        )
    lexical = list_added_tokens(before, after) if inputs != "typed" else []
    typed = list_markers(before, after) if inputs != "tokens" else []
    return [[*lexical, *typed] or [EMPTY]]


def _list_surface_tokens(state: str) -> list[str]:
    """The pooled tokens of a state, in an order that ends with the main goal's target."""
    remaining: Counter[str] = count_state_tokens(state)
    reversed_tokens = []
    for goal in parse_state(state):
        for entry in reversed(goal.list_token_lines()):
            for token in reversed(entry):
                if remaining[token]:
                    remaining[token] -= 1
                    reversed_tokens.append(token)
    return [f"TOK_{token}" for token in (*remaining.elements(), *reversed(reversed_tokens))]
