"""See and steer Lean 4 proofs. Each name is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leantraj.api.functions import embed, golf, prove, repair, suggest, trace
    from leantraj.api.goal import Goal
    from leantraj.api.pool import SessionPool
    from leantraj.api.session import Session
    from leantraj.api.verify import verify
    from leantraj.core.errors import LeantrajError
    from leantraj.corpus import read_proofs
    from leantraj.prover.input_candidates import Given
    from leantraj.prover.llm.settings import LanguageModel

__all__ = [
    "Given",
    "Goal",
    "LanguageModel",
    "LeantrajError",
    "Session",
    "SessionPool",
    "embed",
    "golf",
    "prove",
    "read_proofs",
    "repair",
    "suggest",
    "trace",
    "verify",
]

_MODULES = {
    "Given": "prover.input_candidates",
    "Goal": "api.goal",
    "LeantrajError": "core.errors",
    "Session": "api.session",
    "SessionPool": "api.pool",
    "LanguageModel": "prover.llm.settings",
    "read_proofs": "corpus",
    "verify": "api.verify",
}

if not TYPE_CHECKING:  # Type checkers would take every misspelled name to come from here.

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'leantraj' has no attribute {name!r}")
        return getattr(import_module(f"leantraj.{_MODULES.get(name, 'api.functions')}"), name)

    def __dir__() -> list[str]:
        return __all__
