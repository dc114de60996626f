"""What a step is called in training and retrieval: its whole text, or its head word."""

import re
from typing import Literal

Label = Literal["text", "head"]
LABELS: tuple[Label, ...] = ("text", "head")

_WORD = re.compile(r"[^\W\d][\w'!?]*")


def get_head_word(tactic: str) -> str:
    """The first word, as `simp` of `simp only [h]`. A tactic with no word is its own head."""
    found = _WORD.search(tactic)
    return found[0] if found else tactic.strip()


def get_label(tactic: str, label: Label) -> str:
    return get_head_word(tactic) if label == "head" else " ".join(tactic.split())
