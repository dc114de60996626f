"""Adapting a tactic from one theorem to its sibling, by how their names differ."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache

from leantraj.prover.retrieval.words import NAME


@lru_cache(maxsize=1 << 8)
def infer_renaming(old: str, new: str) -> Mapping[str, str]:
    """From `gcd_dvd_left` to `gcd_dvd_right` it is left for right, and right for left."""
    before, after = (name.rpartition(".")[2].split("_") for name in (old, new))
    changes: dict[str, str] = {}
    for tag, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if tag == "replace" and j - i == m - k:
            changes.update(zip(before[i:j], after[k:m], strict=True))
    changes = {old: new for old, new in changes.items() if old and new}
    return {new: old for old, new in changes.items()} | changes if len(changes) <= 2 else {}


def apply_renaming(tactic: str, changes: Mapping[str, str]) -> str:
    """`tactic` with the changes made in each name after its first word."""
    if not changes:
        return tactic
    # A long part also counts as the start of a longer one, as `foldl` is of `foldlM`.
    parts = sorted(map(re.escape, changes), key=len, reverse=True)
    part = re.compile(rf"(?<![^\W_])(?:{'|'.join(parts)})(?![a-z])")

    def rename_parts(name: re.Match[str]) -> str:
        return part.sub(lambda match: changes[match[0]], name[0]) if name.start() else name[0]

    return NAME.sub(rename_parts, tactic)
