"""The cost class of a tactic, from its text."""

import re
from enum import IntEnum

_SEARCH_TACTIC = re.compile(r"grind|omega|\blia\b|decide|aesop|linarith|\b(exact|apply|rw|try)\?")
_SIMPLIFIER_TACTIC = re.compile(r"simp|norm_|ring|positivity")


class CostClass(IntEnum):
    CHEAP = 0
    SIMPLIFIER = 1
    #: A decision procedure or a proof search, which may need its whole heartbeat limit.
    SEARCH = 2
    #: A step that takes time to compute and then nearly always works, however long it runs.
    COMPUTED = 3


def classify_cost(tactic: str) -> CostClass:
    if _SEARCH_TACTIC.search(tactic):
        return CostClass.SEARCH
    return CostClass.SIMPLIFIER if _SIMPLIFIER_TACTIC.search(tactic) else CostClass.CHEAP
