"""The verifier. Every result that is reported as checked or proved has passed through it.

A candidate gets the kernel and axiom checks, and the termination check if it is recursive. A
proof is also checked in its file before it is called proved or written. A check that could not
be completed is a rejection. `extract/Leantraj/Verify/` is the other side.
"""

from collections.abc import Sequence
from dataclasses import replace

from leantraj.lean.checker import AXIOM_CHECK_TIMEOUT_SECONDS, Checker
from leantraj.lean.document import Focus
from leantraj.lean.protocol import (
    AxiomCheck,
    CheckAxioms,
    CheckRecursion,
    DocumentText,
    Verification,
    Verify,
)
from leantraj.lean.worker import LeanCrash, LeanTimeout

#: The name under which a `sorry` of the current proof is reported.
SORRY = "sorry"
_MIN_KERNEL_TIMEOUT_SECONDS = 10


def verify_candidate(checker: Checker, tactic: str) -> AxiomCheck:
    return verify_candidates(checker, [tactic])[0]


def verify_candidates(checker: Checker, tactics: Sequence[str]) -> list[AxiomCheck]:
    """Check tactics that `checker` has run without an error."""
    if not tactics:
        return []
    timeout_seconds = max(checker.timeout_seconds, _MIN_KERNEL_TIMEOUT_SECONDS)
    checker = replace(checker, timeout_seconds=timeout_seconds)
    try:
        request = CheckAxioms(list(tactics))
        checks = checker.send_request(request, timeout=AXIOM_CHECK_TIMEOUT_SECONDS)
        return [
            _check_termination(checker.apply_tactic(tactic), check) if check.is_recursive else check
            for tactic, check in zip(tactics, checks, strict=True)
        ]
    except (LeanTimeout, LeanCrash) as error:
        if len(tactics) > 1:
            return [verify_candidate(checker, tactic) for tactic in tactics]
        return [AxiomCheck(f"it could not be checked: {error}")]


def _check_termination(checker: Checker, check: AxiomCheck) -> AxiomCheck:
    in_place = checker.send_request(CheckRecursion(), timeout=AXIOM_CHECK_TIMEOUT_SECONDS)
    return AxiomCheck(
        in_place.rejection_reason,
        tuple(dict.fromkeys(check.admitted + in_place.admitted)),
        tuple(dict.fromkeys(check.required + in_place.required)),
        check.changes_signature,
        standard_axioms=check.standard_axioms,
    )


def verify_edit(
    focus: Focus, run: int | None, source: str, *, allow_new_axioms: bool = False
) -> Verification:
    """Check `source`, which differs from the focused document only in the focused command.

    A broken proof shows only some of its author's axioms, so its repair needs `allow_new_axioms`.
    """
    try:
        result = focus.send_request(Verify(DocumentText(str(focus.document.file), source), run))
    except (LeanTimeout, LeanCrash) as error:
        return Verification(f"it could not be checked: {error}")
    if result.new_axioms and not allow_new_axioms:
        return Verification(f"it depends on the axiom {result.new_axioms[0]}")
    return result


def list_assumptions(verification: Verification, required: Sequence[str]) -> tuple[str, ...]:
    """What keeps a verified edit, whose proof depends on `required`, from being proved.

    Another `sorry` of the declaration counts only if the proof depends on it, since it is
    reported by itself. One that is not written out, such as a macro's, always counts.
    """
    assumptions = [*required, *verification.admitted]
    if verification.error_count:
        assumptions.append("an error in the declaration")
    elif verification.has_sorry and not verification.hole_count:
        assumptions.append(SORRY)
    return tuple(dict.fromkeys(assumptions))
