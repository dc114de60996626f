"""Printed goal states, and the papers' delta tokens between two of them."""

from leantraj.delta.state import Goal, Local, count_state_tokens, get_state_key, parse_state
from leantraj.delta.tokens import delta

__all__ = ["Goal", "Local", "count_state_tokens", "delta", "get_state_key", "parse_state"]
