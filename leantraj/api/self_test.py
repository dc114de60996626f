"""A trace, a check and a proof on the user's toolchain, with known results."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.lean.toolchain import Toolchain

#: Every construct here is recognized by the name of its syntax kind, which a release may change.
SOURCE = """\
theorem traced (n : Nat) (p : Prop) (h : p) : 0 + n = n ∧ p ∧ p := by
  constructor
  · induction n with
    | zero => rfl
    | succ n ih =>
      calc 0 + (n + 1) = n + 1 := by omega
        _ = n + 1 := rfl
  case right =>
    have k : p := by (skip; assumption)
    next => exact ⟨h, k⟩
theorem admitted : 1 = 2 := sorry
theorem unfinished (a b : Nat) : a ≤ a + b := by
  sorry
"""
LINE = SOURCE.count("\n")
EXPECTED_HEADS = "constructor induction rfl calc omega have skip assumption exact"
#: Whether each candidate closes the goal with the standard axioms.
EXPECTED_RESULTS = {
    "omega": True,
    "exact?": True,
    "rfl": False,
    "sorry": False,
    "exact absurd admitted (by decide)": False,
}


def run_self_test(toolchain: Toolchain) -> Iterator[str]:
    """A description of each failure."""
    with (
        tempfile.TemporaryDirectory() as directory,
        Session(directory, toolchain=str(toolchain.prefix)) as session,
    ):
        file = Path(directory, "SelfTest.lean")
        file.write_text(SOURCE, encoding="utf-8")

        def trace_theorem() -> tuple[object, object]:
            steps = session.trace("traced", file=file, rank=False).steps
            return " ".join(step.tactic.split()[0] for step in steps), EXPECTED_HEADS

        def check_candidates() -> tuple[object, object]:
            suggestions = session.suggest(file, LINE, candidates=EXPECTED_RESULTS).suggestions
            closing = {each.input for each in suggestions if each.closes and not each.uses_sorry}
            results = {tactic: index in closing for index, tactic in enumerate(EXPECTED_RESULTS)}
            return results, EXPECTED_RESULTS

        def prove_hole() -> tuple[object, object]:
            return [attempt.status for attempt in session.prove(file, LINE).attempts], ["proved"]

        for test in (trace_theorem, check_candidates, prove_hole):
            try:
                actual, expected = test()
            except LeantrajError as error:
                yield f"The self-test `{test.__name__}` failed: {error}"
            else:
                if actual != expected:
                    yield f"The self-test `{test.__name__}` gave {actual}, expected {expected}."
