"""Checking whole proofs of one goal step by step, so that a shared prefix runs once."""

import time
from dataclasses import replace

from leantraj.core.results import AttemptStatus, AttemptVerdict, FailedStep
from leantraj.lean.checker import Checker
from leantraj.lean.protocol import Move, TacticResult
from leantraj.lean.verifier import verify_candidate
from leantraj.prover.script.draft import parse_draft

MAX_ERROR_CHARACTERS = 2000
_STATUSES: dict[str, AttemptStatus] = {
    "error": "failed",
    "timeout": "timeout",
    "refused": "refused",
}


class AttemptChecker:
    def __init__(self, checker: Checker, statement: str) -> None:
        self._checker, self._statement = checker, statement
        self._results: dict[tuple[tuple[Move, ...], str], TacticResult] = {}

    def check_attempt(self, raw_text: str, timeout_seconds: float) -> AttemptVerdict:
        """It stops at the first step that fails."""
        deadline = time.monotonic() + timeout_seconds
        draft = parse_draft(self._checker, raw_text, self._statement)
        if draft.rejection_reason:
            return AttemptVerdict(status="refused", error=draft.rejection_reason)
        checker, tactics = self._checker, list(map(draft.get_text, draft.steps))
        result = None
        for index, tactic in enumerate(tactics):
            checker = checker.apply_tactic(result.tactic) if result else checker
            result = self._run_step(checker, tactic, deadline)
            if result.status != "ok":
                error, step = result.error[:MAX_ERROR_CHARACTERS], FailedStep(index, tactic)
                return AttemptVerdict(
                    status=_STATUSES[result.status], error=error, failed_step=step
                )
        if result is None or result.goals:
            unsolved = f"unsolved goals\n{result.state}" if result else "there is no tactic"
            error = f"syntax error: {draft.error}" if draft.error else unsolved
            return AttemptVerdict(status="failed", error=error[:MAX_ERROR_CHARACTERS])
        remaining = replace(checker, timeout_seconds=deadline - time.monotonic())
        check = verify_candidate(remaining, result.tactic)
        if check.rejection_reason or check.admitted:
            reason = check.rejection_reason or f"it depends on {', '.join(check.admitted)}"
            return AttemptVerdict(status="refused", error=reason[:MAX_ERROR_CHARACTERS])
        proof = "\n".join([*(move.tactic for move in checker.path), result.tactic])
        return AttemptVerdict(status="proved", axioms=check.standard_axioms, proof=proof)

    def _run_step(self, checker: Checker, tactic: str, deadline: float) -> TacticResult:
        key = (checker.path, tactic)
        if key in self._results:
            return self._results[key]
        limited = replace(checker, timeout_seconds=deadline - time.monotonic(), deadline=deadline)
        result = limited.run_tactic(tactic, explain=True)
        # A step that ran out of time may finish in an attempt that has more left.
        if result.status != "timeout" or result.heartbeats:
            self._results[key] = result
        return result
